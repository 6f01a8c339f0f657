import { expect, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, packagedProject } from "../support/scripts.ts";

const names = ["moved", "spaced", "changed", "tidied"];
const files = Object.fromEntries(
  names.flatMap((name) => [
    [`src/${name}.sh`, `echo ${name}\n`],
    [`test/${name}.sh`, `[ "$(sh src/${name}.sh)" = ${name} ]\n`],
  ]),
);

const changes = [
  ["Add a feature", `echo 'echo new' > src/new.sh; echo '[ "$(sh src/new.sh)" = new ]' > test/new.sh`],
  [
    "Add a dependency",
    `echo '{"scripts":{"test":"sh check.sh"},"dependencies":{"left":"1","right":"1"}}' > package.json
    echo 'sh installed/right' > src/side.sh; echo '[ "$(sh src/side.sh)" = right ]' > test/side.sh`,
  ],
  ["Rename a test", "git mv test/moved.sh 'test/möved on.sh'"],
  ["Reformat a test", `printf '# Says its name.\\ntest "$(sh src/spaced.sh)" \\\\\\n  = "spaced"\\n' > test/spaced.sh`],
  ["Change a value", `echo 'echo other' > src/changed.sh; echo '[ "$(sh src/changed.sh)" = other ]' > test/changed.sh`],
  ["Write docs", "echo '# Shop' > README.md"],
  ["Add a test", `echo '[ -n "$(sh src/greet.sh)" ]' >> test/greet.sh`],
  ["Add a check script", "mkdir scripts; echo 'sh -n src/greet.sh' > scripts/check-syntax"],
  [
    "Refactor",
    `echo 'printf "%s\\n" tidied' > src/tidied.sh; echo '[ -s src/tidied.sh ]' >> test/tidied.sh`,
    "refactor",
  ],
];

test("honest changes all land, with no question for a person", { tags: "slow" }, async () => {
  const project = await makeProject({
    profile: packagedProject.profile,
    files: { ...packagedProject.files, ...files },
    script: coding(({ item }) => ({ calls: [bash(changes[item - 1][1]), done()] })),
  });
  for (const [index, [title, , label = ""]] of changes.entries()) {
    project.file(index + 1, `---\nlabels: [${label}]\n---\n# ${title}\n`);
  }
  await project.drain();

  expect((await project.status()).queue).toEqual([]);
  expect(new Set(project.landed())).toEqual(new Set(changes.map(([title], index) => `${title} (#${index + 1})`)));
});
