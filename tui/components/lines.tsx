import { Box, Text } from "ink";
import { memo, type ReactNode } from "react";
import { age, dollars, harmless, oneLine } from "../../src/api/text.ts";
import { bar, type Line } from "../../src/views/lines.ts";
import type { Span, Summary } from "../../src/views/model.ts";
import { dim, plain, present, textOf, toned } from "../../src/views/parts.ts";

type SpansProps = { spans: (Span & { inverse?: boolean })[]; selected?: boolean };

/**
 * The one way for text to reach the screen, and so the one place where it is made harmless. Only the terminal's own
 * palette is used, so that light and dark themes both stay readable.
 */
const StyledText = ({ spans, selected }: SpansProps): ReactNode => (
  <Text wrap="truncate">
    {spans
      .filter(({ text, width }) => text || width)
      .map(({ text, tone, bold, inverse, width = 0 }, index) => (
        <Text
          key={index}
          color={tone === "dim" || process.env.NO_COLOR ? undefined : tone}
          dimColor={tone === "dim" && !selected}
          bold={bold || selected}
          inverse={inverse}
        >
          {harmless(text.slice(0, 2000)).replaceAll("\n", " ").padEnd(width)}
        </Text>
      ))}
  </Text>
);

/** Ink measures again each text that is rendered, which is most of what a frame costs. */
export const Spans = memo(StyledText, (before, after) => JSON.stringify(before) === JSON.stringify(after));

/** `left` gives way, so that `children` are always whole. */
export const Between = ({
  left,
  selected,
  children,
}: {
  left: Span[];
  selected?: boolean;
  children: ReactNode;
}): ReactNode => (
  <Box height={1}>
    <Box flexGrow={1} flexBasis={0}>
      <Spans spans={left} selected={selected} />
    </Box>
    <Box flexShrink={0}>{children}</Box>
  </Box>
);

export const Lines = ({ lines, width }: { lines: Line[]; width: number }): ReactNode => (
  <Box flexDirection="column" paddingX={1}>
    {lines.map(({ spans, row }, index) =>
      row ? (
        <RowLine key={index} row={row} width={width} />
      ) : (
        <Box key={index} height={1}>
          <Spans spans={spans} />
        </Box>
      ),
    )}
  </Box>
);

export function RowLine({ row, width, selected }: { row: Summary; width: number; selected?: boolean }): ReactNode {
  const room = Math.min(Math.max(Math.floor(width * 0.32), 9), 48);
  const state = stateSpans(row, room);
  // Where columns are short, only a row with more to say takes them from its name.
  const stateWidth = width < 90 ? Math.min(Math.max(textOf(state).length, 15), room) : room;
  return (
    <Between left={row.name} selected={selected}>
      <Spans spans={[plain(" "), ...(row.right ?? [])]} selected={selected} />
      {state.length > 0 && (
        <Box width={stateWidth} marginLeft={row.right ? 1 : 0}>
          <Spans spans={state} selected={selected} />
        </Box>
      )}
      <Spans spans={figuresOf(row, width)} selected={selected} />
    </Between>
  );
}

/** The reason is given for what has stopped, and takes the place of the word for what only waits. */
function stateSpans({ state, note }: Summary, room: number): Span[] {
  if (!state) return [];
  const { mark, text, tone } = state;
  const why = note && room > 12 && oneLine(note);
  const words = present(mark, (tone === "dim" && why) || text).join(" ");
  return present(toned(tone, words), tone === "red" && why && dim(` ${why}`));
}

function figuresOf({ extra, progress, at, costUsd }: Summary, width: number): Span[] {
  if (width < 44 && !progress) return [];
  return present(
    width >= 60 && extra && dim(extra),
    ...(progress ? [plain(" "), ...bar(progress.done / progress.total, width < 50 ? 0 : 12, "green")] : []),
    progress && dim(`${progress.done}/${progress.total}`.padStart(8)),
    at !== undefined && dim((at ? age(Date.now() - Date.parse(at)) : "").padStart(4)),
    costUsd !== undefined && plain((costUsd > 0 ? dollars(costUsd) : "").padStart(8)),
  );
}
