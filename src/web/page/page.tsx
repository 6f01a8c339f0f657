import { type ComponentChildren, options, render, type VNode } from "preact";
import { harmless } from "../../api/text.ts";
import { perform } from "../../views/dialogs.ts";
import type { Action } from "../../views/model.ts";
import { present } from "../../views/parts.ts";
import { noticeActivity } from "../../views/record-actions.ts";
import { trainLine } from "../../views/train.ts";
import type { Address, Screen } from "../screen.ts";
import { ignoreSecondClicks } from "./clicks.ts";
import { ActionDialog } from "./dialog.tsx";
import { follow } from "./follow.ts";
import { Buttons, Run } from "./parts.tsx";
import { Content, Top } from "./screen.tsx";
import { call, post } from "./server.ts";

type State = {
  address: Address;
  screen?: Screen;
  /** Why the screen may be out of date. */
  trouble?: string;
  /** The action whose dialog is open. */
  asking?: Action;
  outcome?: { text: string; failed?: boolean };
};

let state: State = { address: { tab: "", row: "", filter: "" } };

// Preact never reads text as markup. This also shows the control characters in it, and those that reorder it.
const cleaned = (child: ComponentChildren): ComponentChildren =>
  typeof child === "string" ? harmless(child) : Array.isArray(child) ? child.map(cleaned) : child;
options.vnode = ({ type, props }) => {
  if (typeof type === "string") props.children = cleaned(props.children);
};

ignoreSecondClicks();
navigate();
addEventListener("hashchange", navigate);
const noteActivity = noticeActivity(call, (report) => state.asking ?? update({ asking: report }));
const noteIfShown = (): void => void (document.hidden || noteActivity());
for (const name of ["visibilitychange", "click", "keydown"]) document.addEventListener(name, noteIfShown);
noteIfShown();
// Ages go on while nothing happens.
setInterval(() => update({}), 30_000);

function navigate(event?: Event): void {
  const [tab = "", row = ""] = location.hash.slice(1).split("/");
  const staysInTab = (tab || state.screen?.tabs[0]?.name) === state.screen?.tab;
  show({ tab, row, filter: staysInTab ? state.address.filter : "" }, Boolean(event));
}

function show(address: Address, takesFocus = false): void {
  update({ address });
  follow(address, (sent) => {
    update("error" in sent ? { trouble: sent.error } : { screen: sent, trouble: undefined });
    if (!takesFocus) return;
    takesFocus = false;
    scrollTo(0, 0);
    document.querySelector<HTMLElement>(".chosen .detail, main:not(:has(.chosen))")?.focus({ preventScroll: true });
  });
}

function update(changes: Partial<State>): void {
  state = { ...state, ...changes };
  const focused = document.activeElement as HTMLElement;
  render(<Page {...state} />, document.body);
  // An element loses focus when it is moved, and when it goes, as an entry does that was answered.
  if (document.activeElement !== focused && document.activeElement === document.body)
    (focused.isConnected ? focused : document.querySelector("main"))?.focus({ preventScroll: true });
  const { project, needsYou } = state.screen?.header ?? {};
  if (project) document.title = `${needsYou ? `(${needsYou}) ` : ""}${project} · pipeline`;
}

function run(action: Action): void {
  if (action.disabled) report(action.disabled, true);
  else if (action.dialog) update({ asking: action });
  else perform(action, {}, call).then(report, ({ message }: Error) => report(message, true));
}

function startSupervisor(): void {
  report("starting the supervisor…");
  post<{ outcome: string }>("/up", {}).then(
    ({ outcome }) => report(outcome),
    ({ message }: Error) => report(message, true),
  );
}

/** A success goes by itself. A failure stays until it is dismissed. */
function report(text: string, failed?: boolean): void {
  const outcome = { text, failed };
  update({ outcome });
  if (!failed) setTimeout(() => state.outcome === outcome && update({ outcome: undefined }), 6000);
}

function Page({ address, screen, trouble, asking, outcome }: State): VNode {
  const tab = screen?.tabs.find(({ name }) => name === address.tab) ?? screen?.tabs[0];
  const current = screen?.tab === tab?.name ? screen : undefined;
  const { down, train, warnings = [] } = screen?.header ?? {};
  const closed = (): void => update({ asking: undefined });
  return (
    <Run.Provider value={run}>
      {screen && <Top screen={screen} tab={tab?.name} unknown={Boolean(trouble)} />}
      <main tabIndex={-1} aria-labelledby="title">
        <div class="warnings" role="alert">
          {down && !trouble && (
            <p class="down">
              No supervisor is running. <button onClick={startSupervisor}>Start the supervisor</button>
            </p>
          )}
          {present(trouble, ...warnings).map((text) => (
            <p class="prose">{text}</p>
          ))}
        </div>
        <div class="heading">
          <h1 id="title">{tab?.title}</h1>
          {train && (
            <a class="train" href="#builds">
              Train: {trainLine(train)}
            </a>
          )}
          {current?.filters && (
            <input
              type="search"
              aria-label="Filter"
              placeholder="Filter"
              value={address.filter}
              onInput={({ currentTarget }) => show({ ...address, filter: currentTarget.value })}
            />
          )}
          <Buttons actions={current?.actions.section ?? []} />
        </div>
        {!screen && <p class="empty">Connecting…</p>}
        {current && <Content key={current.tab} screen={current} chosen={Boolean(address.row)} />}
      </main>
      <div class="outcome" role="status">
        {outcome && (
          <p class={outcome.failed ? "bad" : "good"}>
            <span>{outcome.text}</span>
            {outcome.failed && <button onClick={() => update({ outcome: undefined })}>Dismiss</button>}
          </p>
        )}
      </div>
      {asking?.dialog && <ActionDialog action={asking} dialog={asking.dialog} report={report} closed={closed} />}
    </Run.Provider>
  );
}
