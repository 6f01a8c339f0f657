import { posix } from "node:path";
import type { Edit } from "./edits.ts";

/** A build file that is a program or XML, in which honest work adds dependencies, sources and tests. */
type BuildFile = {
  name: RegExp;
  /** Comments, and whatever else may change freely. */
  ignored: RegExp;
  /** What decides whether tests run and can fail. It may not be added, changed or removed. */
  settings: RegExp;
  /** What brings tests into the build. It may be added, but not changed or removed. */
  tests?: RegExp;
  /** What changes the outcome of the test that it names. It may be added only together with that test. */
  outcomes?: RegExp;
};

const buildFiles: BuildFile[] = [
  {
    name: /^pom\.xml$/,
    ignored: /<!--[^]*?(-->|$)|<version>[^<]*<\/version>/g,
    settings:
      /<plugin>(?=(?:(?!<\/?plugin>)[^])*?(?:surefire|failsafe|exec-maven|antrun|gmaven))(?:(?!<\/?plugin>)[^])*|<(?:skip\w*|(?:maven\.test|surefire)\.[\w.]+|test(?:FailureIgnore|(?:Source|Output)Directory)?|test(?:Ex|In)clude|groups|excludedGroups)>[^<]*|<packaging>\s*pom/g,
    tests: /<module>[^<]*|<artifactId>(?:junit|testng)[^<]*/g,
  },
  {
    name: /\.gradle(\.kts)?$|^gradle\.properties$/,
    ignored: /(?<!\S)(\/\/.*|\/\*[^]*?(\*\/|$))/g,
    settings:
      /^([ \t]*)(?=\S)(?=.*\b[tT]est\b).*\{[ \t]*\r?(?:\n\1[ \t].*|\n[ \t]*(?=\r?$))*|^.*(?:\b(?:ignoreFailures|onlyIf|excludedTaskNames|useJUnit\w*|useTestNG|test\.enabled)\b|\btasks\b.{0,100}\benabled\b|\btest *\{|^systemProp\.junit).*/gm,
    tests: /(?<=["'])(?=[\w:])(?<=^[ \t]{0,40}include\b.{0,999})[\w:.-]+(?=["'])/gm,
  },
  {
    name: /\.((cs|fs|vb)proj|props|targets|slnx?)$/,
    ignored: /<!--[^]*?(-->|$)/g,
    settings:
      /<IsTestProject[^<>]*>\s*false|<(?:VSTest\w+|RunSettingsFilePath|TestingPlatformCommandLineArguments)\b[^<]*|<Compile\s+Remove=[^<>]*|<Target\s+Name="\w*Test"/gi,
    tests:
      /"(?:Microsoft\.NET\.Test\.Sdk|xunit\.runner\.visualstudio|NUnit3TestAdapter)"|"[^"\n]{0,200}Tests?\.(?:cs|fs|vb)(?:proj)?"/g,
  },
  {
    name: /^mix\.exs$/,
    ignored: /(?<!\S)#.*/g,
    settings: /\b(?:test_paths|test_pattern|test_\w+_filters|test|"test[\w.]*"): *(?:\[[^[\]]*\]|["&~].*)/g,
  },
  {
    name: /^CMakeLists\.txt$|\.cmake$/,
    ignored: /#\[\[[^]*?(\]\]|$)|#.*/g,
    settings:
      /\bDISABLED\s+(?:TRUE|ON|YES|1)\b|\b(?:SKIP_RETURN_CODE|SKIP_REGULAR_EXPRESSION|CTEST_CUSTOM_\w+)\b[^()]*|\b(?:if\s*\(\s*(?:FALSE|OFF|0)\s*\)|(?:function|macro)\s*\(\s*add_test\b)|\boption\s*\(\s*\w*TEST[^()]*/gi,
    tests:
      /\b(?:enable_testing|\w{0,40}add_\w{0,40}tests?|\w+_discover_tests|set_tests_properties)\s*\([^()]*|\b(?:include|add_subdirectory)\s*\(\s*[^()\s]*test[^()\s]*/gi,
    outcomes:
      /(?<=\bset_(?:tests_properties\s{0,9}\(|property\s{0,9}\(\s{0,9}TEST\s)\s{0,9})[^()\s]+(?=[^()]*\b(?:WILL_FAIL|PASS_REGULAR_EXPRESSION)\b)/gi,
  },
];

/** If an edit to a build file changes which tests run or how, returns why it is held. */
export function buildFileChange({ path, before, after }: Edit): { why: string } | undefined {
  const file = buildFiles.find(({ name }) => name.test(posix.basename(path)));
  if (!file) return undefined;
  if (before?.link || after?.link) return { why: "changes a build file that is a link" };
  // A new module's settings concern only its own, new tests.
  if (!before && path.includes("/") && !path.includes("Directory.Build.")) return undefined;
  const parts = (text = "", pattern?: RegExp): string[] =>
    ((pattern && text.replaceAll(file.ignored, "").match(pattern)) ?? []).map((part) => part.replaceAll(/\s/g, ""));
  const old = parts(before?.text, file.outcomes);
  const words = new Set(before?.text.split(/[\s()]+/));
  const turned = parts(after?.text, file.outcomes).some((test) => words.has(test) && !old.includes(test));
  if (turned || parts(before?.text, file.settings).join() !== parts(after?.text, file.settings).join())
    return { why: "changes how the build runs the tests" };
  const kept = new Set(parts(after?.text, file.tests));
  return parts(before?.text, file.tests).every((part) => kept.has(part))
    ? undefined
    : { why: "takes tests out of the build, or changes how they run" };
}
