import { EnvHttpProxyAgent, fetch as fetchWith } from "undici";

/** A `fetch` that goes through the proxies, except to the hosts in `NO_PROXY`. */
export function proxiedFetch(httpProxy: string, httpsProxy: string): typeof fetch {
  // Git and curl take a bare host for an HTTP proxy.
  const address = (proxy: string): string => (!proxy || proxy.includes("://") ? proxy : `http://${proxy}`);
  const dispatcher = new EnvHttpProxyAgent({ httpProxy: address(httpProxy), httpsProxy: address(httpsProxy) });
  return ((url: string, init: object) => fetchWith(url, { ...init, dispatcher })) as unknown as typeof fetch;
}
