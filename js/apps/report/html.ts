// Makes the report: the bundled page, followed by the run's data.
import { gzipSync } from "node:zlib";
import type { ReportData } from "../../host/wasm/run.js";
import { pageDocument } from "../ui/document.js";

/** The page opens on the first block while the rest still load, and no string grows too long. */
const ENTRIES_PER_BLOCK = 200;

/** As base64, nothing that a model wrote can be read as markup. */
function block(json: string | Uint8Array): string {
  return `<script type="application/gzip">${gzipSync(json).toString("base64")}</script>\n`;
}

/** The pieces of the file, in order. */
export function* reportHtml(data: ReportData): Generator<string> {
  yield pageDocument({ name: "report", title: "adjudge report" }).html;
  yield block(JSON.stringify(data.overview()));
  for (let json; (json = data.takeEntries(ENTRIES_PER_BLOCK));) yield block(json);
}
