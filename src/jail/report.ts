/** What one command may use, named as in the profile's `[jail]`. */
export type Limits = { memory_mb?: number; processes?: number };

/** What makes a cgroup for those limits: systemd-run, and the variables that lead it to the user's own systemd. */
export type Scope = { program: string; env: Record<string, string> };

export type LimitHit = { key: keyof Limits; value: number };

/** What the launcher saw of a command. */
export type Report = {
  /** Each `host:port` that was asked for and is not on the list. */
  refused?: string[];
  /** Listed hosts whose address could not be found, each with the error's code. */
  unresolved?: string[];
  /** The limit at which the command was killed. */
  limit?: LimitHit;
  /** The launcher's temporary folders, which it cannot remove if it is killed. */
  scratch?: string[];
};

/** Set for a launcher whose caller takes the report, as lines of JSON on file descriptor 3. The last line counts. */
export const reportVariable = "PIPELINE_JAIL_REPORT";

const limitText = ({ key, value }: LimitHit): string =>
  `killed at the limit of ${value} ${key === "memory_mb" ? "MB of memory" : "processes"} (jail.${key})`;

/** What the jail did to a command, in a few words for a red check. */
export const jailNote = ({ limit, refused }: Report): string | null =>
  limit ? limitText(limit) : refused ? `the jail refused ${refused.join(", ")}` : null;

/** The lines that end a command's output, for whoever ran it. */
export function notesOn({ refused, unresolved, limit }: Report): string {
  const notes = [
    refused &&
      `The jail refused to connect to ${refused.join(", ")}. Only the maintainer can allow a host, in jail.hosts or jail.role_hosts.`,
    unresolved && `The jail's proxy found no address for ${unresolved.join(", ")}.`,
    limit && `The command was ${limitText(limit)}.`,
  ].filter(Boolean);
  return notes.length > 0 ? `\n${notes.join("\n")}\n` : "";
}
