import { harmless, numbered, oneLine, plural, shortened } from "../../api/text.ts";
import type { Entry } from "../../core/entry.ts";
import { proofLine } from "../../core/proof.ts";
import type { State } from "../../core/state.ts";
import type { EffectTable, FeatureEffects } from "../../effects/table.ts";
import { capped } from "../../limits.ts";
import type { Profile } from "../../profile/schema.ts";
import { tapFor } from "./buttons.ts";
import { listenForTaps } from "./listener.ts";
import { isOpen, proveReadable, publish, topicOf } from "./topic.ts";

const mostButtons = 3;
/** At three bytes a character, this stays under the 4,096 bytes from which ntfy takes a message for a file. */
const longestMessage = 1250;

const table: EffectTable<"ntfy"> = {
  ntfy: {
    // Twice is better than never, and both messages have the same buttons.
    recover: "run-again",
    onFailure: { kind: "tell-person", every: 120_000 },
    async run({ project: { paths, profile }, state }, { entry: id, topic: url, commit, again }, signal) {
      const entry = state.queue[id];
      if (!entry || url !== profile.notify.ntfy) return null;
      const topic = topicOf(profile, url);
      // Whoever can read a message can read its buttons, so the access token goes only into a closed topic.
      const access = topic.headers.Authorization && !(await isOpen(topic, signal)) ? topic.headers : {};
      const actions = entry.choices.slice(0, mostButtons).map(({ label }, index) => ({
        action: "http",
        label: shortened(oneLine(label), 40),
        url: `${topic.server}/${topic.name}`,
        method: "POST",
        headers: { ...access, Title: `Your answer to ${id}`, Priority: "min" },
        body: tapFor(paths, entry, commit, index + 1),
        clear: true,
      }));
      const title = shortened(oneLine(titleOf(profile, state, entry, again)), 120);
      await publish(topic, { title, message: capped(harmless(textOf(state, entry)), longestMessage), actions }, signal);
      return null;
    },
  },
};

export const effects: FeatureEffects = {
  table,
  watch: async (context) => listenForTaps(context),
  proofs: (profile): Record<string, () => Promise<string>> => {
    const url = profile.notify.ntfy;
    return url ? { ntfy: () => proveTopic(profile, url) } : {};
  },
};

function titleOf({ project }: Profile, { items }: State, { id, kind, item }: Entry, again: boolean): string {
  const about = item ? ` on #${item} ${items[item]?.issue.title ?? ""}` : "";
  return `${project.name}: ${again ? "reminder of " : ""}${id} ${kind}${about}`;
}

function textOf(state: State, entry: Entry): string {
  const { id, kind, text, choices } = entry;
  const lines = [text];
  if (kind === "land") lines.push(...evidenceOf(state, entry));
  const labels = choices.map(({ label }) => label);
  if (kind === "question" && labels.length > 0) lines.push(numbered(labels));
  if (kind === "question" || labels.length > mostButtons) lines.push(`Any other answer: pipeline answer ${id} <text>`);
  return lines.join("\n\n");
}

function evidenceOf({ items }: State, entry: Entry): string[] {
  const { tree, done, checks = {} } = items[entry.item ?? ""] ?? {};
  if (!tree?.change) return [];
  const { head, files, added, removed } = tree.change;
  const lines = [
    done?.summary,
    `${head.slice(0, 10)}: ${plural(files.length, "file")}, +${added} −${removed}`,
    checks[head] && proofLine(checks[head]),
    done?.residue && `Left undone: ${done.residue}`,
  ];
  return lines.filter(Boolean) as string[];
}

async function proveTopic(profile: Profile, url: string): Promise<string> {
  const topic = topicOf(profile, url);
  await proveReadable(topic);
  await publish(topic, { title: profile.project.name, message: "pipeline doctor reached this topic.", priority: 2 });
  const sent = `a test message went to ${topic.server}`;
  if (!(await isOpen(topic))) return `${sent}, and the topic is closed to others`;
  return `${sent}. Warning: the topic is open, so anyone who knows its name can read the queue and tap its buttons. Close it on the server, and set notify.ntfy_token_file`;
}
