// Each test file has a working and a temporary folder of its own, as do the processes that it
// starts. So none meets another's cached verdicts or posts, or writes where the linters are reading.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";

// Short, since Chromium puts a socket there.
const newFolder = () => mkdtempSync(join(inject("scratch"), "f"));

process.chdir(newFolder());
process.env.TMPDIR = process.env.TEMP = newFolder();
