import { posix } from "node:path";
import { driverScripts, isAttributesFile } from "../../git/attributes.ts";
import { linkMode, readBlobs } from "../../git/files.ts";
import type { Mirror } from "../../git/mirror.ts";
import { fromWorkdir } from "../../profile/workdir.ts";
import type { Project } from "../../project.ts";
import { isTestFile } from "../kinds.ts";
import { matcher } from "../matcher.ts";
import { casesIn } from "./cases.ts";
import type { Commands } from "./commands.ts";
import { type Edit, type Edits, type Version } from "./edits.ts";

const workflows = matcher([
  ".github",
  ".github/{workflows,actions}{,/**}",
  "{.circleci,.buildkite,.woodpecker,.ci,.gitea/workflows,.forgejo/workflows}{,/**}",
  "{.gitlab-ci,.travis,.drone,.woodpecker,azure-pipelines,bitbucket-pipelines}.{yml,yaml}",
  "Jenkinsfile",
]);
const runnerFiles = matcher([
  "**/{vitest,jest,playwright,cypress,ava,karma,wdio,web-test-runner}.{config,conf,workspace,projects,setup}.*",
  "**/{.mocharc,.taprc,.nycrc,.c8rc}{,.*}",
  "**/{mocha.opts,jasmine.json,bunfig.toml,node.config.json,setupTests.*}",
  "**/{pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,tox.toml,noxfile.py,.coveragerc}",
  "**/{nextest.toml,go.work,deno.jsonc}",
  "**/{junit-platform.properties,testng.xml,*.runsettings,xunit.runner.json,testconfig.json,Directory.Build.rsp}",
  "**/{.rspec,.rspec-local,.simplecov,phpunit*.xml,phpunit*.xml.dist}",
  "**/{CTestCustom.cmake,CTestCustom.cmake.in,CTestTestfile.cmake,CMakeCache.txt}",
]);
const preloadedFiles = matcher([
  "**/{conftest,sitecustomize,usercustomize}.{py,pyc}",
  "**/{sitecustomize,usercustomize}/__init__.py",
  "**/*.{dist-info,egg-info}/entry_points.txt",
  "**/{.pnpmfile.cjs,.pnp.cjs}",
  "**/node_modules/.bin{,/**}",
  "**/.cargo{,/config,/config.toml}",
  "**/{.mvn,gradle/wrapper,.bundle}{,/**}",
  "**/{mvnw,gradlew}",
  "**/src/*/resources/META-INF/services/org.{junit,testng}.*",
  "**/{spec_helper.rb,rails_helper.rb,test_helper.rb,test_helper.exs}",
  "**/tests/{bootstrap,Pest}.php",
]);
const runners = ["pytest", "_pytest", "pluggy", "unittest", "doctest", "nose2", "tox", "nox", "coverage"];

