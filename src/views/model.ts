import type { Input, Name, Output } from "../api/commands.ts";
import type { Entry, Item, Status, Worker } from "../api/shapes.ts";

// What the front ends show and offer. They render these types, and work nothing out from the status themselves.

export type Tone = "green" | "red" | "yellow" | "blue" | "cyan" | "dim";

/** A piece of text. `item` makes it a link, and `width` is the least that it takes in a terminal. */
export type Span = { text: string; tone?: Tone; bold?: boolean; code?: boolean; item?: string; width?: number };

/** How something stands. A terminal puts `mark` before it. */
export type Badge = { text: string; tone: Tone; mark?: string };

/** One line of a list. */
export type Summary = {
  key: string;
  /** The item that it belongs to. */
  item?: string | null;
  name: Span[];
  state?: Badge;
  /** Why it is in that state. */
  note?: string;
  /** Shown at the end of the line: `right` always, and `extra` if there is room. */
  right?: Span[];
  extra?: string;
  progress?: { done: number; total: number };
  at?: string | null;
  costUsd?: number;
  unpricedTurns?: number;
};

/** A part of a card or a dialog. */
export type Block = { heading?: string } & (
  | { kind: "text"; lines: Span[][] }
  | { kind: "markdown"; text: string }
  | { kind: "facts"; facts: { label: string; value: Span }[] }
  | { kind: "figures"; figures: { label: string; value: string; note: string }[] }
  | { kind: "steps"; steps: { name: string; state: "done" | "here" | "ahead"; tone: Tone }[] }
  | { kind: "results"; results: Result[] }
  | { kind: "timeline"; events: { at: string; who?: Span; text: string }[] }
  | { kind: "rows"; rows: Summary[] }
  | { kind: "chart"; bars: { name: Span; share: number; value: string }[] }
  | { kind: "code"; name: string; lines: Span[] }
  | { kind: "entry"; text: Span; markdown?: boolean; actions: Action[] }
  | { kind: "actions"; actions: Action[] }
);

export type Table = (string | null | undefined)[][];

/** What a command prints: paragraphs, tables and blocks, with a blank line between them. Empty ones are left out. */
export type Printed = (string | Table | Block | false | null | undefined)[];

/** The result of a check or a review. */
export type Result = { result: "green" | "red" | "skipped"; name: string; note: string; findings: string[] };

/** All about one row: the TUI's preview, and a card on the page. A `wide` one has the page's whole width. */
export type Card = { title: Span[]; badge?: Badge; blocks: Block[]; wide?: boolean };

/** The titles of the sections that have actions of their own. */
export const sectionTitles = { items: "Items", spend: "Spend", milestones: "Milestones" };

/** What actions are offered on. A `job` is the name of something that runs on a schedule. A feature may add its own. */
export interface Subjects {
  item: Item;
  entry: Entry;
  worker: Worker;
  milestone: Status["milestones"][number];
  job: string;
  section: string;
  project: true;
}
export type Subject = Partial<Subjects>;

export type Row = Summary & {
  subject?: Subject;
  /** What the filter finds it by, besides what it shows. */
  keywords?: string;
  card(): Card;
};

/** Something that a person can do: one call of a command. */
export type Action = {
  action: string;
  label: string;
  /** Why it cannot be done now. */
  disabled?: string;
  command: Name;
  input: Record<string, unknown>;
  /** What is shown or asked first. */
  dialog?: Dialog;
  /** Its key in the TUI or, for an option of a queue entry, its number. */
  key?: string;
  option?: number;
  primary?: boolean;
  /** The command would refuse this input from a model. */
  personOnly?: boolean;
  /** What to say while it runs, and afterwards. `outcome` may quote the output's fields, as in `{id}`. */
  doing?: string;
  outcome?: string;
};

export type Dialog = {
  title: string;
  about?: string;
  /** What is read and shown, about an item or else the project. */
  shows?: {
    item?: string;
    report:
      | "diff"
      | "check-logs"
      | "approval"
      | "landing"
      | "message"
      | "promotion"
      | "period"
      | "transcript"
      | "projects";
  };
  fields?: Field[];
  /** The label of its yes. A dialog with none only shows something, and calls no command. */
  confirm?: string;
};

/** One input of a command, for a person to fill in. */
export type Field = {
  name: string;
  label: string;
  kind: "line" | "text" | "dollars" | "image";
  optional?: boolean;
  mostBytes?: number;
  /** The input that takes every line but the first. */
  rest?: string;
  /** What the box holds at first. */
  initial?: string;
  /** What the command takes if it is left empty, and what else is likely. */
  proposed?: string;
  suggestions?: string[];
};

export type Offer = Omit<Action, "action" | "command" | "key">;

/** An action for every front end. `offer` gives it for one subject, or nothing if it has no place there. */
export type ActionType = {
  [On in keyof Subjects]: {
    action: string;
    command: Name;
    key: string;
    help: string;
    /** Why its key does nothing, when it is not on offer. */
    unavailable?: string;
    /** The command line has it under another name, and so needs none made for it. */
    hasOwnCommand?: true;
    on: On;
    offer(subject: Subjects[On], status: Status): Offer | false;
  };
}[keyof Subjects];

/** What actions are worked out from. */
export type Known = { status: Status; actionTypes: ActionType[] };

/** What sections are worked out from. */
export type Source = Known & {
  /** The latest answer to a reading command. When one comes, the view is worked out again. */
  read<N extends Name>(command: N, input: Input<N>): Output<N> | undefined;
};

/** A list in the TUI, and a tab of the page. */
export type Section = {
  title: string;
  /** Its place among the sections. */
  position: number;
  /** What to say when it has no rows. */
  empty: string;
  /** The most columns that its list takes in the TUI. */
  widest?: number;
  /** Whether new rows come in at the top, where the selection then stays until it is moved. */
  newestFirst?: boolean;
  rows(source: Source): Row[];
  /** A number for its tab. */
  count?(status: Status): number;
  /** How the page shows it, if not as a card for each row: as a list beside one row's card, or as other cards. */
  page?: { cardOf(key: string, source: Source): Card } | ((source: Source) => Card[]);
  /** Its paragraphs and tables in `pipeline status`. */
  printed?(status: Status): Printed;
};

export type View = { sections: Section[]; actionTypes: ActionType[] };
