import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { approved } from "../../../src/features/specs/format/edit.ts";
import { parseSpec } from "../../../src/features/specs/format/parse.ts";
import { outlineOf } from "../../../src/features/specs/issues.ts";
import { fileOnce } from "../tracker.ts";

const path = "specs/cart.md";
const template = readFileSync(new URL("../../../projects/spec.md", import.meta.url), "utf8");
const orderAt = template.indexOf("## Build order");
const withOneStep = approved(template.slice(0, template.indexOf("#### Step 1.2")).replace(/- `CART-2`.*\n/, ""));

/** What a model proposes when it is asked for a build order. */
export const proposal = { path, order: template.slice(orderAt) };

export const specs = {
  isOn: ({ features }) => features.includes("specs"),
  initial: () => ({ spec: { isApproved: false, isShortened: false, issues: {} } }),
  effects: { spec: { remote: true, run: file } },

  async outside(sim) {
    const { state, spec, supervisor } = sim;
    if (!supervisor) return;
    if (!state.specs[path]) {
      const text = sim.pick([template, template.slice(0, orderAt)]);
      await sim.command("draft", { path, text }, { kind: "assistant", role: "manager" });
    } else if (state.specs[path].filed && !spec.isShortened && sim.strikes("withdrawal")) {
      spec.isShortened = true;
      const outline = outlineOf(parseSpec(withOneStep));
      sim.append([{ type: "spec.seen", path, blob: "shortened", outline, follows: withOneStep }]);
    }
  },

  afterEvent(_sim, { type, item }, before) {
    const queue = Object.values(before.queue);
    if (type === "item.moved" && before.items[item].status === "queued")
      assert(!queue.some(({ issue }) => issue === item), `#${item} starts though its step is gone`);
  },

  answered({ spec }, { type }, { action }) {
    spec.isApproved ||= type === "spec-draft" && action === "approve";
  },

  whenQuiet: ({ state }) => assert.deepEqual(state.specWork, [], "a spec is never filed"),
};

function file(sim, { text, purpose }) {
  if (purpose === "draft") return { branch: "pipeline/draft-cart", filed: null };
  assert(sim.spec.isApproved, "a spec is filed without a person's yes");
  const known = sim.spec.issues;
  const issues = {};
  for (const { id, title, after } of parseSpec(text).steps) {
    known[id] ??= fileOnce(sim, { title, after: after.map((other) => known[other]) });
    issues[id] = known[id];
  }
  const orphans = Object.keys(known).flatMap((id) => (!issues[id] && sim.issues.get(known[id]).open ? known[id] : []));
  return { branch: null, filed: { issues, amended: {}, orphans } };
}
