import { extname } from "node:path";
import type { SgNode } from "@ast-grep/napi";

const languages: Record<string, string> = {
  ...Object.fromEntries([".ts", ".mts", ".cts"].map((extension) => [extension, "TypeScript"])),
  ...Object.fromEntries([".tsx", ".js", ".jsx", ".mjs", ".cjs"].map((extension) => [extension, "Tsx"])),
  ".py": "python",
  ".go": "go",
  ".rs": "rust",
};
const symbol =
  /^((generator_)?function|(abstract_)?class|method|interface|type|type_alias|enum|lexical|const|var)_(declaration|definition)$|^(function|function_signature|struct|enum|trait|impl|mod|type|const|static)_item$/;
const container = /class|impl|trait|mod/;
const wrapper = /^(export_statement|decorated_definition)$/;
const longestLine = 120;

export const hasOutline = (path: string): boolean => extname(path) in languages;

/** A line for each symbol of a file: its line number and its signature, with members indented. */
export async function outline(path: string, text: string): Promise<string[]> {
  const language = languages[extname(path)];
  if (!language) return [];
  parser ??= loadParser();
  return symbolsIn((await (await parser).parseAsync(language, text)).root(), "");
}

let parser: ReturnType<typeof loadParser> | undefined;

/** Loaded on first use, since the parsers are native code that only a brief needs. */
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

function symbolsIn(parent: SgNode, indent: string): string[] {
  return parent.children().flatMap((node) => {
    const kind = String(node.kind());
    if (wrapper.test(kind)) return symbolsIn(node, indent);
    if (!symbol.test(kind)) return [];
    const body = node.field("body");
    const text = node.text();
    const head = body ? text.slice(0, text.lastIndexOf(body.text())) : (text.split("\n", 1)[0] as string);
    const signature = head.replaceAll(/\s+/g, " ").slice(0, longestLine).trim().toWellFormed();
    const members = body && container.test(kind) ? symbolsIn(body, `${indent}  `) : [];
    return [`${indent}${node.range().start.line + 1}: ${signature}`, ...members];
  });
}
