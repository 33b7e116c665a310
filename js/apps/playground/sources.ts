/** What the command tells the page about one of the offline judge's models. */
export interface ModelSource {
  /** The name of its prepared form, by which the page sees that the browser has it already. */
  prepared: string;
  /** A `modelsDir`, or the prepared form's URL. Without one it comes from the hub. */
  url?: string;
  /** Whether `url` is the command's own server, which reads the user's cache. */
  local: boolean;
  /** The size of the file at `url`, if it is `local`. */
  bytes?: number;
}

/** By repository name. */
export type ModelSources = Record<string, ModelSource>;
