#!/usr/bin/env node
// Starts the built program on a Node that is new enough for it. This file itself must run on older ones.
import module from "node:module";

// Importing these would also load all that they export lazily.
const require = module.createRequire(import.meta.url);
const { existsSync } = require("node:fs");
const { homedir } = require("node:os");
const { join } = require("node:path");

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pipeline");
const [major, minor] = process.versions.node.split(".").map(Number);

if (!existsSync(new URL("../dist/main.js", import.meta.url))) {
  console.error(
    "pipeline is not built. In a clone, run bin/setup. Otherwise install it again without --ignore-scripts.",
  );
  process.exit(1);
} else if (major >= 24 || (major === 22 && minor >= 19)) {
  // Node's default folder is under /tmp, where another user could have made it first.
  module.enableCompileCache(join(cache, "compiled"));
  await import("../dist/main.js");
} else {
  await (await import("./newer-node.js")).restartOnNewerNode(cache);
}
