// Which shards a merge of blob reports has. Only the blobs' default names say.
import { readdirSync } from "node:fs";
import type { MergedShard } from "../../host/wasm/run.js";

export function shardsIn(folder: string): MergedShard[] {
  return readdirSync(folder).flatMap((name) => {
    const [, label = "", index, count] = /^blob(.*)-(\d{1,6})-(\d{1,6})\.json$/.exec(name) ?? [];
    return index ? { label, index: Number(index), count: Number(count) } : [];
  });
}
