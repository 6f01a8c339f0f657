import { messageOf, Refusal } from "../errors.ts";

/** A `fetch` that honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, in either case, which Node's own ignores. */
export async function networkFetch(): Promise<typeof fetch> {
  const variable = (name: string): string => (process.env[name.toLowerCase()] || process.env[name] || "").trim();
  const [http, https] = [variable("HTTP_PROXY"), variable("HTTPS_PROXY")];
  if (!http && !https) return fetch;
  const { proxiedFetch } = await import("./proxy.ts");
  try {
    return proxiedFetch(http, https);
  } catch (error) {
    throw new Refusal(`HTTPS_PROXY or HTTP_PROXY is not a proxy's address: ${messageOf(error)}`);
  }
}
