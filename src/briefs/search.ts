import { basename } from "node:path";
import type { Git } from "../git/git.ts";

/** A commit, and every path in it. */
export type Code = { git: Git; base: string; paths: string[] };
export type Likely = { path: string; why: string };
type Hit = { path: string; term: string; weight: number };

const most = { terms: 12, filesPerTerm: 8, wordLength: 300, guesses: 4 };
/** What a term is worth. The files that hold it share that. */
const worth = { symbolInTitle: 2, symbol: 1, word: 0.6, fileName: 1.5 };
/** A file is named only with this score, and with this share of the best. The replay benchmark measures these figures. */
const least = { score: Number(process.env.S ?? 0.75), share: Number(process.env.H ?? 0.5) };

export const generated = /(^|\/)(node_modules|vendor|dist|\.pipeline)\/|[.-]lock(\.\w+)?$|\.(min\.js|map|svg|sum)$/;
export const prose = /\.(md|txt|rst|adoc)$/;
/** It mentions everything that was ever changed. */
const changeLog = /(^|\/)(change(log|s)|history|news|release[_-]?notes)(\.(md|txt|rst|adoc))?$/i;
const common = new Set(
  "about acceptance after also before could depends does each every files from have into issue make more must only should test tests than that their them then there these they this when where which while will with would".split(
    " ",
  ),
);

export const wordsLike = (text: string, pattern: RegExp): string[] =>
  [...new Set(text.match(pattern) ?? [])].filter((word) => word.length <= most.wordLength);

/** The few files that an issue's symbols and its title's words clearly point to, best first. Often there are none. */
export async function search(code: Code, title: string, body: string): Promise<Likely[]> {
  const inTitle = symbolsIn(title);
  const words = wordsLike(title.toLowerCase(), /\p{L}{4,40}/gu).filter((word) => !common.has(word));
  const [bySymbol, byWord] = await Promise.all([
    holders(code, [...new Set([...inTitle, ...symbolsIn(body)])], "-w"),
    holders(code, words, "-i"),
  ]);
  const hits = [
    ...bySymbol.flatMap(([term, paths]) =>
      shared(term, paths, inTitle.includes(term) ? worth.symbolInTitle : worth.symbol),
    ),
    ...byWord.flatMap(([term, paths]) => shared(term, paths, worth.word)),
    ...namesakes(code, title).flatMap(([term, paths]) => shared(term, paths, worth.fileName)),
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

/** A term that many files hold says nothing. One that code holds is not counted for the documents that mention it. */
function shared(term: string, paths: string[], weight: number): Hit[] {
  const sources = paths.filter((path) => !prose.test(path));
  const among = sources.length > 0 ? sources : paths;
  return among.length > most.filesPerTerm ? [] : among.map((path) => ({ path, term, weight: weight / among.length }));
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
    .filter(({ path }) => !generated.test(path) && !changeLog.test(path));
  return sought.map((term) => {
    const isTerm = (match: string): boolean => (flag === "-w" ? match === term : match.toLowerCase().includes(term));
    return [term, files.flatMap(({ path, matches }) => (matches.some(isTerm) ? path : []))];
  });
}

export const grep = ({ git, base }: Code, args: string[]): Promise<string> =>
  git(["grep", "-I", "-F", "-z", "--no-color", "--no-line-number", "--no-column", ...args, base, "--"], { okay: [1] });
