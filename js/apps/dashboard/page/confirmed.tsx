// A change that can't be undone, behind a dialog that asks first.
import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Notice } from "../../ui/blocks.js";
import { change } from "./navigation.js";

interface ConfirmedProps {
  label: string;
  /** Where the dialog's fields are posted. */
  address: string;
  /** The page to go to afterwards. */
  next: string;
  children: ComponentChildren;
}

export function Confirmed({ label, address, next, children }: ConfirmedProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const [isBusy, setBusy] = useState(false);
  const submit = (form: HTMLFormElement): void => {
    setBusy(true);
    void change(address, Object.fromEntries(new FormData(form)) as Record<string, string>).then(
      (message) => {
        if (message === undefined) return location.assign(next);
        setProblem(message);
        setBusy(false);
      },
    );
  };
  return (
    <>
      <button type="button" class="danger" onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} class="card" aria-label={label} onClose={() => setProblem(undefined)}>
        <form
          class="stack"
          onSubmit={(event) => {
            event.preventDefault();
            submit(event.currentTarget);
          }}
        >
          <h2>{label}?</h2>
          {children}
          <div role="status">{problem && <Notice tone="fail" title={problem} />}</div>
          <div class="row">
            <button type="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            <button class="danger" disabled={isBusy}>
              {isBusy ? "Deleting…" : "Delete"}
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}
