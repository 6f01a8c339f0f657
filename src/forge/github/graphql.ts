import { Outage } from "../../errors.ts";
import type { Client } from "../client.ts";
import type { Params } from "../connection.ts";

type Answer<Data> = { data?: Data | null; errors?: { type?: string; message: string }[] };

/** Asks for what the REST API lacks. `what` marks a mutation, and says what it does. `problem` is GitHub's refusal. */
export async function graphql<Data>(
  client: Client,
  { query, variables, what }: { query: string; variables: Params; what?: string },
): Promise<{ data?: Data | null; problem?: string }> {
  // Enterprise Server has it beside the REST API, not under it.
  const route = `POST ${client.baseUrl.replace(/\/v3$/, "")}/graphql`;
  const params = { query, variables };
  const answer = await (what
    ? client.write<Answer<Data>>({ what, route, params })
    : client.read<Answer<Data>>(route, params));
  const [error] = answer?.errors ?? [];
  if (error?.type === "RATE_LIMITED") throw new Outage("GitHub's rate limit is reached");
  return { data: answer?.data, problem: error?.message };
}
