import type { Effect } from "../../core/effects.ts";
import { type Choice, type Entry, type EntryDraft, notice } from "../../core/entry.ts";
import { addEntry, removeEntry } from "../../core/queue/state.ts";
import type { Reducers } from "../../core/reducers.ts";
import type { State } from "../../core/state.ts";
import type { Filed } from "./events.ts";

export const reducers: Reducers = {
  on: {
    "spec.seen"(state, { path, blob, outline, follows }) {
      const filed = state.specs[path]?.filed ?? null;
      const onBase = blob ? { blob, digest: outline.digest } : null;
      if (blob || filed) state.specs[path] = { outline, filed, onBase, text: state.specs[path]?.text };
      else delete state.specs[path];
      if (follows !== undefined) state.specWork.push({ kind: "spec", path, text: follows, purpose: "follow" });
    },

    archived(state, { items }) {
      const named = Object.values(state.specs).flatMap(({ outline, filed }) => [
        ...outline.steps.map(({ issue }) => issue),
        ...Object.values(filed?.issues ?? {}),
      ]);
      const earlier = state.archivedSteps.filter((id) => !state.items[id]);
      const landed = items.filter((id) => state.items[id]?.landed);
      state.archivedSteps = [...earlier, ...landed].filter((id) => named.includes(id));
    },
    "spec.submitted"(state, { path, text, outline, purpose }) {
      const known = state.specs[path];
      if (!known || purpose === "file") state.specs[path] = { onBase: null, filed: null, ...known, outline };
      for (const entry of entriesAbout(state, path)) removeEntry(state, entry);
      state.specWork.push({ kind: "spec", path, text, purpose });
    },
  },

  onEffect: {
    spec: {
      started: (state) => void state.specWork.shift(),
      done(state, effect, { branch, filed }, at) {
        state.specFailure = null;
        if (!filed) return addEntry(state, draftEntry(effect, branch), at);
        Object.assign(state.specs[effect.path] ?? {}, { filed, branch, text: effect.text });
        for (const [id, amended] of Object.entries(filed.amended)) Object.assign(state.items[id] ?? {}, { amended });
        askAboutOrphans(state, effect.path, filed, at);
      },
      failed(state, { path, text, purpose }, failure) {
        state.specFailure = { ...failure, path };
        if (failure.retryAt !== null) return void state.specWork.unshift({ kind: "spec", path, text, purpose });
        const advice = `${path}: ${failure.error}\n\nOnce that is mended, run \`pipeline plan ${path} --apply\`.`;
        addEntry(state, { ...notice(null, advice), type: "spec-notice", path }, failure.at);
      },
    },
  },
};

export const entriesAbout = ({ queue }: State, path: string): Entry[] =>
  Object.values(queue).filter((entry) => "path" in entry && entry.path === path);

export const orphanSource = (issue: string): string => `orphan ${issue}`;

const draftEntry = ({ path, text }: Effect<"spec">, branch: string | null): EntryDraft => ({
  type: "spec-draft",
  kind: "approval",
  item: null,
  text: `Approve ${path}? A model drafted this${branch ? `, on the branch ${branch}` : ""}.\n\n${text}`,
  choices: [
    { label: "approve, and file its steps", action: "approve" },
    { label: "reject", action: "dismiss" },
  ],
  path,
  spec: text,
});

function askAboutOrphans(state: State, path: string, { issues, orphans }: Filed, at: number): void {
  const asked = new Map(Object.values(state.queue).map((entry) => [entry.source, entry]));
  for (const issue of Object.values(issues)) removeEntry(state, asked.get(orphanSource(issue)));
  for (const issue of orphans) {
    const source = orphanSource(issue);
    if (asked.has(source) || state.answered[source]) continue;
    const choices: Choice[] = [
      { label: "close", action: "approve" },
      { label: "leave open", action: "dismiss" },
    ];
    const text = `Close #${issue}? Its step is no longer in ${path}.`;
    addEntry(state, { type: "orphan", kind: "approval", item: null, text, choices, source, issue }, at);
  }
}
