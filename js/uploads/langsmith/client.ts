// Reaches LangSmith through the user's `Client`, so that all of its settings apply: endpoint, key,
// workspace, `fetch`, anonymizer, sampling and retries.
import { type Api, inTime, REPLY_LIMIT_MS, type Stored, unless } from "./api.js";
import { asVersion2, byEither, findInPages, type Page } from "./versions.js";

/** The part of LangSmith's `Client` that is used. The package is not a dependency. */
export interface Client {
  apiUrl?: string;
  apiKey?: string;
  readDataset(query: object): Promise<Stored>;
  createDataset(name: string, options: object): Promise<Stored>;
  readProject(query: object): Promise<Stored>;
  createProject(project: object): Promise<Stored>;
  /** Reading it warns if the server is old, so the older methods are tried first. */
  sessions?: {
    createV2?(experiment: object): Promise<Stored>;
    listV2?(query: object): PromiseLike<Page>;
  };
  readExample(id: string): Promise<unknown>;
  createExample(example: object): Promise<unknown>;
  updateExample(id: string, update: object): Promise<unknown>;
  createRun(run: object): Promise<unknown>;
  createFeedback(runId: unknown, key: unknown, options: object): Promise<unknown>;
  awaitPendingTraceBatches(): Promise<unknown>;
  flush?(): Promise<unknown>;
}

type Payload = Record<string, unknown>;

/** For a dataset, the client says this with a plain `Error`. */
function unlessMissing(error: unknown): undefined {
  if (!/not found/i.test(String(error))) unless(404)(error);
}

/** For a `Client` that is too old to have a method. */
function lacking(): never {
  throw Object.assign(new Error("Upgrade the langsmith package"), { status: 404 });
}

export function clientApi(client: Client): Api {
  const read = <T>(call: () => Promise<T>): Promise<T | undefined> =>
    inTime(call).catch(unlessMissing);
  const create = <T>(call: () => Promise<T>): Promise<T | undefined> =>
    inTime(call).catch(unless(409));

  return {
    url: client.apiUrl ?? "",
    keys: keysOf(client),
    readDataset: (datasetName) => read(() => client.readDataset({ datasetName })),
    createDataset: ({ name, description, extra: { metadata } }) =>
      create(() => client.createDataset(name, { description, metadata })),
    readExperiment: (projectName) =>
      read(() =>
        byEither<Stored | undefined>(
          () => client.readProject({ projectName }),
          () => findInPages(projectName, (query) => client.sessions?.listV2?.(query) ?? lacking()),
        ),
      ),
    createExperiment: (experiment) =>
      create(() =>
        byEither(
          () =>
            client.createProject({
              projectName: experiment.name,
              description: experiment.description,
              referenceDatasetId: experiment.reference_dataset_id,
              metadata: experiment.extra.metadata,
            }),
          async () => client.sessions?.createV2?.(asVersion2(experiment)) ?? lacking(),
        ),
      ),
    readExample: (id) => read(() => client.readExample(id)),
    createExample: (example) => create(() => client.createExample(example)),
    updateExample: ({ id, ...update }) => inTime(() => client.updateExample(id, update)),
    async sendRuns(body) {
      for (const { session_name, ...run } of (JSON.parse(body) as { post: Payload[] }).post) {
        await inTime(() => client.createRun({ ...run, project_name: session_name }));
      }
    },
    sendFeedback(body) {
      const { run_id, key, score, value, comment, correction, ...rest } = JSON.parse(body) as {
        feedback_source: Payload;
      } & Payload;
      return create(() =>
        client.createFeedback(run_id, key, {
          ...{ score, value, comment, correction },
          feedbackConfig: rest.feedbackConfig,
          feedbackId: rest.id,
          traceId: rest.trace_id,
          sessionId: rest.session_id,
          startTime: rest.start_time,
          feedbackSourceType: rest.feedback_source.type,
          sourceInfo: rest.feedback_source.metadata,
        }),
      );
    },
    flush: () =>
      inTime(async () => {
        await client.flush?.();
        await client.awaitPendingTraceBatches();
      }, 2 * REPLY_LIMIT_MS),
  };
}

/** The key of a LangSmith `Client`, which the redactor cannot find in the environment. */
export function keysOf(client: object | undefined): string[] {
  const { apiKey } = Object(client) as { apiKey?: unknown };
  return typeof apiKey === "string" ? [apiKey] : [];
}
