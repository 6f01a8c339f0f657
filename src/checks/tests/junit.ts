import { XMLParser } from "fast-xml-parser";
import { inTree } from "../../git/trees.ts";
import { matcher } from "../matcher.ts";
import type { CheckContext } from "../one-check.ts";
import { readInJail } from "./read.ts";
import type { Results, TestResult } from "./results.ts";

/** Attributes start with `@`, and child elements are lists. */
type Element = Partial<Record<"@name" | "@classname" | "@file" | "@message" | "@status" | "#text", string>> &
  Partial<Record<"testsuites" | "testsuite" | "testcase" | "failure" | "error" | "skipped", Element[]>>;

/** Deletes what earlier runs reported. */
export async function removeReports(context: CheckContext): Promise<void> {
  const input = (await reportFiles(context)).map((file) => `${file}\0`).join("");
  if (input) await inTree(context.project, context.tree, "xargs -0 rm -f --", { input });
}

/** Reads the JUnit XML files that `checks.report` names. */
export async function readReports(context: CheckContext): Promise<Results> {
  const files = await reportFiles(context);
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    alwaysCreateTextNode: true,
    parseTagValue: false,
    htmlEntities: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  const broken: string[] = [];
  const tests = (await readInJail(context, files)).flatMap((text, index) => {
    try {
      const document = parser.parse(text.trim(), true) as Element;
      if (!document.testsuites && !document.testsuite) throw new Error("it has no <testsuite>");
      return testsIn(document, []);
    } catch (error) {
      broken.push(`${files[index]} is not a JUnit XML report: ${(error as Error).message}`);
      return [];
    }
  });
  return { tests, runners: ["junit"], broken };
}

/** A file that git tracks was not written by this run. */
async function reportFiles({ project, tree }: CheckContext): Promise<string[]> {
  const isReport = matcher(project.profile.checks.report);
  const untracked = await inTree(project, tree, "git ls-files -z --others");
  return untracked.split("\0").filter((file) => file && isReport(file));
}

function testsIn(element: Element, suites: string[], file?: string): TestResult[] {
  const inner = (suite: Element): TestResult[] =>
    testsIn(suite, [...suites, suite["@name"] ?? ""], suite["@file"] ?? file);
  return [
    ...(element.testsuites ?? []).flatMap((all) => testsIn(all, suites)),
    ...(element.testcase ?? []).map((test) => resultOf(test, suites, test["@file"] ?? file)),
    ...(element.testsuite ?? []).flatMap(inner),
  ];
}

function resultOf(test: Element, suites: string[], file?: string): TestResult {
  const parts = new Set([...suites, test["@classname"], test["@name"]]);
  const name = [...parts].filter((part) => part && part !== file).join(" > ");
  const failures = [...(test.failure ?? []), ...(test.error ?? [])];
  const message = failures.flatMap((each) => [each["@message"], each["#text"]].filter(Boolean)).join("\n");
  const isSkipped = test.skipped ?? ["notrun", "disabled"].includes(test["@status"] ?? "");
  const outcome = failures.length > 0 ? "failed" : isSkipped ? "skipped" : "passed";
  return { name, file: file ?? null, outcome, message: message.slice(0, 8000) };
}
