// Takes an upload from its bytes to the database.
import { Privacy } from "../../../assert/privacy.js";
import { type IngestBatch, type Issue, type RecordRange, runCore } from "../../../host/wasm/run.js";
import { Refusal } from "../refusal.js";
import { authorize } from "../store/credentials.js";
import type { Database } from "../store/database.js";
import { ingest } from "../store/ingest.js";

export interface Receipt {
  id: string;
  stored: number;
  duplicates: number;
  /** The project's evaluations, these included. */
  used: number;
}

/** JavaScript writes half of a cut emoji as an escape that no Rust string can hold. */
const withoutLoneSurrogates = (json: string): string =>
  json.replace(
    /\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(\\ud[89a-f][\da-f]{2})/gi,
    (escape, lone) => (lone ? "\\ufffd" : escape),
  );

function readBatch(body: Uint8Array, range: RecordRange | null): IngestBatch {
  try {
    const json = withoutLoneSurrogates(new TextDecoder().decode(body));
    return new (runCore().IngestBatch)(json, range);
  } catch (thrown) {
    if (!Array.isArray(thrown)) throw thrown;
    const issues = thrown as Issue[];
    const told = issues.slice(0, 3).map(({ path, message }) => `${path} ${message}`);
    const message = `Nothing was stored: ${told.join("; ").replace(/\.$/, "")}.`;
    throw new Refusal(400, "INVALID_PAYLOAD", message, { issues });
  }
}

function redact(json: string): string {
  const privacy = new Privacy();
  try {
    // An empty configuration, so that no setting of this process can turn redaction off.
    privacy.learn({ configs: [[{}]] });
    const given: unknown = JSON.parse(json);
    const hidden = privacy.attempt(given);
    return hidden === given ? json : JSON.stringify(hidden);
  } finally {
    privacy.free();
  }
}

/** With a `range`, the body is a run record. */
export function receive(
  db: Database,
  key: string,
  body: Uint8Array,
  range: RecordRange | null,
): Receipt {
  const batch = readBatch(body, range);
  try {
    const info = batch.redact({ redact });
    return db.transaction(() => {
      // Here too, since the key may have been revoked while the upload waited.
      const stored = ingest(db, authorize(db, key, info.projectSlug), batch, info);
      const used = authorize(db, key).evaluations;
      return { id: info.id, stored, duplicates: info.count - stored, used };
    });
  } finally {
    batch.free();
  }
}
