/** `[::1]` is left out, since httpx refuses to start with it. */
export const loopback = ["localhost", ".localhost", "127.0.0.1", "0.0.0.0", "::1"];

const proxy = /^(npm_config_((https?|all)_)?proxy|(https?|all)_proxy|CARGO_HTTP_PROXY)$/i;
const exceptions = /^(no_proxy|npm_config_no_?proxy|GLOBAL_AGENT_NO_PROXY)$/i;

/** For a command with no network, where a proxy could only take the calls that a test makes to its own server. */
export const withoutProxies = (env: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !proxy.test(name)));

/** For a command whose only way out is our proxy. The user's own, and any password in it, stays outside the jail. */
export const withoutProxySettings = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !proxy.test(name) && !exceptions.test(name)));

/** The user's own proxy, through which ours goes. */
export function usersProxy(env: NodeJS.ProcessEnv): Record<"http" | "https" | "noProxy", string | undefined> {
  const first = (...names: string[]): string | undefined =>
    names.flatMap((name) => [env[name], env[name.toUpperCase()]]).find(Boolean);
  return {
    http: first("http_proxy", "all_proxy", "npm_config_proxy"),
    https: first("https_proxy", "all_proxy", "npm_config_https_proxy"),
    noProxy: first("no_proxy"),
  };
}

/** Adds loopback to the hosts that no proxy is used for. Programs differ in which spelling of the variable they read. */
export function withDirectLoopback(env: Record<string, string>): Record<string, string> {
  // The tests of an HTTP client notice even a list of exceptions.
  if (!Object.entries(env).some(([name, value]) => value && proxy.test(name))) return env;
  const names = new Set(["no_proxy", "NO_PROXY", ...Object.keys(env).filter((name) => exceptions.test(name))]);
  const extended = [...names].map((name) => {
    const hosts = (env[name] ?? env.no_proxy ?? env.NO_PROXY ?? "").split(/[\s,]+/).filter(Boolean);
    // Most programs take a star for every host only if it stands alone.
    return [name, hosts.includes("*") ? "*" : [...new Set([...hosts, ...loopback])].join(",")];
  });
  return { ...env, ...Object.fromEntries(extended) };
}
