import { type Json, jsonFlag, show } from "../../cli/options.ts";
import type { Commands } from "../../cli/program.ts";
import { Mistake } from "../../errors.ts";
import { lessonsText } from "./view.ts";

type Options = Json & { paths?: string };

export const cli: Commands = (program, { call }) => {
  program
    .command("lessons [action] [id] [text]")
    .description(
      "list the lessons drawn from corrections; `accept <id>`, `edit <id> [text]` or `drop <id>` acts on one",
    )
    .option("--paths <list>", "with `edit`: the files, folders and globs that it concerns; `**` is all")
    .option(...jsonFlag)
    .action(async (action = "list", lesson: string | undefined, text: string | undefined, options: Options) => {
      const { paths } = options;
      if (!["list", "accept", "edit", "drop"].includes(action))
        throw new Mistake(`Expected accept, edit or drop, but found "${action}".`);
      if (action !== "edit" && (text ?? paths) !== undefined)
        throw new Mistake("Only `pipeline lessons edit <id>` takes a text or --paths.");
      if (action === "list") return show(await call("lessons", {}), options, lessonsText);
      if (!lesson) throw new Mistake(`Name the lesson to ${action}. \`pipeline lessons\` lists them.`);
      const done = await (action === "edit"
        ? call("edit-lesson", { lesson, text, paths })
        : call(action === "accept" ? "accept-lesson" : "drop-lesson", { lesson }));
      show(done, options, ({ outcome }) => outcome);
    });
};
