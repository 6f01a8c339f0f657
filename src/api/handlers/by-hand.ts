import { oneAtATime } from "../../one-at-a-time.ts";
import { type Handlers, type Host } from "../host.ts";
import { itemNamed } from "../named.ts";

const inTurn = oneAtATime();
/** A double click must not run two of these in one folder. */
const alone = <Result>({ paths }: Host, id: string, work: () => Promise<Result>): Promise<Result> =>
  inTurn(work, `${paths.state} ${id}`);

/** A person's own work on the repository. Each needs git and the jail, which quick commands should not have to load. */
export const byHandHandlers: Handlers<"reword" | "checkout" | "amend" | "revert" | "promote"> = {
  reword: (host, { item, message }) =>
    alone(host, item, async () => (await import("./reword.ts")).reword(host, itemNamed(host, item), message)),
  checkout: (host, { item }) =>
    alone(host, item, async () => (await import("./checkout.ts")).checkout(host, itemNamed(host, item))),
  amend: (host, { item }) => alone(host, item, async () => (await import("./checkout.ts")).amend(host, item)),
  revert: (host, { item }) =>
    alone(host, item, async () => (await import("./revert.ts")).revert(host, itemNamed(host, item))),
  promote: (host, input) => alone(host, "", async () => (await import("./promote.ts")).promote(host, input)),
};
