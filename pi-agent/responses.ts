import type { Mark } from "../src/workers/setup.ts";

/** The headers that `classify` reads. No other is logged, since a reply can carry cookies and account ids. */
const kept = [
  /^retry-after(-ms)?$/,
  /^anthropic-ratelimit-(requests|(input-|output-)?tokens)-(remaining|reset)$/,
  /^anthropic-ratelimit-unified-(status|overage-status|reset)$/,
  /^x-ratelimit-(remaining|reset)(-requests|-tokens)?$/,
  /^x-codex-(primary|secondary)-(used-percent|reset-at)$/,
];

/** Logs the status and headers of a provider's refusal, which Pi's own entry for the error lacks. */
export function markRefusal(
  { status, headers }: { status: number; headers: Record<string, string> },
  mark: (data: Mark) => void,
): void {
  if (status < 400) return;
  const entries = Object.entries(headers).filter(([name]) => kept.some((pattern) => pattern.test(name)));
  mark({ kind: "response", status, headers: Object.fromEntries(entries) });
}
