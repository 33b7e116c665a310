// Carries the requests of crates/run to a dashboard, and its replies back.
import { AdjudgeError, describeError, rethrow } from "../host/error.js";
import { send } from "../host/http.js";
import { sleep } from "../host/natives.js";
import { toData } from "../assert/values.js";
import { warn } from "../host/warn.js";
import {
  type DashboardClient,
  type DashboardReply,
  type DashboardRequest,
  type DashboardUpload,
  type Notice,
  type RemoteThresholds,
  type RunRecord,
  runCore,
} from "../host/wasm/run.js";
import type { ReporterOptions } from "../record/options.js";

export async function ask(request: DashboardRequest): Promise<DashboardReply> {
  if (request.delayMs > 0) await sleep(request.delayMs);
  return send(request).catch((error: unknown) => ({ failed: describeError(error) }));
}

/** Nothing in local-only mode. Throws on a bad option. */
export function openDashboard(options: ReporterOptions): DashboardClient | undefined {
  try {
    return runCore().DashboardClient.open(toData(options));
  } catch (thrown) {
    rethrow(thrown);
  }
}

export async function fetchThresholds(dashboard: DashboardClient): Promise<RemoteThresholds> {
  let reply = await ask(dashboard.thresholdsRequest());
  for (let retries = 0, again; (again = dashboard.thresholdsRetry(reply, retries)); retries++)
    reply = await ask(again);
  return dashboard.readThresholds(reply);
}

export async function preflight(dashboard: DashboardClient): Promise<Notice | null> {
  const request = dashboard.preflightRequest();
  const reply = request && (await ask(request));
  return reply && dashboard.readPreflight(reply);
}

export async function requirePreflight(options: ReporterOptions): Promise<void> {
  const dashboard = openDashboard({ ...options, preflight: "fail", onQuotaExhausted: "fail" });
  if (!dashboard) throw new AdjudgeError("bad_key", "preflightCheck needs an `apiKey`.");
  const notice = await preflight(dashboard);
  if (notice?.level === "error") throw new AdjudgeError("request_rejected", notice.text);
  if (notice) warn(`adjudge: ${notice.text}`);
}

/** Nothing if the dashboard turns out not to take this format. */
async function sendAll(batches: DashboardUpload): Promise<Notice[] | undefined> {
  try {
    for (let request; (request = batches.request());) batches.answer(await ask(request));
    return batches.isTooOld() ? undefined : batches.notices();
  } finally {
    batches.free();
  }
}

export async function upload(
  dashboard: DashboardClient,
  record: RunRecord,
  metadata: unknown,
): Promise<Notice[]> {
  const whole = dashboard.uploadRecord(record);
  const notices = whole && (await sendAll(whole));
  return notices ?? (await sendAll(dashboard.uploadChecks(record, metadata))) ?? [];
}

export type AskNow = (request: DashboardRequest) => DashboardReply;

/** Corrects a run that was uploaded. Each batch holds the run's errors, so one is enough. */
export function amend(dashboard: DashboardClient, record: RunRecord, askNow: AskNow): Notice[] {
  const batches = dashboard.uploadRecord(record);
  if (!batches) return [];
  for (let request; !batches.hasSent() && (request = batches.request());)
    batches.answer(askNow(request));
  return batches.hasSent() || batches.isTooOld() ? [] : batches.notices();
}
