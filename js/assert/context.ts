// The passages that a matcher is given, in any of the forms that users have them.
import { formOf, toText } from "./values.js";

/** The second form lets an object literal have any fields. */
type NoPromise = (object & { then?: never }) | { [field: string]: unknown; then?: never };

/** A text, a list of texts or of LangChain documents, or a reply whose tool results are the passages. */
export type Context = string | NoPromise;

/** A check's `context` field, and the plan's `values` by which the core reads documents from it. */
export function contextOf(given: Context): { context: string[]; values: { context?: Context } } {
  const passages = [given].flat();
  // `toText` says what is wrong with one that is missing.
  const isMissing = given === undefined || given === null;
  if (!isMissing && !passages.some(formOf)) return { context: passages as string[], values: {} };
  return { context: [toText(given, "context")], values: { context: given } };
}
