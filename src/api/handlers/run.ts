import { reached, spentToday } from "../../core/budget.ts";
import { underWay } from "../../core/lookup.ts";
import { dayOf, dollars } from "../../core/usage.ts";
import { Refusal } from "../../errors.ts";
import { type Handlers, type Host, supervisorOf } from "../host.ts";

export const runHandlers: Handlers<"tell" | "pause" | "resume" | "cap" | "clean" | "down"> = {
  async tell(host, { worker: name, text }, caller) {
    const by = caller.kind === "assistant" ? caller.role : undefined;
    const workers = Object.values(host.state.workers).filter((worker) => !worker.dismissed && worker.name !== by);
    const worker = workers.find((other) => other.name === name);
    if (!worker) {
      const others =
        workers.length > 0 ? `There are: ${workers.map((other) => other.name).join(", ")}.` : "None is running.";
      throw new Refusal(`There is no worker "${name}". ${others}`);
    }
    if (worker.exit) throw new Refusal(`${name} ${worker.exit}.`);
    if (underWay(host.state, "close").some((effect) => effect.worker === name && !effect.keep))
      throw new Refusal(`${name} is being closed, so the message was not sent.`);
    const item = host.state.items[worker.item ?? ""];
    if (item && !worker.assignment && item.status !== "closed" && !item.landed)
      throw new Refusal(
        `${name} has handed in its work on #${item.id}, so a message would change nothing. Use \`pipeline send-back ${item.id} <note>\`.`,
      );
    const id = `m${host.append([{ type: "message.sent", worker: name, text, by }])[0]?.seq}`;
    const outcome = await supervisorOf(host).until(({ messages, workers }) => {
      const message = messages[id];
      const now = workers[name];
      const isGone = message ? now?.exit && !now.assignment : !now?.window;
      if (!now || isGone || message?.undelivered) return "lost";
      return message ? message.taken && "queued behind its turn" : "delivered";
    });
    if (outcome === "lost") throw new Refusal(`${name}: message not delivered. Look with \`pipeline attach ${name}\`.`);
    return { outcome };
  },

  pause(host) {
    if (!host.state.paused) host.append([{ type: "paused" }]);
    return { outcome: "paused: nothing new starts" };
  },

  resume(host, { raiseCap }) {
    const cap = raiseCap === undefined ? undefined : { day: dayOf(Date.now()), usd: raiseCap };
    if (host.state.paused || cap) host.append([{ type: "resumed", cap }]);
    return { outcome: cap ? `resumed, with today's cap at ${dollars(cap.usd)}${ifSpent(host, cap.usd)}` : "resumed" };
  },

  cap(host, { usd }) {
    host.append([{ type: "cap.set", day: dayOf(Date.now()), usd }]);
    return {
      outcome: `today's cap is ${dollars(usd)}${ifSpent(host, usd)}${host.state.paused ? "; still paused" : ""}`,
    };
  },

  clean: async (host, input) => (await import("./clean.ts")).clean(host, input),

  async down(host) {
    await supervisorOf(host).stop();
    return { outcome: "The supervisor has stopped, and its windows are closed." };
  },
};

function ifSpent({ state }: Host, cap: number): string {
  const spent = spentToday(state, Date.now());
  return reached(spent, cap) ? `; ${dollars(spent)} is spent already, so no model is called until tomorrow` : "";
}
