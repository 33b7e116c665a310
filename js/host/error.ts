import type { Code, Error as Failure, Spent, Verdict } from "./wasm/core.js";
import { atUsersLine } from "./stack.js";

/** No verdict could be reached, for a reason that the message names. It fails under `.not` too. */
export class AdjudgeError extends Error {
  override readonly name = "AdjudgeError";

  readonly #spent: Spent | undefined;

  constructor(
    readonly code: Code,
    message: string,
    spent?: Spent,
  ) {
    super(message);
    this.#spent = spent;
    atUsersLine(this);
  }

  /** The tokens and cost of the replies that a judge gave before the error, if it gave any. */
  get spent(): Spent | undefined {
    return this.#spent;
  }
}

/** An assertion did not hold. */
export class AssertionError extends Error {
  // Jest takes the name "AssertionError" for Node's, and adds a diff of undefined and undefined.
  override readonly name = "AdjudgeAssertionError";

  readonly #verdict: Verdict;
  readonly #matcher: string;

  constructor(message: string, verdict: Verdict, matcher: string) {
    super(message);
    this.#verdict = verdict;
    this.#matcher = matcher;
    atUsersLine(this);
  }

  /** A getter, so that runners don't print it all again under the message. */
  get verdict(): Verdict {
    return this.#verdict;
  }

  /** What records call the check, such as "not.toLeak". */
  get key(): string {
    return `${this.#verdict.negated ? "not." : ""}${this.#matcher}`;
  }
}

/** What the core throws is plain data. This makes it a real error. */
export function toError(thrown: unknown): unknown {
  if (typeof thrown !== "object" || thrown === null || "stack" in thrown) return thrown;
  const { code, message, spent } = thrown as Failure;
  return new AdjudgeError(code, message, spent);
}

export function rethrow(thrown: unknown): never {
  throw toError(thrown);
}

/** The codes and messages of an error and of its causes. */
export function describeError(error: unknown, depth = 3): string {
  if (typeof error !== "object" || error === null) return String(error);
  const { code, message, cause, errors } = error as Partial<AggregateError & { code: unknown }>;
  const inner: unknown = cause ?? errors?.[0];
  const ownCode = typeof code === "string" && !(error instanceof AdjudgeError) ? code : "";
  const own = message?.includes(ownCode) ? message : `${ownCode} ${message ?? ""}`.trim();
  return inner && depth > 0 ? `${own}: ${describeError(inner, depth - 1)}` : own;
}
