import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../src/errors.ts";
import { checkCaps } from "../src/workers/check-caps.ts";
import { type Mark } from "../src/workers/setup.ts";

/** Stops each model call that would start past a cap. */
export function enforceCaps(pi: ExtensionAPI, mark: (mark: Mark) => void): void {
  function isAtCap({ ui }: ExtensionContext): boolean {
    let reason: string | undefined;
    try {
      reason = checkCaps(process.cwd());
    } catch (error) {
      // Pi ignores a handler that throws, so an error is turned into a reason to stop.
      reason = `the spend cannot be read: ${messageOf(error)}`;
    }
    if (!reason) return false;
    ui.notify(`No model call: ${reason}.`, "warning");
    mark({ kind: "barred" });
    return true;
  }

  pi.on("before_provider_request", (_event, context) => {
    if (!context.signal?.aborted && isAtCap(context)) context.abort();
  });
  // These call the model by another path.
  pi.on("session_before_compact", (_event, context) => ({ cancel: isAtCap(context) }));
  pi.on("session_before_tree", ({ preparation }, context) => ({
    cancel: preparation.userWantsSummary && isAtCap(context),
  }));
}
