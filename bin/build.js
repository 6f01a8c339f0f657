// Bundles the program into dist/. Commands load lazily, so a quick one never pays for Ink or the supervisor.
import { rmSync } from "node:fs";
import { build } from "esbuild";
import { page, program, shared } from "./bundling.js";

rmSync("dist", { recursive: true, force: true });
await build({
  ...shared,
  entryPoints: { extension: "pi-agent/extension.ts" },
  // Only for a TypeScript file does Pi lend its own loaded modules. Any other would load all of Pi a second time.
  outExtension: { ".js": ".ts" },
  external: ["@earendil-works/pi-coding-agent"],
});
await build({
  ...program,
  entryPoints: {
    main: "bin/main.ts",
    "claude-hook": "supervisor/agents/claude/hook.ts",
    job: "supervisor/jobs/runner.ts",
  },
});
await build({ ...page, entryPoints: ["src/web/page/page.tsx", "src/web/page/page.css"] });
