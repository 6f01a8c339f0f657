import { Box } from "ink";
import type { ReactNode } from "react";
import { cut, wrapping } from "../../src/views/lines.ts";
import type { Row, Section, Span } from "../../src/views/model.ts";
import { actionsOn } from "../../src/views/offers.ts";
import { bold, dim, plain, present, textOf, toned } from "../../src/views/parts.ts";
import { blockLines, pagerLines } from "../layout.ts";
import { digits, listOf } from "../selection.ts";
import type { Pager, Store } from "../store.ts";
import { wrapped } from "../wrap.ts";
import { Frame, type Pane } from "./frame.tsx";
import { Lines, ListRow } from "./lines.tsx";

/** The first sections share the home screen. Each later one has a screen of its own. */
const atHome = 3;
const twoColumnsFrom = 100;

type Props = { columns: number; height: number };

/** The lists, and a preview of the selected row beside or under them. */
export function Panes({ store, columns, height }: Props & { store: Store }): ReactNode {
  const { sections } = store.view;
  const { section, row } = listOf(store);
  const wide = columns >= twoColumnsFrom;
  const isHome = store.ui.section < atHome;
  const left = wide ? Math.min(Math.floor(columns * 0.56), section.widest ?? 120) : columns;
  const shown = isHome && height >= 8 ? [...Array(atHome).keys()] : [store.ui.section];
  const lists = shown.map((number) => listPane(store, number, left - 5));
  // Room that the home screen has to spare shows the latest of the journal.
  const spare = height - 2 - lists.reduce((sum, { wants }) => sum + Math.max(wants, 1) + 1, 0);
  const journal = sections.findIndex(({ newestFirst }) => newestFirst);
  if (wide && isHome && spare >= 3 && listOf(store, journal).row) {
    shown.push(journal);
    lists.push({ ...listPane(store, journal, left - 5), wants: spare });
  }
  const preview = previewPane(row, (wide ? columns - left : columns) - 4, height, wide);
  const others = otherSections(sections, shown);
  if (!wide) {
    const panes = height >= 16 && preview.wants > 0 ? [...lists, preview] : lists;
    return <Frame panes={panes} width={columns} height={height} foot={others.flat()} />;
  }
  // Those that the left border has no room for carry on in the right one.
  const fitting = others.filter((_, index) => textOf(others.slice(0, index + 1).flat()).length <= left - 2).length;
  return (
    <Box>
      <Frame panes={lists} width={left} height={height} foot={others.slice(0, fitting).flat()} />
      <Frame panes={[preview]} width={columns - left} height={height} foot={others.slice(fitting).flat()} />
    </Box>
  );
}

/** The digit and title of each section that is not shown. The first stands for all that share the home screen. */
const otherSections = (sections: Section[], shown: number[]): Span[][] =>
  sections.flatMap(({ title }, index) =>
    shown.includes(index) || (index > 0 && index < atHome && !shown.some((number) => number < atHome))
      ? []
      : [[toned("cyan", ` ${digits[index]}`), dim(` ${title} `)]],
  );

function listPane(store: Store, number: number, width: number): Pane {
  const { section, rows, index } = listOf(store, number);
  const { source, filter } = store.ui;
  const focused = number === store.ui.section;
  const name: Span = { text: `${digits[number]} ${section.title}`, tone: focused ? "cyan" : undefined, bold: focused };
  function draw(height: number): ReactNode {
    if (!source) return null;
    if (rows.length === 0) {
      const [action] = actionsOn({ section: section.title }, source);
      const help = source.actionTypes.find((type) => type.action === action?.action)?.help.toLowerCase();
      const empty = present(section.empty, help && `Press ${action?.key} to ${help}.`).join(" ");
      const spans = [plain(" "), dim(filter ? "Nothing matches. Escape clears the filter." : empty)];
      const lines = height > 1 ? [...wrapped([wrapping(...spans)], width).take(height)] : [cut(...spans)];
      return <Lines lines={lines} width={width} />;
    }
    const first = Math.max(Math.min(index - Math.floor(height / 2), rows.length - height), 0);
    return rows
      .slice(first, first + height)
      .map((row, at) => <ListRow key={row.key} row={row} width={width} selected={focused && first + at === index} />);
  }
  const title = present(name, filter && toned("yellow", ` /${filter}`));
  return { title, note: `${index + 1} of ${rows.length}`, wants: rows.length, draw };
}

function previewPane(row: Row | undefined, width: number, most: number, roomy: boolean): Pane {
  const { title = [], badge, blocks = [] } = row?.card() ?? {};
  // Under the lists, rows are too few to leave any blank.
  const lines = [
    ...blockLines(blocks, width)
      .filter(({ spans }) => roomy || textOf(spans))
      .take(most),
  ];
  return {
    title: present(bold(textOf(title)), badge && toned(badge.tone, ` ${badge.text}`)),
    note: "enter for all",
    wants: lines.length,
    draw: (height) => <Lines lines={lines.slice(0, height)} width={width} />,
  };
}

export function Paged({ pager, columns, height }: Props & { pager: Pager }): ReactNode {
  const all = pagerLines(pager, columns);
  const top = Math.max(Math.min(pager.top, all.length - height + 2), 0);
  const lines = all.slice(top, top + height - 2);
  const pane: Pane = {
    title: [bold(pager.title)],
    note: `${top + 1}–${top + lines.length} of ${all.length}`,
    wants: all.length,
    draw: () => <Lines lines={lines} width={columns - 4} />,
  };
  return <Frame panes={[pane]} width={columns} height={height} />;
}
