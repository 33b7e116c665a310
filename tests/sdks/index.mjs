// Every form in which the real SDKs give one exchange with the model of provider.mjs.
//
// Each SDK is a function from that model's URL to its forms, by what they hold: the `first` step,
// which calls a tool, the `last`, which answers, or the `whole` exchange.
export * from "./provider.mjs";

// Nothing here may reach any server but ours.
process.env.MASTRA_TELEMETRY_DISABLED = "1";
process.env.OPENAI_AGENTS_DISABLE_TRACING = "1";
globalThis.AI_SDK_LOG_WARNINGS = false;

const modules = [import("./vendors.mjs"), import("./frameworks.mjs"), import("./mcp.mjs")];
const sdks = Object.assign({}, ...(await Promise.all(modules)));

export async function formsAt(url) {
  const forms = [];
  for (const [sdk, formsOf] of Object.entries(sdks)) {
    for (const [holds, makers] of Object.entries(await formsOf(url))) {
      for (const [name, make] of Object.entries(makers))
        forms.push({ title: `${sdk}: ${name} (${holds})`, holds, make });
    }
  }
  return forms;
}
