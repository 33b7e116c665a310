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

/** Gives a problem, and never throws. */
export async function request(address: string, init?: RequestInit): Promise<View> {
  try {
    const response = await fetch(address, { ...init, headers: { accept: "application/json" } });
    const body = (await response.json()) as View | { error: { message: string } };
    if (!("error" in body)) return body;
    return { page: "problem", status: response.status, message: body.error.message };
  } catch {
    return { page: "problem", status: 0, message: "The server did not answer. Is it running?" };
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
    history["search" in changes ? "replaceState" : "pushState"](null, "", withQuery(changes));
    refresh();
  };
  const root = "slug" in view ? `/projects/${view.slug}` : "";
  return [view, { root, query: new URLSearchParams(search), go }];
}
