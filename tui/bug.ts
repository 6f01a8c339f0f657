/* oxlint-disable no-restricted-imports */
import { homedir } from "node:os";
import { readBase64 } from "../src/api/base64.ts";
import type { Input } from "../src/api/commands.ts";
import { proposedMilestone } from "../src/features/bugs/milestone.ts";
import { limits } from "../src/limits.ts";
import { prompt } from "./actions.ts";
import type { Box, Store } from "./store.ts";

const mostTyped = (part: string): number => (part === "seen" || part === "expected" ? limits.statement : limits.title);

type Part = keyof Input<"bug">;

/** Asks for each part of a bug report in turn, and files it. */
export function fileBug(store: Store): void {
  const milestones = store.ui.status?.milestones ?? [];
  const proposed = proposedMilestone(milestones)?.name;
  const others = milestones.map(({ name }) => name).filter((name) => name !== proposed);
  const offer = proposed ? `Enter takes ${proposed}.` : "Enter gives it no milestone.";
  const parts: [Part, Pick<Box, "about" | "optional">][] = [
    ["title", { about: "What is wrong, in a line?" }],
    ["seen", { about: "What did you do, and what happened?" }],
    ["expected", { about: "What should have happened?" }],
    ["milestone", { about: `${offer} Or type ${[...others, "a new name"].slice(-6).join(", ")}.`, optional: true }],
    ["screenshot", { about: "The path of an image. Enter files the bug without one.", optional: true }],
  ];

  function ask(at: number, earlier: Partial<Input<"bug">>): void {
    const [part, box] = parts[at] as (typeof parts)[number];
    const last = at === parts.length - 1;
    prompt(store, { ...box, title: `New bug, ${at + 1} of ${parts.length}: ${part}` }, "filing it", async (typed) => {
      const text = typed.trim() || undefined;
      // Refused now, a part can still be mended. After the last box it could not.
      if (Buffer.byteLength(typed) > mostTyped(part))
        throw new Error(`That is larger than the limit of ${mostTyped(part)} bytes.`);
      const report = {
        ...earlier,
        [part]: text && part === "screenshot" ? readBase64(pathFrom(text), limits.screenshot) : text,
      };
      // The next box opens at once, so that what is typed ahead is never taken for keys.
      return last ? (await store.client.call("bug", report as Input<"bug">)).outcome : void ask(at + 1, report);
    });
  }
  ask(0, {});
}

/** A terminal quotes or escapes the path of a file that is dropped on it, as if for a shell. */
const pathFrom = (typed: string): string =>
  typed.match(/^(['"])(.*)\1$/)?.[2] ?? typed.replaceAll(/\\(.)/g, "$1").replace(/^~(?=\/)/, homedir);
