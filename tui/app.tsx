import { setImmediate as tick } from "node:timers/promises";
import { Box, useApp, useInput, usePaste, useStdout, useWindowSize } from "ink";
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useSyncExternalStore } from "react";
import { bold } from "../src/views/parts.ts";
import { noticeActivity } from "../src/views/record-actions.ts";
import { greet } from "./actions.ts";
import { Footer, TopBar } from "./components/bars.tsx";
import { Frame } from "./components/frame.tsx";
import { Lines } from "./components/lines.tsx";
import { Paged, Panes } from "./components/panes.tsx";
import { keysIn, paste, press } from "./input.ts";
import { bindingsOf } from "./keys.ts";
import { layoutOf } from "./layout.ts";
import type { Store } from "./store.ts";

export function App({ store }: { store: Store }): ReactNode {
  const { exit, suspendTerminal } = useApp();
  const { stdout } = useStdout();
  const { prompt, pager } = useSyncExternalStore(store.subscribe, () => store.ui);
  const { columns, rows } = useWindowSize();
  const bindings = useMemo(() => bindingsOf(store.view), [store]);

  // Ink stops listening when it lends the terminal, but Node reads on, and would take keys from the borrower.
  const lend = (work: () => Promise<void>): Promise<void> =>
    suspendTerminal(async () => {
      // A stream learns only at the next tick that its listener has gone, and cannot be paused before.
      await tick();
      process.stdin.pause();
      await work();
    });

  useLayoutEffect(() => store.connect(() => stdout.write("\x07")), [store, stdout]);
  useEffect(() => {
    // Ages are shown in minutes. A frame that is the same as the last is not written.
    const timer = setInterval(() => store.set({}), 30_000);
    return () => clearInterval(timer);
  }, [store]);
  const noteActivity = useMemo(() => noticeActivity(store.client.call, (report) => greet(store, report)), [store]);
  useEffect(noteActivity, [noteActivity]);
  useInput((input, key) => {
    noteActivity();
    for (const name of keysIn(input, key)) press(store, bindings, { columns, rows, quit: exit, lend }, name);
  });
  usePaste((text) => paste(store, text));

  const { header, warnings, typed, outcome, height } = layoutOf(store, { columns, rows });
  const typing = prompt && {
    title: [bold(prompt.title)],
    wants: typed.length,
    draw: () => <Lines lines={typed} width={columns - 4} />,
  };
  return (
    <Box flexDirection="column" width={columns} height={rows}>
      <TopBar header={header} columns={columns} />
      <Lines lines={warnings} width={columns - 2} />
      <Box flexGrow={1}>
        {height >= 3 && pager && <Paged pager={pager} columns={columns} height={height} />}
        {height >= 3 && !pager && header && <Panes store={store} columns={columns} height={height} />}
      </Box>
      {typing && <Frame panes={[typing]} width={columns} height={typed.length + 2} />}
      <Lines lines={outcome} width={columns - 2} />
      <Footer store={store} bindings={bindings} columns={columns} />
    </Box>
  );
}
