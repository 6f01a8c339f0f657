import { createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { age, oneLine } from "../../api/text.ts";
import { costText } from "../../core/usage.ts";
import type { Action, Badge, Span, Summary, Tone } from "../../views/model.ts";

/** Carries out an action. */
export const Run = createContext<(action: Action) => void>(() => {});

const addressOf = (item: string): string => `#items/${item}`;

export const Spans = ({ spans, linked = true }: { spans: Span[]; linked?: boolean }): VNode => (
  <>
    {spans.map(({ text, tone, bold, code, item }) => {
      const Tag = code ? "code" : bold ? "strong" : "span";
      return item && linked ? <a href={addressOf(item)}>{text}</a> : <Tag class={tone}>{text}</Tag>;
    })}
  </>
);

export const Pill = ({ text, tone }: Badge): VNode => <span class={`badge ${tone}`}>{text}</span>;

export const Bar = ({ label, share, tone }: { label: string; share: number; tone: Tone }): VNode => (
  <progress class={tone} aria-label={label} value={Math.min(share || 0, 1)} />
);

export const Time = ({ at, text = age(Date.now() - Date.parse(at)) }: { at: string; text?: string }): VNode => (
  <time class="dim" dateTime={at} title={new Date(at).toLocaleString()}>
    {text}
  </time>
);

/** A button's key ties it to one call, so that a focused button never comes to act on something else. */
export function Buttons({ actions }: { actions: Action[] }): VNode {
  const run = useContext(Run);
  return (
    <div class="buttons">
      {actions.map((action) => (
        <button
          key={JSON.stringify([action.action, action.input])}
          class={action.primary ? "primary" : undefined}
          aria-disabled={action.disabled ? true : undefined}
          title={action.disabled}
          onClick={() => run(action)}
        >
          {action.action === "reply" ? action.label : action.label.replace(/^./, (first) => first.toUpperCase())}
        </button>
      ))}
    </div>
  );
}

export const Rows = ({ rows, current, more = 0 }: { rows: Summary[]; current?: string; more?: number }): VNode => (
  <ul class="rows">
    {rows.map(({ key, item, name, state, note, right = [], at, costUsd = 0, unpricedTurns = 0 }) => (
      <li key={key}>
        <a href={item ? addressOf(item) : undefined} aria-current={key === current || undefined}>
          <span class="title">
            <Spans spans={name} linked={false} /> <Spans spans={right} linked={false} />
          </span>
          {state && <Pill {...state} />}
          <span class="why dim">{note && oneLine(note)}</span>
          <span class="figure dim">
            {costUsd + unpricedTurns > 0 && `${costText({ costUsd, unpricedTurns })} · `}
            {at && <Time at={at} />}
          </span>
        </a>
      </li>
    ))}
    {more > 0 && <li class="more dim">and {more} more</li>}
  </ul>
);
