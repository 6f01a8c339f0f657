/**
 * What providers answer when a call fails, with account ids removed and dates moved to `at`.
 *
 * A `reported` row has the wording that a user's report or log shows, in the provider's usual envelope. A `rebuilt` row
 * was put together from documents, a client's source or well-known wording, with no report to compare it with. Unless a
 * row says otherwise, its headers are rebuilt from documents. `wait` is the expected `until`, in ms after `at`.
 */
export const at = Date.parse("2026-03-28T10:00:00Z");
const hour = 3_600_000;
const seconds = (wait) => String((at + wait) / 1000);
const date = (wait) => new Date(at + wait).toISOString();

const rowFrom =
  (source) =>
  (name, kind, status, body, more = {}) => ({ source, name, kind, status, body, ...more });
const [reported, rebuilt] = [rowFrom("reported"), rowFrom("rebuilt")];

const anthropic = (type, message) => ({ type: "error", error: { type, message } });
const invalid = (message) => anthropic("invalid_request_error", message);
const openai = (message, type, code = null) => ({ error: { message, type, param: null, code } });
const google = (code, status, message, details) => ({ error: { code, message, status, details } });
const router = (code, message, metadata) => ({ error: { message, code, metadata } });
const aws = (name, kind, status, type, message, row = reported) =>
  row(name, kind, status, { message }, { headers: { "x-amzn-errortype": type } });
const googleQuota = (quotaId, retryDelay) =>
  google(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota, please check your plan and billing details.", [
    { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
    { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay },
  ]);
const groqLimit = (start, rest) =>
  openai(
    `${start} for model \`llama-3.3-70b-versatile\` in organization \`org_x\` service tier \`on_demand\` on ${rest} Need more tokens? Upgrade to Dev Tier today at https://console.groq.com/settings/billing`,
    "tokens",
    "rate_limit_exceeded",
  );
const codexLimit = (wait) => ({
  error: {
    type: "usage_limit_reached",
    message: "The usage limit has been reached",
    plan_type: "plus",
    resets_at: Number(seconds(wait)),
  },
});
const anthropicMinute = anthropic(
  "rate_limit_error",
  "This request would exceed the rate limit for your organization of 30,000 input tokens per minute. For details, refer to: https://docs.anthropic.com/en/api/rate-limits. You can see the response headers for current usage. Please reduce the prompt length or the maximum tokens requested, or try again later. You may also contact sales at https://www.anthropic.com/contact-sales to discuss your options for a rate limit increase.",
);
const anthropicLimits = {
  "anthropic-ratelimit-input-tokens-remaining": "0",
  "anthropic-ratelimit-input-tokens-reset": date(40_000),
  "anthropic-ratelimit-requests-remaining": "49",
  "anthropic-ratelimit-requests-reset": date(55_000),
};
const fullWindow = {
  "anthropic-ratelimit-unified-status": "rejected",
  "anthropic-ratelimit-unified-reset": seconds(3 * hour),
};
const subscriptionLimit = anthropic(
  "rate_limit_error",
  "This request would exceed your account's rate limit. Please try again later.",
);

