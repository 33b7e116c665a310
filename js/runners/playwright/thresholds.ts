// Carries the dashboard's thresholds from the reporter to the workers. Playwright does not wait
// for a reporter, so it opens a channel at once, and sends them when the dashboard has answered.
import { Channel } from "../../host/channel.js";
import { readEnv } from "../../host/env.js";
import { AdjudgeError } from "../../host/error.js";
import { sleep } from "../../host/natives.js";
import type { RemoteThresholds } from "../../host/wasm/run.js";

const CHANNEL_NAME = "ADJUDGE_THRESHOLDS_CHANNEL";
const POLL_MS = 20;

/** Makes the workers that start from now on wait for `fetched`. Returns what undoes that. */
export function shareThresholds(fetched: Promise<RemoteThresholds>): () => Promise<void> {
  const channel = new Channel((process.env[CHANNEL_NAME] = `thresholds-${crypto.randomUUID()}`));
  channel.send("");
  const sent = fetched.then((thresholds) => channel.send(`${JSON.stringify(thresholds)}\n`));
  // No worker may be left waiting. The error comes out at the end of the run.
  sent.catch(() => channel.remove());
  return () => {
    delete process.env[CHANNEL_NAME];
    return sent.finally(() => channel.remove());
  };
}

async function waitFor(channel: Channel): Promise<RemoteThresholds["byKind"]> {
  while (channel.exists) {
    const text = channel.receive();
    if (text) {
      const { byKind, notice } = JSON.parse(text) as RemoteThresholds;
      if (notice?.level === "error") throw new AdjudgeError("bad_endpoint", notice.text);
      return byKind;
    }
    await sleep(POLL_MS);
  }
  return {};
}

let thresholds: ReturnType<typeof waitFor> | undefined;

/** Nothing unless a reporter is fetching them. */
export function remoteThresholds(): typeof thresholds {
  const name = readEnv(CHANNEL_NAME);
  return name ? (thresholds ??= waitFor(new Channel(name))) : undefined;
}
