import { parseArgs } from "node:util";
import { rethrow } from "../../host/error.js";
import { plainHost } from "../../host/host.js";
import { judges } from "../../host/wasm/judge.js";

const USAGE = `Usage: adjudge doctor [--primary-model NAME] [--fallback-model NAME] [--models-dir DIR]

Reads the environment, as a test run would. The options stand for the config fields of those names.`;

export async function doctor(args: string[]): Promise<number> {
  const { values } = parseArgs({
    args,
    options: {
      "primary-model": { type: "string" },
      "fallback-model": { type: "string" },
      "models-dir": { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  const config = {
    primaryModel: values["primary-model"],
    fallbackModel: values["fallback-model"],
    modelsDir: values["models-dir"],
  };
  try {
    console.log(judges().describeJudges(config, plainHost));
    const { healthy, report } = await judges().tryJudge(config, plainHost);
    console.log(report);
    return healthy ? 0 : 1;
  } catch (thrown) {
    rethrow(thrown);
  }
}