// biome-ignore format: a table reads best with one row on each line
export const refusals = {
  anthropic: [
    rebuilt("overload", "wait", 529, anthropic("overloaded_error", "Overloaded")),
    rebuilt("server error", "wait", 500, anthropic("api_error", "Internal server error")),
    reported("tokens per minute", "wait", 429, anthropicMinute, { headers: { ...anthropicLimits, "retry-after": "17" }, wait: 17_000 }),
    reported("tokens per minute, with resets only", "wait", 429, anthropicMinute, { headers: anthropicLimits, wait: 40_000 }),
    reported("no credit", "used-up", 400, invalid("Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.")),
    reported("spend limit", "used-up", 400, invalid("You have reached your specified API usage limits. You will regain access on 2026-04-01 at 00:00 UTC."), { wait: 86 * hour }),
    reported("subscription window", "used-up", 429, subscriptionLimit, { headers: fullWindow, wait: 3 * hour }),
    reported("subscription window, with no headers", "used-up", 429, subscriptionLimit),
    reported("subscription's extra usage", "used-up", 400, invalid("You're out of extra usage. Add more at claude.ai/admin-settings/usage and keep going.")),
    rebuilt("overload during extra usage", "wait", 529, anthropic("overloaded_error", "Overloaded"), { headers: fullWindow }),
    rebuilt("rate limit during extra usage", "wait", 429, anthropicMinute, { headers: { ...fullWindow, "anthropic-ratelimit-unified-overage-status": "allowed" } }),
    reported("long prompt", "too-long", 400, invalid("prompt is too long: 210000 tokens > 200000 maximum")),
    rebuilt("large request", "too-long", 413, anthropic("request_too_large", "Request exceeds the maximum size")),
    reported("filtered output", "bad-reply", 400, invalid("Output blocked by content filtering policy")),
    rebuilt("wrong key", "person", 401, anthropic("authentication_error", "invalid x-api-key")),
    reported("region", "person", 403, { error: { type: "forbidden", message: "Request not allowed" } }),
    rebuilt("unknown model", "person", 404, anthropic("not_found_error", "model: claude-sonet-4-5")),
    rebuilt("broken history", "unknown", 400, invalid("messages.1.content.0: Invalid `signature` in `thinking` block")),
  ],
  openai: [
    reported("requests per minute, with a link to billing", "wait", 429, openai("Rate limit reached for gpt-4o-mini in organization org-x on requests per min (RPM): Limit 3, Used 3, Requested 1. Please try again in 20s. Visit https://platform.openai.com/account/rate-limits to learn more. You can increase your rate limit by adding a payment method to your account at https://platform.openai.com/account/billing.", "requests", "rate_limit_exceeded"), { wait: 20_000 }),
    reported("tokens per minute", "wait", 429, openai("Rate limit reached for gpt-5.1 in organization org-x on tokens per min (TPM): Limit 30000, Used 6899, Requested 24050. Please try again in 1.898s. Visit https://platform.openai.com/account/rate-limits to learn more.", "tokens", "rate_limit_exceeded"), { headers: { "retry-after-ms": "1900" }, wait: 1900 }),
    rebuilt("resets only", "wait", 429, openai("Rate limit reached for requests", "requests", "rate_limit_exceeded"), { headers: { "x-ratelimit-remaining-requests": "0", "x-ratelimit-reset-requests": "6m0s", "x-ratelimit-remaining-tokens": "149984", "x-ratelimit-reset-tokens": "9m1s" }, wait: 360_000 }),
    rebuilt("overload", "wait", 503, openai("The engine is currently overloaded, please try again later", "server_error")),
    reported("no quota", "used-up", 429, openai("You exceeded your current quota, please check your plan and billing details. For more information on this error, read the docs: https://platform.openai.com/docs/guides/error-codes/api-errors.", "insufficient_quota", "insufficient_quota")),
    reported("request above a minute's limit", "too-long", 429, openai("Request too large for gpt-4o in organization org-x on tokens per min (TPM): Limit 30000, Requested 80715. The input or output tokens must be reduced in order to run successfully. Visit https://platform.openai.com/account/rate-limits to learn more.", "tokens", "rate_limit_exceeded")),
    rebuilt("long input", "too-long", 400, openai("Your input exceeds the context window of this model. Please adjust your input and try again.", "invalid_request_error", "context_length_exceeded")),
    reported("region", "person", 403, openai("Country, region, or territory not supported", "request_forbidden", "unsupported_country_region_territory")),
    rebuilt("unknown model", "person", 404, openai("The model `gpt-55` does not exist or you do not have access to it.", "invalid_request_error", "model_not_found")),
    rebuilt("missing earlier item", "unknown", 404, openai("Item with id 'rs_1' not found. Items are not persisted when `store` is set to false.", "invalid_request_error")),
  ],
  "openai-codex": [
    reported("usage limit, with its reported headers", "used-up", 429, codexLimit(13_872_000), { headers: { "x-codex-primary-used-percent": "100", "x-codex-primary-reset-at": seconds(13_872_000), "x-codex-secondary-used-percent": "80", "x-codex-secondary-reset-at": seconds(316_705_000) }, wait: 13_872_000 }),
    reported("usage limit, which Pi rounds to minutes", "used-up", 429, codexLimit(13_872_000), { wait: 13_890_000 }),
    rebuilt("rate limit, which Pi calls a usage limit", "wait", 429, openai("Rate limit exceeded", "requests", "rate_limit_exceeded")),
    reported("model outside the plan", "person", 400, { detail: "The 'gpt-5.2' model is not supported when using Codex with a ChatGPT account." }),
  ],
  google: [
    reported("requests per minute, called a quota", "wait", 429, googleQuota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier", "43s"), { wait: 43_000 }),
    reported("tokens per minute, with no details", "wait", 429, google(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota, please check your plan and billing details.\n* Quota exceeded for metric: generativelanguage.googleapis.com/generate_content_free_tier_input_token_count, limit: 10000, model: gemini-3.5-transcribe\nPlease retry in 55.981490556s."), { wait: 55_982 }),
    reported("shared capacity", "wait", 429, google(429, "RESOURCE_EXHAUSTED", "Resource has been exhausted (e.g. check quota).")),
    rebuilt("overload", "wait", 503, google(503, "UNAVAILABLE", "The model is overloaded. Please try again later.")),
    reported("requests per day", "used-up", 429, googleQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "85477s"), { wait: 85_477_000 }),
    reported("requests per day, with a delay of seconds", "used-up", 429, googleQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "43s")),
    reported("long input", "too-long", 400, google(400, "INVALID_ARGUMENT", "The input token count (1125602) exceeds the maximum number of tokens allowed (1048576).")),
    reported("wrong key", "person", 400, google(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.")),
    reported("region", "person", 400, google(400, "FAILED_PRECONDITION", "User location is not supported for the API use.")),
    rebuilt("unknown model", "person", 404, google(404, "NOT_FOUND", "models/gemini-pro is not found for API version v1beta, or is not supported for generateContent.")),
  ],
  openrouter: [
    reported("requests per minute", "wait", 429, router(429, "Rate limit exceeded: free-models-per-min. "), { headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(at + 31_000) }, wait: 31_000 }),
    reported("busy upstream", "wait", 429, router(429, "Provider returned error", { raw: "qwen/qwen3-coder:free is temporarily rate-limited upstream. Please retry shortly, or add your own key to accumulate your rate limits: https://openrouter.ai/settings/integrations", provider_name: "Venice", is_byok: false })),
    reported("requests per day, with headers in the body", "used-up", 429, router(429, "Rate limit exceeded: free-models-per-day. Add 10 credits to unlock 1000 free model requests per day", { headers: { "X-RateLimit-Limit": "50", "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": String(at + 14 * hour) } }), { wait: 14 * hour }),
    reported("no credit", "used-up", 402, router(402, "This request requires more credits, or fewer max_tokens. You requested up to 64000 tokens, but can only afford 2666. To increase, visit https://openrouter.ai/settings/credits and upgrade to a paid account")),
    reported("key's limit", "used-up", 403, router(403, "Key limit exceeded (total limit)")),
    rebuilt("long input", "too-long", 400, router(400, "This endpoint's maximum context length is 131072 tokens. However, you requested about 140000 tokens.")),
    reported("moderation", "bad-reply", 403, router(403, 'anthropic/claude-3-5-haiku requires moderation on Amazon Bedrock. Your input was flagged for "self-harm/instructions, self-harm/intent". No credits were charged.')),
    reported("wrong key", "person", 401, router(401, "User not found.")),
    reported("withdrawn model", "person", 404, router(404, "No endpoints found for nvidia/nemotron-3-super-120b-a12b:free.")),
    rebuilt("image in the conversation", "unknown", 404, router(404, "No endpoints found that support image input")),
  ],
  groq: [
    reported("tokens per minute, with a link to billing", "wait", 429, groqLimit("Rate limit reached", "tokens per minute (TPM): Limit 12000, Used 4437, Requested 9854. Please try again in 11.455s."), { wait: 11_455 }),
    reported("tokens per day", "used-up", 429, groqLimit("Rate limit reached", "tokens per day (TPD): Limit 100000, Used 97050, Requested 3619. Please try again in 9m38.016s."), { wait: 578_016 }),
    reported("request above a minute's limit", "too-long", 413, groqLimit("Request too large", "tokens per minute (TPM): Limit 12000, Requested 14137, please reduce your message size and try again.")),
    reported("malformed tool call", "bad-reply", 400, openai("Failed to call a function. Please adjust your prompt. See 'failed_generation' for more details.", "invalid_request_error", "tool_use_failed")),
    reported("withdrawn model", "person", 400, openai("The model `gemma2-9b-it` has been decommissioned and is no longer supported.", "invalid_request_error", "model_decommissioned")),
  ],
  "amazon-bedrock": [
    aws("tokens per minute", "wait", 429, "ThrottlingException", "Too many tokens, please wait before trying again."),
    aws("outage", "wait", 503, "ServiceUnavailableException", "Bedrock is unable to process your request.", rebuilt),
    aws("tokens per day", "used-up", 429, "ThrottlingException", "Too many tokens per day, please wait before trying again."),
    aws("long input", "too-long", 400, "ValidationException", "Input is too long for requested model.", rebuilt),
    aws("malformed tool call", "bad-reply", 424, "ModelErrorException", "Model produced invalid sequence as part of ToolUse.", rebuilt),
    aws("no access", "person", 403, "AccessDeniedException", "You don't have access to the model with the specified model ID.", rebuilt),
    aws("expired login", "person", 403, "ExpiredTokenException", "The security token included in the request is expired", rebuilt),
    aws("no inference profile", "person", 400, "ValidationException", "Invocation of model ID amazon.nova-pro-v1:0 with on-demand throughput isn’t supported. Retry your request with the ID or ARN of an inference profile that contains this model."),
  ],
  ollama: [
    reported("full queue", "wait", 503, openai("server busy, please try again.  maximum pending requests exceeded", "api_error")),
    reported("cloud's weekly limit", "used-up", 429, { error: "you (user) have reached your weekly usage limit, upgrade for higher limits: https://ollama.com/upgrade" }),
    rebuilt("long prompt", "too-long", 400, openai("prompt too long; exceeded max context length by 1200 tokens", "invalid_request_error")),
    reported("malformed tool call", "bad-reply", 500, openai(`error parsing tool call: raw='{"name": "get_file"', err=unexpected end of JSON input`, "api_error")),
    reported("model too big for the machine", "person", 500, openai("model requires more system memory (5.3 GiB) than is available (3.3 GiB)", "api_error")),
    rebuilt("model not pulled", "person", 404, openai('model "llama3" not found, try pulling it first', "api_error")),
    rebuilt("model without tools", "person", 400, openai("registry.ollama.ai/library/gemma3:4b does not support tools", "api_error")),
  ],
};

/** Errors that have only a text: Pi's, as its source words them, and Claude Code's, from its reports and its program. */
// biome-ignore format: a table reads best with one row on each line
export const texts = [
  ["bad-reply", "Provider stopped with: MALFORMED_FUNCTION_CALL"],
  ["bad-reply", "Provider finish_reason: content_filter"],
  ["bad-reply", "The model refused to complete the request"],
  ["bad-reply", "OpenRouter returned an empty response (native_finish_reason: malformed_response)"],
  ["wait", "Provider finish_reason: error"],
  ["wait", "Provider finish_reason: network_error"],
  ["wait", "Request timed out."],
  ["wait", "WebSocket closed"],
  ["wait", "Bedrock stream ended without a stop reason"],
  ["person", "No API key for provider: anthropic"],
  ["used-up", "Codex error: The usage limit has been reached"],
  ["used-up", `Codex error: ${JSON.stringify(codexLimit(hour))}`, hour],
  ["used-up", "You've hit your usage limit. Try again in 4 days 20 hours 9 minutes.", 116 * hour + 540_000],
  ["used-up", "You're out of extra usage · resets 8:40pm (Europe/Warsaw)"],
  ["used-up", `429 usage limit, until ${date(hour)}: You've hit your session limit · resets 11am (UTC)`, hour],
  ["wait", "429 API Error: Request rejected (429) · This request would exceed your organization's rate limit of 30,000 input tokens per minute"],
  ["wait", "Unable to connect to API. Check your internet connection"],
  ["wait", "Connection lost while your computer was asleep"],
  ["person", "401 Invalid API key · Fix external API key"],
  ["person", "There's an issue with the selected model (sonet). It may not exist or you may not have access to it."],
];
