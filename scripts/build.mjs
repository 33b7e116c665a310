// Builds pkg/ as it is released.
import { build } from "./build/index.mjs";

await build("release");
