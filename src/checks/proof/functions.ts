import type { SgNode } from "@ast-grep/napi";
import { parse } from "../../syntax.ts";
import type { Edit } from "../guards/edits.ts";

/** A function, and the edit that makes it do nothing: `text` replaces what lies between two offsets. */
export type Emptying = { path: string; name: string; from: number; to: number; text: string };

/** The functions that an edit adds or changes. Comments and white space change nothing. */
export async function changedFunctions({ path, before, after }: Edit): Promise<Emptying[]> {
  if (!after || after.link || path.endsWith(".d.ts")) return [];
  const [old, now] = await Promise.all([parse(path, before?.text ?? ""), parse(path, after.text)]);
  if (!old || !now) return [];
  const unchanged = new Set(functionsIn(old).map(codeOf));
  return functionsIn(now)
    .filter((node) => !unchanged.has(codeOf(node)))
    .flatMap((node) => {
      const edit = emptying(path, node, node.field("body") as SgNode);
      return edit ? { path, name: `${nameOf(node)} (${path}:${node.range().start.line + 1})`, ...edit } : [];
    });
}

/** A file's text with some of its functions emptied. Of two that are nested, the outer one counts. */
export function emptied(text: string, functions: Emptying[]): string {
  let [result, at] = ["", 0];
  for (const { from, to, text: empty } of functions.toSorted((a, b) => a.from - b.from)) {
    if (from < at) continue;
    result += text.slice(at, from) + empty;
    at = to;
  }
  return result + text.slice(at);
}

const isFunction =
  /^((generator_)?function(_declaration|_definition|_item|_expression)?|method_(definition|declaration)|arrow_function)$/;

/** Named functions outside tests. A callback counts as part of the function that holds it. */
function functionsIn(parent: SgNode): SgNode[] {
  return parent.children().flatMap((node) => {
    if (isRustTest(node)) return [];
    const isOne = isFunction.test(String(node.kind())) && node.field("body") && nameOf(node);
    return [...(isOne ? [node] : []), ...functionsIn(node)];
  });
}

function isRustTest(node: SgNode): boolean {
  if (node.kind() !== "mod_item" && node.kind() !== "function_item") return false;
  for (let before = node.prev(); before?.kind() === "attribute_item"; before = before.prev())
    if (/\btest\b/.test(before.text()) && !before.text().includes("not(")) return true;
  return false;
}

/** The modules of tests in a Rust file. */
export const rustTestModules = (root: SgNode): SgNode[] =>
  root.children().filter((node) => node.kind() === "mod_item" && node.field("body") && isRustTest(node));

/** Whether an edit of a Rust file stays inside its modules of tests. */
export async function editsOnlyInlineTests({ path, before, after }: Edit): Promise<boolean> {
  if (!path.endsWith(".rs") || !before || !after) return false;
  const rest = async ({ text }: { text: string }): Promise<string> =>
    rustTestModules((await parse(path, text)) as SgNode).reduce(
      (left, module) => left.replace(module.text(), ""),
      text,
    );
  return before.text !== after.text && (await rest(before)) === (await rest(after));
}

/** Whether an edit changes no more than comments and white space, in a language that we can parse. */
export async function editsOnlyComments({ path, before, after }: Edit): Promise<boolean> {
  if (!before || !after || before.text === after.text) return false;
  const [old, now] = await Promise.all([parse(path, before.text), parse(path, after.text)]);
  return Boolean(old && now && codeOf(old) === codeOf(now));
}

function nameOf(node: SgNode): string | undefined {
  const holder = node.parent();
  const name = node.field("name") ?? holder?.field("name") ?? holder?.field("key") ?? holder?.field("left");
  return name?.text() ?? (holder?.kind() === "export_statement" ? "the default export" : undefined);
}

function codeOf(node: SgNode): string {
  const isDocstring =
    node.kind() === "expression_statement" && /^r?("""|''')/.test(node.text()) && node.child(0)?.kind() === "string";
  if (isDocstring || String(node.kind()).endsWith("comment")) return "";
  // Not all of a string's text is in its children.
  if (node.isLeaf() || /string/.test(String(node.kind()))) return node.text();
  // In Python, only the end of a block shows that a line has been indented.
  return node.children().map(codeOf).join("") + (node.kind() === "block" ? "\n" : "");
}

/** Where it can, the old body stays behind a `return`, since a compiler may refuse a name that is never used. */
function emptying(path: string, node: SgNode, body: SgNode): Omit<Emptying, "path" | "name"> | undefined {
  const [from, to] = [body.range().start.index, body.range().end.index];
  const first = (text: string) => ({ from: from + 1, to: from + 1, text });
  if (/^(\{\}|pass|\.\.\.)$/.test(codeOf(body).trim())) return;
  if (path.endsWith(".py")) return { from, to, text: "pass" };
  if (path.endsWith(".go")) return first(` if true { return ${goZeros(node)} };`);
  if (path.endsWith(".rs")) {
    const isResult = /^(\w+::)*Result\b/.test(node.field("return_type")?.text() ?? "");
    return first(` if true { return ${isResult ? "Ok(Default::default())" : "Default::default()"}; }`);
  }
  const isTyped = /\.[cm]?tsx?$/.test(path);
  const nothing = isTyped ? "undefined as never" : "undefined";
  if (body.kind() !== "statement_block") return { from, to: from, text: `Boolean(1) ? (${nothing}) : ` };
  const givesNothing = !isTyped || /^(constructor|set\s)/.test(node.text());
  return first(` if (Boolean(1)) return${givesNothing ? "" : ` ${nothing}`};`);
}

function goZeros(node: SgNode): string {
  const result = node.field("result");
  if (result?.kind() !== "parameter_list") return result ? `*new(${result.text()})` : "";
  const values = result.children().filter((child) => child.kind() === "parameter_declaration");
  // Named results are zero already.
  return values.some((value) => value.field("name")) ? "" : values.map((value) => `*new(${value.text()})`).join(", ");
}
