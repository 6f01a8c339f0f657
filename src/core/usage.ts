/** What model calls cost. `input` is fresh input; `unpriced` counts the turns of a model that has no price. */
export type Usage = {
  usd: number;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  turns: number;
  unpriced: number;
};

export const noUsage = (): Usage => ({
  usd: 0,
  input: 0,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  turns: 0,
  unpriced: 0,
});

export function addUsage(total: Usage, more: Usage): Usage {
  total.usd += more.usd;
  total.input += more.input;
  total.output += more.output;
  total.cacheRead += more.cacheRead;
  total.cacheWrite += more.cacheWrite;
  total.turns += more.turns;
  total.unpriced += more.unpriced;
  return total;
}

export const sumUsage = (parts: { usage: Usage }[]): Usage =>
  parts.reduce((total, part) => addUsage(total, part.usage), noUsage());

export const dollars = (usd: number): string => `$${usd.toFixed(2)}`;

/** A cost that does not pass off the turns of a model with no price as free. */
export function costText({ costUsd, unpricedTurns = 0 }: { costUsd: number; unpricedTurns?: number }): string {
  if (unpricedTurns === 0) return dollars(costUsd);
  return costUsd === 0 ? "unpriced" : `${dollars(costUsd)}+`;
}

/** The local calendar day of an instant, as `2027-01-31`. */
export function dayOf(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const lasting = (ms: number): string =>
  ms < 120_000 ? `${Math.round(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`;

/** What counts against the limit of tokens an hour: all but cache reads, as providers count. */
export const countedTokens = ({ input, output, cacheWrite }: Usage): number => input + output + cacheWrite;

/** An item's spend is also split by its `steps`. */
export type Spent = { role: string; model: string; usage: Usage; steps?: Record<string, Usage> };

/** The local time of an instant, as `23:05:09`. */
export const timeOf = (at: number): string => new Date(at).toTimeString().slice(0, 8);
