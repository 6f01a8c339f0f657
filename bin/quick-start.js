// Node's compile cache keeps only what V8 compiles as it loads a file, and V8 leaves each function until its first call.
// So a short command would spend a quarter of its time compiling, every time. These parts of the build avoid that.

import { createRequire, isBuiltin } from "node:module";

const setFlag = (flag) => `process.getBuiltinModule("node:v8").setFlagsFromString("${flag}");`;

/** A module that loads a bundle, compiled whole. */
export const loaderOf = (bundle, exported) => `${setFlag("--no-lazy")}
export const { ${exported.join(", ")} } = await import("./${bundle}");\n`;

/** The start of such a bundle. Node's own modules have a compile cache too, which holds only with the usual flags. */
export const usualFlags = setFlag("--lazy");

/** So they are required once the bundle runs. Importing one would also load all that it exports lazily. */
export const requireBuiltins = {
  name: "require-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind }) =>
      kind === "import-statement" && isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: "builtin" }, ({ path }) => ({ contents: standInFor(path) }));
  },
};

/** The bundler drops the exports that nothing uses. */
function standInFor(builtin) {
  const names = Object.keys(createRequire(import.meta.url)(builtin));
  return [
    `const exported = (name) => require("${builtin}")[name];`,
    `export default /* @__PURE__ */ require("${builtin}");`,
    ...names.map((name) => `export const ${name} = /* @__PURE__ */ exported("${name}");`),
  ].join("\n");
}

/** Large modules that most commands never call, by the path that imports them, with the functions that are used. */
export const rarelyCalled = [
  { path: "child_process", functions: ["execFileSync", "fork", "spawn", "spawnSync"] },
  { path: "yaml", library: "yaml", functions: ["parse", "stringify"] },
  // This file of zod's would keep every kind of schema in the bundle.
  { path: "./from-json-schema.js", library: "zod", functions: ["fromJSONSchema"] },
];

/** Each of those is loaded by its first call. One that is part of a library has a bundle of its own. */
export const loadOnFirstCall = {
  name: "load-on-first-call",
  setup(bundler) {
    const rowOf = (path) => rarelyCalled.find((row) => row.path === path.replace(/^node:/, ""));
    bundler.onResolve({ filter: /^/, namespace: "rare" }, ({ path }) => ({ path, external: true }));
    bundler.onResolve({ filter: /^/ }, ({ path }) => rowOf(path) && { path, namespace: "rare" });
    bundler.onLoad({ filter: /^/, namespace: "rare" }, ({ path }) => ({ contents: callerOf(rowOf(path)) }));
  },
};

function callerOf({ path, library, functions }) {
  const [before, file] = library ? [setFlag("--no-lazy"), `./${library}-bundle.js`] : ["", path];
  return [
    `let loaded; function load() { ${before} return require("${file}"); }`,
    ...functions.map((name) => `export const ${name} = (...all) => (loaded ??= load()).${name}(...all);`),
    `export default { ${functions.join(", ")} };`,
  ].join("\n");
}
