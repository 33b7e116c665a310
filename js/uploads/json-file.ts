// Writes a run as one ingest payload.
import { rmSync, statSync } from "node:fs";
import type { IngestFile, Notice } from "../host/wasm/run.js";
import { describeError } from "../host/error.js";
import { writeFile } from "../host/files.js";

export function writeJsonFile(file: IngestFile, path: string): Notice[] {
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new Error("it is not a regular file");
    }
    const text = file.text();
    // A payload must hold an evaluation, and an earlier run's file must not pass for this one's.
    if (text === undefined) rmSync(path, { force: true });
    else writeFile(path, text);
    return file.notices(path);
  } catch (error) {
    return file.notices(path, describeError(error));
  } finally {
    file.free();
  }
}
