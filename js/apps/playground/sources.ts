/** What the command tells the page about one of the offline judge's models. */
export interface ModelSource {
  /** The name of its prepared form, by which the page sees that the browser has it already. */
  prepared: string;
  /** A `modelsDir`. Without one it comes from the hub. */
  url?: string;
  /** Whether `url` is the command's own server, which reads the user's cache. */
  local: boolean;
}

/** By repository name. */
export type ModelSources = Record<string, ModelSource>;
