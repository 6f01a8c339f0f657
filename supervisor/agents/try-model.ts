import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { onLines, refuseStrangersFolder } from "../../src/api/socket.ts";
import { toolsFor } from "../../src/api/table.ts";
import { prompt } from "../../src/briefs/prompts.ts";
import { addUsage, dayOf, type Usage } from "../../src/core/usage.ts";
import type { Fact } from "../../src/core/worker.ts";
import { Refusal } from "../../src/errors.ts";
import { writeWhole } from "../../src/files.ts";
import { entriesFrom } from "../../src/journal/lines.ts";
import type { Caps } from "../../src/workers/caps.ts";
import { type WorkerSetup, workerFiles } from "../../src/workers/setup.ts";
import { type Session, sessionFor } from "../tmux/session.ts";
import type { Setting } from "./agent.ts";
import { agentFor } from "./agents.ts";

/** `spent` is added to, whether or not the model passes. */
export type Trial = { name: string; model: string; spent: Usage; signal: AbortSignal };

const message = "m1";
const most = { usd: 0.5, turns: 3, seconds: 120 };

/**
 * Has a model call `report` and read the result, as a worker with no tree, in a tmux session of its own. `setting` has a
 * scratch state folder, so this answers in place of a supervisor. Throws what went wrong.
 */
export async function tryModel({ paths, profile }: Setting, trial: Trial): Promise<void> {
  const { name, model } = trial;
  const setting = { paths, profile };
  const files = workerFiles(paths.worker(name));
  const workers = { [name]: { offset: 0, usd: most.usd, unpriced: most.turns, full: false } };
  const caps: Caps = { raisedCap: null, tokens: [], dailyUsd: most.usd, day: dayOf(Date.now()), spentUsd: 0, workers };
  const tools = toolsFor("worker");
  const system = prompt("system");
  const setup: WorkerSetup = { worker: name, socket: paths.socket, caps: paths.caps, system, tools, cell: null };
  writeWhole(paths.caps, JSON.stringify(caps));
  writeWhole(files.setup, JSON.stringify(setup));
  writeWhole(files.message(message), prompt("messages/live"));

  mkdirSync(dirname(paths.socket), { recursive: true, mode: 0o700 });
  refuseStrangersFolder(paths.socket);
  const server = createServer((socket) => {
    socket.on("error", () => socket.destroy());
    onLines(socket, () => socket.end(`${JSON.stringify({ output: { outcome: "Noted." } })}\n`));
  }).listen(paths.socket);
  await once(server, "listening");
  const project = { ...profile.project, name: `${profile.project.name}-doctor-${process.pid}` };
  const session = sessionFor(paths, { ...profile, project });
  try {
    const program = agentFor(model).program(setting, { name, model, role: "coder", item: name });
    const { pane } = await session.open(name, "live", program, files.launch);
    const facts = await followTurn(session, pane, paths.worker(name), trial);
    const error = facts.find((fact) => fact.kind === "error");
    if (error) throw new Refusal(error.text);
    if (!facts.some((fact) => fact.kind === "result" && fact.name === "report" && !fact.error))
      throw new Refusal("It replied, but did not call the tool that it was asked to. A worker needs tool calls.");
  } finally {
    server.close();
    rmSync(paths.socket, { force: true });
    await session.close(() => true);
  }
}

/** Delivers the message, and returns the facts of the log once the turn is over. */
async function followTurn(session: Session, pane: string, folder: string, trial: Trial): Promise<Fact[]> {
  const agent = agentFor(trial.model);
  const facts: Fact[] = [];
  const has = (kind: Fact["kind"]): boolean => facts.some((fact) => fact.kind === kind);
  let offset = 0;
  for (const deadline = Date.now() + most.seconds * 1000; Date.now() < deadline; await sleep(200)) {
    agent.sources?.gather(folder);
    for (const { entry, end } of entriesFrom(workerFiles(folder).log, offset)) {
      offset = end;
      for (const fact of agent.facts(entry, () => message)) {
        facts.push(fact);
        if (fact.kind === "usage") addUsage(trial.spent, fact.usage);
      }
    }
    if (has("settled")) return facts;
    trial.signal.throwIfAborted();
    const { exit = "was closed" } = (await session.panes()).find(({ id }) => id === pane) ?? {};
    if (exit) throw new Refusal(`Its agent ${exit}.${await lastWords(session, pane)}`);
    if (has("ready") && !has("delivered")) await agent.ring(session, pane, message, folder);
  }
  throw new Refusal(`It did not finish in ${most.seconds} seconds.${await lastWords(session, pane)}`);
}

async function lastWords(session: Session, pane: string): Promise<string> {
  const screen = stripVTControlCharacters(await session.screen(pane).catch(() => ""));
  const lines = screen.split("\n").filter((line) => line.trim());
  return lines.length > 0 ? ` Its window ends:\n${lines.slice(-8).join("\n")}` : "";
}
