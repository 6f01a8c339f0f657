import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtTree } from "../../../src/checks/base-build.ts";
import { runIn } from "../../../src/jail/run.ts";
import { shellFor } from "../../../src/jail/shell.ts";
import { openSample } from "../../support/opened.ts";
import { lacks } from "../../support/repository.ts";

const manifest = (name, more = "") => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${more}`;
const source = (value) =>
  `pub fn total() -> u8 { library::one() + ${value} }\n#[test]\nfn adds() { assert_eq!(total(), 2); }\n`;

test.skipIf(lacks("cargo"))(
  "a check compiles only what differs from the base, and keeps nothing of a change",
  async () => {
    const { project, tip, change } = await openSample({
      files: {
        "Cargo.toml": manifest("shop", '[dependencies]\nlibrary = { path = "library" }\n'),
        "src/lib.rs": source(1),
        "library/Cargo.toml": manifest("library"),
        "library/src/lib.rs": "pub fn one() -> u8 { 1 }\n",
        Makefile: "test:\n\tcargo test --lib\n",
      },
      profile: { checks: { test: "make test" } },
      env: { PATH: process.env.PATH, RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") },
    });
    async function run(sha, command = "cargo test --lib") {
      await builtTree(project, "check", sha, new AbortController().signal);
      const { exitCode, output } = await runIn(shellFor(project, "check", "checks"), command);
      return { isGreen: exitCode === 0, compiled: output.match(/(?<=Compiling )\w+/g) };
    }
    const broken = await change({ "src/lib.rs": source(2) });

    expect(await run(broken)).toEqual({ isGreen: false, compiled: ["shop"] });
    await run(broken, "find target -type f -exec truncate -s 0 {} +; touch -d 2001-01-01 src/lib.rs");
    expect(await run(broken)).toEqual({ isGreen: false, compiled: ["shop"] });
    expect(await run(tip)).toEqual({ isGreen: true, compiled: ["shop"] });
    const inLibrary = await change({ "library/src/lib.rs": "pub fn one() -> u8 { 2 }\n" });
    expect(await run(inLibrary)).toEqual({ isGreen: false, compiled: ["library", "shop"] });
  },
);
