/** A failed model call. `text` is as the agent logged it. */
export type ProviderError = { text: string; status?: number; headers?: Record<string, string> };

type Kind = "wait" | "used-up" | "too-long" | "bad-reply" | "person" | "unknown";
type Headers = Record<string, string>;

/**
 * The first row that matches decides. Each is tried on the status, a space and the text, and a call that got no status
 * has 0. No pattern repeats without a bound, so none can be slow.
 */
const rows: [Kind, RegExp][] = [
  // These come first because they can quote the conversation, which may hold any of the words below.
  ["bad-reply", /tool_use_failed|failed_generation|tool call validation failed|error parsing tool call/i],
  ["bad-reply", /content.?filter|was flagged|usage polic|refused to complete|prompt (was )?blocked/i],
  ["bad-reply", /(provider stopped with|finish_reason): (?!error|network_error)|malformed_|response incomplete/i],
  ["bad-reply", /empty response|could not parse \w{1,20} SSE|unfinished tool call|produced invalid sequence/i],

  // A request that is larger than a whole minute's limit never passes, however long it waits.
  ["too-long", /^413 |request.too.large/i],

  ["used-up", /^402 |per.?(day|week|month)|insufficient_quota|spend(ing)?.(limit|cap)|your account's rate limit/i],
  // A short limit often speaks of quota or billing too.
  ["wait", /per.?(min|sec)|please retry in|resource (has been )?exhausted|not your usage limit|throttling/i],
  // Pi words every 429 of Codex so, and adds the plan or the reset only to a real usage limit.
  ["wait", /ChatGPT usage limit\.$/],

  ["too-long", /(prompt|input) (is )?too long|context.(length|window|size|limit)|input token count/i],
  ["too-long", /reduce the length of the messages|maximum prompt length|exceeded model token limit/i],

  ["person", /requires more system memory|does not support tools|quota project|billing to be enabled/i],
  ["wait", /^(408|5\d\d) /],
  ["used-up", /quota|credit|billing|\bbalance\b|usage.limit|extra usage|key limit|hit your (\w{1,20} )?limit/i],
  ["wait", /^429 /],

  // A firewall's page can be its answer to something in one conversation.
  ["unknown", /^403 .{0,60}<(!doctype|html)/i],
  ["person", /^40[137] |AccessDenied|UnrecognizedClient|ExpiredToken|ResourceNotFound|could not load credentials/i],
  ["person", /no api key|api key (not valid|expired)|invalid.api.key|run \/login|(token|oauth) refresh failed/i],
  ["person", /organization (has been disabled|must be verified)|location is not supported|with a ChatGPT account/i],
  ["person", /model_not_found|(unknown|invalid|no such) model|not a valid model|model identifier is invalid/i],
  ["person", /decommissioned|on-demand throughput|issue with the selected model/i],
  // Other things than a model can be missing, such as an earlier reply or an endpoint that takes images.
  ["person", /^404 .{0,200}(\bmodels?\b|page not found|no endpoints found (for|matching|that support tool))/is],

  ["wait", /^0 .{0,300}(overloaded|rate.?limit|too many requests|unavailable|(api|server|internal).error)/is],
  ["wait", /^0 .{0,300}(connect|network|socket|fetch failed|ENOTFOUND|EAI_AGAIN|ECONN|EPIPE|UNREACH|timed? ?out)/is],
  ["wait", /^0 .{0,300}(terminated|stream (ended|error|has been)|(returned|reason:|with:) error|can retry)/is],
  ["wait", /^0 aborted|^0 .{0,300}(no internet|can't reach|mid-response|ModelNotReady)/is],
];

/** What a provider's error calls for, and the instant before which it says not to call. `at` is when the call failed. */
export function classify(error: ProviderError, at: number): { kind: Kind; until?: number } {
  const text = error.text.slice(0, 8000);
  const status = error.status ?? statusIn(text);
  const headers = { ...headersIn(text), ...error.headers };
  // Any reply can report a full window while paid extra usage goes on, so only a 429 is put down to it.
  const windows = status === 429 ? fullWindows(headers) : [];
  const kind =
    windows.length > 0 ? "used-up" : (rows.find(([, row]) => row.test(`${status} ${text}`))?.[0] ?? "unknown");

  // A rate limit's reset is when it is whole again, which can be long after the next call is allowed.
  const sources = [[...retryAfter(headers, at), ...windows], emptyLimits(headers, at), instantsIn(text, at)];
  const instants = sources
    .map((source) => source.filter((instant) => instant > at && instant <= at + longestWait))
    .find((source) => source.length > 0);
  return instants ? { kind, until: Math.ceil(Math.max(...instants)) } : { kind };
}

const units = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
/** No provider's limit lasts longer than a month. */
const longestWait = 32 * units.d;

const statusIn = (text: string): number =>
  Number(text.match(/(?:^|^[\w -]{0,40}API error:? \(?|"code\\?": ?)([45]\d\d)\b/i)?.[1] ?? 0);

/** OpenRouter puts its rate limit headers in the body. */
const headersIn = (text: string): Headers =>
  Object.fromEntries(
    [...text.matchAll(/"(x-ratelimit-\w{1,9})": ?"(\d{1,13})"/gi)].map(([, name = "", value = ""]) => [
      name.toLowerCase(),
      value,
    ]),
  );

function retryAfter({ "retry-after": after = "", "retry-after-ms": ms }: Headers, at: number): number[] {
  return [at + Number(ms), Number.isNaN(Number(after)) ? Date.parse(after) : at + Number(after) * units.s];
}

/** When each used-up window of a Claude or ChatGPT subscription ends. NaN where the provider does not say. */
function fullWindows(headers: Headers): number[] {
  const unified = (name: string): string | undefined => headers[`anthropic-ratelimit-unified-${name}`];
  const isRefused = unified("status") === "rejected" && !unified("overage-status")?.startsWith("allowed");
  const codex = ["primary", "secondary"]
    .filter((window) => Number(headers[`x-codex-${window}-used-percent`]) >= 100)
    .map((window) => headers[`x-codex-${window}-reset-at`]);
  return [...(isRefused ? [unified("reset")] : []), ...codex].map((seconds) => Number(seconds) * units.s);
}

/** The resets of the rate limits that have nothing left: a date, a duration, or milliseconds since 1970. */
const emptyLimits = (headers: Headers, at: number): number[] =>
  Object.entries(headers)
    .filter(([name, left]) => name.includes("-remaining") && left === "0")
    .map(([name]) => headers[name.replace("-remaining", "-reset")] ?? "")
    .map((reset) => Number(reset) || (reset.includes(":") ? Date.parse(reset) : at + duration(reset)));

function instantsIn(text: string, at: number): number[] {
  const [, about, delay = ""] =
    text.match(/(?:try again in|retry in|resets in|retryDelay\\?":) ?(~)?\\?"?((?:[\d.]{1,20} ?[a-z]{1,7} ?){1,4})/i) ??
    [];
  const [, day, time = "00:00"] = text.match(/regain access on (\d{4}-\d\d-\d\d)(?: at (\d\d:\d\d) UTC)?/) ?? [];
  // Pi rounds the reset of Codex to the nearest minute.
  const wait = duration(delay) + (about ? units.m / 2 : 0);
  // Gemini can give the time to the next minute even when the day's quota is gone.
  const isMisleading = text.includes("PerDay") && wait <= units.m;
  return [
    isMisleading ? Number.NaN : at + wait,
    Number(text.match(/resets_at\\?": ?(\d{10})\b/)?.[1]) * units.s,
    Date.parse(text.match(/\buntil (\d{4}-\d\d-\d\dT[\d:.]{5,12}Z)/)?.[1] ?? ""),
    day ? Date.parse(`${day}T${time}Z`) : Number.NaN,
  ];
}

/** The milliseconds in "6m0s", "28ms" or "2 hours 5 minutes". */
const duration = (text: string): number =>
  [...text.matchAll(/([\d.]{1,20}) ?(ms|mil|[smhd])/g)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * units[(unit === "mil" ? "ms" : unit) as keyof typeof units],
    0,
  );
