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
