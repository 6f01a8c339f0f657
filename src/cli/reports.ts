import type { Output } from "../api/commands.ts";
import type { Detail, Sentence, Spend, Status, Usage } from "../api/shapes.ts";
import { cacheHits, clock, dollars, numbered, plural, seconds, tokens, unjailed } from "../api/text.ts";
import { buildsText } from "./builds.ts";
import { sections, shortened, table } from "./table.ts";

const indented = (text: string): string => text.trim().replaceAll(/^/gm, "  ");

export function statusText({
  project,
  base,
  supervisor,
  stale,
  paused,
  jailed,
  branch,
  shadow,
  items,
  workers,
  queue,
  spend,
  ...rest
}: Status): string {
  const running = supervisor ? `running as process ${supervisor.pid}` : "not running";
  const today = `today ${dollars(spend.todayUsd)} of ${dollars(spend.capUsd)}`;
  const itemRows = items.map(({ id, title, step, status, reason, flag, costUsd }) => [
    `#${id}`,
    shortened(title, 40),
    step,
    status,
    dollars(costUsd),
    reason ?? flag,
  ]);
  const workerRows = workers.map(({ name, item, state, costUsd, flag, tool }) => [
    name,
    item && `#${item}`,
    state,
    dollars(costUsd),
    flag ?? tool,
  ]);
  const entries = queue.map(({ id, item, kind, text, options }) =>
    [
      `${id} ${kind}${item ? ` on #${item}` : ""}`,
      indented(shortened(text, 1500)),
      options.length > 0 && `  → ${numbered(options)}`,
    ]
      .filter(Boolean)
      .join("\n"),
  );
  return sections(
    [project, running, paused && "paused", today].filter(Boolean).join(" · "),
    supervisor?.stalled,
    stale,
    !jailed && unjailed,
    items.length > 0
      ? table([["ITEM", "TITLE", "STEP", "STATUS", "COST", "WHY"], ...itemRows])
      : 'No items. File one with `pipeline add "<title>"`.',
    workers.length > 0 && table([["WORKER", "ITEM", "STATE", "COST", "NOTE"], ...workerRows]),
    buildsText(rest),
    queue.length > 0 && `Needs you (\`pipeline answer <id> <text or number>\`):\n${entries.join("\n")}`,
    shadow && `The shadow reviewer agreed on ${shadow.agreed} of ${plural(shadow.compared, "review")}.`,
    branch &&
      branch.ahead > 0 &&
      `${base} is ${plural(branch.ahead, "commit")} ahead of ${branch.default}. To merge it:\n  ${branch.merge}`,
  );
}

export const sentenceText = ({ at, item, text }: Sentence): string => `${clock(at)} ${item ? `#${item} ` : ""}${text}`;

export function logText(sentences: Sentence[]): string {
  const days = Map.groupBy(sentences, ({ at }) => new Date(at).toDateString());
  return (
    sections(...[...days].map(([day, said]) => `${day}\n${said.map(sentenceText).join("\n")}`)) ||
    "Nothing has happened yet."
  );
}

export function detailText(detail: Detail): string {
  const { id, title, status, reason, steps, body, tree, usage, log } = detail;
  const marks = { done: " ✓", here: " ●", ahead: "" };
  return sections(
    `#${id} ${title}\n${status} · ${steps.map(({ name, state }) => name + marks[state]).join("  ")}`,
    reason,
    body && indented(body),
    evidenceText(detail),
    tree && `Its tree: ${tree}`,
    `Cost: ${dollars(usage.costUsd)} in ${plural(usage.turns, "turn")}, cache hits ${cacheHits(usage)}`,
    log.length > 0 && logText(log),
  );
}

export function evidenceText({ change, summary, checks, verdicts }: Detail): string {
  const rungs = checks?.rungs.map(({ name, result, ms, note, log }) => [name, result, seconds(ms), note ?? log]) ?? [];
  const reviews = verdicts.map(({ seat, verdict, sha, model, current, findings }) =>
    [
      `${seat}: ${verdict} for ${sha.slice(0, 10)} by ${model}${current ? "" : " (an earlier patch)"}`,
      ...findings.map((finding) => indented(`- ${finding}`)),
    ].join("\n"),
  );
  return sections(
    change &&
      `Commit ${change.head.slice(0, 10)} on ${change.base.slice(0, 10)}: ${plural(change.files.length, "file")}, +${change.added} −${change.removed}\n${indented(change.files.join("\n"))}`,
    summary && `The coder's summary:\n${indented(summary)}`,
    checks && `Checks on ${checks.sha.slice(0, 10)}:\n${table(rungs, "  ")}`,
    reviews.join("\n"),
  );
}

