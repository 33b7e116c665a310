// A thousand assertions at once against judges on loopback, from one worker and from four.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { atMost, duration, table } from "./measure.mjs";

const ASSERTIONS = 1000;
const SERVICE_MS = 20;

/** Each takes a request, and resolves to whether it is answered. `leastMs` is what its limit allows. */
const servers = {
  "Unlimited, 200 ms replies": () => ({ take: () => sleep(200, true) }),
  "50 a second, 200 ms replies"() {
    let times = [];
    const take = () => {
      const now = performance.now();
      times = times.filter((time) => time > now - 1000);
      return times.length < 50 && times.push(now) && sleep(200, true);
    };
    return { take, leastMs: (ASSERTIONS / 50) * 1000 };
  },
  [`One at a time, ${SERVICE_MS} ms each`]() {
    let free = 0;
    const take = () => {
      free = Math.max(free, performance.now()) + SERVICE_MS;
      return sleep(free - performance.now(), true);
    };
    return { take, leastMs: ASSERTIONS * SERVICE_MS };
  },
};

const worker = (count) => `
  import { check } from "adjudge";
  const asked = Array.from({ length: ${count} }, (_, at) => check("No " + at).toMatchTone("warm"));
  console.log((await Promise.all(asked)).filter(({ outcome }) => outcome !== "fail").length);`;

async function measure({ take }, workers) {
  const content = JSON.stringify({ explanation: "Curt.", score: 0.1 });
  let refused = 0;
  const server = createServer(async (request, response) => {
    await text(request);
    if (await take()) return response.end(JSON.stringify({ choices: [{ message: { content } }] }));
    refused++;
    response.writeHead(429, { "retry-after": "1" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const env = { ...process.env, OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}` };
  const args = ["--input-type=module", "--eval", worker(ASSERTIONS / workers)];
  const start = performance.now();
  const runs = Array.from({ length: workers }, () =>
    promisify(execFile)(process.execPath, args, { env }),
  );
  const unchecked = (await Promise.all(runs)).reduce((sum, { stdout }) => sum + Number(stdout), 0);
  server.close();
  return { ms: performance.now() - start, unchecked, refused };
}

const columns = [
  "Judge",
  "Workers",
  "Time",
  "Unchecked",
  "429s",
  "Over its limit's time",
  "Target",
];
const print = table("A thousand assertions on a hosted judge", columns);
for (const [name, create] of Object.entries(servers)) {
  for (const workers of [1, 4]) {
    const server = create();
    const { ms, unchecked, refused } = await measure(server, workers);
    const ratio = ms / server.leastMs;
    const against = server.leastMs ? [`${ratio.toFixed(2)}x`, atMost(ratio, 1.25)] : ["", ""];
    print(name, workers, duration(ms), unchecked, refused, ...against);
    if (unchecked > 0) process.exitCode = 1;
  }
}
