// Reads a Locator's text once it has stopped changing, since chat answers stream in.
import type { Locator } from "@playwright/test";
import { AdjudgeError, describeError } from "../../host/error.js";
import type { Call } from "../../assert/scope.js";
import * as natives from "../../host/natives.js";
import { core } from "../../host/wasm/core.js";
import { unreported } from "./internals.js";

/** When a Locator's text counts as complete. */
export interface SettleOptions {
  /** How long the text must stay the same, in milliseconds. Default: 1,000. */
  stableFor?: number;
  /** How long to wait for that in all, in milliseconds. Default: 30,000. */
  timeout?: number;
}

const DEFAULTS = { stableFor: 1000, timeout: 30_000 };
const POLL_MS = 50;

/** `waiting` says what keeps the text from being complete. */
type Reading = { text: string } | { waiting: string } | { matches: number };

/** Runs in the page, so it can use nothing outside itself. */
function look(elements: Element[]): Reading {
  const [element] = elements;
  if (!element) return { waiting: "no element matched" };
  if (elements.length > 1) return { matches: elements.length };
  const lineage: Element[] = [];
  for (let node: Node | null = element; node; node = node.parentNode ?? (node as ShadowRoot).host) {
    if (node.nodeType === 1) lineage.push(node as Element);
  }
  const busy = '[aria-busy="true" i]';
  if (element.querySelector(busy) ?? lineage.some((each) => each.matches(busy))) {
    return { waiting: "it was still aria-busy" };
  }
  // The `innerText` of an element that is not rendered is all of its text.
  const box = lineage.find((each) => getComputedStyle(each).display !== "contents");
  if (!box?.getClientRects().length || getComputedStyle(element).visibility !== "visible") {
    return { waiting: "it was hidden" };
  }
  const { value, innerText, textContent } = element as Partial<HTMLInputElement>;
  const text = (element.matches("input, textarea") ? value : (innerText ?? textContent)) ?? "";
  return /[^\s\u200b-\u200d]/.test(text) ? { text } : { waiting: "it was empty" };
}

async function read(locator: Locator): Promise<Reading> {
  try {
    return await unreported(locator, () => locator.evaluateAll(look));
  } catch (error) {
    const isNavigating = /context was destroyed|frame was detached/i.test(describeError(error));
    if (isNavigating && !locator.page().isClosed()) return { waiting: "the page was loading" };
    throw error;
  }
}

function resolveOptions(layers: unknown[]): Required<SettleOptions> {
  const options = { ...DEFAULTS };
  const refuse = (problem: string): never => {
    throw new AdjudgeError("invalid_argument", problem);
  };
  for (const layer of layers) {
    if (layer === undefined) continue;
    if (typeof layer !== "object") refuse("`settle` must be an object: { stableFor, timeout }.");
    for (const [name, value] of Object.entries(layer ?? {})) {
      if (!Object.hasOwn(DEFAULTS, name)) {
        refuse(`Unknown option \`settle.${name}\`. Known here: stableFor, timeout.`);
      }
      if (value === undefined) continue;
      if (!(Number.isFinite(value) && value >= 0 && value < 2 ** 31)) {
        refuse(`\`settle.${name}\` must be a number of milliseconds.`);
      }
      Object.assign(options, { [name]: value as number });
    }
  }
  if (options.timeout <= options.stableFor) {
    refuse(`\`settle.timeout\` must be more than \`settle.stableFor\` (${options.stableFor} ms).`);
  }
  return options;
}

async function settledText(call: Call, layers: unknown[]): Promise<string> {
  const locator = call.received as Locator;
  const { stableFor, timeout } = resolveOptions(layers);
  const subject = `${call.name}: ${(locator as { toString(): string }).toString()}`;
  const done = new natives.AbortController();
  const deadline = natives.sleep(timeout, done.signal);
  let waiting = "the page did not answer";
  let last: { text: string; since: number } | undefined;
  try {
    for (;;) {
      const reading = await Promise.race([deadline, read(locator)]);
      if (!reading) break;
      if ("matches" in reading) {
        const fix = "Choose one, as with .last()";
        const problem = `${subject} matches ${reading.matches} elements. ${fix}.`;
        throw new AdjudgeError("invalid_argument", problem);
      }
      if ("text" in reading && core().isPlaceholder(reading.text)) {
        const fix = "if that is the answer, pass `await locator.innerText()`";
        [last, waiting] = [undefined, `it showed only a placeholder, such as "Thinking…" (${fix})`];
      } else if ("text" in reading) {
        const now = natives.clock.now();
        if (last?.text !== reading.text) last = { text: reading.text, since: now };
        if (now - last.since >= stableFor) return last.text;
        waiting = `its text had not yet stayed the same for ${stableFor} ms`;
      } else {
        [last, waiting] = [undefined, reading.waiting];
      }
      await natives.sleep(POLL_MS);
    }
  } finally {
    done.abort();
  }
  const fix = "If the answer needs longer, raise `settle.timeout`";
  const problem = `${subject} did not settle in ${timeout} ms: ${waiting}. ${fix}.`;
  throw new AdjudgeError("never_settled", problem);
}

/** If `call` is about a Locator, the same call about its text. */
export function readLocator(call: Call, configured: unknown[] = []): Promise<Call> | undefined {
  const { evaluateAll, locator, asElement } = Object(call.received) as Record<string, unknown>;
  if (typeof evaluateAll !== "function") {
    if (typeof (locator ?? asElement) !== "function") return undefined;
    // As JSON, a page, frame or handle is only an id, and a check of that would check nothing.
    const problem = `${call.name} takes a text or a Locator, such as page.locator("body").`;
    return Promise.reject(new AdjudgeError("invalid_argument", problem));
  }
  const { settle, ...options } = Object(call.args.at(-1)) as { settle?: unknown };
  const args = "settle" in Object(call.args.at(-1)) ? call.args.with(-1, options) : call.args;
  const text = settledText(call, [...configured, settle]);
  return text.then((received) => ({ ...call, received, args }));
}
