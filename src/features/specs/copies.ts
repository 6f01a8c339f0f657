import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Item } from "../../core/item.ts";
import { underWay } from "../../core/lookup.ts";
import type { State } from "../../core/state.ts";
import { readText } from "../../files.ts";
import { fileAt } from "../../git/files.ts";
import { limits } from "../../limits.ts";
import { realPath } from "../../paths.ts";
import type { ExtraFile, Project } from "../../project.ts";
import { parseSpec } from "./format/parse.ts";
import { outlineOf } from "./issues.ts";

const mostNamed = 10;

/** The specs of an item that a commit lacks, or has in an older form than the one that was filed. */
export async function uncommittedSpecs(project: Project, state: State, item: Item, sha: string): Promise<ExtraFile[]> {
  const { mirror, profile } = project;
  const words = [...new Set(item.issue.body.match(/[\p{L}\p{N}_./-]+/gu))].map((word) =>
    word.replace(/^\.\/|\.$/g, ""),
  );
  const named = words.filter((word) => word.startsWith(join(profile.specs.dir, "/")) && /^.{1,200}\.md$/.test(word));
  const filed = Object.entries(state.specs).flatMap(([path, spec]) =>
    Object.values(spec.filed?.issues ?? {}).includes(item.id) ? path : [],
  );
  const files: ExtraFile[] = [];
  for (const spec of new Set([...filed, ...named.slice(0, mostNamed)])) {
    // A spec's first issue can start while the rest are still being filed.
    const asFiled = underWay(state, "spec").find(({ path }) => path === spec)?.text ?? state.specs[spec]?.text;
    const committed = await fileAt(mirror, sha, spec);
    const content = committed === undefined ? (asFiled ?? inCheckout(project, spec)) : asFiled;
    if (!content || (committed !== undefined && digestOf(committed) === digestOf(content))) continue;
    const path = committed === undefined ? spec : `${spec.replace(/\.md$/i, "")}.approved.md`;
    const what = committed === undefined ? "a spec that is not committed yet" : `the version of ${spec} that counts`;
    files.push({
      path,
      content,
      note: `${path} in your tree is ${what}. It is there to be read: no edit to it lands.`,
    });
  }
  return files;
}

const digestOf = (text: string): string => outlineOf(parseSpec(text)).digest;

/** Neither `..` nor a link may lead to a file outside the folder of specs. */
function inCheckout({ mirror, profile }: Project, path: string): string | undefined {
  const root = realPath(mirror.remote.checkout ?? profile.root);
  const file = `${root}/${path}`;
  return existsSync(file) && realPath(file) === file ? readText(file, limits.spec) : undefined;
}
