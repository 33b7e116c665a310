import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Notice, PageHeading } from "../../ui/blocks.js";
import type { View } from "../views/index.js";
import type { ThresholdsView } from "../views/projects.js";
import { request } from "./navigation.js";

export function ThresholdsPage({ thresholds }: ThresholdsView): VNode {
  const [fields, setFields] = useState<Record<string, string>>(() =>
    Object.fromEntries(thresholds.map(({ name, value, isSet }) => [name, isSet ? `${value}` : ""])),
  );
  // Only what was edited is sent, so a colleague's change to another field stays.
  const [edited, setEdited] = useState<Record<string, string>>({});
  const [reply, setReply] = useState<View | undefined>(undefined);
  const edit = (name: string, text: string): void => {
    setFields({ ...fields, [name]: text });
    setEdited({ ...edited, [name]: text });
    setReply(undefined);
  };
  const save = (event: Event): void => {
    event.preventDefault();
    const body = new URLSearchParams(edited);
    void request(location.pathname, { method: "POST", body }).then((next) => {
      if (next.page === "thresholds") setEdited({});
      setReply(next);
    });
  };
  return (
    <>
      <PageHeading title="Thresholds">
        <p class="muted">
          The lowest score that passes. A test run fetches these as it starts. A threshold written
          in a test wins, and a blank field means the default.
        </p>
      </PageHeading>
      <form class="stack thresholds" onSubmit={save}>
        <div class="card">
          {thresholds.map(({ name, matcher, default: usual }) => (
            <div class="threshold" key={name}>
              <label for={name}>
                <code>{matcher}</code>
                <span class="muted small">{name}</span>
              </label>
              {/* The number field is the keyboard's way to the same value. */}
              <input
                type="range"
                aria-hidden="true"
                tabIndex={-1}
                min={0}
                max={1}
                step={0.01}
                value={fields[name] || usual}
                onInput={(event) => edit(name, event.currentTarget.value)}
              />
              <input
                type="number"
                id={name}
                min={0}
                max={1}
                step="any"
                placeholder={`${usual}`}
                value={fields[name]}
                onInput={(event) => edit(name, event.currentTarget.value)}
              />
            </div>
          ))}
        </div>
        <div class="row">
          <button class="primary">Save thresholds</button>
        </div>
        <div role="status">
          {reply?.page === "thresholds" && (
            <Notice tone="pass" title="Saved. The next test run uses them." />
          )}
          {reply?.page === "problem" && (
            <Notice tone="fail" title="Not saved">
              {reply.message}
            </Notice>
          )}
        </div>
      </form>
    </>
  );
}
