import { posix } from "node:path";
import { commandsIn, scriptCalledBy, scriptsIn } from "../../ecosystems/runners.ts";
import { filesAt } from "../../git/files.ts";
import type { Project } from "../../project.ts";

export type AtCommit = { project: Project; sha: string };

/** The simple commands that a command comes to, through package.json's scripts, Make's targets and shell scripts. */
export async function expand(context: AtCommit, text: string, depth = 0): Promise<string[][]> {
  const expanded = commandsIn(text).map(async (words) => {
    const script = depth < 5 ? await scriptOf(context, words.join(" ")) : undefined;
    if (script === undefined) return [words];
    const variables = words.filter(
      (word, index) =>
        words.slice(0, index + 1).every((each) => /^\w+=|^(cross-)?env$/.test(each)) && word.includes("="),
    );
    return [...(variables.length > 0 ? [["export", ...variables]] : []), ...(await expand(context, script, depth + 1))];
  });
  return (await Promise.all(expanded)).flat();
}

async function scriptOf({ project, sha }: AtCommit, command: string): Promise<string | undefined> {
  const read = async (path: string): Promise<string> => {
    const file = (await filesAt(project.mirror, sha)).get(posix.join(project.profile.workdir, path));
    return file ? (await project.mirror.git.catFile(["blob", file.id])).replaceAll(/^\uFEFF|\r/g, "") : "";
  };
  if (/\b(p?npm|yarn) /.test(command)) return scriptCalledBy(command, scriptsIn(await read("package.json")));
  const target = /(?:^| )make (?:-\S+ )*([\w-]+)$/.exec(command)?.[1];
  if (target) {
    const recipe = new RegExp(`^${target}:.*((?:\\n\\t.*)+)`, "m").exec(await read("Makefile"))?.[1];
    return recipe?.replaceAll(/^\t[@-]*/gm, "");
  }
  const path = /^(?:\w+=\S* )*(?:(?:ba)?sh )?([\w.-]*\/[\w./-]+|[\w-]+\.sh)$/.exec(command)?.[1];
  const text = path && (await read(path));
  return text && (path.endsWith(".sh") || /^#!.*sh\b/.test(text)) ? text : undefined;
}
