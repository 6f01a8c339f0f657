import stringWidth from "string-width";

// The palette holds the terminal's first eight colours, from black to white.
const theme = {
  background: "#14171c",
  text: "#d9dee6",
  palette: ["#484f58", "#ff7b72", "#56d364", "#e3b341", "#6cb0ff", "#d2a8ff", "#56d4dd", "#d9dee6"],
};

type Pen = { color?: number; bold?: boolean; dim?: boolean; inverse?: boolean };
type Character = Pen & { text: string; column: number; row: number };

const [cellWidth, cellHeight, margin] = [9, 20, 14];

/** Fonts disagree about these, so they are drawn: each as a path from its cell's top left corner. */
const strokes: Record<string, string> = {
  "─": "m0 10.5h9",
  "│": "m4.5 0v20",
  "├": "m4.5 0v20m0 -9.5h4.5",
  "┤": "m4.5 0v20m0 -9.5h-4.5",
  "╭": "m9 10.5q-4.5 0 -4.5 4.5v5",
  "╮": "m0 10.5q4.5 0 4.5 4.5v5",
  "╰": "m9 10.5q-4.5 0 -4.5 -4.5v-6",
  "╯": "m0 10.5q4.5 0 4.5 -4.5v-6",
};
const blocks: Record<string, number> = { "█": 1, "░": 0.3 };

/** A picture of what `tmux capture-pane -e` prints. Each character has its own place, so no font can shift it. */
export function svgOf(capture: string, columns: number, rows: number): string {
  const layers = new Map<string, string[]>();
  const add = (tag: string, part: string): void => void (layers.get(tag)?.push(part) ?? layers.set(tag, [part]));
  for (const { text, column, row, color, bold, dim, inverse } of charactersOf(capture)) {
    const [x, y] = [margin + column * cellWidth, margin + row * cellHeight];
    const ink = theme.palette[color ?? -1] ?? theme.text;
    const strength = dim ? 0.6 : 1;
    const wide = stringWidth(text) * cellWidth;
    const block = (top: number, height: number): string => `M${x} ${y + top}h${wide}v${height}h-${wide}z`;
    if (inverse) add(`path fill="${ink}"`, block(0, cellHeight));
    if (strokes[text])
      add(`path fill="none" stroke="${ink}" opacity="${dim ? 0.35 : 1}"`, `M${x} ${y}${strokes[text]}`);
    else if (blocks[text]) add(`path fill="${ink}" opacity="${blocks[text] * strength}"`, block(4, 13));
    else if (text !== " ")
      add(
        `g fill="${inverse ? theme.background : ink}" opacity="${strength}"${bold ? ' font-weight="bold"' : ""}`,
        `<text x="${x + wide / 2}" y="${y + 15}">${text.replace("&", "&amp;").replace("<", "&lt;")}</text>`,
      );
  }
  const [width, height] = [columns * cellWidth + 2 * margin, rows * cellHeight + 2 * margin];
  const tagged = (name: string): [string, string[]][] => [...layers].filter(([tag]) => tag.startsWith(name));
  const font = `font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="15" text-anchor="middle"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ${font}>`,
    `<rect width="${width}" height="${height}" rx="8" fill="${theme.background}"/>`,
    ...tagged("path").map(([tag, parts]) => `<${tag} d="${parts.join("")}"/>`),
    ...tagged("g").map(([tag, parts]) => `<${tag}>${parts.join("")}</g>`),
    "</svg>\n",
  ].join("\n");
}

function* charactersOf(capture: string): Generator<Character> {
  let pen: Pen = {};
  let [column, row] = [0, 0];
  // Splitting on a group leaves text and codes in turn.
  for (const [index, part] of capture.split(/\x1b\[([\d;]*)m/).entries()) {
    if (index % 2 === 1) pen = part.split(";").map(Number).reduce(changed, pen);
    else
      for (const { segment: text } of new Intl.Segmenter().segment(part)) {
        if (text === "\n") [column, row] = [0, row + 1];
        else yield { ...pen, text, column, row };
        column += stringWidth(text);
      }
  }
}

function changed(pen: Pen, code: number): Pen {
  if (code === 0) return {};
  if (code >= 30 && code <= 39) return { ...pen, color: code - 30 };
  const changes: Record<number, Pen> = {
    1: { bold: true },
    2: { dim: true },
    7: { inverse: true },
    22: { bold: false, dim: false },
    27: { inverse: false },
  };
  return { ...pen, ...changes[code] };
}
