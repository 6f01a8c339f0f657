import type { Entry, Status } from "../api/shapes.ts";
import { dollars, indented, numbered, plural, shortened } from "../api/text.ts";
import { headerOf } from "./header.ts";
import type { Printed, View } from "./model.ts";
import { present } from "./parts.ts";

export function printedStatus(status: Status, view: View): Printed {
  const { project, base, supervisor, paused, branch, shadow, queue, spend } = status;
  const running = supervisor ? `running as process ${supervisor.pid}` : "not running";
  const today = `today ${dollars(spend.todayUsd)} of ${dollars(spend.capUsd)}`;
  return [
    present(project, running, paused && "paused", today).join(" · "),
    ...headerOf(status).warnings,
    ...view.sections.flatMap((section) => section.printed?.(status) ?? []),
    queue.length > 0 && `Needs you (\`pipeline answer <id> <text or number>\`):\n${queue.map(entryText).join("\n")}`,
    shadow && `The shadow reviewer agreed on ${shadow.agreed} of ${plural(shadow.compared, "review")}.`,
    branch &&
      branch.ahead > 0 &&
      `${base} is ${plural(branch.ahead, "commit")} ahead of ${branch.default}. \`pipeline promote\` merges it, or:\n  ${branch.merge}`,
  ];
}

const entryText = ({ id, item, kind, text, options }: Entry): string =>
  present(
    `${id} ${kind}${item ? ` on #${item}` : ""}`,
    indented(shortened(text, 1500)),
    options.length > 0 && `  → ${numbered(options)}`,
  ).join("\n");
