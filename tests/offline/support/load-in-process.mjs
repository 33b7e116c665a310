// Loads the model described by the argument, as a test worker would, and prints one embedding.
import { load } from "../../../pkg/js/offline/load.js";

const model = await load(JSON.parse(process.argv[2]));
console.log(JSON.stringify(model.embed("red green").finish()));
