import type { VNode } from "preact";
import { Panel } from "../../ui/blocks.js";
import { type Draft, exampleOf } from "./assertion.js";
import type { Field, Form } from "./forms.js";

const HINTS = { line: "", list: "one on each line", json: "JSON" };

interface InputProps {
  field: Field;
  text: string;
  onInput: (text: string) => void;
}

function Input({ field: { name, label, kind }, text, onInput }: InputProps): VNode {
  return (
    <div class="field">
      <div class="row">
        <label class="label grow" for={name}>
          {label}
        </label>
        {kind && <span class="muted small">{HINTS[kind]}</span>}
      </div>
      {/* Some spell checkers send the text to a server. */}
      <textarea
        id={name}
        class={kind === "json" ? "mono" : kind}
        dir="auto"
        spellcheck={false}
        autocomplete="off"
        rows={kind === "line" ? 1 : kind === "list" ? 3 : 6}
        value={text}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

interface TextsPanelProps {
  form: Form;
  draft: Draft;
  onChange: (draft: Draft) => void;
}

export function TextsPanel({ form, draft, onChange }: TextsPanelProps): VNode {
  const clear = (): void => onChange({ ...draft, texts: draft.texts.map(() => "") });
  const actions = (
    <span>
      <button type="button" class="quiet" onClick={clear}>
        Clear
      </button>
      <button type="button" class="quiet" onClick={() => onChange(exampleOf(form))}>
        Reset example
      </button>
    </span>
  );
  return (
    <Panel title={<code>{form.name}</code>} aside={actions}>
      <p class="muted passes-when">Passes when {form.passesWhen}.</p>
      {form.fields.map((field, index) => (
        <Input
          key={`${form.name} ${field.name}`}
          field={field}
          text={draft.texts[index] ?? ""}
          onInput={(text) => onChange({ ...draft, texts: draft.texts.with(index, text) })}
        />
      ))}
      <label class="row">
        <input
          type="checkbox"
          checked={draft.negated}
          onChange={(event) => onChange({ ...draft, negated: event.currentTarget.checked })}
        />
        <span>
          Expect the opposite, with <code>.not</code>
        </span>
      </label>
    </Panel>
  );
}
