import { setUpProject } from "../support/sample.ts";
import { sampleFiles } from "../support/scripts.ts";
import { median, timed, until } from "./support/measure.ts";

const many = (count, path) =>
  Array.from({ length: count }, (_, at) => [path(at % 500, at), `line ${at}\n`.repeat(100)]);
const install = `node -e 'for (let at = 0; at < 20000; at++) {
  const folder = "node_modules/p" + (at % 1000);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(folder + "/" + at + ".js", "x".repeat(4000));
}'`;

/** What a large repository adds to an item, once set-up is warm. Its tests, and the model, take no time. */
export default async function* () {
  const source = Object.fromEntries(many(22_000, (folder, at) => `lib/d${folder}/f${at}.js`));
  const baseline = await filedToLanded({}, {});
  const value = await filedToLanded(source, { setup: install, setup_inputs: ["lock"] });
  yield { name: "an item among 42,000 files", unit: "ms", value, baseline, against: "among 4" };
}

async function filedToLanded(source, checks) {
  const files = { ...sampleFiles, ...source, lock: "", ".gitignore": "node_modules\n" };
  const project = await setUpProject({ files, profile: { checks } });
  try {
    await project.pipeline("up");
    const times = [];
    const finished = (kind) => project.events("effect.done").filter((event) => event.kind === kind);
    for (const id of [1, 2, 3, 4]) {
      times.push(
        await timed(async () => {
          await project.call("add", { title: `Issue ${id}` });
          await until(() => finished("push-chain").length === id, 50);
        }),
      );
      await until(() => finished("clean").length === id);
    }
    return median(times.slice(1));
  } finally {
    await project.close();
  }
}
