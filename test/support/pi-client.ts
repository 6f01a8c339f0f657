import { markRefusal } from "../../pi-agent/responses.ts";
import { capped } from "../../src/limits.ts";

const apis = {
  anthropic: "anthropic-messages",
  openai: "openai-responses",
  "openai-codex": "openai-codex-responses",
  google: "google-generative-ai",
  openrouter: "openai-completions",
  groq: "openai-completions",
  "amazon-bedrock": "bedrock-converse-stream",
  ollama: "openai-completions",
};
export const providers = Object.keys(apis);

/** The client for Codex reads an account from its key. */
const apiKey = `made.${btoa(JSON.stringify({ "https://api.openai.com/auth": { chatgpt_account_id: "none" } }))}.up`;

/** Calls a server with Pi's own client for a provider. `error` is what a worker's log would hold of a failure. */
export async function callAsPi(provider, baseUrl, id = "coder") {
  const api = apis[provider];
  const { stream } = await import(`@earendil-works/pi-ai/api/${api}`);
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const model = { id, name: id, api, provider, baseUrl, input: ["text"], cost, contextWindow: 9000, maxTokens: 100 };
  let response = {};
  const message = await stream(
    model,
    { messages: [{ role: "user", content: "Hello", timestamp: 0 }] },
    {
      apiKey,
      transport: "sse",
      env: { AWS_BEDROCK_FORCE_HTTP1: "1", AWS_BEDROCK_SKIP_AUTH: "1", AWS_REGION: "us-east-1", no_proxy: "*" },
      onResponse: (given) =>
        markRefusal(given, ({ status, headers }) => {
          response = { status, headers };
        }),
    },
  ).result();
  return { message, error: { text: capped(message.errorMessage ?? "", 2000), ...response } };
}
