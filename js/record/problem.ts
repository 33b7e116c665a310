// Turns what was thrown into what the record keeps: all that a terminal shows of it.
import type { Problem } from "../host/wasm/run.js";
import { framesOf } from "./frames.js";
import { cut, Snapshots } from "./snapshot.js";

const MAX_CAUSES = 3;
/** In characters, for the diff and for each value. */
const MAX_DETAIL = 50_000;
// eslint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;

type Thrown = Partial<Record<keyof Problem | "value", unknown>>;

function asText(value: unknown, snapshots: Snapshots, indent?: number): string {
  // Colour goes first, since it may stand in the middle of a value that must be redacted.
  const copy = snapshots.take(typeof value === "string" ? value.replace(COLOUR, "") : value);
  return typeof copy === "string" ? copy : String(JSON.stringify(copy, null, indent));
}

/** `error` may have been serialized by the runner, so it is known by its name. */
export function toBriefProblem(error: unknown, snapshots: Snapshots): Problem {
  // Playwright gives a thrown value that is no error as `value`.
  const { name, code, message, value } = Object(error) as Thrown;
  return {
    ...(name === "AdjudgeError" && { code: code as string }),
    message: asText(message ?? (typeof value === "string" ? value : error), snapshots),
  };
}

/** With `root`, the files of its stack are relative to that. */
export function toProblem(
  error: unknown,
  snapshots = new Snapshots(),
  root?: string,
  causes = MAX_CAUSES,
): Problem {
  const problem = toBriefProblem(error, snapshots);
  const { name, message, diff, expected, actual, stack, cause } = Object(error) as Thrown;
  // Vitest renames a cause when it prints it.
  const ownName = typeof name === "string" && name.replace(/^(Caused by(: |$))+/, "");
  if (ownName) problem.name = snapshots.text(ownName);
  // Vitest prints a value that the error does not have as "undefined".
  const compares = diff || [expected, actual].some((it) => (it ?? "undefined") !== "undefined");
  for (const [field, value] of Object.entries(compares ? { diff, expected, actual } : {})) {
    if (value === undefined) continue;
    const text = asText(value, snapshots, 2);
    problem[field as "diff"] = text.length > MAX_DETAIL ? cut(text, MAX_DETAIL) : text;
  }
  const frames =
    typeof stack === "string" ? framesOf(stack.replace(String(message), ""), root) : [];
  if (frames.length > 0) problem.stack = frames;
  if (cause !== undefined && cause !== null && cause !== error && causes > 0) {
    problem.cause = toProblem(cause, snapshots, root, causes - 1);
  }
  return problem;
}

/** What a failed `expect` compared. Its message may show only the start of each. */
export function wholeValuesOf(error: unknown): string[] {
  const { actual, expected } = Object(error) as Thrown;
  return [actual, expected].flatMap((it) => (it === undefined ? [] : asText(it, new Snapshots())));
}

const lineCount = (text = ""): number => text.split("\n").length;

/**
 * A diff's signs stand between the lines of a value, so the redactor cannot know a private value of
 * several lines there. It has hidden one if it took lines out of what was compared.
 */
export function withSafeDiff(raw: Problem | undefined, redacted: Problem): Problem {
  const { diff, cause, ...rest } = redacted;
  const fields = ["expected", "actual"] as const;
  const isSafe = fields.every((field) => lineCount(raw?.[field]) === lineCount(redacted[field]));
  return {
    ...rest,
    ...(diff && isSafe && { diff }),
    ...(cause && { cause: withSafeDiff(raw?.cause, cause) }),
  };
}
