import type { Probe } from "./adapter.ts";
import type { Client } from "./client.ts";
import { Rejection } from "./connection.ts";
import type { Needs } from "./forge.ts";

/** The permissions whose probes the forge forbids. Any other rejection means that the token got past that check. */
export async function lackedPermissions(
  client: Client,
  probes: Probe[],
  needs: Needs,
  branch: string,
): Promise<string[]> {
  const lacked: string[] = [];
  for (const { permission, route, params } of probes.filter(({ need }) => needs[need])) {
    try {
      if (route.startsWith("GET")) await client.read(route, params(branch));
      else await client.write({ what: `try the permission ${permission}`, route, params: params(branch) });
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      if (error.status === 403) lacked.push(permission);
    }
  }
  return lacked;
}
