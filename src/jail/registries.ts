import { readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { writeWhole } from "../files.ts";
import { configFile } from "../paths.ts";
import { plainEnvironment, variablesLike } from "./environment.ts";

const registryVariables =
  /^(npm_config_(registry|cafile|strict_ssl|(https_|no)?proxy)|YARN_(NPM_)?REGISTRY(_SERVER)?|COREPACK_(NPM_REGISTRY|INTEGRITY_KEYS)|PIP_((EXTRA_)?INDEX_URL|FIND_LINKS|TRUSTED_HOST|NO_INDEX)|UV_((EXTRA_)?INDEX_URL|(DEFAULT_)?INDEX|FIND_LINKS|NATIVE_TLS)|CARGO_(HTTP_(PROXY|CAINFO)|REGISTRIES_\w+_INDEX)|GO(PROXY|PRIVATE|NOPROXY|SUMDB|NOSUMDB|INSECURE))$/i;
/** A setting that holds a credential, or names a folder that the jail cannot write to. */
const unwanted =
  /^\s*(#|;|[^=\s]*(auth(ident)?|token|password|secret|key(file)?|client-cert|username|prefix|cache(-dir|folder)?|(store|target)-dir|GOPATH|GOBIN)["']?\s*[=:\s])|[{,]\s*\S*(token|password|secret)\s*[=:]/i;
const certificate =
  /(cafile|cainfo|cert|certs|cert_file|cert_dir|ca_bundle|capath|cafilepath)["']?\s*[=:\s]\s*["']?(\/[^"'\n]+)/gi;
/** pip's list of places with wheels, which may continue on indented lines. */
const findLinks = /find[-_]links\s*[=:](.*(?:\n[ \t]+.*)*)/gi;

const withoutLogins = (text: string): string => text.replaceAll(/(?<=:\/\/)[^/\s]+@/g, "");

/**
 * The user's registry settings, without their credentials. Copies go in the state folder, which is above every tree:
 * a tool finds its copy by a variable, or by looking in parent folders.
 */
export function shareRegistries(state: string): { readable: string[]; env: Record<string, string> } {
  const variables = Object.entries(variablesLike(registryVariables));
  const env = Object.fromEntries(variables.map(([name, value]) => [name, withoutLogins(value)]));
  const texts = Object.entries({ ...plainEnvironment(), ...env }).map(([name, value]) => `${name}=${value}`);
  const readable: string[] = [];
  for (const { name, variable, places } of settingsFiles()) {
    const copy = join(state, variable ? "settings" : "", name);
    const source = [variable && process.env[variable], ...places].find(
      (file) => file && statSync(file, { throwIfNoEntry: false })?.isFile(),
    );
    if (!source) {
      rmSync(copy, { force: true });
      continue;
    }
    const lines = readFileSync(source, "utf8").split("\n");
    const text = withoutLogins(lines.filter((line) => !unwanted.test(line)).join("\n"));
    writeWhole(copy, text);
    texts.push(text);
    readable.push(copy);
    if (variable) env[variable] = copy;
  }
  const certificates = [...texts.join("\n").matchAll(certificate)].map((match) => (match[2] ?? "").trim());
  const wheels = [...texts.join("\n").matchAll(findLinks)].flatMap(
    ([, places = ""]) => places.match(/(?<=^|[\s"',]|file:\/\/)\/[^\s"',]+/g) ?? [],
  );
  return { readable: [...readable, ...certificates, ...wheels], env };
}

function settingsFiles(): { name: string; variable?: string; places: string[] }[] {
  const home = (path: string): string => join(homedir(), path);
  const config = (path: string): string[] => [configFile(path), home(`Library/Application Support/${path}`)];
  const cargo = process.env.CARGO_HOME || home(".cargo");
  return [
    { name: "npmrc", variable: "NPM_CONFIG_USERCONFIG", places: [home(".npmrc")] },
    { name: "pip.conf", variable: "PIP_CONFIG_FILE", places: [...config("pip/pip.conf"), home(".pip/pip.conf")] },
    { name: "uv.toml", variable: "UV_CONFIG_FILE", places: config("uv/uv.toml") },
    { name: "go.env", variable: "GOENV", places: config("go/env") },
    { name: "mise.toml", variable: "MISE_GLOBAL_CONFIG_FILE", places: config("mise/config.toml") },
    { name: ".cargo/config.toml", places: [join(cargo, "config.toml"), join(cargo, "config")] },
    ...[".yarnrc", ".yarnrc.yml", ".tool-versions"].map((name) => ({ name, places: [home(name)] })),
  ];
}
