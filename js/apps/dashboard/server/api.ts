// The endpoints that reporters call. Each needs the project's key.
import { type RecordRange, runCore } from "../../../host/wasm/run.js";
import { Refusal } from "../refusal.js";
import { authorize } from "../store/credentials.js";
import { thresholdsOf } from "../store/projects.js";
import type { Receipt } from "../threads/receive.js";
import type { Backend } from "./backend.js";
import { readBody } from "./body.js";
import { type Context, Hono } from "hono";

/** There is no quota, but LLMAssert's format has one. */
const usage = (used: number): object => ({
  evaluations_used: used,
  evaluation_limit: Number.MAX_SAFE_INTEGER,
  plan: "self-hosted",
});

const keyOf = ({ req }: Context): string =>
  /^Bearer +(\S+)$/i.exec(req.header("authorization") ?? "")?.[1] ?? "";

export function api({ db, writer }: Backend): Hono {
  async function receive(context: Context, range: RecordRange | null): Promise<Receipt> {
    authorize(db, keyOf(context), range?.project_slug);
    const body = await readBody(context, runCore().maxIngestBytes());
    return writer.ask("receive", keyOf(context), body, range);
  }

  const app = new Hono();
  app.post("/ingest", async (context) => {
    const { id, stored, duplicates, used } = await receive(context, null);
    return context.json({
      run_id: id,
      evaluations_ingested: stored,
      duplicates,
      usage: usage(used),
    });
  });
  app.post("/ingest/record", async (context) => {
    const { id, stored, duplicates } = await receive(context, { ...context.req.query() });
    return context.json({ run_id: id, tests_ingested: stored, duplicates });
  });
  app.get("/ingest/preflight", (context) => {
    const asked = context.req.query("project_slug");
    const { slug, evaluations } = authorize(db, keyOf(context), asked);
    if (asked === undefined) throw new Refusal(400, "INVALID_PAYLOAD", "project_slug is required.");
    const data = { status: "ok", project: { slug, name: slug }, quota: usage(evaluations) };
    return context.json({ data });
  });
  app.get("/projects/:slug/thresholds", (context) => {
    const all = thresholdsOf(db, authorize(db, keyOf(context), context.req.param("slug")));
    return context.json({ data: Object.fromEntries(all.map(({ name, value }) => [name, value])) });
  });
  return app;
}
