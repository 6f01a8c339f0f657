import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { type LimitHit, notesOn, type Report, reportVariable } from "../report.ts";

export type Reporter = {
  refused(host: string, port: number): void;
  unresolved(host: string, code: string): void;
  hit(limit: LimitHit): void;
  /** Makes a temporary folder, which is removed after the command. */
  scratchFolder(prefix: string): string;
};

/** The command chooses the names, so only so many are kept. */
const mostHosts = 20;

/** Reports each fact at once, since a timeout kills this process. With no caller to take them, they are printed. */
export function openReporter(refusedLog?: string): Reporter {
  const report: Report = {};
  const isTaken = reportVariable in process.env;
  delete process.env[reportVariable];
  process.on("exit", () => {
    for (const folder of report.scratch ?? []) rmSync(folder, { recursive: true, force: true });
    if (!isTaken) writeSync(2, notesOn(report));
  });
  const send = (): void => void (isTaken && writeSync(3, `${JSON.stringify(report)}\n`));
  function add(list: "refused" | "unresolved" | "scratch", entry: string): boolean {
    const entries = (report[list] ??= []);
    if (entries.includes(entry) || entries.length >= mostHosts) return false;
    entries.push(entry);
    send();
    return true;
  }
  const printable = (host: string): string => host.replaceAll(/[^\w.:[\]-]/g, "?").slice(0, 253);
  return {
    refused(host, port) {
      const entry = `${printable(host.includes(":") && !host.startsWith("[") ? `[${host}]` : host)}:${port}`;
      if (!add("refused", entry) || !refusedLog) return;
      mkdirSync(dirname(refusedLog), { recursive: true });
      appendFileSync(refusedLog, `${entry}\n`);
    },
    unresolved: (host, code) => void add("unresolved", `${printable(host)} (${code})`),
    hit(limit) {
      report.limit ??= limit;
      send();
    },
    scratchFolder(prefix) {
      const folder = realpathSync(mkdtempSync(prefix));
      add("scratch", folder);
      return folder;
    },
  };
}
