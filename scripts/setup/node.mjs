// Puts a Node that runs Vitest 5 on PATH. The package itself needs only Node 20.19.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { announce, npm, prependToPath } from "./commands.mjs";
import { fromCondaForge, toolsFolder } from "./conda.mjs";

const MAJOR = 24;

function runsVitest() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  return (major === 22 && minor >= 12) || major === 24 || major >= 26;
}

function fromNpm() {
  const prefix = join(toolsFolder, `node-${MAJOR}-npm`);
  const bin = join(prefix, "node_modules/node/bin");
  if (!["node", "node.exe"].some((name) => existsSync(join(bin, name)))) {
    announce(`installing Node ${MAJOR} from npm`);
    npm(["install", "--prefix", prefix, "--ignore-scripts=false", `node@${MAJOR}`]);
  }
  return bin;
}

export function setUpNode() {
  // The tests also run the packed package on the Node that the machine came with.
  process.env.ADJUDGE_SYSTEM_NODE = process.execPath;
  prependToPath(
    runsVitest()
      ? dirname(process.execPath)
      : (fromCondaForge(`node-${MAJOR}`, [`nodejs=${MAJOR}`]) ?? fromNpm()),
  );
}
