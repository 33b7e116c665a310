import type { VNode } from "preact";
import { PageHeading } from "../../ui/blocks.js";
import type { ThresholdsView } from "../views/projects.js";
import { SaveStatus, useSavedFields } from "./saving.js";

const STEPS: Partial<Record<string, number>> = { ArrowUp: 0.01, ArrowDown: -0.01 };

export function ThresholdsPage({ thresholds }: ThresholdsView): VNode {
  const form = useSavedFields(
    Object.fromEntries(thresholds.map(({ name, value, isSet }) => [name, isSet ? `${value}` : ""])),
  );
  const { fields, edit, save } = form;
  // The field takes any precision, and for such a field the browser's own step is 1.
  const step = (event: KeyboardEvent, name: string, usual: number): void => {
    const by = STEPS[event.key];
    if (by === undefined) return;
    event.preventDefault();
    const moved = Math.min(1, Math.max(0, Number(fields[name] || usual) + by));
    edit(name, `${Number(moved.toFixed(10))}`);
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
                onKeyDown={(event) => step(event, name, usual)}
                onInput={(event) => edit(name, event.currentTarget.value)}
              />
            </div>
          ))}
        </div>
        <div class="row">
          <button class="primary">Save thresholds</button>
        </div>
        <SaveStatus {...form} saved="Saved. The next test run uses them." />
      </form>
    </>
  );
}
