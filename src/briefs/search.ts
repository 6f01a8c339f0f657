import { basename } from "node:path";
import { isUsualTest } from "../checks/kinds.ts";
import type { Git } from "../git/git.ts";

/** A commit, and every path in it. */
export type Code = { git: Git; base: string; paths: string[] };
export type Likely = { path: string; why: string };
type Hit = { path: string; term: string; weight: number };

const most = { terms: 12, filesPerTerm: 8, wordLength: 300, guesses: 4, commits: 400, filesPerCommit: 12 };
/** What a term is worth. The files that hold it share that. */
const worth = { symbolInTitle: 2, symbol: 1, word: 0.6, fileName: 1.5, history: 1, test: 0.5 };
/** A file is named only with this score, and with this share of the best. */
const least = { score: 0.75, share: 0.5 };

export const generated = /(^|\/)(node_modules|vendor|dist|\.pipeline)\/|[.-]lock(\.\w+)?$|\.(min\.js|map|svg|sum)$/;
export const prose = /\.(md|txt|rst|adoc)$/;
/** It mentions everything that was ever changed. */
const changeLog = /(^|\/)(change(log|s)|history|news|release[_-]?notes)(\.(md|txt|rst|adoc))?$/i;
export const isWorthNaming = (path: string): boolean => !generated.test(path) && !changeLog.test(path);
const common = new Set(
  "about acceptance add after also and before could depends does each every files fix for from not the use have into issue make more must only should test tests than that their them then there these they this when where which while will with would".split(
    " ",
  ),
);

export const wordsLike = (text: string, pattern: RegExp): string[] =>
  [...new Set(text.match(pattern) ?? [])].filter((word) => word.length <= most.wordLength);

/** The few files that an issue's symbols and its title's words clearly point to, best first. Often there are none. */
export async function search(code: Code, title: string, body: string): Promise<Likely[]> {
  const inTitle = symbolsIn(title);
  const words = wordsIn(title);
  const [bySymbol, byWord, byHistory] = await Promise.all([
    holders(code, [...new Set([...inTitle, ...symbolsIn(body)])], "-w"),
    holders(
      code,
      words.filter((word) => word.length > 3),
      "-i",
    ),
    changedBefore(code, words),
  ]);
  const hits = [
    ...bySymbol.flatMap(([term, paths]) =>
      shared(term, paths, inTitle.includes(term) ? worth.symbolInTitle : worth.symbol),
    ),
    ...byWord.flatMap(([term, paths]) => shared(term, paths, worth.word)),
    ...namesakes(code, title).flatMap(([term, paths]) => shared(term, paths, worth.fileName)),
    ...byHistory,
  ];
  const ranked = [...Map.groupBy(hits, ({ path }) => path)]
    .map(([path, held]) => ({ path, held, score: held.reduce((sum, { weight }) => sum + weight, 0) }))
    .toSorted((a, b) => b.score - a.score);
  const needed = Math.max(least.score, least.share * (ranked[0]?.score ?? 0));
  return ranked
    .filter(({ score }) => score >= needed)
    .slice(0, most.guesses)
    .map(({ path, held }) => ({ path, why: `it matches ${[...new Set(held.map(({ term }) => term))].join(", ")}` }));
}

const wordsIn = (text: string): string[] =>
  wordsLike(text.toLowerCase(), /\p{L}{3,40}/gu).filter((word) => !common.has(word));

/** Sources, tests and documents each share a term's worth among themselves. One that many of them hold says nothing. */
function shared(term: string, paths: string[], weight: number): Hit[] {
  const kinds = Object.groupBy(paths, (path) =>
    prose.test(path) ? "documents" : isUsualTest(path) ? "tests" : "sources",
  );
  const { sources = [], tests = [], documents = [] } = kinds;
  const among = (files: string[], whole: number): Hit[] =>
    files.length > most.filesPerTerm ? [] : files.map((path) => ({ path, term, weight: whole / files.length }));
  return [
    ...among(sources, weight),
    ...among(tests, weight * worth.test),
    ...among(documents, sources.length > 0 ? 0 : weight),
  ];
}

