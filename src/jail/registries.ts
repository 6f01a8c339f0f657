import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { writeWhole } from "../files.ts";
import { configFile } from "../paths.ts";
import { plainEnvironment, variablesLike } from "./environment.ts";
import { quote } from "./run.ts";

const registryVariables =
  /^(npm_config_(registry|cafile|strict_ssl|(https_|no)?proxy)|YARN_(NPM_)?REGISTRY(_SERVER)?|COREPACK_(NPM_REGISTRY|INTEGRITY_KEYS)|PIP_((EXTRA_)?INDEX_URL|FIND_LINKS|TRUSTED_HOST|NO_INDEX)|UV_((EXTRA_)?INDEX_URL|(DEFAULT_|NO_)?INDEX|FIND_LINKS|NATIVE_TLS|OFFLINE)|CARGO_(HTTP_(PROXY|CAINFO)|REGISTRIES_\w+_INDEX)|POETRY_REPOSITORIES_\w+_URL|MVNW_REPOURL|BUNDLE_MIRROR__\w+|HEX_(MIRROR|CACERTS_PATH)|JSR_URL|DENO_(CERT|TLS_CA_STORE)|BUN_CONFIG_REGISTRY|COMPOSER_(CAFILE|ALLOW_SUPERUSER)|GO(PROXY|PRIVATE|NOPROXY|SUMDB|NOSUMDB|INSECURE))$/i;
/** A setting that holds a credential, or names a folder that the jail cannot write to. */
const unwanted =
  /^\s*(#|;|[^=\s]*(auth(ident)?|token|password|secret|key(file)?|client-cert|username|prefix|cache(-dir|folder)?|(store|target)-dir|GOPATH|GOBIN)["']?\s*[=:\s])|[{,]\s*\S*(token|password|secret)\s*[=:]/i;
const certificate =
  /(cafile|cainfo|cert|certs|cert_file|cert_dir|ca_bundle|capath|cafilepath)["']?\s*[=:\s]\s*["']?(\/[^"'\n]+)/gi;
