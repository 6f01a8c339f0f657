import type { VNode } from "preact";
import { dollars } from "../../api/text.ts";
import { textOf } from "../../views/parts.ts";
import type { Screen } from "../screen.ts";
import { Blocks } from "./blocks.tsx";
import { Bar, Buttons, Pill, Rows, Spans, Time } from "./parts.tsx";

export function Top({ screen, tab, unknown }: { screen: Screen; tab?: string; unknown: boolean }): VNode {
  const { project, base, ahead, states, landed, spend } = screen.header;
  return (
    <>
      <header class="top">
        <p class="project">
          <strong>{project}</strong>
          <span class="base dim">{base}</span>
          {unknown ? <Pill text="unknown" tone="red" /> : states.map((state) => <Pill {...state} />)}
        </p>
        <p class="figures">
          {ahead && <span title={`Commits on ${base}`}>{ahead}</span>}
          <span title="In the last 24 hours">
            <span class="dim">landed</span> {landed}
          </span>
          <span>
            <span class="dim">today</span> {dollars(spend.todayUsd)} of {dollars(spend.capUsd)}
          </span>
          <Bar label="Today's spend" share={spend.todayUsd / spend.capUsd} tone={spend.tone} />
        </p>
        <Buttons actions={screen.actions.project} />
      </header>
      <nav aria-label="Views">
        {screen.tabs.map(({ name, title, count = 0 }) => (
          <a key={name} href={`#${name}`} aria-current={name === tab ? "page" : undefined}>
            {title}
            {count > 0 && [" ", <span class="count">{count}</span>]}
          </a>
        ))}
      </nav>
    </>
  );
}

/** A tab's cards, or its list beside one card. On a phone only one of those two fits: the card, if it was `chosen`. */
export function Content({ screen: { tab, cards, list, empty }, chosen }: { screen: Screen; chosen: boolean }): VNode {
  const [first] = cards;
  if (!first) return <p class="empty">{empty}</p>;
  if (!list)
    return (
      <div class="cards">
        {cards.map((card) => (
          <CardView key={card.key} card={card} />
        ))}
      </div>
    );
  return (
    <div class={chosen ? "split chosen" : "split"}>
      <div class="card list">
        <Rows {...list} current={first.key} />
      </div>
      <section key={first.key} class="card stack detail" tabIndex={-1} aria-label={textOf(first.title)}>
        <a class="back" href={`#${tab}`}>
          ← All {tab}
        </a>
        <h2>
          <Spans spans={first.title} />
        </h2>
        <Blocks blocks={first.blocks} />
      </section>
    </div>
  );
}

function CardView({ card: { title, badge, at, progress, blocks, wide } }: { card: Screen["cards"][number] }): VNode {
  if (title.length === 0) return <Blocks blocks={blocks} />;
  return (
    <article class={wide ? "card stack wide" : "card stack"}>
      <header>
        <h2>
          <Spans spans={title} />
        </h2>
        {at && <Time at={at} />}
        {badge && <Pill {...badge} />}
      </header>
      {progress && <Bar label="Progress" share={progress.done / progress.total} tone="green" />}
      <Blocks blocks={blocks} />
    </article>
  );
}
