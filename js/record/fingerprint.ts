// Short names for users' values, by which a row is recognized in another run.
import { redactData } from "../assert/redact.js";
import { Snapshots } from "./snapshot.js";

/** FNV-1a. A worker may be a browser's, which has no synchronous digest. */
function hash(text: string, seed: number): string {
  let state = seed;
  for (let at = 0; at < text.length; at++) state = Math.imul(state ^ text.charCodeAt(at), 16777619);
  return (state >>> 0).toString(16).padStart(8, "0");
}

function inOrder(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const jsonOf = (value: unknown): string =>
  JSON.stringify(new Snapshots().take(value) ?? null, inOrder);

const sixteenBits = (json: string): string => hash(json, 0x811c9dc5).slice(0, 4);

/** Enough to tell a few values apart, and too short to confirm a guess at a card or a key. */
export function tieBreaker(value: unknown): string {
  return sixteenBits(jsonOf(value));
}

/** Personal data counts only in its tie-breaker, since a full hash could be searched for it. */
export function fingerprint(value: unknown): string {
  const json = jsonOf(value);
  const redacted = JSON.stringify(redactData(JSON.parse(json), { configs: [[{ redact: true }]] }));
  return hash(redacted, 0x811c9dc5) + hash(redacted, 0x9e3779b9) + sixteenBits(json);
}
