import { Box } from "ink";
import type { ReactNode } from "react";
import type { Span } from "../../src/views/model.ts";
import { dim, plain, textOf } from "../../src/views/parts.ts";
import { Spans } from "./lines.tsx";

/** A titled part of a frame. `note` is shown if it wants more lines than it gets. */
export type Pane = { title: Span[]; note?: string; wants: number; draw(height: number): ReactNode };

const round = {
  topLeft: "╭",
  top: "─",
  topRight: "╮",
  left: "│",
  right: "│",
  bottomLeft: "╰",
  bottom: "─",
  bottomRight: "╯",
};
const joined = { ...round, topLeft: "├", topRight: "┤" };

type Props = { panes: Pane[]; width: number; height: number; foot?: Span[] };

/** Panes stacked in one border, with their titles on it. */
export function Frame({ panes, width, height, foot = [] }: Props): ReactNode {
  const heights = shareOut(panes, height - panes.length - 1);
  return (
    <Box flexDirection="column" width={width} height={height} flexShrink={0}>
      {panes.map(({ title, note, wants, draw }, index) => {
        const room = heights[index] as number;
        const isLast = index === panes.length - 1;
        const noted = note && wants > room && width > 50 ? ` ${note} ` : "";
        return (
          <Box
            key={index}
            flexDirection="column"
            height={room + (isLast ? 2 : 1)}
            borderStyle={index === 0 ? round : joined}
            borderBottom={isLast}
            borderDimColor
          >
            {draw(room)}
            <Box position="absolute" top={-1} width={width - 3 - noted.length}>
              {textOf(title) && <Spans spans={[plain(" "), ...title, plain(" ")]} />}
            </Box>
            <Box position="absolute" top={-1} right={1}>
              <Spans spans={[dim(noted)]} />
            </Box>
          </Box>
        );
      })}
      <Box position="absolute" bottom={0} left={1} width={width - 2}>
        <Spans spans={foot} />
      </Box>
    </Box>
  );
}

/** Each line goes to the shortest pane that wants more, and what is left over goes to the first. */
function shareOut(panes: Pane[], lines: number): number[] {
  const shares = panes.map(({ wants }) => ({ wants, has: 1 }));
  for (let left = lines - panes.length; left > 0; left--) {
    const [next = shares[0]] = shares.filter(({ wants, has }) => has < wants).sort((a, b) => a.has - b.has);
    if (next) next.has++;
  }
  return shares.map(({ has }) => has);
}
