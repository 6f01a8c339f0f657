import { Refusal } from "../errors.ts";
import { contentsOf, perform } from "../views/dialogs.ts";
import { actionsOn } from "../views/offers.ts";
import { print } from "./print.ts";
import type { Commands } from "./program.ts";

/** Gives a command to each action on an item that has none yet, so it is added last. */
export const actionCommands: Commands = (program, { call, view }) => {
  for (const type of view.actionTypes) {
    if (type.on !== "item" || program.commands.some((command) => command.name() === type.command)) continue;
    program
      .command(`${type.command} <item>`)
      .description(type.help.replace(/^./, (first) => first.toLowerCase()))
      .action(async (id: string) => {
        const [item, status] = await Promise.all([call("show", { item: id }), call("status", {})]);
        const [action] = actionsOn({ item }, { status, actionTypes: [type] });
        if (!action || action.disabled) throw new Refusal(action?.disabled ?? `#${item.id} has no ${type.action}.`);
        const { dialog } = action;
        const onlyShows = dialog && !dialog.confirm;
        print(onlyShows ? (await contentsOf(dialog, call)).blocks : await perform(action, {}, call));
      });
  }
};
