import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { type Conversation, markType } from "../src/workers/setup.ts";

/** The type of the entries that say which item a branch of the log is about. */
const itemMark = "pipeline-item";

/**
 * Moves to an item's conversation: the one that it had here before, or else an empty one. Pi's log is a tree, and each
 * conversation is a branch of it. So the file is still only appended to, and a restart resumes the latest branch.
 */
export async function enterConversation(
  pi: ExtensionAPI,
  context: ExtensionCommandContext,
  { item, continues }: Conversation,
): Promise<void> {
  const { sessionManager: log } = context;
  const marks = (entries: ReturnType<typeof log.getEntries>, type: string) =>
    entries.flatMap((entry) => (entry.type === "custom" && entry.customType === type ? entry : []));
  const current = marks(log.getBranch(), itemMark).at(-1)?.data;
  if (current === item) return;
  // This is where the item that is being left will be taken up again.
  if (current) pi.appendEntry(itemMark, current);
  const earlier = marks(log.getEntries(), itemMark).findLast(({ data }) => data === item);
  const [start] = marks(log.getEntries(), markType);
  const target = earlier ?? start;
  const hasHistory = log.getBranch().some(({ type }) => type === "message");
  if (!continues && hasHistory && target) await context.navigateTree(target.id);
  pi.appendEntry(itemMark, item);
}
