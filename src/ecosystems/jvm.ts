import { type Ecosystem, type Folder, version, type WorkflowStep, when } from "./ecosystem.ts";

// Maven and Gradle fetch a part of the test runner only when a test runs. So set-up runs the tests, whatever their
// result, and then removes what it built.

const withJava = (folder: Folder): WorkflowStep[] => [
  {
    uses: "actions/setup-java@v5",
    with: { distribution: "temurin", ...version(folder, "java", [".java-version"], "21") },
  },
];

/** A project that is kept on Windows may have a wrapper that is not executable. */
const wrapperOr = ({ has, isExecutable }: Folder, wrapper: string, program: string): string =>
  has(wrapper) ? `${isExecutable(wrapper) ? "" : "sh "}./${wrapper}` : program;

export const maven: Ecosystem = {
  name: "Maven",
  language: "Java",
  registries: {
    hosts: ["repo.maven.apache.org", "repo1.maven.org"],
    settings: /^\.m2|^mvnw/i,
    files: ["pom.xml", ".mvn/wrapper/*.properties"],
  },
  isUsed: ({ has }) => has("pom.xml"),
  commands(folder) {
    const mvn = `${wrapperOr(folder, "mvnw", "mvn")} --batch-mode`;
    const linter = ["spotless", "checkstyle"].find((name) =>
      new RegExp(`>(${name}-maven|maven-${name})-plugin<`).test(
        folder.read("pom.xml").replace(/<!--[^]*?-->|<(profiles|reporting)>[^]*<\/\1>/g, ""),
      ),
    );
    const classes = `"$(basename -a {files} | cut -d. -f1 | paste -sd, -)"`;
    // A linter fetches its own libraries when it first runs.
    const fetchLinter = linter ? ` && ${mvn} --quiet --fail-never ${linter}:check` : "";
    return {
      setup: `${mvn} test -Dmaven.test.failure.ignore${fetchLinter} && ${mvn} --quiet clean`,
      test: `${mvn} --offline test`,
      test_only: `${mvn} --offline test -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false -Dtest=${classes}`,
      lint: when(linter, `${mvn} --offline ${linter}:check`),
    };
  },
  test_files: ["**/src/{test,it}/**"],
  installs:
    /^(mvn|(sh )?\.\/mvnw)( -\S+)* (dependency:\S+|clean|\w+:check|test -Dmaven\.test\.failure\.ignore)( -\S+)*$/,
  inputs: ["**/pom.xml", "{mvnw,.mvn/**}"],
  output: { beside: "**/pom.xml", ignore: ["/target/"] },
  workflow: withJava,
};

export const gradle: Ecosystem = {
  name: "Gradle",
  language: "Java",
  registries: {
    hosts: [
      "repo.maven.apache.org",
      "repo1.maven.org",
      "*.gradle.org",
      "dl.google.com",
      "release-assets.githubusercontent.com",
      "github.com",
    ],
    settings: /^\.gradle/i,
    files: ["*.gradle{,.kts}", "gradle/wrapper/*.properties"],
  },
  isUsed: ({ has }) => has("{build,settings}.gradle{,.kts}"),
  commands(folder) {
    const run = `${wrapperOr(folder, "gradlew", "gradle")} --no-daemon`;
    const build = folder.read("build.gradle{,.kts}").replaceAll(/(^|\s)(\/\/.*|\/\*[^]*?\*\/)/g, "");
    const test = /\bmultiplatform\b/i.test(build) ? "allTests" : "test";
    const linters = Object.entries({ spotless: "spotlessCheck", ktlint: "ktlintCheck", detekt: "detekt" });
    const lint = linters.find(([plugin]) => build.includes(plugin))?.[1];
    return {
      setup: `(${run} --continue ${test}${lint ? ` ${lint}` : ""} || ${run} assemble) && ${run} clean`,
      test: `${run} --offline ${test}`,
      lint: when(lint, `${run} --offline ${lint}`),
    };
  },
  test_files: ["**/src/{test,*Test,testFixtures}/**"],
  installs:
    /^(\((sh )?\S*gradlew? --no-daemon --continue (test|allTests)\b.*\)|(sh )?\S*gradlew?( -\S+)* (clean|dependencies))$/,
  inputs: ["**/{*.gradle,*.gradle.kts,gradle.properties,*.lockfile}", "{gradlew,{gradle,buildSrc,build-logic}/**}"],
  output: { beside: "**/{build,settings}.gradle{,.kts}", ignore: ["/build/", "/.gradle/", "/.kotlin/"] },
  workflow: withJava,
};
