import { Fragment, type VNode } from "preact";
import { clock } from "../../api/text.ts";
import { resultMarks } from "../../views/evidence.ts";
import type { Block } from "../../views/model.ts";
import { textOf } from "../../views/parts.ts";
import { Markdown } from "./markdown.tsx";
import { Bar, Buttons, Rows, Spans, Time } from "./parts.tsx";

/** A file or a log of this many characters starts folded, so that those after it can be found. */
const foldedFrom = 100_000;

export const Blocks = ({ blocks }: { blocks: Block[] }): VNode => (
  <>
    {blocks.map((block, index) =>
      block.heading ? (
        <div key={block.heading} class="part">
          <h3>{block.heading}</h3>
          {drawn(block)}
        </div>
      ) : (
        <Fragment key={block.kind === "code" ? index : block.kind}>{drawn(block)}</Fragment>
      ),
    )}
  </>
);

function drawn(block: Block): VNode {
  switch (block.kind) {
    case "text":
      return (
        <div class="prose">
          {block.lines.map((spans) => (
            <p>
              <Spans spans={spans} />
            </p>
          ))}
        </div>
      );
    case "markdown":
      return <Markdown text={block.text} />;
    case "facts":
      return (
        <dl>
          {block.facts.map(({ label, value }) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>
                <Spans spans={[value]} />
              </dd>
            </Fragment>
          ))}
        </dl>
      );
    case "figures":
      return (
        <div class="tiles">
          {block.figures.map(({ label, value, note }) => (
            <p class="card">
              <span class="dim">{label}</span>
              <strong>{value}</strong>
              <span class="dim">{note}</span>
            </p>
          ))}
        </div>
      );
    case "steps":
      return (
        <ol class="steps" aria-label="Steps">
          {block.steps.map(({ name, state, tone }) => (
            <li class={tone} aria-current={state === "here" ? "step" : undefined}>
              {name}
            </li>
          ))}
        </ol>
      );
    case "results":
      return (
        <ul class="evidence">
          {block.results.map(({ result, name, note, findings }) => (
            <li>
              <span class="mark" role="img" aria-label={result}>
                <Spans spans={[resultMarks[result]]} />
              </span>
              {name} <span class="dim">{note}</span>
              {findings.map((finding) => (
                <div class="finding">
                  <Markdown text={finding} />
                </div>
              ))}
            </li>
          ))}
        </ul>
      );
    case "timeline":
      return (
        <ol class="timeline">
          {block.events.map(({ at, who, text }) => (
            <li key={at + text}>
              <Time at={at} text={clock(at)} />
              <span class="prose">
                {who && <Spans spans={[who]} />}
                {text}
              </span>
            </li>
          ))}
        </ol>
      );
    case "rows":
      return <Rows rows={block.rows} />;
    case "chart":
      return (
        <ul class="chart">
          {block.bars.map(({ name, share, value }) => (
            <li key={name.text}>
              <Spans spans={[name]} />
              <Bar label={name.text} share={share} tone="blue" />
              <span class="figure">{value}</span>
            </li>
          ))}
        </ul>
      );
    case "code":
      return (
        <details open={textOf(block.lines).length < foldedFrom}>
          <summary>{block.name}</summary>
          <pre>
            {block.lines.map(({ text, tone }) => (
              <span class={tone}>{`${text}\n`}</span>
            ))}
          </pre>
        </details>
      );
    case "entry":
      return (
        <div class="asks stack">
          {block.markdown ? <Markdown text={block.text.text} /> : <p class="prose">{block.text.text}</p>}
          <Buttons actions={block.actions} />
        </div>
      );
    case "actions":
      return <Buttons actions={block.actions} />;
  }
}
