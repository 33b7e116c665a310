// The plain building blocks of a page.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "./format.js";
import { StatusIcon, type Tone } from "./status.js";

interface Titled {
  title: ComponentChildren;
  children?: ComponentChildren;
}

export function PageHeading({ title, children }: Titled): VNode {
  return (
    <div class="page-heading">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function Panel({ title, aside, children }: Titled & { aside?: ComponentChildren }): VNode {
  return (
    <section class="panel">
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Notice({ tone, title, children }: Titled & { tone: Tone }): VNode {
  return (
    <div class={`notice ${tone}`} role="note">
      <StatusIcon tone={tone} />
      <div>
        <strong>{title}</strong>
        {children}
      </div>
    </div>
  );
}

/** Say what would be here, and how to get it. */
export function EmptyState({ title, children }: Titled): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export interface Stat {
  label: string;
  value: ComponentChildren;
  note?: ComponentChildren;
  tone?: Tone;
}

export function Stats({ items }: { items: Stat[] }): VNode {
  return (
    <dl class="stats">
      {items.map(({ label, value, note, tone }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd class={`stat-value ${tone ?? ""}`}>{value}</dd>
          {note && <dd class="muted small">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

/** Short facts on one line. Absent ones are left out. */
export function Facts({ items }: { items: ComponentChildren[] }): VNode {
  return (
    <ul class="facts">
      {items.filter(Boolean).map((item) => (
        <li>{item}</li>
      ))}
    </ul>
  );
}

export function Labelled(props: { label: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <div class="labelled">
      <div class="label">{props.label}</div>
      {props.children}
    </div>
  );
}

interface DisclosureProps {
  summary: ComponentChildren;
  /** Whether it starts open. */
  open?: boolean;
  class?: string;
  children: ComponentChildren;
}

/** Its children are rendered only while it is open. */
export function Disclosure({ summary, children, ...props }: DisclosureProps): VNode {
  const [open, setOpen] = useState(props.open ?? false);
  return (
    <details class={props.class} open={open} onToggle={(e) => setOpen(e.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}

interface CappedProps<T> {
  items: T[];
  limit: number;
  children: (item: T, index: number) => ComponentChildren;
}

/** The first `limit` items, and a button for more. */
export function Capped<T>({ items, limit, children }: CappedProps<T>): VNode {
  const [shown, setShown] = useState(limit);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button type="button" class="more" onClick={() => setShown(shown * 5)}>
          Show more ({count(items.length - shown)} left)
        </button>
      )}
    </>
  );
}
