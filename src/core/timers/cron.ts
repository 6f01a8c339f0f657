import { validateDetailed } from "node-cron";

const day = 86_400_000;
/** 29 February falls on a given weekday at least once in this many days. */
const horizon = 41 * 366;

export function isCron(cron: string): boolean {
  const { valid, fields } = validateDetailed(cron);
  return valid && !!fields && [...fields.dayOfMonth, ...fields.dayOfWeek].every((value) => typeof value === "number");
}

export function isZone(zone: string): boolean {
  try {
    return Number.isFinite(offsetsIn(zone)(0));
  } catch {
    return false;
  }
}

/**
 * The first time after `after` that a cron line names. node-cron reads the line, but it can look ahead only from the
 * real clock, and it drops a time that the spring change skips. Here that time comes late by the length of the gap,
 * and a time that the autumn change repeats comes once, unless the line names every hour.
 */
export function nextTime(cron: string, zone: string | undefined, after: number): number {
  const { fields } = validateDetailed(cron);
  if (!fields) throw new Error(`"${cron}" is not a cron time`);
  const offsetAt = offsetsIn(zone);
  const times = fields.hour.flatMap((hour) =>
    fields.minute.flatMap((minute) => fields.second.map((second) => ((hour * 60 + minute) * 60 + second) * 1000)),
  );
  const today = Math.floor((after + offsetAt(after)) / day);
  for (let date = today - 1; date < today + horizon; date++) {
    const midnight = new Date(date * day);
    const named =
      fields.month.includes(midnight.getUTCMonth() + 1) &&
      fields.dayOfMonth.includes(midnight.getUTCDate()) &&
      fields.dayOfWeek.includes(midnight.getUTCDay());
    if (!named) continue;
    const { early, late, at } = clockChange(offsetAt, (date - 1) * day, (date + 2) * day);
    let first = Infinity;
    for (const time of times) {
      const [before, since] = [date * day + time - early, date * day + time - late];
      const once = before < at || since < at ? before : since;
      if (once > after) first = Math.min(first, once);
      else if (fields.hour.length === 24 && since >= at && since > after) first = Math.min(first, since);
    }
    if (first < Infinity) return first;
  }
  throw new Error(`"${cron}" names no day`);
}

/** The offsets at both ends of a span, and the second from which the later one holds. */
function clockChange(
  offsetAt: (at: number) => number,
  from: number,
  to: number,
): Record<"early" | "late" | "at", number> {
  const [early, late] = [offsetAt(from), offsetAt(to)];
  let [low, high] = [from, early === late ? from : to];
  while (high - low > 1000) {
    const middle = Math.floor((low + high) / 2000) * 1000;
    if (offsetAt(middle) === early) low = middle;
    else high = middle;
  }
  return { early, late, at: high };
}

/** How far a zone's clocks are ahead of UTC at a time. */
function offsetsIn(timeZone: string | undefined): (at: number) => number {
  const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  return (at) => {
    const [, sign, hours = 0, minutes = 0] = format.format(at).match(/GMT([+-])(\d+):(\d+)/) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  };
}
