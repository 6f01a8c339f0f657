import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { messageOf, Outage, Refusal } from "../../errors.ts";
import { writeWhole } from "../../files.ts";
import { commit } from "../../git/commits.ts";
import { fetchRefs, line } from "../../git/git.ts";
import type { Mirror } from "../../git/mirror.ts";
import { remoteTip, send } from "../../git/push.ts";
import { oneAtATime } from "../../one-at-a-time.ts";

const recordSchema = z.object({
  holder: z.string().regex(/^[\w-]{1,64}$/),
  state: z.enum(["held", "released", "finished"]),
  since: z.iso.datetime(),
  expires: z.iso.datetime(),
  /** How the claim before this one ended, which says what the item's branch is worth. */
  follows: z.enum(["nothing", "unfinished", "finished"]),
  /** Written with the landing itself, so that whoever comes next has only to close the issue. */
  landed: z.object({ sha: z.string().regex(/^[0-9a-f]{40,64}$/), residue: z.string().nullable() }).optional(),
  /** Written before a pull request can be merged, since no push can tie a forge's merge to the claim. */
  pull: z.object({ number: z.int().positive(), residue: z.string().nullable() }).optional(),
  /** It finished with work left to do, so the being open does not mean that it was reopened. */
  leftOpen: z.boolean().optional(),
});

/** The message of the commit that a claim's ref points to. */
export type ClaimRecord = z.output<typeof recordSchema>;

/** Each call gives the claim as the remote has it afterwards, whoever holds it. */
export type Claims = {
  holder: string;
  isOurs(record: ClaimRecord | null): record is ClaimRecord & { state: "held" };
  /** Takes an issue that has no live claim. One that had a claim before is taken only if `isWanted` agrees. */
  take(item: string, isWanted: (last: ClaimRecord) => Promise<boolean>): Promise<ClaimRecord | null>;
  /** Renews our claim, or with `changes` ends it. Somebody else's is left as it is. */
  renew(item: string, changes?: Partial<ClaimRecord>): Promise<ClaimRecord | null>;
  /** Moves the base to `tip` and renews each landing's claim in one atomic push: all of it happens, or none. */
  land(landings: Landing[], onto: string, tip: string): Promise<{ pushed: boolean; records: (ClaimRecord | null)[] }>;
};

type Landing = NonNullable<ClaimRecord["landed"]> & { item: string };
type Found = { sha: string; record: ClaimRecord | null };

const claimRef = (item: string): string => `refs/pipeline/claims/${item}`;

/** A renewal beside a landing would spoil its compare-and-swap. */
const perClaim = oneAtATime();

export function openClaims(mirror: Mirror, stateFolder: string, lease: number): Claims {
  const holder = holderIn(stateFolder);
  const expiry = (): string => new Date(Date.now() + lease).toISOString();
  const isOurs = (record: ClaimRecord | null): record is ClaimRecord & { state: "held" } =>
    record?.holder === holder && record.state === "held";

  function inTurn<Result>(item: string, act: (found: Found) => Promise<Result>): Promise<Result> {
    return perClaim(async () => act(await read(mirror, item)), join(mirror.folder, item));
  }

  function inTurns<Result>([first, ...rest]: Landing[], act: (found: Found[]) => Promise<Result>): Promise<Result> {
    return first ? inTurn(first.item, (found) => inTurns(rest, (others) => act([found, ...others]))) : act([]);
  }

  return {
    holder,
    isOurs,
    take: (item, isWanted) =>
      inTurn(item, async (found) => {
        const last = found.record;
        if (last?.holder === holder && last.state === "held")
          return swap(mirror, item, found, { ...last, expires: expiry() });
        if (last?.state === "held" && Date.parse(last.expires) > Date.now()) return last;
        if (last && !(await isWanted(last))) return { ...last, state: "finished" };
        const ended = last?.state === "finished" ? "finished" : "unfinished";
        return swap(mirror, item, found, {
          holder,
          state: "held",
          since: new Date().toISOString(),
          expires: expiry(),
          follows: last ? ended : "nothing",
          ...(ended === "unfinished" && { landed: last?.landed, pull: last?.pull }),
        });
      }),
    renew: (item, changes) =>
      inTurn(item, async (found) =>
        isOurs(found.record)
          ? swap(mirror, item, found, { ...found.record, expires: expiry(), ...changes })
          : found.record,
      ),
    land: (landings, onto, tip) =>
      inTurns(landings, async (found) => {
        const records = found.map(({ record }) => record);
        // Before a crash, this very push may have gone through.
        if (!records.every(isOurs))
          return { pushed: records.some((record, index) => record?.landed?.sha === landings[index]?.sha), records };
        const next: ClaimRecord[] = [];
        const beside = [];
        for (const [index, { item, ...landed }] of landings.entries()) {
          const record = { ...(records[index] as ClaimRecord), expires: expiry(), landed };
          next.push(record);
          beside.push({ ref: claimRef(item), from: (found[index] as Found).sha, to: await write(mirror, record) });
        }
        try {
          const pushed = await mirror.push(tip, onto, beside);
          return { pushed, records: pushed ? next : records };
        } catch (error) {
          const now = await Promise.all(landings.map(async ({ item }) => (await read(mirror, item)).record));
          if (now.every(isOurs)) throw error;
          return { pushed: false, records: now };
        }
      }),
  };
}

async function read(mirror: Mirror, item: string): Promise<Found> {
  const { git, remote } = mirror;
  const ref = claimRef(item);
  const tip = await remoteTip(mirror, ref);
  if (!tip) return { sha: "", record: null };
  const show = (name: string): Promise<string> => line(git(["log", "-1", "--format=%H%n%B", name, "--"]));
  const shown = await show(tip).catch(async () => {
    await fetchRefs(git, remote.url, [`+${ref}:${ref}`]);
    return show(ref);
  });
  const [sha = "", ...message] = shown.split("\n");
  try {
    return { sha, record: recordSchema.parse(JSON.parse(message.join("\n"))) };
  } catch {
    throw new Refusal(`${ref} on the remote is not a claim that this version can read. Upgrade, or delete that ref.`);
  }
}

async function write(mirror: Mirror, record: ClaimRecord): Promise<string> {
  const empty = await line(mirror.git(["hash-object", "-w", "-t", "tree", "/dev/null"]));
  return commit(mirror, empty, [], `${JSON.stringify(record)}\n`);
}

/** Replaces the claim only if it is still the one that was found. */
async function swap(mirror: Mirror, item: string, found: Found, record: ClaimRecord): Promise<ClaimRecord | null> {
  const [ref, sha] = [claimRef(item), await write(mirror, record)];
  try {
    await send(mirror, [{ ref, from: found.sha, to: sha }]);
    return record;
  } catch (error) {
    const now = await read(mirror, item);
    if (now.sha === found.sha) throw unlessContended(error);
    return now.record;
  }
}

/** The remote holds a ref's lock while a rival's push is under way. */
const unlessContended = (error: unknown): unknown =>
  /cannot lock ref/.test(messageOf(error)) ? new Outage(messageOf(error)) : error;

/** A supervisor is its state folder, so it keeps its claims through a restart. */
function holderIn(stateFolder: string): string {
  const file = join(stateFolder, "holder");
  if (!existsSync(file)) writeWhole(file, `${randomUUID().slice(-12)}\n`);
  return readFileSync(file, "utf8").trim();
}
