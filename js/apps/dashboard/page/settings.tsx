import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { PageHeading, Panel } from "../../ui/blocks.js";
import { counted } from "../../ui/format.js";
import type { SettingsView } from "../views/projects.js";
import { Confirmed } from "./confirmed.js";
import { useNavigation } from "./navigation.js";
import { SaveStatus, useSavedFields } from "./saving.js";

export function SettingsPage({ slug, keepDays }: SettingsView & { slug: string }): VNode {
  const { root } = useNavigation();
  const form = useSavedFields({ days: `${keepDays ?? ""}` });
  const [name, setName] = useState("");
  const days = Number(form.fields.days);
  return (
    <>
      <PageHeading title="Settings" />
      <div class="stack thresholds">
        <Panel title="How long runs are kept">
          <form class="stack tight" onSubmit={form.save}>
            <label class="row">
              Days to keep a run
              <input
                type="number"
                class="days"
                min={1}
                placeholder="for ever"
                value={form.fields.days}
                onInput={(event) => form.edit("days", event.currentTarget.value)}
              />
            </label>
            <p class="muted">
              {days > 0
                ? `Saving deletes every run that started over ${counted(days, "day")} ago, for good. Later runs go as they reach that age.`
                : "With no number, every run is kept."}
            </p>
            <div class="row">
              <button class="primary">Save</button>
            </div>
            <SaveStatus {...form} saved="Saved." />
          </form>
        </Panel>
        <Panel title="Deletion">
          <div class="row">
            <p class="muted grow">All of its runs, thresholds and keys go with the project.</p>
            <Confirmed label="Delete this project" address={`${root}/delete`} next="/">
              <p>Its runs, thresholds and keys are deleted for good.</p>
              <label class="stack tight">
                <span>
                  Type <b>{slug}</b> to confirm
                </span>
                <input
                  type="text"
                  name="slug"
                  autocomplete="off"
                  value={name}
                  onInput={(event) => setName(event.currentTarget.value)}
                />
              </label>
            </Confirmed>
          </div>
        </Panel>
      </div>
    </>
  );
}
