/** An item's stored status. It is shown as `waiting` while `plan` gives a reason why it cannot go on. */
export type Status = "queued" | "running" | "asking" | "stopped" | "closed";

/** Every legal change of status. An event that would make another is refused before it reaches the journal. */
const transitions: Record<Status, Partial<Record<Status, string>>> = {
  queued: {
    running: "its first step starts",
    asking: "it needs a person before it can start",
    stopped: "a person stops it",
    closed: "its issue is closed or withdrawn",
  },
  running: {
    asking: "a worker asks, or a step needs an approval",
    stopped: "a step fails for good, or a person stops it",
    closed: "its last step is done",
  },
  asking: {
    queued: "it is answered before it ever started",
    running: "it is answered, approved or sent back",
    stopped: "a person stops it, or its issue is closed",
    closed: "a person abandons it",
  },
  stopped: {
    queued: "it is retried before it ever started",
    running: "it is retried or sent back",
    closed: "a person abandons it",
  },
  closed: {
    queued: "its issue is opened or started again",
  },
};

export function transition(item: { id: string; status: Status; holdsFiles: boolean }, to: Status): void {
  if (item.status !== to && !transitions[item.status][to]) {
    throw new Error(`#${item.id} cannot go from ${item.status} to ${to}`);
  }
  item.status = to;
  item.holdsFiles &&= to === "running";
}