export function spendText({ todayUsd, capUsd, total, byDay, byItem, byWorker, byRole, byModel }: Spend): string {
  const row = (name: string, usage: Usage): string[] => [
    name,
    dollars(usage.costUsd) + (usage.unpricedTurns > 0 ? ` (${usage.unpricedTurns} unpriced)` : ""),
    String(usage.turns),
    ...[usage.input, usage.cacheRead, usage.cacheWrite, usage.output].map(tokens),
  ];
  const part = (heading: string, shares: Spend["byDay"], prefix = ""): string[][] => [
    [],
    [heading, "COST", "TURNS", "FRESH", "CACHE READ", "CACHE WRITE", "OUTPUT"],
    ...shares.map((share) => row(prefix + share.name, share)),
  ];
  const parts = [
    part("DAY", byDay.slice(-14)),
    part("ITEM", byItem.slice(0, 15), "#"),
    part("WORKER", byWorker.slice(0, 15)),
    part("ROLE", byRole),
    part("MODEL", byModel),
  ];
  const head = `Today ${dollars(todayUsd)} of ${dollars(capUsd)}. In all ${dollars(total.costUsd)}, with cache hits at ${cacheHits(total)}.`;
  return total.turns > 0 ? `${head}\n${table(parts.flat())}` : head;
}

export function cleanedText({ removed, kept }: Output<"clean">): string {
  const gone =
    removed.length > 0 ? `Removed the trees of ${removed.map((id) => `#${id}`).join(", ")}.` : "Removed nothing.";
  return sections(gone, ...kept.map(({ item, tree, why }) => `Kept #${item}: ${why}\n  ${tree}`));
}

export function reportText({ since, landed, stopped, usdPerLanded }: Output<"period">): string {
  const row = ({ id, title, costUsd }: { id: string; title: string; costUsd: number }, last: string): string[] => [
    `#${id}`,
    shortened(title, 40),
    dollars(costUsd),
    shortened(last, 200),
  ];
  return sections(
    `Since ${new Date(since).toLocaleString("sv")}: ${landed.length} landed, ${stopped.length} stopped.`,
    landed.length > 0 &&
      `Landed:\n${table(
        landed.map((item) => row(item, item.sha.slice(0, 7))),
        "  ",
      )}`,
    stopped.length > 0 &&
      `Stopped:\n${table(
        stopped.map((item) => row(item, item.reason)),
        "  ",
      )}`,
    usdPerLanded !== null && `A landed issue cost ${dollars(usdPerLanded)} on average.`,
  );
}

export function nextText(queued: Output<"next">): string {
  const rows = queued.map(({ id, title, because, waits }) => [
    `#${id}`,
    shortened(title, 40),
    because.join(", "),
    waits ?? "ready",
  ]);
  return rows.length > 0 ? table([["ITEM", "TITLE", "PLACE", "NOW"], ...rows]) : "Nothing is queued.";
}

export function flowText({ steps, roles }: Output<"steps">): string {
  const rows = steps.map(({ name, kind, role, lenses, onOk, onFail, retries, shared }) => [
    name,
    [role ?? kind, lenses.join(", ")].filter(Boolean).join(": "),
    onOk && `→ ${onOk}`,
    onFail && `✗ ${onFail}${retries === null ? "" : `, ${plural(retries, "time")}`}${shared ? " (shared)" : ""}`,
  ]);
  const reaches = roles.map(({ role, models, reads, writes, network, variables }) => {
    const facts = Object.entries({ models, reads, writes, network: [network ? "yes" : "none"], variables });
    return `${role}\n${table(
      facts.flatMap(([label, values]) => (values.length > 0 ? [[label, values.join(", ")]] : [])),
      "  ",
    )}`;
  });
  return sections(table(rows), ...reaches);
}
