// Follows what a test file starts in Node, to tell at its end whether any of that is still under
// way. Node's own list of active resources cannot: it mixes in the runner's timers.
import type { AsyncHook } from "node:async_hooks";
import { shared } from "../host/shared.js";
import { usersPlaces } from "../host/stack.js";

/** A timer this long is taken for a deadline that nobody cleared. */
const DEADLINE_MS = 10_000;
/** Enough to get past Node's own frames and a small library's. Runners start a timer a test. */
const FRAMES = 14;
/** A timer that a promise's executor starts itself has something waiting for it. */
const IN_A_PROMISE = /node:timers:.*\n.*\n\s*at new Promise|node:timers\/promises/;
/** A connection that a server has accepted was opened by no JavaScript. */
const OPENED = /node:.*(net|tls|child_process|worker)/;

export interface Activity {
  what: string;
  /** The user's lines that started it, innermost first. */
  places?: string[];
  /** Whether it may well stay for ever with nothing waiting for it, as an idle connection does. */
  mayIdle?: boolean;
}

interface Followed {
  isOver(): boolean;
  /** Nothing, if it is no work of the user's. */
  describe(): Activity | undefined;
}

interface Handle {
  hasRef?(): boolean | undefined;
}

interface Timer extends Handle {
  _idleTimeout: number;
  _repeat: number | null;
  _destroyed: boolean;
}

interface Request {
  upgrade?: unknown;
  completed?: boolean;
  aborted?: boolean;
  destroyed?: boolean;
}

/** Work for Node's thread pool. One that runs on the main thread has neither field. */
interface Job {
  ondone?: unknown;
  /** What zlib is working on. */
  buffer?: unknown;
}

const state = shared("activity", () => ({
  followed: [] as Followed[],
  pruneAt: 0,
  /** The ids of the crypto jobs that have not called back. */
  jobs: new Set<number>(),
  stop: undefined as (() => void) | undefined,
}));

function prune(): void {
  state.followed = state.followed.filter((each) => !each.isOver());
  state.pruneAt = 2 * state.followed.length + 100;
}

function follow(followed: Followed): void {
  // Before the push, since Node tells of a handle that it has not finished making.
  if (state.followed.length >= state.pruneAt) prune();
  state.followed.push(followed);
}

function site(): Error {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = FRAMES;
  const error = new Error();
  Error.stackTraceLimit = limit;
  return error;
}

function followTimer(timer: Timer): void {
  if (timer._idleTimeout >= DEADLINE_MS || !timer.hasRef?.()) return;
  const made = site();
  follow({
    isOver: () => timer._destroyed,
    describe() {
      const [places, isAwaited] = [usersPlaces(made.stack), IN_A_PROMISE.test(made.stack ?? "")];
      if (!timer.hasRef?.() || !(places[0] || isAwaited)) return undefined;
      return { what: "a timer", places, mayIdle: Boolean(timer._repeat) && !isAwaited };
    },
  });
}

function followHandle(handle: Handle, what: string, mayIdle: boolean): void {
  const made = site();
  follow({
    // A closed handle says neither yes nor no.
    isOver: () => handle.hasRef?.() === undefined,
    describe: () =>
      handle.hasRef?.() && OPENED.test(made.stack ?? "")
        ? { what, places: usersPlaces(made.stack), mayIdle }
        : undefined,
  });
}

function followJob(id: number, resource: Job, isZlib: boolean): void {
  const job = new WeakRef(resource);
  if (!isZlib) state.jobs.add(id);
  follow({
    isOver() {
      if (isZlib) return !job.deref();
      if (!job.deref()?.ondone) state.jobs.delete(id);
      return !state.jobs.has(id);
    },
    describe: () =>
      !isZlib || job.deref()?.buffer ? { what: "a job of crypto or zlib" } : undefined,
  });
}

function followRequest(message: unknown): void {
  const { request, stream } = message as { request?: Request; stream?: Request };
  const sent = request ?? stream;
  if (!sent || sent.upgrade) return;
  follow({
    isOver: () => Boolean(sent.completed || sent.aborted || sent.destroyed),
    describe: () => ({ what: "an HTTP request" }),
  });
}

const REQUESTS = [
  "undici:request:create",
  "http.client.request.start",
  "http2.client.stream.created",
];

/** Does nothing in a browser, or if it is following already. */
export function followActivity(): void {
  const hooks = globalThis.process?.getBuiltinModule?.("node:async_hooks");
  if (!hooks || state.stop) return;
  const init = (id: number, type: string, _trigger: number, resource: object): void => {
    if (type === "Timeout") followTimer(resource as Timer);
    else if (type === "PROCESSWRAP") followHandle(resource, "a child process", false);
    else if (type === "WORKER") followHandle(resource, "a worker thread", true);
    else if (type === "TCPWRAP") followHandle(resource, "a connection", true);
    else if (type === "ZLIB" || type.endsWith("REQUEST")) followJob(id, resource, type === "ZLIB");
  };
  const options = { init, after: (id: number) => state.jobs.delete(id), trackPromises: false };
  const hook: AsyncHook = hooks.createHook(options).enable();
  const channels = REQUESTS.map(process.getBuiltinModule("node:diagnostics_channel").channel);
  for (const channel of channels) channel.subscribe(followRequest);
  state.stop = () => {
    hook.disable();
    for (const channel of channels) channel.unsubscribe(followRequest);
  };
}

/** For a sandbox that ends before its process does. */
export function stopFollowing(): void {
  state.stop?.();
  state.stop = undefined;
}

export function currentActivity(): Activity[] {
  if (!state.stop) return [];
  prune();
  const usesSystem = process.getActiveResourcesInfo?.().some((name) => name.includes("Req"));
  const all = state.followed.flatMap((each) => each.describe() ?? []);
  return usesSystem ? [...all, { what: "a file operation or a name lookup" }] : all;
}

/** So that what one file has left does not hold up the next. */
export function forgetActivity(): void {
  state.followed = [];
  state.jobs.clear();
}
