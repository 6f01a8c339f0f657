import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Contents, contentsOf, draftKey, inputFrom, perform } from "../../views/dialogs.ts";
import type { Action, Dialog, Field } from "../../views/model.ts";
import { Blocks } from "./blocks.tsx";
import { call } from "./server.ts";

type Props = { action: Action; dialog: Dialog; report(text: string, failed?: boolean): void; closed(): void };

/** All typing is done in a dialog. Live updates never reach one, and its text is kept until it has been sent. */
export function ActionDialog({ action, dialog, report, closed }: Props): VNode {
  const { title, shows, fields = [], confirm } = dialog;
  const element = useRef<HTMLDialogElement>(null);
  const [contents, setContents] = useState<Contents>();
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  // Nothing can be confirmed until what it shows has come.
  const ready = contents && !busy;

  const fail = ({ message }: Error): void => (element.current?.open ? setProblem(message) : report(message, true));
  // A field may start with a text that has yet to come.
  const shownFields = contents || !shows ? fields : [];
  useLayoutEffect(() => element.current?.showModal(), []);
  useLayoutEffect(() => element.current?.querySelector<HTMLElement>("input, textarea")?.focus(), [shownFields.length]);
  useEffect(() => void contentsOf(dialog, call).then(setContents, fail), []);

  async function submit(form: FormData): Promise<void> {
    setBusy(true);
    setProblem("");
    const values = await Promise.all(fields.map((field) => valueOf(field, form.get(field.name) ?? "")));
    report(await perform(action, Object.assign({}, contents?.input, ...values), call));
    for (const field of fields) sessionStorage.removeItem(draftKey(action, field));
    element.current?.close();
  }
  function submitted(event: SubmitEvent): void {
    event.preventDefault();
    if (!ready) return;
    submit(new FormData(event.target as HTMLFormElement))
      .catch(fail)
      .finally(() => setBusy(false));
  }

  return (
    <dialog ref={element} class={shows && "wide"} aria-labelledby="dialog-title" onClose={closed}>
      <form aria-busy={busy || undefined} onSubmit={submitted}>
        <h2 id="dialog-title" tabIndex={-1} autofocus>
          {title}
        </h2>
        <div class="content">
          <div class="stack">
            {contents ? <Blocks blocks={contents.blocks} /> : shows && !problem && <p class="dim">Loading…</p>}
            {shownFields.map((field) => (
              <Control
                key={field.name}
                field={{ initial: contents?.draft, ...field }}
                draft={draftKey(action, field)}
              />
            ))}
          </div>
        </div>
        <p class="problem" role="alert">
          {problem || null}
        </p>
        <footer>
          <button type="button" onClick={() => element.current?.close()}>
            {busy ? "Hide" : confirm ? "Cancel" : "Close"}
          </button>
          {confirm && (
            <button class="primary" aria-disabled={ready ? undefined : true}>
              {confirm}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}

function Control({ field, draft }: { field: Field; draft: string }): VNode {
  const { name, label, kind, optional, proposed, suggestions = [] } = field;
  const [defaultValue] = useState(() => sessionStorage.getItem(draft) ?? field.initial ?? "");
  const onInput = ({ target }: Event): void => sessionStorage.setItem(draft, (target as HTMLInputElement).value);
  const shared = { name, required: !optional, ...(kind !== "image" && { defaultValue, onInput }) };
  const controls = {
    line: <input {...shared} list={`${name}-list`} placeholder={proposed} autocomplete="off" />,
    text: <textarea {...shared} rows={3} />,
    dollars: <input {...shared} type="number" min={0} step="any" />,
    image: <input {...shared} type="file" accept="image/png,image/jpeg,image/gif,image/webp" />,
  };
  return (
    <label>
      {optional ? `${label} (optional)` : label}
      {controls[kind]}
      <datalist id={`${name}-list`}>
        {suggestions.map((value) => (
          <option value={value} />
        ))}
      </datalist>
    </label>
  );
}

async function valueOf(field: Field, value: string | File): Promise<Action["input"]> {
  if (typeof value === "string") return inputFrom(field, value);
  const { name, mostBytes = Infinity } = field;
  if (!value.name) return {};
  if (value.size > mostBytes) throw new Error(`${value.name} is larger than the limit of ${mostBytes} bytes.`);
  const bytes = new Uint8Array(await value.arrayBuffer());
  return { [name]: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}