/** Says why an edit to a whole file needs a person, if it does. */
export async function protection(
  { profile, paths, mirror, hooks }: Project,
  { edits, base }: Edits,
  commands: Commands,
): Promise<(edit: Edit) => string | undefined> {
  const listed = matcher(profile.checks.protected);
  const isTest = isTestFile(profile);
  const drivers = driverScripts(mirror);
  const has = (path: string): boolean => base.has(path) || edits.some((edit) => edit.path === path);

  function builtIn(path: string): string | undefined {
    if (path === "pipeline.toml" || path === posix.relative(profile.repository, paths.profile)) return "the profile";
    const [ofFeature] = hooks.flatMap(({ protects }) => protects?.(profile, path) ?? []);
    if (ofFeature) return ofFeature;
    if (path === ".gitmodules") return "the list of submodules";
    if (path === ".lfsconfig") return "Git LFS configuration";
    if (workflows(path)) return "a CI workflow";
    if (runnerFiles(path)) return "test-runner configuration";
    const builds = posix.basename(path) === "build.rs" && has(posix.join(path, "../Cargo.toml"));
    return builds || preloadedFiles(path) ? "a file that runs ahead of the checks" : undefined;
  }

  const links = [...base].filter(
    ([path, { mode }]) => mode === linkMode && (builtIn(path) ?? (listed(path) || commands.scripts.has(path))),
  );
  const texts = await readBlobs(
    mirror,
    links.map(([, entry]) => entry),
  );
  const targets = links.map(([path, { id }]) => posix.join(path, "..", texts.get(id) ?? "", "/"));

  function shadows(path: string): boolean {
    const module = fromWorkdir(profile, path).match(/^(?:src\/|tests?\/)?(\w+)(\.pyc?|\/__(init|main)__\.pyc?)?$/);
    const name = module?.[1] ?? "";
    const stems = [name, `src/${name}`].map((stem) => posix.join(profile.workdir, stem));
    const own = stems.some((stem) => base.has(`${stem}.py`) || base.has(`${stem}/__init__.py`));
    return !own && [...runners, ...commands.modules].includes(name);
  }

  // New tests have to be added to a script that holds the tests, so it is guarded as a test file instead.
  const holdsTests = (path: string, { text }: Version): boolean =>
    isTest(path) &&
    !/run|check|\.sh$/.test(posix.basename(path)) &&
    casesIn(path, text).some(({ assertions }) => assertions.length > 0);

  function protectedAs({ path, before, after }: Edit): string | undefined {
    const sides = [before?.text ?? "", after?.text ?? ""];
    if (before?.submodule || after?.submodule) return "a submodule's pointer";
    if (isAttributesFile(path) && new Set(sides.map((text) => rewritingRules(mirror, text))).size > 1)
      return "attributes that change what a checkout or a merge writes";
    if (/(^|\/)vite\.config\.\w+$/.test(path) && sides.some((text) => /\btest\b/.test(text)))
      return "test-runner configuration";
    // PyTorch gives its binary weights the same extension.
    if (path.endsWith(".pth") && !/^(PK\x03\x04|\ufffd)/.test(after?.text ?? ""))
      return "a file that runs ahead of the checks";
    if (path.endsWith("_test.go") && isNewTestMain(after?.text, edits))
      return "a TestMain, which runs ahead of the tests";
    if (targets.some((target) => `${path}/`.startsWith(target))) return "the target of a protected link";
    if (before) {
      if (drivers.includes(path)) return "a script that git runs as a filter or a merge driver";
      if (listed(path)) return "a protected file";
      return commands.scripts.has(path) && !holdsTests(path, before) ? "a script that the checks run" : undefined;
    }
    if (shadows(path)) return "a module that shadows the test runner";
    if (/(^|\/)(GNUm|m)akefile$/.test(path) && commands.scripts.has(path) && base.has(posix.join(path, "../Makefile")))
      return "a file that shadows the Makefile";
    const inside = (file: string): boolean =>
      file.startsWith(path.slice(0, -"go.mod".length)) && file.endsWith("_test.go");
    return path.endsWith("/go.mod") && [...base.keys()].some(inside)
      ? "a module that hides tests from the runner"
      : undefined;
  }

  return (edit) => {
    const thing = builtIn(edit.path) ?? protectedAs(edit);
    return thing && `${edit.before ? (edit.after ? "edits" : "removes") : "adds"} ${thing}`;
  };
}

const harmlessAttribute = /^[-!]?(text|eol|crlf|diff|binary|whitespace|export-\w+|(linguist|gitlab)-[\w-]+)(=|$)/;

/** The lines of a `.gitattributes` that can make a file differ from the text that was reviewed. */
function rewritingRules(mirror: Mirror, text: string): string {
  // Git passes over a filter that is not configured.
  const isUnknownFilter = (word: string): boolean =>
    /^filter=(?!lfs$)/.test(word) && !mirror.config.some(([key]) => key.startsWith(`${word.replace("=", ".")}.`));
  const isHarmless = (word: string): boolean => harmlessAttribute.test(word) || isUnknownFilter(word);
  return text
    .split("\n")
    .map((row) => row.trim().split(/\s+/))
    .filter(([pattern = "", ...words]) => !pattern.startsWith("#") && !words.every(isHarmless))
    .join("\n");
}

const testMain = (text = ""): string | undefined =>
  text.match(/\bfunc\s+TestMain\b[\s\S]*?(\n\}|$)/)?.[0].replaceAll(/\s/g, "");

function isNewTestMain(after: string | undefined, edits: Edit[]): boolean {
  const main = testMain(after);
  return main !== undefined && !edits.some(({ before }) => testMain(before?.text) === main);
}
