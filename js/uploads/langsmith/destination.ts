// One LangSmith to upload to. A failure here is a warning, given once a run, and never an error.
import { describeError } from "../../host/error.js";
import { redactTexts } from "../../assert/redact.js";
import { type Example, type Placement, type Switches, runCore } from "../../host/wasm/run.js";
import { type Api, statusOf, type Stored } from "./api.js";
import { type Client, clientApi } from "./client.js";
import { httpApi } from "./http.js";
import { EXPERIMENT_TOPIC } from "./journal.js";
import { configFile } from "./settings.js";

const PARALLEL_REQUESTS = 16;
const LONGEST_CAUSE = 300;

export interface Experiment {
  id: string;
  name: string;
  datasetId: string;
}

/** The run that this worker belongs to. */
export interface Session {
  runId: string;
  /** Prints the first line that any worker gives on `topic`. */
  say(topic: string, line: string): void;
  wasSaid(topic: string): boolean;
  /** The commit under test, under the names that LangSmith shows. */
  checkout(): Promise<object>;
}

export class Destination {
  readonly api: Api;
  readonly #experiments = new Map<string, Promise<Experiment | undefined>>();
  readonly #examples = new Map<string, Promise<true | undefined>>();
  readonly #outage: string;
  #stopped: boolean;

  constructor(
    client: Client | undefined,
    readonly switches: Switches,
    private readonly session: Session,
  ) {
    this.api = client
      ? clientApi(client)
      : httpApi(runCore().langsmithConnection(switches, configFile()));
    this.#outage = `outage ${URL.canParse(this.api.url) ? new URL(this.api.url).host : ""}`;
    this.#stopped = this.session.wasSaid(this.#outage);
  }

  /** Undefined if `work` fails, or if an earlier failure has ended the uploads. */
  async attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return this.#stopped ? undefined : await work();
    } catch (error) {
      this.#report(error);
      return undefined;
    }
  }

  async each<T>(items: T[], work: (item: T) => Promise<unknown>): Promise<void> {
    const queue = items.values();
    const drain = async (): Promise<void> => {
      for (const item of queue) await this.attempt(() => work(item));
    };
    await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, drain));
  }

  #report(error: unknown): void {
    const remedy = runCore().langsmithRemedy(statusOf(error), undefined, 0);
    const fatal = remedy.fatal && (error as { code?: string })?.code !== "invalid_argument";
    const [full = ""] = redactTexts([describeError(error).toWellFormed()], {
      keys: this.api.keys,
    });
    const cause = full.replace(/[\p{Cc}\s]+/gu, " ").slice(0, LONGEST_CAUSE);
    const effect = fatal ? "Uploads have stopped" : "Some results were not uploaded";
    const line = `${effect}, which fails no test. ${cause.replace(/\.$/, "")}.`;
    this.#stopped ||= fatal;
    this.session.say(fatal ? this.#outage : "refusal", `${line} ${remedy.advice}`.trim());
  }

  experiment(where: Placement): Promise<Experiment | undefined> {
    const placement = { ...where, runId: this.session.runId };
    const { name } = runCore().langsmithDataset(placement);
    const key = JSON.stringify([name, where.projectName, where.variant]);
    const opened = this.#experiments.get(key) ?? this.attempt(() => this.#open(placement));
    this.#experiments.set(key, opened);
    return opened;
  }

  /** Other workers may be creating the same dataset and experiment at this moment. */
  async #open(placement: Placement): Promise<Experiment> {
    const [{ api }, core] = [this, runCore()];
    const wanted = core.langsmithDataset(placement);
    const dataset =
      (await api.readDataset(wanted.name)) ??
      (await api.createDataset(wanted)) ??
      (await api.readDataset(wanted.name));
    if (!dataset) throw new Error(`The dataset "${wanted.name}" exists, but cannot be read`);
    const metadata = { ...(await this.session.checkout()), ...placement.metadata };
    for (const candidate of core.langsmithExperiments({ ...placement, metadata }, dataset.id)) {
      const created = await api.createExperiment(candidate);
      const stored = created ?? (await api.readExperiment(candidate.name));
      if (stored && (created ?? core.langsmithIsSameExperiment(candidate, stored))) {
        this.#announce(stored, dataset);
        return { id: stored.id, name: stored.name, datasetId: dataset.id };
      }
    }
    throw new Error("The experiment's name is taken");
  }

  #announce({ id, name, tenant_id: tenant }: Stored, dataset: Stored): void {
    const site = runCore().langsmithWebUrl(this.api.url);
    const page = `${site}/o/${tenant}/datasets/${dataset.id}/compare?selectedSessions=${id}`;
    const [experiment, of] = [JSON.stringify(name), JSON.stringify(dataset.name)];
    const link = site && tenant ? `: ${page}` : "";
    this.session.say(EXPERIMENT_TOPIC + id, `Experiment ${experiment} on dataset ${of}${link}`);
  }

  /** True once `example` is in its dataset as the test declares it. */
  store(example: Example): Promise<true | undefined> {
    const sync = async (): Promise<true> => {
      const stored = await this.api.readExample(example.id);
      if (stored === undefined) await this.api.createExample(example);
      else if (runCore().langsmithExampleDiffers(example, stored)) {
        await this.api.updateExample(example);
      }
      return true;
    };
    const done = this.#examples.get(example.id) ?? this.attempt(sync);
    this.#examples.set(example.id, done);
    return done;
  }
}
