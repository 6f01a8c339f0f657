import { dollars } from "../../api/text.ts";
import { type Badge, type Block, type Row, type Section, type Source, type Subjects, sectionTitles } from "../model.ts";
import { actionsBlock } from "../offers.ts";
import { paragraph, plain, present, toned } from "../parts.ts";
import { itemsBlock } from "./items.ts";

export const milestones: Section = {
  title: sectionTitles.milestones,
  position: 7,
  empty: "No issue has a milestone. Give one `milestone:` in its front matter, or on the forge.",
  rows: (source) => source.status.milestones.map((milestone) => milestoneRow(milestone, source)),
};

function milestoneRow(milestone: Subjects["milestone"], source: Source): Row {
  const { name, pointed, paused, total, closed, costUsd } = milestone;
  const [badge] = present<Badge>(
    paused && { text: "paused", tone: "yellow" },
    pointed && { text: "goes first", tone: "cyan" },
  );
  return {
    key: name,
    name: present(plain(name), badge && toned(badge.tone, `  ${badge.text}`)),
    progress: { done: closed, total },
    costUsd,
    subject: { milestone },
    card: () => ({
      title: [plain(name)],
      badge,
      blocks: present<Block>(
        paragraph(`${closed} of ${total} closed · ${dollars(costUsd)}`, "dim"),
        actionsBlock([{ milestone }], source),
        itemsBlock(source.status.items.filter((item) => item.milestone === name)),
      ),
    }),
  };
}
