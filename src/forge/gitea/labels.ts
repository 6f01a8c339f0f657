import { oneAtATime } from "../../one-at-a-time.ts";
import { repoRoute } from "../adapter.ts";
import type { Client } from "../client.ts";
import { absent, hasStatus } from "../connection.ts";

export type Label = { id: number; name: string };

/** Gitea would make two labels of one name. */
const inTurn = oneAtATime();

export const named = (labels: Label[], name: string): Label[] =>
  labels.filter((label) => label.name.toLowerCase() === name.toLowerCase());

/** The id of a label, which is made if need be: Gitea drops an unknown name in silence. A dry run may give none. */
export const labelId = (client: Client, name: string): Promise<number | undefined> =>
  inTurn(async () => {
    const { own, shared = [] } = await readLabels(client);
    const [found] = named([...own, ...shared], name);
    const params = { name, color: "#ededed" };
    const what = `make the label ${name}`;
    return (found ?? (await client.write<Label>({ what, route: `POST ${repoRoute}/labels`, params })))?.id;
  }, name);

/**
 * The query that narrows a list of issues to a label, if Gitea can be trusted with it. It ignores a name that the
 * repository lacks, leaves out the organisation's label of that name, and wants all the labels that share a name.
 */
export async function labelQuery(client: Client, name: string): Promise<{ labels?: string }> {
  if (name === "" || name.includes(",")) return {};
  const { own, shared } = await readLabels(client);
  const [label, twin] = named(own, name);
  return label && !twin && shared && named(shared, name).length === 0 ? { labels: label.name } : {};
}

/** `shared` are the organisation's, and are undefined if the token may not read them. */
async function readLabels(client: Client): Promise<{ own: Label[]; shared?: Label[] }> {
  const [own, shared] = await Promise.all([
    client.readAll<Label>(`GET ${repoRoute}/labels`),
    client
      .readAll<Label>("GET /orgs/{org}/labels", { org: client.repo.owner })
      .catch((error: unknown) => (hasStatus(error, 403) ? undefined : absent([])(error))),
  ]);
  return { own, shared };
}
