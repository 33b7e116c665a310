// The frame of every page, and its theme.
import { type ComponentChildren, render, type VNode } from "preact";
import { useRef } from "preact/hooks";

const THEME_KEY = "adjudge-theme";

/** A sandboxed page, such as a CI artifact, may have no storage. The theme is then not kept. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    return;
  }
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  dataset.theme = theme;
  withStorage((storage) =>
    theme === system ? storage.removeItem(THEME_KEY) : storage.setItem(THEME_KEY, theme),
  );
  dispatchEvent(new Event("themechange"));
}

/** Renders a page into the document of js/apps/ui/document.ts. */
export function mount(page: VNode): void {
  withStorage((storage) => {
    const theme = storage.getItem(THEME_KEY);
    if (theme) document.documentElement.dataset.theme = theme;
  });
  render(page, document.getElementById("app") ?? document.body);
}

interface ShellProps {
  /** The word after the product's name, such as "report". */
  section: string;
  /** Links. Give the current one `aria-current="page"`. */
  nav?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Shell({ section, nav, actions, children }: ShellProps): VNode {
  const main = useRef<HTMLElement>(null);
  return (
    <>
      <header class="top-bar">
        {nav && (
          <button type="button" class="skip" onClick={() => main.current?.focus()}>
            Skip to content
          </button>
        )}
        <span class="brand">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <rect width="16" height="16" rx="4" />
            <path d="M4.5 8.5l2.5 2.5 4.5-6" />
          </svg>
          <b>adjudge</b> {section}
        </span>
        {nav && <nav aria-label="Pages">{nav}</nav>}
        <span class="top-actions">
          {actions}
          <button type="button" class="quiet" aria-label="Switch theme" onClick={switchTheme}>
            <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
              <circle cx="8" cy="8" r="6" />
              <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
            </svg>
          </button>
        </span>
      </header>
      <main ref={main} tabIndex={-1}>
        {children}
      </main>
    </>
  );
}
