// A link loads a new document. A filter changes only the query, and keeps the keyboard's place.
import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { View } from "../views/index.js";

type Changes = Record<string, string | undefined>;

export interface Navigation {
  /** The address of the project's pages. */
  root: string;
  query: URLSearchParams;
  go: (changes: Changes) => void;
}

export const NavigationContext = createContext<Navigation | null>(null);
export const useNavigation = (): Navigation => useContext(NavigationContext) as Navigation;

const NO_ANSWER = "The server did not answer. Is it running?";
const AS_JSON = { accept: "application/json" };

/** A proxy's refusal is not JSON. */
async function problemIn(response: Response): Promise<string> {
  const body = (await response.json().catch(() => null)) as { error?: { message?: string } } | null;
  return body?.error?.message ?? `The server answered with HTTP ${response.status}.`;
}

/** Gives a problem, and never throws. */
async function request(address: string): Promise<View> {
  try {
    const response = await fetch(address, { headers: AS_JSON });
    if (response.ok) return (await response.json()) as View;
    return { page: "problem", status: response.status, message: await problemIn(response) };
  } catch {
    return { page: "problem", status: 0, message: NO_ANSWER };
  }
}

/** Gives nothing if the change was made, and otherwise why not. */
export async function change(
  address: string,
  fields: Record<string, string> = {},
): Promise<string | undefined> {
  try {
    const body = new URLSearchParams(fields);
    const response = await fetch(address, { method: "POST", headers: AS_JSON, body });
    return response.ok ? undefined : await problemIn(response);
  } catch {
    return NO_ANSWER;
  }
}

export function withQuery(changes: Changes): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url.href;
}

export function useView(): [View, Navigation] {
  const [view, setView] = useState(
    () => JSON.parse(document.getElementById("view")?.textContent ?? "") as View,
  );
  const [search, setSearch] = useState(location.search);
  const latest = useRef(0);
  const refresh = (): void => {
    const turn = ++latest.current;
    setSearch(location.search);
    void request(location.href).then((next) => turn === latest.current && setView(next));
  };
  useEffect(() => {
    addEventListener("popstate", refresh);
    return () => removeEventListener("popstate", refresh);
  }, []);
  const go = (changes: Changes): void => {
    history.pushState(null, "", withQuery(changes));
    refresh();
  };
  const root = "slug" in view ? `/projects/${view.slug}` : "";
  return [view, { root, query: new URLSearchParams(search), go }];
}
