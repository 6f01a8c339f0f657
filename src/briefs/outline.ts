import type { SgNode } from "@ast-grep/napi";
import { parse } from "../syntax.ts";

const symbol =
  /^((generator_)?function|(abstract_)?class|method|interface|type|type_alias|enum|lexical|const|var)_(declaration|definition)$|^(function|function_signature|struct|enum|trait|impl|mod|type|const|static)_item$/;
const container = /class|impl|trait|mod/;
const wrapper = /^(export_statement|decorated_definition)$/;
const longestLine = 120;

/** A line for each symbol of a file: its line number and its signature, with members indented. */
export async function outline(path: string, text: string): Promise<string[]> {
  const root = await parse(path, text);
  return root ? symbolsIn(root, "") : [];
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
