import { posix } from "node:path";
import { type Edit, holdOn, readEdits } from "../../checks/guards/edits.ts";
import type { Hold } from "../../core/evidence.ts";
import type { Profile } from "../../profile/schema.ts";
import type { Project } from "../../project.ts";
import { isSpec, layoutOf, parseSpec, type Spec } from "./format/parse.ts";
import { ISSUE } from "./format/steps.ts";

/** A spec says what judges the work, so only a person may change that. Tags and issue numbers are free. */
export function specChanges(profile: Profile, edits: Edit[]): Hold[] {
  return edits
    .filter(({ path, before }) => isGuarded(profile, path, before?.text))
    .flatMap((edit) => holdFor(edit) ?? []);
}

/** The specs whose behaviours a change alters without touching the manual page that the base names. */
export async function staleManuals({ profile, mirror }: Project, base: string, head: string): Promise<string[]> {
  const { edits } = await readEdits(mirror, base, head);
  const touched = edits.map(({ path }) => path);
  const specs = edits
    .filter(({ path, before }) => isGuarded(profile, path, before?.text))
    .map(({ path, before, after }) => ({
      path,
      before: parseSpec(before?.text ?? ""),
      after: parseSpec(after?.text ?? ""),
    }));
  const added = specs.filter(({ before }) => !isSpec(before));
  return specs.flatMap(({ path, before, after }) => {
    const { manual } = before;
    if (!manual || /^\w+:\/\//.test(manual) || !isSpec(before)) return [];
    const pages = [posix.join(".", manual), posix.join(path, "..", manual)];
    if (touched.some((file) => file !== path && pages.some((page) => isUnder(page, file)))) return [];
    const moved = !isSpec(after) && added.some((other) => reworded(before, other.after).length === 0);
    const ids = moved ? [] : reworded(before, after);
    return ids.length > 0
      ? [`${path} changes the behaviour ${ids.slice(0, 10).join(", ")}, but not its manual page; update ${manual} too`]
      : [];
  });
}

const isUnder = (folder: string, path: string): boolean => !/^\.\.(\/|$)/.test(posix.relative(folder, path));

const isMarkdown = (path: string): boolean => /\.(md|markdown)$/i.test(path);

/** A spec can be filed from anywhere, so outside the folder an approved one counts too. */
const isGuarded = ({ specs }: Profile, path: string, onBase = ""): boolean =>
  isMarkdown(path) && (isUnder(specs.dir, path) || parseSpec(onBase).status === "approved");

/** The ids of the behaviours that are added, removed or reworded. */
function reworded(before: Spec, after: Spec): string[] {
  const [old, now] = [wording(before, "text"), wording(after, "text")];
  return [...new Set([...old.keys(), ...now.keys()])].filter((id) => old.get(id) !== now.get(id));
}

/** An id that is defined twice has both texts, so a second definition counts as a change to the first. */
const wording = ({ behaviours }: Spec, part: "text" | "acceptance"): Map<string, string> =>
  new Map(
    [...Map.groupBy(behaviours, ({ id }) => id)].map(([id, same]) => [id, same.map((one) => one[part]).join(" / ")]),
  );

type Difference = { why: string; old: string[]; now: string[] };

function holdFor(edit: Edit): Hold | undefined {
  const [before, after] = [layoutOf(edit.before?.text ?? ""), layoutOf(edit.after?.text ?? "")];
  if (!isSpec(before.spec)) return after.spec.status === "approved" ? holdOn(edit, "adds an approved spec") : undefined;

  const differences: Difference[] = [];
  const compare = (why: string, say: (side: typeof before) => string[]): void => {
    const [old, now] = [say(before), say(after)];
    if (old.join("\n") !== now.join("\n")) differences.push({ why, old, now });
  };
  const promised = [...wording(before.spec, "acceptance")].filter(([, text]) => text).map(([id]) => id);
  compare("an acceptance", ({ spec }) => {
    const texts = wording(spec, "acceptance");
    return promised.flatMap((id) => pieces(texts.get(id) ?? "").map((piece) => `${id} Acceptance: ${piece}`));
  });
  compare("the status", ({ spec }) => [`Status: ${spec.status}`]);
  compare("the Manual line", ({ spec }) => (spec.manual ? [`Manual: ${spec.manual}`] : []));
  // Both the words and what they mean, since indentation alone can move a line to another step.
  compare("the build order", ({ order, spec }) => [
    ...order.map(({ text }) => text.replace(ISSUE, "").trim()),
    ...spec.steps.map(
      ({ id, behaviours, tests, after: needs }) =>
        `(step ${id} builds ${behaviours.join(", ")}; tests ${tests.join(", ")}; after ${needs.join(", ") || "none"})`,
    ),
  ]);
  if (differences.length === 0) return undefined;
  const side = (name: "old" | "now"): string => differences.flatMap((difference) => difference[name]).join("\n");
  const why = edit.after ? `changes ${differences.map((one) => one.why).join(" and ")} of a spec` : "removes a spec";
  return holdOn({ path: edit.path, after: { text: side("now"), link: false } }, why, side("old"));
}

/** A hold cuts long lines, which could hide the words that changed. */
const pieces = (text: string): string[] => text.match(/.{1,120}(?: |$)|.{120}/g) ?? [];
