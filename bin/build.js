// Bundles the program into dist/. Commands load lazily, so a quick one never pays for Ink or the supervisor.
import { rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { relative, resolve } from "node:path";
import { build } from "esbuild";
import { page, program, shared } from "./bundling.js";
import { loaderOf, loadOnFirstCall, rarelyCalled, requireBuiltins, usualFlags } from "./quick-start.js";

rmSync("dist", { recursive: true, force: true });
await build({
  ...shared,
  entryPoints: { extension: "pi-agent/extension.ts" },
  // Only for a TypeScript file does Pi lend its own loaded modules. Any other would load all of Pi a second time.
  outExtension: { ".js": ".ts" },
  external: ["@earendil-works/pi-coding-agent"],
});

// Node pays for each file that it loads, and splitting makes about a hundred. So each part that has to start quickly is
// one file, with its own copy of what it imports. What those parts load lazily is split, and shares its code.
const errors = resolve("src/errors.ts");
const split = {};
const commands = { "src/api/offline.ts": "offline", "tui/run.tsx": "tui" };

await command("main", "bin/main.ts", []);
// Every command that runs with no supervisor needs the features' rules and commands.
await command("offline", "src/api/offline.ts", ["callOffline"], /^\.\/(rules|commands)\.ts$/);
// Given `fetch`, Ink's layout engine reads its own inlined WebAssembly through it, and so loads a whole HTTP client.
await command("tui", "tui/run.tsx", ["runTui"], undefined, { define: { ...program.define, fetch: "undefined" } });
for (const row of rarelyCalled) if (row.library) await partOfLibrary(row);
await build({ ...shared, entryPoints: { errors } });
await oneFile("claude-hook", "supervisor/agents/claude/hook.ts");
await build({ ...shared, entryPoints: { launcher: "src/jail/launcher/main.ts" } });
await oneFile("job", "supervisor/jobs/runner.ts");
await build({ ...program, entryPoints: split, plugins: [{ name: "errors", setup: shareErrors }] });
await build({ ...page, entryPoints: ["src/web/page/page.tsx", "src/web/page/page.css"] });

/** As `oneFile`, for code that a person waits for. */
async function command(name, source, exported, included, more) {
  const options = {
    ...more,
    banner: { js: usualFlags + program.banner.js },
    plugins: [loadOnFirstCall, requireBuiltins],
  };
  await oneFile(`${name}-bundle`, source, included, options);
  writeFileSync(`dist/${name}.js`, loaderOf(`${name}-bundle.js`, exported));
}

function partOfLibrary({ library, functions }) {
  const stdin = { contents: `export { ${functions.join(", ")} } from "${library}";`, resolveDir: "." };
  const outfile = `dist/${library}-bundle.js`;
  return build({ ...program, stdin, outfile, outdir: undefined, splitting: false, banner: { js: usualFlags } });
}

/** Bundles a module into one file. Its lazy imports are added to `split`, except those that match `included`. */
function oneFile(name, source, included, { plugins = [], ...options } = {}) {
  function setup(bundler) {
    shareErrors(bundler);
    bundler.onResolve({ filter: /^/ }, ({ path, resolveDir, kind }) => {
      if (kind !== "dynamic-import" || isBuiltin(path) || path.startsWith("@ast-grep/") || included?.test(path))
        return undefined;
      const module = path.startsWith(".") ? relative(".", resolve(resolveDir, path)) : path;
      if (module in commands) return { path: `./${commands[module]}.js`, external: true };
      const file = module.replaceAll(/^@|\.tsx?$/g, "").replaceAll("/", "-");
      split[file] = module;
      return { path: `./${file}.js`, external: true };
    });
  }
  const entryPoints = { [name]: source };
  return build({ ...program, ...options, entryPoints, splitting: false, plugins: [{ name, setup }, ...plugins] });
}

/** `instanceof` needs all bundles to use one copy of the error classes. */
function shareErrors(bundler) {
  bundler.onResolve({ filter: /^\..*\/errors\.ts$/ }, ({ path, resolveDir }) =>
    resolve(resolveDir, path) === errors ? { path: "./errors.js", external: true } : undefined,
  );
}