/** pip's list of places with wheels, which may continue on indented lines. */
const findLinks = /find[-_]links\s*[=:](.*(?:\n[ \t]+.*)*)/gi;
/** A registry that is a folder on this machine. */
const localRegistry = /(?<=\bfile:(\/\/)?)\/[^/\s"'<,][^\s"'<,]*/g;

const withoutLogins = (text: string): string => text.replaceAll(/(?<=:\/\/)[^/\s]+@/g, "");

// Each of these gives a file's text without its credentials.
const keepLines = (wanted: RegExp) => (text: string) =>
  text
    .split("\n")
    .filter((line) => wanted.test(line))
    .join("\n");
const plainSettings = (text: string): string =>
  text
    .split("\n")
    .filter((line) => !unwanted.test(line))
    .join("\n");
const xmlSettings = (text: string): string =>
  text.replaceAll(
    /<!--[^]*?-->|<(servers|localRepository|packageSourceCredentials|apikeys|clientCertificates|[\w.-]*(?:username|pass(?:word|phrase)|token|secret|key|login)[\w.-]*)\s*>[^]*?<\/\1\s*>|<add\s[^>]*key="(?:http_proxy\.\w+|globalPackagesFolder)"[^>]*>/gi,
    "",
  );
function composerSettings(text: string): string {
  const kept = /^(repositories|config|cafile|capath|secure-http)$/;
  const pick = (table: object): object => Object.fromEntries(Object.entries(table).filter(([key]) => kept.test(key)));
  try {
    // A repository's `options` can hold headers with a token.
    const all = JSON.parse(text, (key, value) => (key === "options" ? undefined : value));
    return JSON.stringify(pick({ ...all, config: pick(all.config ?? {}) }), null, 2);
  } catch {
    // Composer cannot read it either, and says so itself.
    return "{}";
  }
}

/**
 * The user's registry settings, without their credentials. Copies go in the state folder, which is above every tree:
 * a tool finds its copy by a variable, in its scratch home, or by looking in parent folders.
 */
export function shareRegistries(state: string): { readable: string[]; env: Record<string, string> } {
  const env = settingsVariables();
  const texts = Object.entries({ ...plainEnvironment(), ...env }).map(([name, value]) => `${name}=${value}`);
  const readable: string[] = [];
  for (const file of settingsFiles()) {
    const { name, variable, inHome } = file;
    const copy = join(state, variable || inHome ? "settings" : "", name);
    const text = cleanText(file);
    if (text === undefined) {
      rmSync(copy, { force: true });
      continue;
    }
    writeWhole(copy, text);
    texts.push(text);
    readable.push(copy);
    if (variable) env[variable] = copy;
  }
  const certificates = [...texts.join("\n").matchAll(certificate)].map((match) => (match[2] ?? "").trim());
  const wheels = [...texts.join("\n").matchAll(findLinks)].flatMap(
    ([, places = ""]) => places.match(/(?<=^|[\s"',]|file:\/\/)\/[^\s"',]+/g) ?? [],
  );
  const folders = texts.join("\n").match(localRegistry) ?? [];
  return { readable: [...readable, ...certificates, ...wheels, ...folders], env };
}

/** Each of the user's registry variables and settings files, by its name, without credentials. */
export const registrySettings = (): { name: string; text: string }[] => [
  ...Object.entries(settingsVariables()).map(([name, value]) => ({ name, text: `${name}=${value}` })),
  ...settingsFiles().map((file) => ({ name: file.name, text: cleanText(file) ?? "" })),
];

const settingsVariables = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(variablesLike(registryVariables)).map(([name, value]) => [name, withoutLogins(value)]),
  );

function cleanText({ variable, places, clean = plainSettings }: SettingsFile): string | undefined {
  const source = [variable && process.env[variable], ...places].find(
    (file) => file && statSync(file, { throwIfNoEntry: false })?.isFile(),
  );
  return source ? withoutLogins(clean(readFileSync(source, "utf8"))) : undefined;
}

/** Commands for the jail that put copies in the scratch home, for the tools that look nowhere else. */
export const homeSettings = (state: string): string[] =>
  settingsFiles().flatMap(({ name, inHome }) => {
    const copy = join(state, "settings", name);
    if (!inHome || !existsSync(copy)) return [];
    return `[ -e ~/${inHome} ] || { mkdir -p ~/${dirname(inHome)} && cp ${quote(copy)} ~/${inHome}; } || true`;
  });

type SettingsFile = {
  name: string;
  places: string[];
  variable?: string;
  inHome?: string;
  clean?(text: string): string;
};

function settingsFiles(): SettingsFile[] {
  const home = (path: string): string => join(homedir(), path);
  const config = (path: string): string[] => [configFile(path), home(`Library/Application Support/${path}`)];
  const cargo = process.env.CARGO_HOME || home(".cargo");
  const homeFile = (path: string, more?: Partial<SettingsFile>): SettingsFile => ({
    name: path,
    inHome: path,
    places: [home(path)],
    ...more,
  });
  const under = (variable: string, path: string): string[] =>
    process.env[variable] ? [join(process.env[variable], path)] : [];
  return [
    homeFile(".m2/settings.xml", { clean: xmlSettings }),
    homeFile(".gradle/gradle.properties", {
      places: [...under("GRADLE_USER_HOME", "gradle.properties"), home(".gradle/gradle.properties")],
      // Any other property may be a credential, under a name of the project's choosing.
      clean: keepLines(/^(org\.gradle\.(jvmargs|java\.)|systemProp\.https?\.(proxy(Host|Port)|nonProxyHosts))/),
    }),
    homeFile(".nuget/NuGet/NuGet.Config", { clean: xmlSettings }),
    homeFile(".bundle/config", { clean: keepLines(/^(---|BUNDLE_(MIRROR__|BUILD__|SSL_CA_CERT))/) }),
    homeFile(".gemrc", { clean: keepLines(/^(---|:?sources:|\s*- |:?(ssl_ca_cert|http_proxy):)/) }),
    homeFile(".hex/hex.config", { clean: keepLines(/^\{(mirror_url|cacerts_path|https?_proxy),.*\}\.$/) }),
    homeFile(".composer/config.json", {
      places: [
        ...under("COMPOSER_HOME", "config.json"),
        ...config("composer/config.json"),
        home(".composer/config.json"),
      ],
      clean: composerSettings,
    }),
    homeFile(".config/pypoetry/config.toml", { places: config("pypoetry/config.toml") }),
    homeFile(".config/pnpm/rc", { places: config("pnpm/rc") }),
    homeFile(".bunfig.toml"),
    { name: "npmrc", inHome: ".npmrc", variable: "NPM_CONFIG_USERCONFIG", places: [home(".npmrc")] },
    { name: "pip.conf", variable: "PIP_CONFIG_FILE", places: [...config("pip/pip.conf"), home(".pip/pip.conf")] },
    { name: "uv.toml", variable: "UV_CONFIG_FILE", places: config("uv/uv.toml") },
    { name: "go.env", variable: "GOENV", places: config("go/env") },
    { name: "mise.toml", variable: "MISE_GLOBAL_CONFIG_FILE", places: config("mise/config.toml") },
    { name: ".cargo/config.toml", places: [join(cargo, "config.toml"), join(cargo, "config")] },
    ...[".yarnrc", ".yarnrc.yml", ".tool-versions"].map((name) => ({ name, places: [home(name)] })),
  ];
}
