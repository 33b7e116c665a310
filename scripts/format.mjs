import "./build.mjs";
import { run } from "./setup/commands.mjs";
import { setUpRustLinters } from "./setup/rust.mjs";

setUpRustLinters();
run("cargo", ["fmt", "--all"]);
run("node", ["node_modules/prettier/bin/prettier.cjs", "--write", "--log-level=warn", "."]);
