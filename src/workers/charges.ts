import type { Charge } from "./caps.ts";

type PiUsage = { input?: number; output?: number; cacheRead?: number; cacheWrite?: number; cost?: { total?: number } };
export type Priced = {
  /** Set in Claude Code's log, whose entries are priced when they are written. */
  charge?: Charge;
  timestamp?: string;
  usage?: PiUsage;
  message?: { usage?: PiUsage; stopReason?: string };
};

/** What an entry of Pi's log cost. The supervisor and our extension inside Pi must count alike, so both use this. */
export function chargeIn({ charge, timestamp = "", usage, message }: Priced): Charge[] {
  if (charge) return [charge];
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0, cost } = message?.usage ?? usage ?? {};
  // Pi lists a router's price as negative.
  const usd = Math.max(cost?.total ?? 0, 0);
  // Some servers count no tokens, but their replies still count as turns.
  const replied = message?.stopReason !== undefined && !["error", "aborted"].includes(message.stopReason);
  if (!replied && input + output + cacheRead + cacheWrite + usd === 0) return [];
  return [
    {
      at: Date.parse(timestamp) || Date.now(),
      usage: { usd, input, output, cacheRead, cacheWrite, turns: 1, unpriced: usd === 0 ? 1 : 0 },
    },
  ];
}
