// Experiments have two versions of the API. LangSmith is removing the first, and self-hosted
// servers may lack the second.
import type { NewExperiment } from "../../host/wasm/run.js";
import { statusOf, type Stored } from "./api.js";

/** A server answers a path that it doesn't know with a refusal, or with its web page. */
export async function byEither<T>(first: () => Promise<T>, other: () => Promise<T>): Promise<T> {
  const isUnknownPath = (error: unknown): boolean =>
    error instanceof SyntaxError || [404, 405, 410, 501].includes(statusOf(error) ?? 0);
  try {
    return await first();
  } catch (error) {
    if (!isUnknownPath(error) && ![400, 401, 403, 422].includes(statusOf(error) ?? 0)) throw error;
    return other().catch((second: unknown) => {
      throw isUnknownPath(second) ? error : second;
    });
  }
}

/** The body for the second version. */
export function asVersion2({ description, ...experiment }: NewExperiment): object {
  return { ...experiment, description: description ?? undefined, type: "EXPERIMENT" };
}

export interface Page {
  items?: Stored[];
  next_cursor?: string | null;
}

const MAX_PAGES = 20;

/** In the second version, a page may be empty and yet have a next. */
export async function findInPages(
  name: string,
  list: (query: { name: string; cursor?: string }) => PromiseLike<Page>,
): Promise<Stored | undefined> {
  let query: Parameters<typeof list>[0] = { name };
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const { items, next_cursor: cursor } = await list(query);
    const found = items?.find((item) => item.name === name);
    if (found || !cursor) return found;
    query = { name, cursor };
  }
  return undefined;
}
