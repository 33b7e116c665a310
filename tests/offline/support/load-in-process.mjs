// Loads the model described by the argument, as a test worker would, and prints one embedding.
import { load } from "../../../js/host/models/load.ts";
import { embedWith } from "./embed.mjs";

const loaded = await load(JSON.parse(process.argv[2]));
console.log(JSON.stringify(await embedWith(loaded, "red green")));
