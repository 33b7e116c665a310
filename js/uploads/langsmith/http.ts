// Reaches LangSmith with the endpoint and key in the environment.
import { clock, sleep } from "../../host/natives.js";
import { fetch } from "../../host/network.js";
import { type Connection, type Example, runCore } from "../../host/wasm/run.js";
import { type Api, inTime, statusOf, type Stored, TimedOut, unless } from "./api.js";
import { asVersion2, byEither, findInPages, type Page } from "./versions.js";

class Refusal extends Error {
  readonly status: number;
  readonly retryAfter: string | null;

  constructor({ status, headers }: Response, body: string) {
    super(`HTTP ${status} ${body}`.trim());
    this.status = status;
    this.retryAfter = headers.get("retry-after");
  }
}

const asStored = (text: string): Stored => JSON.parse(text) as Stored;

export function httpApi({ url, platformUrl, v2Url, headers, problem }: Connection): Api {
  async function send(
    method: string,
    address: string,
    body?: string,
    contentType = "application/json",
  ): Promise<string> {
    if (problem) throw new Error(problem);
    const once = async (signal: AbortSignal): Promise<string> => {
      const response = await fetch(address, {
        method,
        headers: body ? [...headers, ["content-type", contentType]] : headers,
        body,
        // A redirect would carry the key to a host that the user did not choose.
        redirect: "manual",
        signal,
      });
      const text = await response.text();
      if (!response.ok) throw new Refusal(response, text);
      return text;
    };
    for (let retries = 0; ; retries++) {
      try {
        return await inTime(once);
      } catch (error) {
        const { retryAfter } = error as Partial<Refusal>;
        const { waitMs } = runCore().langsmithRemedy(statusOf(error), retryAfter, retries);
        if (waitMs === undefined || error instanceof TimedOut) throw error;
        await sleep(waitMs);
      }
    }
  }

  const get = async <T>(path: string): Promise<T> => JSON.parse(await send("GET", url + path)) as T;
  const post = (path: string, body: string): Promise<string> => send("POST", url + path, body);
  const find = async (path: string, name: string): Promise<Stored | undefined> =>
    (await get<Stored[]>(`${path}?${new URLSearchParams({ limit: "1", name })}`))[0];
  const create = (path: string, payload: object): Promise<Stored | undefined> =>
    post(path, JSON.stringify(payload)).then(asStored, unless(409));

  const sessions = `${v2Url}/sessions`;
  const listSessions = async (query: Record<string, string>): Promise<Page> =>
    JSON.parse(await send("GET", `${sessions}?${new URLSearchParams(query)}`)) as Page;
  const createSession = (payload: object): Promise<Stored | undefined> =>
    send("POST", sessions, JSON.stringify(payload)).then(asStored, unless(409));

  function sendExample(method: string, example: Example, createdAt?: string): Promise<string> {
    const { body, contentType } = runCore().langsmithExampleForm(example, createdAt);
    const address = `${platformUrl}/datasets/${example.dataset_id}/examples`;
    return send(method, address, body, contentType);
  }
  const now = (): string => new Date(clock.sinceEpoch()).toISOString();

  return {
    url,
    keys: headers.flatMap(([name, value]) => (name === "x-api-key" ? [value] : [])),
    readDataset: (name) => find("/datasets", name),
    createDataset: (dataset) => create("/datasets", dataset),
    readExperiment: (name) =>
      byEither(
        () => findInPages(name, listSessions),
        () => find("/sessions", name),
      ).catch(unless(404)),
    createExperiment: (experiment) =>
      byEither(
        () => createSession(asVersion2(experiment)),
        () => create("/sessions", experiment),
      ),
    readExample: (id) => get(`/examples/${id}`).catch(unless(404)),
    createExample: (example) => sendExample("POST", example, now()).catch(unless(409)),
    updateExample: (example) => sendExample("PATCH", example),
    // A conflict here means that an earlier try arrived after all.
    sendRuns: (body) => post("/runs/batch", body).catch(unless(409)),
    sendFeedback: (body) => post("/feedback", body).catch(unless(409)),
    flush: async () => {},
  };
}
