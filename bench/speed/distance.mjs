// Edit distance on every script, shape and size, against whichever peer is fastest there.
import { PEERS, race } from "./distance-race.mjs";
import { samplePairs, SCRIPTS, SHAPES } from "./distance-texts.mjs";
import { atLeast, duration, table, times } from "./measure.mjs";

const SIZES = [16, 64, 256, 1_000, 10_000, 100_000];

/** The least speed-up over the fastest peer that a row must show. */
function target(shape, size) {
  if (shape === "near") return { 16: 0.6, 64: 1, 256: 1.5 }[size] ?? 2;
  if (shape === "unrelated") return { 16: 0.6, 64: 2, 256: 4 }[size] ?? 6;
  return 3;
}

const print = table("Edit distance", ["Texts", "adjudge", "Fastest peer", "Speed-up", "Target"]);
for (const script of SCRIPTS) {
  for (const [shape, { shortest }] of Object.entries(SHAPES)) {
    let peers = Object.keys(PEERS);
    for (const size of SIZES.filter((size) => size >= shortest)) {
      const name = `${script}, ${shape}, ${size.toLocaleString("en-US")}`;
      if (!new RegExp(process.env.ONLY ?? "").test(name)) continue;
      const { row, rivals } = race(name, samplePairs(script, shape, size), peers);
      if (size >= 10_000) peers = rivals.map((peer) => peer.name);
      const { ms, peer, peerMs, ratio } = row;
      const goal = atLeast(ratio, target(shape, size));
      print(name, duration(ms), `${duration(peerMs)} (${peer})`, times(ratio), goal);
    }
  }
}
