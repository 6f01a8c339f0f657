import { delimiter } from "node:path";
import { packageFile } from "../paths.ts";

const locale = /^(LANG|LANGUAGE|LC_\w+|TZ|USER|LOGNAME)$/;
const network =
  /^((https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS|AWS)_CA_BUNDLE|GIT_SSL_CA(INFO|PATH)|PIP_CERT)$/i;

export const variablesLike = (pattern: RegExp): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => (pattern.test(name) && value ? [[name, value]] : [])),
  );

/** The user's PATH, without what npm adds when it runs this package's scripts: that holds our Node, not theirs. */
export const usersPath = (): string =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => folder !== packageFile("node_modules/.bin"))
    .join(delimiter);

/** The variables that every process we start is given. None holds a key. */
export const plainEnvironment = (): Record<string, string> => ({
  PATH: usersPath(),
  ...variablesLike(locale),
  ...variablesLike(network),
});
