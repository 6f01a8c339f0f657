import { Argument } from "commander";
import { clientFor } from "../src/api/client.ts";
import { listens } from "../src/api/socket.ts";
import { harmless } from "../src/api/text.ts";
import { aCount, aNumber } from "../src/cli/numbers.ts";
import { type Json, jsonFlag, show } from "../src/cli/options.ts";
import { print } from "../src/cli/print.ts";
import type { Commands, Context } from "../src/cli/program.ts";
import type { Asked } from "../src/mcp/roles.ts";
import type { Paths } from "../src/paths.ts";
import type { View } from "../src/views/model.ts";
import { sentenceText } from "../src/views/reports.ts";
import { printedStatus } from "../src/views/status.ts";
import type { Options as TrialOptions } from "../supervisor/trial/trial.ts";

// The commands that need the supervisor's or the TUI's code. Each loads it only when called.

const lifetime = () => import("../supervisor/lifetime.ts");
const commaSeparated = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
const hasTerminal = (): boolean => process.stdin.isTTY && process.stdout.isTTY;

export const setupCommands: Commands = (program, { paths, view }) => {
  program.commandsGroup("Set up:");

  program
    .command("demo")
    .description("run the whole loop on a sample project, with a scripted model and no key or network")
    .option("--headless", "print progress, answer the question, and exit 0 when all has landed")
    .action(async ({ headless }: { headless?: boolean }) => {
      const { demo } = await import("../src/demo/demo.ts");
      await demo(headless || !hasTerminal() ? undefined : (project, notice) => showTui(project, view, notice));
    });

  program
    .command("init")
    .description("write a profile for this repository")
    .option("--workflows", "also write CI workflows that run its checks and label new issues; a profile is kept")
    .action(async ({ workflows }: { workflows?: boolean }) =>
      (await import("../src/init/init.ts")).init({ ...program.opts<{ project?: string }>(), workflows }, print),
    );

  program
    .command("doctor")
    .description("prove that the profile can run, before any money is spent")
    .option("--live", "also have each model make one tiny tool call, and print its cost")
    .action(async ({ live }: { live?: boolean }) =>
      (await import("../supervisor/doctor.ts")).doctor(paths(), print, live),
    );

  program
    .command("trial")
    .description("try models on past commits, judged by those commits' tests, and suggest which to use")
    .option("--last <count>", "how many commits that changed both source and tests", aCount, 10)
    .option("--models <a,b>", "the models or tiers to try (default: roles.coder and run.escalate)", commaSeparated)
    .option("--cap <usd>", "the most that the trial may cost (default: budget.daily_usd)", aNumber)
    .option("--apply", "call the models; without it, only show the plan")
    .option(...jsonFlag)
    .action(async (options: TrialOptions & Json) => {
      const [{ trial }, { printedRanking }] = await Promise.all([
        import("../supervisor/trial/trial.ts"),
        import("../src/trial/ranking.ts"),
      ]);
      const say = options.json ? (line: string) => void process.stderr.write(`${harmless(line)}\n`) : print;
      const dryRun = !options.apply && "This was a dry run, and no model was called. --apply starts the trial.";
      show(await trial(paths(), options, say), options, (report) => [
        ...(options.apply || report.sample > 0 ? printedRanking(report) : []),
        dryRun,
      ]);
    });
};

export const runningCommands: Commands = (program, { paths, call, view }) => {
  program.commandsGroup("Run:");

  program
    .command("up")
    .description("start the supervisor in its tmux session")
    .action(async () => {
      const { pid, session, started } = await (await lifetime()).up(paths());
      print(
        `The supervisor ${started ? "runs" : "was already running"} as process ${pid}, in the tmux session ${session}.`,
      );
    });

  program
    .command("down")
    .description("stop the supervisor and close its windows; `up` resumes the conversations")
    .action(async () => print(await (await lifetime()).down(paths())));

  program
    .command("run")
    .description("run the supervisor in the foreground")
    .option("--until-idle", "exit once nothing can move without a person")
    .action(async ({ untilIdle }: { untilIdle?: boolean }) =>
      (await lifetime()).run(paths(), { untilIdle, say: (sentence) => print(sentenceText(sentence)) }),
    );

  program
    .command("service")
    .description("keep the supervisor running: `install` writes a systemd user unit or a launchd agent")
    .addArgument(new Argument("<action>").choices(["install"]))
    .action(async () => print((await import("../supervisor/service.ts")).installService(paths())));

  program
    .command("tui")
    .description("watch and steer; starts the supervisor if needed")
    .action(async () =>
      hasTerminal() ? showTui(paths(), view) : print(printedStatus(await call("status", {}), view)),
    );

  program
    .command("attach [worker]")
    .description("show a worker's window, or the supervisor's")
    .action(
      async (worker?: string) => void (await (await import("../supervisor/tmux/attach.ts")).attach(paths(), worker)),
    );

  program
    .command("mcp")
    .description("serve a role's tools over MCP, on standard input and output")
    .requiredOption("--role <role>", "whose tools, such as coder or reviewer")
    .option("--worker <folder>", "the worker that the calls are from; the supervisor gives this")
    .action(async (asked: Asked) => {
      const [{ toolsetFor }, { serve }] = await Promise.all([
        import("../src/mcp/roles.ts"),
        import("../src/mcp/server.ts"),
      ]);
      await serve(await toolsetFor(asked, paths, view), program.version() as string);
    });
};

export const callSupervised: Context["callSupervised"] = async (...call) => (await lifetime()).callSupervised(...call);

async function showTui(paths: Paths, view: View, notice?: string): Promise<void> {
  const client = clientFor(paths);
  const up = async (): Promise<unknown> => (await lifetime()).up(paths);
  const [{ runTui }, running] = await Promise.all([import("../tui/run.tsx"), listens(paths.socket)]);
  if (!running) await up();
  const attach = async (worker?: string): Promise<string | undefined> =>
    (await import("../supervisor/tmux/attach.ts")).attach(paths, worker);
  await runTui({ client, view, up, attach, notice });
}
