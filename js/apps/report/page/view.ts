// Which tests the reader has asked for. It is kept in the address, so a view can be linked to.
import { useEffect, useState } from "preact/hooks";
import type { Entry, RunOverview, Slicing } from "../../../host/wasm/run.js";
import { searchText } from "./search.js";

export const NO_FILTERS = {
  status: "",
  search: "",
  key: "",
  bin: "",
  file: "",
  variant: "",
  slice: "",
};
const DEFAULTS = { ...NO_FILTERS, by: "", layout: "", order: "", page: "" };

/** An empty string is the default. */
export type View = typeof DEFAULTS;

/** Chooses no variant, or no slicing, where the default is another choice. */
export const NOTHING = " ";

export interface Steering {
  view: View;
  change: (change: Partial<View>) => void;
}

export function slicingOf({ slicings, by }: RunOverview, view: View): Slicing | undefined {
  return slicings.find(({ name }) => name === (view.by || by));
}

function fromAddress(): View {
  const fields = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(
    Object.keys(DEFAULTS).map((name) => [name, fields.get(name) ?? ""]),
  ) as View;
}

/** Any change but a turn of the page goes back to the first page. */
export function useView(): [View, (change: Partial<View>) => void] {
  const [view, setView] = useState(fromAddress);
  useEffect(() => {
    const follow = (): void => setView(fromAddress());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  useEffect(() => {
    const fields = new URLSearchParams(Object.entries(view).filter(([, value]) => value));
    try {
      history.replaceState(null, "", `#${fields}`);
    } catch {
      // An embedded page may have no address of its own. It works without one.
    }
  }, [view]);
  return [view, (change) => setView((now) => ({ ...now, page: "", ...change }))];
}

/** The entries that pass every filter but the status, whose control shows counts of these. */
export function matching(overview: RunOverview, entries: Entry[], view: View): Entry[] {
  const { search, key, bin, file, variant } = view;
  const slice = slicingOf(overview, view)?.slices[parseInt(view.slice)];
  const inSlice = new Set(slice?.tests);
  // A pasted title has "›" between its parts.
  const terms =
    search
      .replaceAll(" › ", " ")
      .toLowerCase()
      .match(/(?<=")[^"\s][^"]*(?=")|[^\s"]+/g) ?? [];
  const hasScore = ({ scores }: Entry): boolean =>
    scores.some((score) => score.key === key && (!bin || score.bin === Number(bin)));
  return entries.filter(
    (entry, place) =>
      (!slice || inSlice.has(place)) &&
      (!variant || (entry.test.variant?.name ?? NOTHING) === variant) &&
      (!file || entry.test.file === file) &&
      (!key || hasScore(entry)) &&
      terms.every((term) => searchText(entry.test).includes(term)),
  );
}

export function ordered(entries: Entry[], { order, key }: View): Entry[] {
  const score = ({ scores }: Entry): number | undefined =>
    scores.find((each) => each.key === key)?.mean;
  const rank = new Map<string, (entry: Entry) => number>([
    ["lowest", (entry) => score(entry) ?? Number.MAX_VALUE],
    ["highest", (entry) => -(score(entry) ?? -Number.MAX_VALUE)],
    ["slowest", ({ test }) => -test.durationMs],
    ["costliest", ({ test }) => -test.cost.usd],
  ]).get(order);
  return rank ? entries.toSorted((a, b) => rank(a) - rank(b)) : entries;
}
