import { Refusal } from "../../errors.ts";
import { logOf } from "../../journal/archive.ts";
import { capped, limits } from "../../limits.ts";
import { readAttachment } from "../../tracker/attachments.ts";
import { type Handlers } from "../host.ts";
import { itemNamed } from "../named.ts";
import { detailOf } from "../outputs/detail.ts";
import { spendOf } from "../outputs/spend.ts";
import { statusOf } from "../outputs/status.ts";

export const readHandlers: Handlers<
  "status" | "show" | "log" | "spend" | "steps" | "diff" | "attachment" | "brief" | "check-logs"
> = {
  async status(host, { fresh }, caller) {
    const status = statusOf(host);
    const { branch } = status;
    // The person may have merged the base by hand since the last fetch.
    if (fresh && branch?.ahead) {
      const { aheadNow } = await import("../../git/ahead.ts");
      const mirror = host.supervisor?.context.project.mirror;
      status.branch = { ...branch, ahead: (await aheadNow(host, branch.default, mirror)) ?? branch.ahead };
    }
    // A stranger chose the name that such an entry shows.
    return caller.kind === "person"
      ? status
      : { ...status, queue: status.queue.filter(({ kind }) => kind !== "triage") };
  },
  spend: spendOf,
  steps: async (host) => (await import("../outputs/flow.ts")).flowOf(host),
  show: (host, { item }) => detailOf(host, itemNamed(host, item)),
  async brief(host, { item }) {
    const { briefOf } = await import("../outputs/brief.ts");
    return { brief: await briefOf(host, itemNamed(host, item)) };
  },
  async diff(host, { item }) {
    const { tree } = itemNamed(host, item);
    if (!tree?.change) throw new Refusal(`#${item} has no change yet.`);
    const { shownDiff } = await import("../../git/capped-diff.ts");
    return { diff: await shownDiff(host.paths.mirror, tree.base, tree.change.head) };
  },
  attachment: ({ paths, profile }, { link }) => ({ url: readAttachment(paths, profile, link) }),
  async "check-logs"(host, { item }) {
    const { readRecord } = await import("../../records/files.ts");
    const { checks } = detailOf(host, itemNamed(host, item));
    if (!checks) throw new Refusal(`#${item} has not been checked yet.`);
    return checks.rungs.flatMap(({ name, result, log }) => {
      const text = log ? readRecord(log) : undefined;
      return text === undefined ? [] : [{ name, result, text: capped(text, limits.shown) }];
    });
  },
  log(host, { item, last }) {
    return (item ? logOf(host, itemNamed(host, item).id) : host.recent).slice(-last);
  },
};
