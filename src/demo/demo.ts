import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { type Client, clientFor } from "../api/client.ts";
import { print } from "../cli/print.ts";
import { messageOf, Refusal } from "../errors.ts";
import { readText } from "../files.ts";
import { gitIn } from "../git/git.ts";
import { type Paths, packageFile, pathsIn, profileName } from "../paths.ts";
import { sentenceText } from "../views/reports.ts";
import { serveModel } from "./model.ts";
import { demoScript } from "./script.ts";

const notice = "Demo: the model is scripted and its costs are made up. Pi, tmux, git and the tests are real.";

/** Runs the real program on a sample project in a scratch folder. Without a `tui`, it answers the queue itself. */
export async function demo(tui?: (paths: Paths, notice: string) => Promise<void>): Promise<void> {
  print(notice);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "pipeline-demo-")));
  const shop = join(scratch, "shop");
  const paths = pathsIn(join(shop, profileName), join(scratch, "state"));
  // In the TUI, replies are slowed so that a person can follow them.
  const model = await serveModel((ask) => sleep(tui ? 1200 : 0, demoScript(ask)));
  const pipeline = async (command: string): Promise<void> => {
    const call = [packageFile("bin/pipeline.js"), "--project", paths.profile, command];
    const { failed, stderr } = await execa(process.execPath, call, {
      env: { PIPELINE_STATE_DIR: paths.state },
      reject: false,
    });
    if (failed) throw new Refusal(stderr);
  };
  const interrupted = Promise.withResolvers<never>();
  // A signal may come before the race below, which then reports it.
  interrupted.promise.catch(() => {});
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => interrupted.reject(new Refusal("The demo was interrupted.")));

  try {
    await makeShop(shop, model.url, basename(scratch));
    await pipeline("up");
    await Promise.race([tui ? tui(paths, notice) : headless(clientFor(paths)), interrupted.promise]);
    const landed = await gitIn(shop)(["log", "--format=  %h %s", "--ignore-missing", "integration", "^main"]);
    if (landed) print(`\nLanded on integration:\n${landed}`);
    print("To use it on your own repository, run `pipeline init` there.");
  } finally {
    await pipeline("down").catch((error: unknown) => print(`The demo could not stop its workers: ${messageOf(error)}`));
    model.close();
    // tmux leaves its socket behind.
    rmSync(join(process.env.TMUX_TMPDIR || "/tmp", `tmux-${process.getuid?.()}`, basename(scratch)), { force: true });
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function makeShop(shop: string, url: string, socket: string): Promise<void> {
  cpSync(packageFile("projects/demo"), shop, { recursive: true });
  const profile = join(shop, profileName);
  writeFileSync(
    profile,
    readText(profile).replace("http://127.0.0.1:0", url).replace('"pipeline-demo"', `"${socket}"`),
  );
  const git = gitIn(shop);
  const env = {
    GIT_AUTHOR_NAME: "demo",
    GIT_AUTHOR_EMAIL: "demo@localhost",
    GIT_COMMITTER_NAME: "demo",
    GIT_COMMITTER_EMAIL: "demo@localhost",
  };
  await git.init(["--quiet", "--initial-branch=main"]);
  await git(["add", "--force", "package.json", "src", "test"]);
  await git(["commit", "--quiet", "--no-gpg-sign", "--message", "Add up a cart"], { env });
}

function headless(client: Client): Promise<void> {
  const answered = new Set<string>();
  return new Promise((resolve, reject) => {
    client.watch(({ items, queue }, sentences) => {
      for (const sentence of sentences) print(sentenceText(sentence));
      for (const { id, kind, text } of queue.filter((entry) => !answered.has(entry.id))) {
        answered.add(id);
        if (kind === "question") client.call("answer", { question: id, text: "1" }).catch(reject);
        else reject(new Refusal(`The demo has stopped: ${text}`));
      }
      if (items.length > 0 && items.every(({ status, landed }) => status === "closed" && landed)) resolve();
    }, reject);
  });
}
