import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { features } from "../../../src/features/index.ts";
import { effectKinds } from "../../../src/journal/validate.ts";
import { packageFile } from "../../../src/paths.ts";
import { effectTable } from "../../../supervisor/effects/table.ts";
import { scratchFolder } from "../../support/project.ts";

test("every kind of effect has a row in the table", () => {
  expect(Object.keys(effectTable).sort()).toEqual(effectKinds.toSorted());
});

const names = features.map(({ name }) => name);

test.for([...names.map((name) => [name]), names])("the program builds without %j", { tags: "slow" }, async (gone) => {
  const copy = scratchFolder();
  for (const part of ["bin", "src", "supervisor", "tui", "pi-agent", "tsconfig.json", "package.json"])
    cpSync(packageFile(part), join(copy, part), { recursive: true });
  symlinkSync(packageFile("node_modules"), join(copy, "node_modules"));
  const list = join(copy, "src/features/index.ts");
  for (const name of gone) {
    rmSync(join(copy, "src/features", name), { recursive: true });
    writeFileSync(
      list,
      readFileSync(list, "utf8").replaceAll(new RegExp(`import \\{ ${name} .*|\\b${name}\\b,?`, "g"), ""),
    );
  }
  const run = (program, ...args) => execa(program, args, { cwd: copy, reject: false, all: true });
  expect(await run(packageFile("node_modules/.bin/tsc"))).toMatchObject({ exitCode: 0, all: "" });
  expect(await run(process.execPath, "bin/build.js")).toMatchObject({ exitCode: 0, all: "" });
});
