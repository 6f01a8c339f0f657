// How esbuild bundles. The benchmarks bundle their baselines in the same way.

export const shared = {
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node22",
  outdir: "dist",
  logLevel: "warning",
};

export const program = {
  ...shared,
  splitting: true,
  minifySyntax: true,
  minifyWhitespace: true,
  define: { "process.env.NODE_ENV": '"production"' },
  // Node would get its CommonJS build, from which no unused part can be left out.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  external: ["react-devtools-core", "@ast-grep/*", "@earendil-works/pi-coding-agent"],
  banner: {
    js: 'import { createRequire as toRequire } from "node:module"; const require = toRequire(import.meta.url);',
  },
};

export const page = { ...shared, platform: "browser", target: "es2024", minify: true };
