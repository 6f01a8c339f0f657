import { Mistake, Refusal } from "../errors.ts";
import { contentsOf, inputFrom, perform } from "../views/dialogs.ts";
import type { Action, ActionType, Field, Source, Subject } from "../views/model.ts";
import { actionsOn, allSubjects } from "../views/offers.ts";
import { withAnswers } from "../views/view.ts";
import { print } from "./print.ts";
import type { Commands, Context } from "./program.ts";

/** Gives a command to each action that has none yet, so it is added last. Its arguments are its subject and its fields. */
export const actionCommands: Commands = (program, context) => {
  const { call, view } = context;
  for (const type of view.actionTypes) {
    if (type.hasOwnCommand || program.commands.some((command) => command.name() === type.command)) continue;
    const hasSubject = type.on !== "project" && type.on !== "section";
    const command = program
      .command(hasSubject ? `${type.command} <${type.on}>` : type.command)
      .description(type.help.replace(/^./, (first) => first.toLowerCase()))
      .allowExcessArguments();
    command.action(async () => {
      const values = [...command.args];
      const action = await offered(type, hasSubject ? values.shift() : undefined, context);
      const { dialog } = action;
      const input = inputOf(dialog?.fields ?? [], values);
      print(dialog && !dialog.confirm ? (await contentsOf(dialog, call)).blocks : await perform(action, input, call));
    });
  }
};

async function offered(type: ActionType, name: string | undefined, { call, view }: Context): Promise<Action> {
  const known = { status: await call("status", {}), actionTypes: [type] };
  const named = (source: Source): Subject[] =>
    name === undefined
      ? allSubjects(view.sections, source)
      : view.sections
          .flatMap(({ rows }) => rows(source))
          .flatMap(({ key, subject }) => (key === name && subject) || []);
  // An item need not be listed: it may have closed long ago.
  const subjects =
    type.on === "item" ? [{ item: await call("show", { item: name ?? "" }) }] : await withAnswers(known, call, named);
  const [action] = subjects.flatMap((subject) => actionsOn(subject, known));
  if (action && !action.disabled) return action;
  throw new Refusal(
    action?.disabled ?? type.unavailable ?? `There is no ${type.action} for ${name ?? "this project"}.`,
  );
}

function inputOf(fields: Field[], values: string[]): Action["input"] {
  if (values.length > fields.length) throw new Mistake(`"${values[fields.length]}" is one argument too many.`);
  const missing = fields.slice(values.length).find(({ optional }) => !optional);
  if (missing) throw new Mistake(`The argument <${missing.name}> is missing: ${missing.label}`);
  return Object.assign({}, ...values.map((value, index) => inputFrom(fields[index] as Field, value)));
}
