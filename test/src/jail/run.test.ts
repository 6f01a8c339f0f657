import { expect, test } from "vitest";
import { runIn } from "../../../src/jail/run.ts";

test("output that cannot be stored ends the command, and fails the run with that error", async () => {
  const full = Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  const stdout = () => {
    throw full;
  };
  await expect(runIn({ prefix: [], cwd: "/", env: process.env }, "echo some; sleep 600", { stdout })).rejects.toBe(
    full,
  );
});
