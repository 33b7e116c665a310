// A lock between processes: a directory, which its holder touches every second.
//
// Lock libraries call the global timers and `Date`, which a test may have faked. A waiter here
// never compares clocks either: it only watches whether the directory's time still changes.
import { fileSystem } from "../files.js";
import { AbortController, clock, sleep } from "../natives.js";

const HEARTBEAT_MS = 1_000;
const ABANDONED_MS = 10_000;
const POLL_MS = 100;
const QUIET_WAIT_MS = 3_000;

/** Where no lock can be made, as in a read-only folder, `work` runs without one. */
export async function withLock<T>(
  path: string,
  work: () => Promise<T>,
  onWait = ignore,
): Promise<T> {
  if (!(await acquire(path, onWait).catch(() => false))) return work();
  const finished = new AbortController();
  const heartbeat = beat(path, finished.signal);
  try {
    return await work();
  } finally {
    finished.abort();
    await heartbeat;
    await fileSystem().promises.rmdir(path).catch(ignore);
  }
}

async function acquire(path: string, onWait: () => void): Promise<true> {
  const { mkdir, rmdir, stat } = fileSystem().promises;
  await mkdir(process.getBuiltinModule("node:path").dirname(path), { recursive: true });
  let announceAt = clock.now() + QUIET_WAIT_MS;
  let last = { touched: undefined as number | undefined, seenAt: clock.now() };
  while (!(await mkdir(path).then(() => true, tolerate("EEXIST")))) {
    const touched = (await stat(path).catch(tolerate("ENOENT")))?.mtimeMs;
    if (touched !== last.touched) {
      last = { touched, seenAt: clock.now() };
    } else if (clock.now() - last.seenAt > ABANDONED_MS) {
      await rmdir(path).catch(tolerate("ENOENT"));
      continue;
    }
    if (clock.now() > announceAt) {
      announceAt = Infinity;
      onWait();
    }
    await sleep(POLL_MS);
  }
  return true;
}

async function beat(path: string, finished: AbortSignal): Promise<void> {
  while (!finished.aborted) {
    const seconds = clock.sinceEpoch() / 1000;
    await fileSystem().promises.utimes(path, seconds, seconds).catch(ignore);
    await sleep(HEARTBEAT_MS, finished);
  }
}

function tolerate(code: string): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (error.code !== code) throw error;
    return undefined;
  };
}

/** The lock may have been taken over, which costs at most the same work twice. */
function ignore(): void {}
