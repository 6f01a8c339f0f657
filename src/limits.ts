/** The most that is accepted, in bytes unless it is a count. Anything larger is refused at once. */
export const limits = {
  message: 1_000_000,
  /** A question, an answer, a note, a summary or a finding. */
  statement: 64_000,
  title: 1000,
  issue: 256_000,
  profile: 256_000,
  spec: 256_000,
  screenshot: 8_000_000,
  /** One request on the command socket. */
  request: 16_000_000,
  /** One line of an agent's log. */
  logLine: 64_000_000,
  /** The diff of one change. */
  diff: 64_000_000,
  /** How much of a diff or a log the TUI shows. */
  shown: 1_000_000,
  /** A file that a worker reads whole. */
  file: 32_000_000,
  /** What is kept of one command's output. */
  output: 4_000_000,
  /** How many items may be open at once. */
  items: 10_000,
  /** How many of an issue's prerequisites are read. A short range names many, so a long text would be slow to read. */
  prerequisites: 1000,
  /** How many characters are read of one line that lists them. */
  prerequisiteLine: 8000,
  /** How many of the latest sentences `log` can show. The journal keeps every event. */
  sentences: 5000,
  /** How many answered proposals, such as a stranger's issue that was ignored, are remembered. */
  answered: 5000,
};

/** Text cut to a length, keeping both ends and saying how much is missing. */
export function capped(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = Math.floor(most / 3);
  return `${text.slice(0, head)}\n[… ${text.length - most} characters left out …]\n${text.slice(head - most)}`.toWellFormed();
}
