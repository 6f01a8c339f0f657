import { join } from "node:path";
import { expect, test } from "vitest";
import { openClaims } from "../../../../src/features/machines/claims.ts";
import { commit } from "../../../../src/git/commits.ts";
import { openMirror } from "../../../../src/git/mirror.ts";
import { publish, publishedWork } from "../../../../src/git/publish.ts";
import { makeProject } from "../../../support/project.ts";

const hour = 3_600_000;
const yes = async () => true;

async function machines(...leases) {
  const project = await makeProject();
  const profile = { root: project.root, project: { base: "integration" }, tracker: { kind: "local" }, run: {} };
  const all = leases.map(async (lease, index) => {
    const state = join(project.scratch, `machine-${index}`);
    const mirror = await openMirror(join(state, "mirror.git"), profile);
    const { tip } = await mirror.fetch();
    const work = (message) => commit(mirror, `${tip}:src`, [tip], message);
    return { mirror, tip, work, ...openClaims(mirror, state, lease) };
  });
  return [project, ...(await Promise.all(all))];
}

test("one rival gets a claim, and it passes on only when released, or finished and wanted again", async () => {
  const [, ...rivals] = await machines(hour, hour, hour);
  const records = await Promise.all(rivals.map((rival) => rival.take("1", yes).catch(() => null)));
  const winners = rivals.filter((rival, index) => rival.isOurs(records[index]));
  expect(winners).toHaveLength(1);
  const [winner, other] = [winners[0], rivals.find((rival) => rival !== winners[0])];

  expect(await other.renew("1", { state: "released" })).toMatchObject({ holder: winner.holder, state: "held" });
  await winner.renew("1", { state: "released" });
  expect(await other.take("1", yes)).toMatchObject({ holder: other.holder, follows: "unfinished" });
  await other.renew("1", { state: "finished" });
  expect(await winner.take("1", async () => false)).toMatchObject({ holder: other.holder, state: "finished" });
  expect(await winner.take("1", yes)).toMatchObject({ holder: winner.holder, state: "held", follows: "finished" });
});

test("a claim that is lost at the instant of the push lands nothing, and a landing is handed on", async () => {
  const [project, slow, next, last] = await machines(-1, -1, hour);
  await slow.take("1", yes);
  const { push } = slow.mirror;
  slow.mirror.push = (...args) => next.take("1", yes).then(() => push(...args));
  const land = (machine, landed) => machine.land([{ item: "1", ...landed }], machine.tip, landed.sha);
  const late = await land(slow, { sha: await slow.work("Slow"), residue: null });
  expect(late).toMatchObject({ pushed: false, records: [{ holder: next.holder }] });
  expect(project.landed()).toEqual([]);

  const landed = { sha: await next.work("Next"), residue: null };
  expect(await land(next, landed)).toMatchObject({ pushed: true });
  expect(await last.take("1", yes)).toMatchObject({ holder: last.holder, landed });
  expect(await land(next, landed)).toMatchObject({ pushed: true });
  expect(project.landed()).toEqual(["Next"]);
});

test("publishing replaces our own work, even if its push was never recorded, and nobody else's", async () => {
  const [, one, other] = await machines(hour, hour);
  const [first, second, theirs] = [await one.work("First"), await one.work("Second"), await other.work("Theirs")];
  expect(await publish(one.mirror, "1", first, null)).toBeNull();
  expect(await publish(one.mirror, "1", second, null)).toBeNull();
  expect(await publish(other.mirror, "1", theirs, null)).toBe(second);

  const found = await publishedWork(other.mirror, "pipeline/1", (await other.mirror.fetch()).tip);
  expect(found).toMatchObject({ sha: second, tree: { base: other.tip } });
  expect(await publish(other.mirror, "1", theirs, found.sha)).toBeNull();
  expect(await publish(one.mirror, "1", first, second)).toBe(theirs);
});
