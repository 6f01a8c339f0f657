import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { withHistory } from "./support/history.ts";
import { inTurn, median, megabytes, timed, until } from "./support/measure.ts";

const eventsPerItem = 60;

/** A project with so many closed items, each with its issue file, once a first supervisor has archived them. */
async function aged(items) {
  const project = await withHistory(items * eventsPerItem, eventsPerItem);
  const folder = join(project.root, ".pipeline/issues");
  const closed = readFileSync(join(folder, readdirSync(folder)[0]), "utf8");
  for (let id = 3; id < items + 3; id++) project.file(id, closed);
  await project.pipeline("up");
  await until(() => readFileSync(project.paths.journal).includes('"type":"archived"'), 250);
  // The first start reads the closed issues' files once their items have gone.
  for (const command of ["down", "up", "down"]) await project.pipeline(command);
  return project;
}

export default async function* () {
  const projects = [await aged(10_000), await aged(1000)];
  const figure = (name, unit, [value, baseline]) => {
    return { name, unit, value, baseline, against: "1,000 closed items", most: 1.5 * baseline };
  };
  const status = projects.map((project) => () => timed(() => project.pipeline("status")));
  const memory = projects.map(() => []);
  const start = projects.map((project, at) => async () => {
    const time = await timed(() => project.pipeline("up"));
    memory[at].push(megabytes((await project.status()).supervisor.pid));
    await project.pipeline("down");
    return time;
  });
  try {
    yield figure("start-up, 10,000 closed items", "ms", await inTurn(5, ...start));
    yield figure("memory", "MB", memory.map(median));
    yield figure("status with no supervisor", "ms", await inTurn(7, ...status));
    for (const project of projects) await project.pipeline("up");
    yield figure("status", "ms", await inTurn(7, ...status));
  } finally {
    for (const project of projects) await project.close();
  }
}
