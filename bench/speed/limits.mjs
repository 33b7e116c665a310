// Edit distance on huge texts: stopping early, failing, refusing, and the memory that it takes.
import assert from "node:assert/strict";
import { editDistance, expect } from "adjudge";
import { race } from "./distance-race.mjs";
import { samplePairs } from "./distance-texts.mjs";
import { atMost, cpuMsOf, duration, leastOf, megabytes, table, times } from "./measure.mjs";

let core;
// The package does not export its wasm memory, so this notes the first module that it starts.
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const instance = new Instance(...args);
    core ??= instance.exports;
    return instance;
  },
});

const SIZE = 500_000;
const print = table("Texts of 500,000 characters", ["Case", "adjudge", "Beside it"]);
const pairs = Object.fromEntries(
  ["three edits", "near", "unrelated"].map((shape) => [shape, samplePairs("English", shape, SIZE)]),
);

for (const shape of ["three edits", "unrelated"]) {
  const { ms, peer, peerMs, ratio } = race(shape, pairs[shape], ["ukkonen"], 5).row;
  const beside = `${duration(peerMs)} (${peer}): a speed-up of ${times(ratio)}`;
  print(`\`{ max: 5 }\`, ${shape}`, duration(ms), beside);
}

editDistance(...pairs.near[0]);
// Wasm memory never shrinks, so its size is its peak.
const memory = core.memory.buffer.byteLength;
print("Wasm memory, after an exact count too", megabytes(memory), atMost(memory, 20e6, megabytes));

async function failure(name, [received, expected], pattern) {
  let length;
  const fail = () =>
    assert.throws(
      () => expect(received).toBeAbsoluteCloseTo(expected, { threshold: 2 }),
      ({ message }) => (({ length } = message), pattern.test(message)),
    );
  const [ms] = await leastOf(2, [() => cpuMsOf(fail)]);
  print(name, duration(ms), `A message of ${length} characters`);
}

await failure("A failing assertion, three edits", pairs["three edits"][0], /3 edits apart/);
await failure("A failing assertion, unrelated", pairs.unrelated[0], /at least \d+ edits apart/);
await failure("Refusing 3,000,000 characters", ["a".repeat(3e6), "b"], /over the limit/);
