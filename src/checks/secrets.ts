/** What a key looks like, whoever it belongs to. */
export const secretPatterns: [kind: string, pattern: RegExp][] = [
  // Code that reads keys names the header alone.
  ["a private key", /-----BEGIN [A-Z ]*PRIVATE KEY-----(?!["'`/][);])/],
  ["an AWS key", /\b(AKIA|ASIA)[A-Z0-9]{16}\b(?<!EXAMPLE)/],
  ["a GitHub token", /\b(gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{50,})/],
  ["a model provider's key", /\bsk-(ant-|proj-|or-)[\w-]{20,}|\bsk-[A-Za-z0-9]{32,}|\bAIza[\w-]{35}/],
  ["a service's token", /\b(xox[abprs]-[\w-]{20,}|[sr]k_live_\w{20,}|npm_[A-Za-z0-9]{36}|glpat-[\w-]{20,})/],
];

/** Files that hold keys, by their names. */
export const secretFiles = ["**/.env", "**/.env.{local,production}", "**/id_{rsa,ecdsa,ed25519}"];
