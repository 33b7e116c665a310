// A form that says "Saved" only when all that it shows is saved.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Notice } from "../../ui/blocks.js";
import { change } from "./navigation.js";

type Fields = Record<string, string>;

interface SavedFields {
  fields: Fields;
  state: "untouched" | "unsaved" | "saving" | "saved";
  problem?: string;
  edit: (name: string, text: string) => void;
  save: (event: Event) => void;
}

/** Posts to the page's own address. Only what was edited is sent, so a colleague's change stays. */
export function useSavedFields(initial: Fields): SavedFields {
  const [fields, setFields] = useState(initial);
  const [status, setStatus] = useState<Pick<SavedFields, "state" | "problem">>({
    state: "untouched",
  });
  const unsaved = useRef<Fields>({});
  const queue = useRef(Promise.resolve());
  const edit = (name: string, text: string): void => {
    unsaved.current[name] = text;
    setFields((now) => ({ ...now, [name]: text }));
    setStatus({ state: "unsaved" });
  };
  const send = async (sent: Fields): Promise<void> => {
    const isEmpty = Object.keys(sent).length === 0;
    const problem = isEmpty ? undefined : await change(location.pathname, sent);
    if (problem !== undefined) return setStatus({ state: "unsaved", problem });
    const typedSince = Object.entries(unsaved.current).filter(([name, it]) => it !== sent[name]);
    unsaved.current = Object.fromEntries(typedSince);
    setStatus({ state: typedSince.length > 0 ? "unsaved" : "saved" });
  };
  const save = (event: Event): void => {
    event.preventDefault();
    setStatus({ state: "saving" });
    // In turn, so that an earlier save never lands after a later one.
    queue.current = queue.current.then(() => send({ ...unsaved.current }));
  };
  return { fields, ...status, edit, save };
}

export function SaveStatus({ state, problem, saved }: SavedFields & { saved: string }): VNode {
  return (
    <div role="status">
      {problem !== undefined ? (
        <Notice tone="fail" title="Not saved">
          {problem}
        </Notice>
      ) : state === "saved" ? (
        <Notice tone="pass" title={saved} />
      ) : (
        state !== "untouched" && (
          <p class="muted">{state === "saving" ? "Saving…" : "There are unsaved changes."}</p>
        )
      )}
    </div>
  );
}
