import type { Client } from "../../api/client.ts";
import type { Screen } from "../screen.ts";

const unreachable = "`pipeline web` does not answer. If it was started again, open the new address that it printed.";

/** Gives the screen at an address, and again at each change. Gives the way to stop. */
export function follow(tab: string, row: string, each: (event: Screen | { error: string }) => void): () => void {
  const events = new EventSource(`/view${location.search}&${new URLSearchParams({ tab, row })}`);
  events.onmessage = ({ data }) => each(JSON.parse(data));
  events.onerror = () => each({ error: unreachable });
  return () => events.close();
}

export const call: Client["call"] = async (command, input) => {
  const response = await fetch(`/commands/${command}${location.search}`, {
    method: "POST",
    body: JSON.stringify(input),
    // Under the page's own policy of no referrer, a browser may send the Origin as "null".
    referrerPolicy: "strict-origin",
  }).catch(() => Promise.reject(new Error(unreachable)));
  const output = await response.json();
  if (!response.ok) throw new Error(output.error);
  return output;
};
