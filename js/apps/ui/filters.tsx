// Controls that narrow a list. They are native inputs, which brings the keyboard with them.
import type { VNode } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { count } from "./format.js";
import { visible } from "./text.js";

interface Control<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export interface Choice<T> {
  value: T;
  label: string;
  count?: number;
}

/** The `/` key comes here from anywhere on the page. */
export function SearchBox({ label, value, onChange }: Control<string>): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const jump = (event: KeyboardEvent): void => {
      const typing = document.activeElement?.matches("textarea, input:not([type=radio])");
      if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", jump);
    return () => removeEventListener("keydown", jump);
  }, []);
  return (
    <span class="search">
      <input
        ref={input}
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        placeholder={label}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      <kbd aria-hidden="true">/</kbd>
    </span>
  );
}

type ChoiceProps<T> = Control<T> & { choices: Choice<T>[] };

/** A few choices, all in view. */
export function Segmented<T extends string>(props: ChoiceProps<T>): VNode {
  const name = useId();
  return (
    <div class="segmented" role="radiogroup" aria-label={props.label}>
      {props.choices.map((choice) => (
        <label key={choice.value}>
          <input
            type="radio"
            name={name}
            checked={choice.value === props.value}
            onChange={() => props.onChange(choice.value)}
          />
          {visible(choice.label)}
          {choice.count !== undefined && <span class="muted"> {count(choice.count)}</span>}
        </label>
      ))}
    </div>
  );
}

export function Select<T extends string>({
  label,
  value,
  choices,
  onChange,
}: ChoiceProps<T>): VNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as T)}
    >
      {choices.map((choice) => (
        <option value={choice.value}>{visible(choice.label)}</option>
      ))}
    </select>
  );
}

/** Chooses a name of the tests' metadata, or with "" none. */
export function SliceControl({
  names,
  ...control
}: Omit<Control<string>, "label"> & { names: string[] }): VNode {
  const choices = names.map((name) => ({ value: name, label: `By ${name}` }));
  return (
    <Select
      label="Slice by"
      choices={[{ value: "", label: "Choose a column" }, ...choices]}
      {...control}
    />
  );
}

interface PagerProps {
  /** Counted from 0. */
  page: number;
  size: number;
  total: number;
  onChange: (page: number) => void;
}

export function Pager({ page, size, total, onChange }: PagerProps): VNode | null {
  if (total <= size) return null;
  const end = Math.min((page + 1) * size, total);
  return (
    <nav class="pager" aria-label="Pages of the list">
      <span class="muted">
        {count(page * size + 1)}–{count(end)} of {count(total)}
      </span>
      <button type="button" disabled={page === 0} onClick={() => onChange(page - 1)}>
        Previous
      </button>
      <button type="button" disabled={end === total} onClick={() => onChange(page + 1)}>
        Next
      </button>
    </nav>
  );
}
