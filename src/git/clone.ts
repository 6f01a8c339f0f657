import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "../jail/run.ts";
import { mergeSettings } from "./attributes.ts";
import { type Config, configText } from "./config.ts";
import { fetchLfs } from "./lfs.ts";
import { shownUrl } from "./remote.ts";
import type { Source } from "./source.ts";
import type { Submodule } from "./submodules.ts";

/** The user's settings that decide what a checkout writes or a commit takes. None of them holds a credential. */
const carried = /^(core\.(autocrlf|eol|checkroundtripencoding|abbrev)|lfs\.(fetch(in|ex)clude|extension\..+))$/;

const lfsFilter = {
  "filter.lfs.clean": "git-lfs clean -- %f",
  "filter.lfs.smudge": "git-lfs smudge -- %f",
  "filter.lfs.process": "git-lfs filter-process",
  "filter.lfs.required": "true",
  // The supervisor has downloaded all that there is. A pointer to anything else stays a pointer.
  "lfs.skipdownloaderrors": "true",
};

/** `filters` names those of the user's filters that the clone is to run. With `keepFiles`, only `.git` is written. */
export type Clone = { repository: Source; sha: string; submodules: Submodule[]; filters: string[]; keepFiles?: true };

/** A script that makes the current folder, which has no `.git`, a clone that borrows a repository's objects. */
export async function cloneScript({ repository, sha, submodules, filters, keepFiles }: Clone): Promise<string> {
  const { folder, own } = repository;
  const inner = submodules.flatMap(async ({ path, cache, sha, nested }) => {
    if (!cache || keepFiles) return "";
    const script = await cloneScript({ repository: cache, sha, submodules: nested, filters: [] });
    return `(cd ${quote(`./${path}`)}; rm -rf .git\n${script}\necho ${sha} > .git/pinned; git checkout --quiet --detach
      git config remote.origin.url ${quote(shownUrl(cache.remote.url))}; git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*')`;
  });
  const [refs, scripts] = await Promise.all([refsFor(repository), Promise.all(inner), fetchLfs(repository, sha)]);
  const files = {
    config: configText(settingsFor(repository, submodules, filters)),
    "objects/info/alternates": `${join(folder, "objects")}\n`,
    "packed-refs": refs,
    shallow: existsSync(join(folder, "shallow")) ? readFileSync(join(folder, "shallow"), "utf8") : "",
    "info/attributes": own.attributes,
    "info/user-attributes": own.globalAttributes,
    "info/user-exclude": own.ignore,
  };
  return [
    `git init --quiet --template= --initial-branch=work --object-format=${sha.length === 64 ? "sha256" : "sha1"}`,
    "mkdir -p .git/info",
    ...Object.entries(files).flatMap(([name, text]) => (text ? `printf %s ${quote(text)} >> .git/${name}` : [])),
    `git reset --quiet ${keepFiles ? "--mixed" : "--hard"} ${quote(sha)}`,
    ...scripts,
  ].join("\n");
}

/** The tags, and the remote's branches as a clone has them, for a check that compares with `origin/main`. */
async function refsFor({ git, remote }: Source): Promise<string> {
  const isFork = remote.url !== remote.fetchUrl;
  // The cache of a submodule keeps them as branches of its own.
  const branches = ["refs/heads/", `refs/remotes/${isFork ? "upstream" : "origin"}/`];
  const refs = await git(["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags", ...branches]);
  const name = (!isFork && remote.name) || "origin";
  return branches.reduce((text, prefix) => text.replaceAll(` ${prefix}`, () => ` refs/remotes/${name}/`), refs);
}

function settingsFor({ config, folder }: Source, submodules: Submodule[], filters: string[]): Config {
  const isWanted = (key: string): boolean =>
    carried.test(key) || mergeSettings.test(key) || filters.some((name) => key.startsWith(`filter.${name}.`));
  return [
    ...config.filter(([key]) => isWanted(key)),
    ...Object.entries({
      ...lfsFilter,
      // So that `git lfs pull`, in a set-up command, asks no server.
      "lfs.url": `file://${folder}`,
      "core.excludesfile": ".git/info/user-exclude",
      "core.attributesfile": ".git/info/user-attributes",
    }),
    // So that `git submodule update --init` finds nothing to do.
    ...submodules.map(({ name, cache }): [string, string] =>
      cache ? [`submodule.${name}.url`, shownUrl(cache.remote.url)] : [`submodule.${name}.update`, "none"],
    ),
  ];
}
