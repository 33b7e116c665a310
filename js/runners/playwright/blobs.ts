// Which shards a merge of blob reports has. Playwright does not tell a reporter, but it unpacks
// each blob's events beside the blob, and the first event names the shard.
import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import type { MergedShard } from "../../host/wasm/run.js";

/** Some file systems round a file's time down. */
const CLOCK_SLACK_MS = 20;

interface Metadata {
  params?: { name?: string; shard?: { current: number; total: number } };
}

function firstEvent(path: string): Metadata {
  const [file, start] = [openSync(path, "r"), Buffer.alloc(16_384)];
  try {
    const [line = ""] = start.toString("utf8", 0, readSync(file, start)).split("\n");
    return JSON.parse(line) as Metadata;
  } catch {
    return {};
  } finally {
    closeSync(file);
  }
}

export function mergedShards(): MergedShard[] {
  const isFolder = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const args = process.argv.slice(process.argv.indexOf("merge-reports") + 1);
  const isOwn = (arg: string, at: number): boolean => !/^-(c|-config)$/.test(args[at - 1] ?? "");
  const folder = args.filter(isOwn).find(isFolder) ?? ".";
  // An earlier merge may have left the events of a blob that is gone.
  const isFresh = (path: string): boolean =>
    path.endsWith(".jsonl") && statSync(path).mtimeMs >= performance.timeOrigin - CLOCK_SLACK_MS;
  const paths = readdirSync(folder).map((name) => join(folder, name));
  return paths.filter(isFresh).flatMap((path) => {
    const { name: label = "", shard } = firstEvent(path).params ?? {};
    return shard ? { label, index: shard.current, count: shard.total } : [];
  });
}
