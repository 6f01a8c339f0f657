import module from "node:module";
import { render } from "ink";
import { App } from "./app.tsx";
import { createStore, type Options } from "./store.ts";

/** Shows the TUI until the person quits. Ink gives the terminal back on every exit, signals included. */
export async function runTui(options: Options): Promise<void> {
  // Node saves its compile cache at the exit, which a TUI whose terminal is closed never reaches.
  setTimeout(() => module.flushCompileCache(), 1000).unref();
  await render(<App store={createStore(options)} />, {
    alternateScreen: true,
    interactive: true,
    exitOnCtrlC: false,
    incrementalRendering: true,
    // At the default of 30, a key's frame can wait 33 ms behind the one before it.
    maxFps: 120,
  }).waitUntilExit();
}
