import { appendFileSync } from "node:fs";
import { setUpProject } from "../../support/sample.ts";
import { until } from "./measure.ts";

/**
 * A project whose journal has at least so many events, and no supervisor. Two issues really land. The second one's
 * events are then repeated under new numbers, each time with enough tool calls to make `eventsPerItem`.
 */
export async function withHistory(length, eventsPerItem = 200) {
  const project = await setUpProject();
  await project.pipeline("up");
  const land = async (id) => {
    await project.call("add", { title: `Add f${id}` });
    const isOver = ({ kind }) => kind === "clean" || kind === "close";
    await until(() => project.events("effect.done").filter(isOver).length === 2 * id);
    return project.journal();
  };
  const [first, both] = [await land(1), await land(2)];
  await project.pipeline("down");
  const pattern = both.slice(first.length);
  const toolCall = pattern.findIndex(({ facts }) => facts?.some(({ kind }) => kind === "tool"));
  const result = { ...pattern[toolCall], facts: [{ kind: "result", name: "bash", error: null }] };
  const padding = Array.from({ length: eventsPerItem - pattern.length }, (_, at) =>
    at % 2 ? pattern[toolCall] : result,
  );
  const events = pattern.toSpliced(toolCall + 1, 0, ...padding);

  const items = Math.ceil(length / eventsPerItem);
  for (let made = 0, seq = project.journal().length; made < items; made++) {
    const id = made + 3;
    const seqs = new Map();
    const at = new Date(Date.now() - (items - made) * 3_600_000).toISOString();
    const lines = events.map((event) => {
      if (!seqs.has(event.seq)) seqs.set(event.seq, seq + 1);
      return JSON.stringify({ ...event, seq: ++seq, at })
        .replaceAll(/"([aem])(\d+)"/g, (_, kind, old) => `"${kind}${seqs.get(Number(old))}"`)
        .replaceAll(/"(item|id)":"2"/g, `"$1":"${id}"`)
        .replaceAll(/(item|reviewer)-2"/g, `$1-${id}"`);
    });
    appendFileSync(project.paths.journal, `${lines.join("\n")}\n`);
  }
  return project;
}
