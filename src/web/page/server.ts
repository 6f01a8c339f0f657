import type { Client } from "../../api/client.ts";

export const unreachable =
  "`pipeline web` does not answer. If it was started again, open the new address that it printed.";

export const call: Client["call"] = (command, input) => post(`/commands/${command}`, input);

export async function post<Output>(path: string, input: unknown): Promise<Output> {
  const response = await fetch(`${path}${location.search}`, {
    method: "POST",
    body: JSON.stringify(input),
    // Under the page's own policy of no referrer, a browser may send the Origin as "null".
    referrerPolicy: "strict-origin",
  }).catch(() => Promise.reject(new Error(unreachable)));
  const output = await response.json();
  if (!response.ok) throw new Error(output.error);
  return output;
}
