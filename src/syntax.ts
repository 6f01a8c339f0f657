import { extname } from "node:path";
import type { SgNode } from "@ast-grep/napi";

const grammars: Record<string, string> = {
  ...Object.fromEntries([".ts", ".mts", ".cts"].map((extension) => [extension, "TypeScript"])),
  ...Object.fromEntries([".tsx", ".js", ".jsx", ".mjs", ".cjs"].map((extension) => [extension, "Tsx"])),
  ".py": "python",
  ".go": "go",
  ".rs": "rust",
};

export const canParse = (path: string): boolean => extname(path) in grammars;

/** The syntax tree of a file, if we have a grammar for it. */
export async function parse(path: string, text: string): Promise<SgNode | undefined> {
  const grammar = grammars[extname(path)];
  if (!grammar) return;
  parser ??= loadParser();
  return (await (await parser).parseAsync(grammar, text)).root();
}

let parser: ReturnType<typeof loadParser> | undefined;

/** Loaded on first use, since the parsers are native code that few commands need. */
async function loadParser(): Promise<typeof import("@ast-grep/napi")> {
  const [napi, python, go, rust] = await Promise.all([
    import("@ast-grep/napi"),
    import("@ast-grep/lang-python"),
    import("@ast-grep/lang-go"),
    import("@ast-grep/lang-rust"),
  ]);
  napi.registerDynamicLanguage({ python: python.default, go: go.default, rust: rust.default });
  return napi;
}
