import type { Event } from "../../core/events.ts";
import type { State } from "../../core/state.ts";
import { fields } from "../../git/git.ts";
import { limits } from "../../limits.ts";
import type { Project } from "../../project.ts";
import { isSpec, parseSpec } from "./format/parse.ts";
import { outlineOf } from "./issues.ts";

/** What has become of the specs on a commit of the base: those in the profile's folder, and any other that was filed. */
export async function specChangesAt({ mirror, profile }: Project, { specs }: State, tip: string): Promise<Event[]> {
  const rows = await fields(
    mirror.git(["ls-tree", "-r", "-l", "-z", tip, "--", profile.specs.dir, ...Object.keys(specs)]),
  );
  const blobs = new Map(
    rows.flatMap((row) => {
      const [, blob, size, path] = row.match(/^100\d+ blob (\w+) +(\d+)\t(.*\.md)$/i) ?? [];
      return path ? [[path, { blob: blob as string, size: Number(size) }]] : [];
    }),
  );
  const events: Event[] = [];
  for (const path of new Set([...blobs.keys(), ...Object.keys(specs)])) {
    const { onBase, filed, outline: known } = specs[path] ?? {};
    const { blob, size = 0 } = blobs.get(path) ?? {};
    if (blob === onBase?.blob || others.has(blob)) continue;
    if (blob && size > limits.spec) {
      const problems = [`it is larger than the limit of ${limits.spec} bytes, so its issues no longer follow it`];
      if (known) events.push({ type: "spec.seen", path, blob, outline: { ...known, problems } });
      continue;
    }
    const text = blob ? await mirror.git.catFile(["blob", blob]) : "";
    const spec = parseSpec(text);
    if (!specs[path] && !isSpec(spec)) {
      others.add(blob);
      continue;
    }
    const outline = outlineOf(spec);
    // A copy with no build order may be older than the one that was proposed for it.
    const changed = blob
      ? outline.digest !== onBase?.digest && spec.status === "approved" && spec.steps.length > 0
      : true;
    events.push({ type: "spec.seen", path, blob: blob ?? null, outline, follows: filed && changed ? text : undefined });
  }
  return events;
}

/** Blobs that are Markdown, but no spec. */
const others = new Set<string | undefined>();
