// Builds, then runs the example suite as a user with no key would.
import "./build.mjs";
import { attempt } from "./setup/commands.mjs";
import { setUpNode } from "./setup/node.mjs";

setUpNode();
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--root", "examples/support-bot"];
process.exit(attempt("node", vitest, { stdio: "inherit" }) ? 0 : 1);
