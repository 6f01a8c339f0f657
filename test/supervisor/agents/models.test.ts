import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { accessFor } from "../../../supervisor/agents/claude/access.ts";
import { lookUp } from "../../../supervisor/agents/model-names.ts";
import { makeHome } from "../../../supervisor/agents/pi/home.ts";
import { profileOf } from "../../support/profile.ts";
import { scratchFolder } from "../../support/project.ts";

const setEnv = (variables) => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
};
beforeEach(() => {
  for (const name of Object.keys(process.env))
    if (/^(ANTHROPIC|CLAUDE|AWS|OPENAI|PI)_/.test(name)) vi.stubEnv(name, undefined);
  const home = scratchFolder();
  setEnv({ HOME: home, XDG_CACHE_HOME: home });
});
afterEach(() => vi.unstubAllEnvs());

test.for([
  ["anthropic/claude-sonnet-5-5", "known", "$2 in"],
  ["anthropic/claude-sonnet-5-5:high", "known", "$2 in"],
  ["anthropic/opus", "known", "$4 in"],
  ["claude-code/sonnet[1m]", "known", "the model that replies"],
  ["claude-code/us.anthropic.claude-haiku-4-5-20251001-v1:0", "known", "$1 in"],
  ["anthropic/claude-sonet-5-5", "misspelt", "mean anthropic/claude-sonnet-5-5?"],
  ["anthropic/claude-sonnet-5.5", "misspelt", "mean anthropic/claude-sonnet-5-5?"],
  ["claude-code/sonet", "misspelt", "mean claude-code/sonnet?"],
  ["claude-code/opsu", "misspelt", "mean claude-code/opus?"],
  ["antropic/claude-sonnet-5-5", "unlisted", "mean anthropic/claude-sonnet-5-5?"],
  ["anthropic/claude-sonnet-9-5", "unlisted", "mean anthropic/claude-sonnet-5-5?"],
  ["claude-code/claude-sonnet-4-5-20250929", "unlisted", "providers.claude-code.models"],
])("%s is %s", ([model, kind, words]) => {
  const found = lookUp(profileOf({}), model);
  expect(found.kind).toBe(kind);
  expect(found.price ?? found.problem).toContain(words);
});

test("a declared model is known whatever it resembles, and has no price unless given one", () => {
  const profile = profileOf({ providers: { anthropic: { models: [{ id: "claude-sonet-5-5" }] } } });
  expect(lookUp(profile, "anthropic/claude-sonet-5-5")).toEqual({ kind: "known" });
});

const gateway = {
  ANTHROPIC_AUTH_TOKEN: "made-up-token",
  ANTHROPIC_BASE_URL: "http://127.0.0.1:1",
  ANTHROPIC_CUSTOM_HEADERS: "X-Team: made-up-header",
};
const claudeWith = (settings) => accessFor(profileOf({ providers: { "claude-code": settings } }));

test("Claude Code gets a gateway's token, address and headers together, or none of them", () => {
  setEnv({ ...gateway, OWN_KEY: "own" });
  expect(claudeWith({})).toEqual(gateway);
  expect(claudeWith({ key_env: "OWN_KEY" })).toEqual({ PIPELINE_PROVIDER_KEY: "own" });
  expect(() => claudeWith({ base_url: "http://127.0.0.1:2" })).toThrow("names another host");
});

test.for([
  { CLAUDE_CODE_USE_BEDROCK: "1", AWS_REGION: "eu-west-1", AWS_PROFILE: "work" },
  { CLAUDE_CODE_USE_VERTEX: "1", CLOUD_ML_REGION: "global", ANTHROPIC_VERTEX_PROJECT_ID: "shop" },
])("Claude Code gets a cloud's settings, and no key of another provider: %o", (cloud) => {
  setEnv({ ...cloud, ANTHROPIC_API_KEY: "made-up" });
  expect(claudeWith({})).toEqual({ ...cloud, HOME: process.env.HOME });
  setEnv({ [Object.keys(cloud)[0]]: "0" });
  expect(claudeWith({})).toEqual({ PIPELINE_PROVIDER_KEY: "made-up" });
});

function piWith(provider, settings) {
  const folder = scratchFolder();
  const env = makeHome(
    { profile: profileOf({ providers: settings && { [provider]: settings } }) },
    folder,
    `${provider}/any`,
  );
  return { env, ...JSON.parse(readFileSync(join(folder, "pi/models.json"), "utf8")).providers[provider] };
}

test("Pi gets a gateway's address with its token, and a cloud's region with a named key", () => {
  setEnv({ ...gateway, OWN_KEY: "own", AWS_REGION: "eu-west-1", AWS_SECRET_ACCESS_KEY: "other" });
  expect(piWith("anthropic")).toMatchObject({
    baseUrl: gateway.ANTHROPIC_BASE_URL,
    headers: { "X-Team": "$PIPELINE_HEADER_0" },
    env: { ANTHROPIC_AUTH_TOKEN: "made-up-token", PIPELINE_HEADER_0: "made-up-header" },
  });
  expect(JSON.stringify(piWith("anthropic", { key_env: "OWN_KEY" }))).not.toMatch(/made-up|127\.0\.0\.1:1/);
  const { env } = piWith("amazon-bedrock", { key_env: "OWN_KEY" });
  expect([env.AWS_REGION, env.AWS_SECRET_ACCESS_KEY]).toEqual(["eu-west-1", undefined]);
});
