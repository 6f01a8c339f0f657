import { execaSync } from "execa";
import { expect, test } from "vitest";
import { sectionLimit, whereToStart } from "../../../src/briefs/likely.ts";
import { gitIn } from "../../../src/git/git.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

/** A repository with a commit for each set of files. */
function repository(...commits) {
  const cwd = scratchFolder();
  execaSync("git", ["init", "-q"], { cwd });
  for (const { subject = "Start", ...files } of commits) {
    writeFiles(cwd, files);
    execaSync("git", ["add", "."], { cwd });
    execaSync("git", ["-c", "user.name=a", "-c", "user.email=a@localhost", "commit", "-qm", subject], { cwd });
  }
  return (body) =>
    whereToStart({
      git: gitIn(cwd),
      base: "HEAD",
      issue: { title: body, body, files: [], after: [] },
      isTest: (path) => path.startsWith("test/"),
    });
}

test("paths, symbols, spec lines and file names each find their files, outlined in four languages", async () => {
  const find = repository({
    "src/cart.ts": "export class Cart {\n  total(): number {\n    return 1;\n  }\n}\n",
    "src/tax.py": "class Tax:\n    @cached\n    def add_tax(self, sum):\n        return sum\n",
    "src/ship.go": "package ship\n\nfunc ShipOrder(id int) error {\n\treturn nil\n}\n",
    "src/stock.rs": "// The warehouse.\nimpl Stock {\n    pub fn count(&self) -> u32 { 1 }\n}\n",
    "docs/spec.md": "# Spec\nSHIP-1: `ShipOrder` never fails.\nSHIP-12: other.\n",
    "test/cart.test.ts": "",
  });
  const { text } = await find("Mend cart.ts.");
  expect(text).toContain("1: class Cart\n  2: total(): number\n");
  expect(text).toContain("Add a case to `test/cart.test.ts`");
  expect((await find("add_tax rounds badly")).text).toContain("1: class Tax:\n  3: def add_tax(self, sum):\n");
  for (const cited of ["See SHIP-1", "See docs/spec.md:2"]) {
    const found = await find(cited);
    expect(found.files).toEqual(["docs/spec.md", "src/ship.go"]);
    expect(found.text).toContain("3: func ShipOrder(id int) error\n");
  }
  expect((await find("The Warehouse has no stock")).text).toContain("2: impl Stock\n  3: pub fn count(&self) -> u32\n");
  expect(await find("Nothing --matches ../here")).toEqual({ files: [], text: "" });
});

test("earlier commits with an issue's words lead to their files, and a weak guess is left out", async () => {
  const find = repository(
    { "a.js": "// slow\n", "b.js": "// slow\n", "c.js": "// slow\n", "CHANGELOG.md": "" },
    ...["left", "right", "top", "bottom"].map((name) => ({
      subject: `Bump ${name}`,
      "needs.txt": name,
      "CHANGELOG.md": name,
    })),
  );
  expect((await find("Bump centre")).files).toEqual(["needs.txt"]);
  expect(await find("It is slow")).toEqual({ files: [], text: "" });
});

test("large files stay within the limit, and leave room for the test", async () => {
  const source = Array.from({ length: 300 }, (_, index) => `function f${index}() {}`).join("\n");
  const find = repository(Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`src/${index}.js`, source])));
  const { files, text } = await find("Files: src/*.js\nTest: test/new.js");
  expect(files).toHaveLength(8);
  expect(text.length).toBeLessThanOrEqual(sectionLimit);
  expect(text).toMatch(/function f0\(\)[^]*asks for: test\/new.js/);
});
