// The database as the server uses it. The main thread does only what is quick at any size.
import { describeError } from "../../../host/error.js";
import type { Database } from "../store/database.js";
import { Thread } from "../threads/thread.js";
import type { Given } from "../views/scope.js";

const EXPIRY_INTERVAL_MS = 3_600_000;

export class Backend {
  /** Stores uploads, and deletes. */
  readonly writer: Thread;
  /** Makes the pages that read whole runs. */
  readonly reader: Thread;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly db: Database,
    file: string,
  ) {
    [this.writer, this.reader] = [new Thread(file), new Thread(file)];
  }

  /** Brings what is stored up to date, and from then on deletes the runs that expire. */
  async start(): Promise<void> {
    await this.expireRuns();
    await this.writer.ask("recountListed");
    const warn = (error: unknown): void =>
      console.error(`adjudge: old runs were not deleted: ${describeError(error)}`);
    const expire = (): void => void this.expireRuns().catch(warn);
    this.#timer = setInterval(expire, EXPIRY_INTERVAL_MS);
  }

  async deleteRun(given: Given): Promise<void> {
    await this.writer.ask("deleteRun", given);
    await this.writer.ask("emptyLog");
  }

  async deleteProject(given: Given): Promise<void> {
    while (await this.writer.ask("deleteProject", given));
    await this.writer.ask("emptyLog");
  }

  async expireRuns(): Promise<void> {
    let count = 0;
    while (await this.writer.ask("expireRun")) count++;
    if (count > 0) await this.writer.ask("emptyLog");
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all([this.writer.close(), this.reader.close()]);
    this.db.close();
  }
}
