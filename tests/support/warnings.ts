import { onTestFinished, vi } from "vitest";

/** Collects what the current test writes to stderr. */
export function captureWarnings() {
  const warnings = [];
  const spy = vi
    .spyOn(process.stderr, "write")
    .mockImplementation((text) => warnings.push(text) > 0);
  onTestFinished(() => spy.mockRestore());
  return warnings;
}