/** Scores each file by the word that best foretells it: the share of recent commits with that word which changed it. */
async function changedBefore({ git, base, paths }: Code, words: string[]): Promise<Hit[]> {
  const flags = ["-z", "--no-merges", "--no-renames", "--no-show-signature", "--no-relative", "--name-only"];
  const log = await git(["log", `-${most.commits}`, ...flags, "--format=%x01%s", base, "--"]);
  const present = new Set(paths.filter(isWorthNaming));
  const commits = log
    .split("\x01")
    .map((commit) => commit.split(/\0\n?/))
    .map(([subject = "", ...files]) => ({ said: wordsIn(subject), files }))
    .filter(({ files }) => files.length <= most.filesPerCommit);
  const hits = words.flatMap((term) => {
    const alike = commits.filter(({ said }) => said.includes(term));
    const changed = Map.groupBy(
      alike.flatMap(({ files }) => files.filter((path) => present.has(path))),
      String,
    );
    // One commit alone may be chance.
    return [...changed].map(([path, { length }]) => ({
      path,
      term,
      weight: (worth.history * length) / (alike.length + 1),
    }));
  });
  return [...new Map(hits.toSorted((a, b) => a.weight - b.weight).map((hit) => [hit.path, hit])).values()];
}

/** Words that are written as code: in backticks, before a bracket, in camelCase or in snake_case. */
function symbolsIn(text: string): string[] {
  const quoted = wordsLike(text, /(?<=`)[\w.:]+(?=(\(\))?`)/g).filter((word) => !/\.[a-z]{1,3}$/.test(word));
  const shaped = wordsLike(text, /\b\w+(\((?![\w-]+\)!?:))?/g).filter((word) => /[a-z][A-Z]|[^\W_]_\w|\($/.test(word));
  return [...new Set([...quoted, ...shaped].flatMap((word) => word.match(/\w{3,}/g) ?? []))];
}

/** The files that are called after a word of the title, as `src/tax.ts` and `test_tax.py` are after "tax". */
function namesakes({ paths }: Code, title: string): [term: string, paths: string[]][] {
  const words = new Set(wordsLike(title.toLowerCase(), /\w[\w.-]+\w/g).filter((word) => !common.has(word)));
  const stem = (path: string): string =>
    basename(path)
      .toLowerCase()
      .replaceAll(/^(test)?_+|([._-](test|spec))?\.\w+$/g, "");
  const named = paths.filter((path) => words.has(stem(path)) && !generated.test(path));
  return [...Map.groupBy(named, stem)];
}

/** The files that hold each term. One search finds all the terms, since each search reads the whole repository. */
async function holders(code: Code, terms: string[], flag: "-w" | "-i"): Promise<[term: string, paths: string[]][]> {
  const sought = terms.slice(0, most.terms);
  if (sought.length === 0) return [];
  const output = await grep(code, ["--heading", "--only-matching", flag, ...sought.flatMap((term) => ["-e", term])]);
  const files = `\n${output}`
    .split(`\n${code.base}:`)
    .slice(1)
    .map((file) => {
      const [path = "", ...matches] = file.split("\n");
      return { path, matches: [...new Set(matches)] };
    })
    .filter(({ path }) => isWorthNaming(path));
  return sought.map((term) => {
    const isTerm = (match: string): boolean => (flag === "-w" ? match === term : match.toLowerCase().includes(term));
    return [term, files.flatMap(({ path, matches }) => (matches.some(isTerm) ? path : []))];
  });
}

export const grep = ({ git, base }: Code, args: string[]): Promise<string> =>
  git(["grep", "-I", "-F", "-z", "--no-color", "--no-line-number", "--no-column", ...args, base, "--"], { okay: [1] });
