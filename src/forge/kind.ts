/** What can be said of a kind of forge without asking one. */
export type Kind = {
  name: string;
  /** Where its token is looked for, in order, if there is no `tracker.token_file`. */
  tokenVariables: string[];
  /** A program of its makers that may have a token. */
  login?: { command: string; token(host: string): string | undefined; file(): string };
  headers(apiUrl: string): Record<string, string>;
  /** The parameter that sets the size of a page, and its largest value. */
  page: { parameter: string; size: number };
  /** How an issue's text links to the content of a file. `site` is the repository's address. */
  fileLink(site: string, branch: string, path: string): string;
  /** Its CI reads workflows from the first of these that exists. */
  workflowFolders: string[];
  /** Whether workflows can use `actions/github-script`, which calls GitHub's API. */
  runsApiScripts: boolean;
};
