import { registrySettings } from "../jail/registries.ts";
import { isHostEntry } from "../profile/hosts.ts";
import type { Detected } from "./detect.ts";

/** In a project's own files, the lines that say where packages come from, and not those of its home page. */
const namesRegistry =
  /registry|index[-_]url|find-links|distributionUrl|^\s*(-i|source(?!\s*=)|remote:|"?resolved"?:?|url\s*=)\s|<(plugin)?repository>|\bmaven\s*[({]|<add\s/i;
/** And those that name one package's own address. */
const namesPackage =
  /\b(git|tarball): |\bgit(\+https:| = )|:git, |\b(GIT_REPOSITORY|URL)\s|"url": *"http|^\s*"(https:|.*": *"https:.*(@v?\d|\.[jt]s"))/;
/** GitHub sends a download on to these. */
const github = ["github.com", "codeload.github.com", "release-assets.githubusercontent.com"];
const namesNoRegistry = /^\s*[#;]|^[\s{"]*[\w.-]*(?<!go)proxy["\s]*[=:,\s]/i;
const xmlNames = /\b(xmlns(:\w+)?|schemaLocation)="[^"]*"/g;

/** The hosts that a project's packages come from: its ecosystems' public ones, and those that settings name. */
export function registryHosts(found: Detected[]): string[] {
  const settings = registrySettings();
  const hosts = found.flatMap(({ ecosystem: { registries }, folder }) => {
    if (!registries) return [];
    const users = settings
      .filter(({ name }) => registries.settings.test(name))
      .flatMap(({ text }) => text.replaceAll(xmlNames, "").split("\n"));
    const projects = folder
      .read(...registries.files)
      .replaceAll(xmlNames, "")
      // Maven and Gradle give a repository's address on a later line.
      .replaceAll(/<((?:plugin)?repository)>[^]*?<\/\1>|\bmaven\s*\{[^}]*/gi, (block) => block.replaceAll("\n", " "))
      .replaceAll(/\bgithub: /g, "git: https://github.com ")
      .split("\n")
      .filter((line) => namesRegistry.test(line) || namesPackage.test(line));
    const lines = [...users, ...projects].filter((line) => !namesNoRegistry.test(line));
    return [...registries.hosts, ...lines.flatMap(hostsIn).flatMap((host) => (host === "github.com" ? github : host))];
  });
  return [...new Set(hosts)];
}

/** Java's properties files put a backslash before the colon. */
const hostsIn = (line: string): string[] =>
  [...line.matchAll(/https?\\?:\/\/(?:[^/\s]*@)?([^/\s"'<>,|)]+)/gi)]
    .map(([, host = ""]) => host.toLowerCase())
    .filter(isHostEntry);
