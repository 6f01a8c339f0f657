import { Box, Text } from "ink";
import { memo, type ReactNode } from "react";
import stringWidth from "string-width";
import { age, costText, harmless, oneLine } from "../../src/api/text.ts";
import { bar, type Line } from "../../src/views/lines.ts";
import type { Span, Summary } from "../../src/views/model.ts";
import { dim, plain, present, toned } from "../../src/views/parts.ts";
import { fitting } from "../wrap.ts";

type Styled = Span & { inverse?: boolean };

/**
 * The one way for text to reach the screen, and so the one place where it is made harmless. Only the terminal's own
 * palette is used, so that light and dark themes both stay readable.
 */
function drawn({ text, tone, bold, inverse, width = 0 }: Styled, key: number): ReactNode {
  const shown = harmless(text.slice(0, 2000)).replaceAll("\n", " ").padEnd(width);
  if (!shown || !(tone || bold || inverse)) return shown;
  const color = tone === "dim" || process.env.NO_COLOR ? undefined : tone;
  return (
    <Text key={key} color={color} dimColor={tone === "dim"} bold={bold} inverse={inverse}>
      {shown}
    </Text>
  );
}

/** Ink measures again each text that is rendered, which is much of what a frame costs. */
export const Spans = memo(
  ({ spans }: { spans: Styled[] }): ReactNode => <Text wrap="truncate">{spans.map(drawn)}</Text>,
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
);

/** `left` gives way, so that `right` is always whole. */
export const Between = ({ left, right }: { left: Span[]; right: Span[] }): ReactNode => (
  <Box height={1}>
    <Box flexGrow={1} flexBasis={0}>
      <Spans spans={left} />
    </Box>
    <Box flexShrink={0}>
      <Spans spans={right} />
    </Box>
  </Box>
);

export const Lines = ({ lines, width }: { lines: Line[]; width: number }): ReactNode => (
  <Box flexDirection="column" paddingX={1}>
    {lines.map(({ spans, row }, index) =>
      row ? (
        <Between key={index} left={row.name} right={endOf(row, width)} />
      ) : (
        <Spans key={index} spans={spans.some(({ text }) => text) ? spans : [plain(" ")]} />
      ),
    )}
  </Box>
);

export function ListRow({ row, width, selected }: { row: Summary; width: number; selected: boolean }): ReactNode {
  const styled = (span: Span): Span =>
    selected ? { ...span, bold: true, tone: span.tone === "dim" ? undefined : span.tone } : span;
  const mark = selected ? toned("cyan", "▸ ") : plain("  ");
  return <Between left={[mark, ...row.name.map(styled)]} right={[...endOf(row, width), plain(" ")].map(styled)} />;
}

/** What follows a row's name. A narrow list leaves out the figures. */
function endOf(row: Summary, width: number): Span[] {
  const { right = [], extra, progress, at, costUsd, unpricedTurns } = row;
  const roomy = width >= 44;
  return present(
    ...right.map((span, index) => (index === 0 ? { ...span, text: ` ${span.text}` } : span)),
    ...stateColumn(row, width),
    width >= 60 && extra && dim(` ${extra}`),
    ...(progress ? [plain(" "), ...bar(progress.done / progress.total, width < 50 ? 0 : 12, "green")] : []),
    progress && dim(`${progress.done}/${progress.total}`.padStart(8)),
    roomy && at !== undefined && dim((at ? age(Date.now() - Date.parse(at)) : "").padStart(4)),
    roomy &&
      costUsd !== undefined &&
      plain(unpricedTurns || costUsd > 0 ? ` ${costText({ costUsd, unpricedTurns }).padStart(7)}` : " ".repeat(8)),
  );
}

/** The reason follows what has stopped, and takes the place of the word for what only waits. */
function stateColumn({ state, note }: Summary, width: number): Span[] {
  if (!state) return [];
  const { mark, text, tone } = state;
  const room = Math.min(Math.max(Math.floor(width * 0.32), 9), 48);
  const why = note && room > 12 && oneLine(note);
  const words = present(mark, (tone === "dim" && why) || text).join(" ");
  const whole = present(words, tone === "red" && why).join(" ");
  const shown = stringWidth(whole) > room ? `${fitting(whole, room - 1)}…` : whole;
  // Where columns are short, only a row with more to say takes them from its name.
  const padding = (width < 90 ? Math.min(15, room) : room) - stringWidth(shown);
  return [toned(tone, ` ${shown.slice(0, words.length)}`), dim(shown.slice(words.length)), plain("".padEnd(padding))];
}
