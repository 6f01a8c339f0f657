/** `[::1]` is left out, since httpx refuses to start with it. */
const loopback = ["localhost", ".localhost", "127.0.0.1", "0.0.0.0", "::1"];

const proxy = /^(npm_config_((https?|all)_)?proxy|(https?|all)_proxy|CARGO_HTTP_PROXY)$/i;
const exceptions = /^(no_proxy|npm_config_no_?proxy|GLOBAL_AGENT_NO_PROXY)$/i;

/** For a command with no network, where a proxy could only take the calls that a test makes to its own server. */
export const withoutProxies = (env: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !proxy.test(name)));

/** Adds loopback to the hosts that no proxy is used for. Programs differ in which spelling of the variable they read. */
export function withDirectLoopback(env: Record<string, string>): Record<string, string> {
  const names = new Set(["no_proxy", "NO_PROXY", ...Object.keys(env).filter((name) => exceptions.test(name))]);
  const extended = [...names].map((name) => {
    const hosts = (env[name] ?? env.no_proxy ?? env.NO_PROXY ?? "").split(/[\s,]+/).filter(Boolean);
    // Most programs take a star for every host only if it stands alone.
    return [name, hosts.includes("*") ? "*" : [...new Set([...hosts, ...loopback])].join(",")];
  });
  return { ...env, ...Object.fromEntries(extended) };
}
