// Asks a dashboard from an `exit` handler, where no promise settles. A thread sends, and we block.
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from "node:worker_threads";
import type { DashboardReply, DashboardRequest } from "../host/wasm/run.js";
import { ask } from "./dashboard.js";

const THREAD_START_MS = 5000;

export interface Order {
  request: DashboardRequest;
  port: MessagePort;
  done: Int32Array;
}

export function askAtExit(request: DashboardRequest): DashboardReply {
  const { port1, port2: port } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(4));
  const workerData: Order = { request, port, done };
  new Worker(new URL("./request-thread.js", import.meta.url), { workerData, transferList: [port] });
  Atomics.wait(done, 0, 0, THREAD_START_MS + request.delayMs + request.timeoutMs);
  return (receiveMessageOnPort(port1)?.message as DashboardReply | undefined) ?? "timedOut";
}

export async function answerOrder({ request, port, done }: Order): Promise<void> {
  port.postMessage(await ask(request));
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
}
