// Redaction of what belongs to no test.
import type { Knowledge } from "../host/wasm/core.js";
import { Privacy } from "./privacy.js";

/** Hides keys and personal data in plain JSON, with one placeholder for each value throughout. */
export function redactData<T>(data: T, known: Knowledge = {}): T {
  const privacy = new Privacy();
  try {
    privacy.learn(known);
    return privacy.data(data);
  } finally {
    privacy.free();
  }
}

export function redactTexts(texts: string[], known?: Knowledge): string[] {
  return redactData(
    texts.map((text) => text.toWellFormed()),
    known,
  );
}
