// One project with every other runtime's tools, installed by the first test file that asks.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inject } from "vitest";
import { launchOptions } from "./chromium.ts";
import { createProject, pinned, projectAt } from "./project.ts";

// Not development dependencies, so that building the package doesn't download them.
const TOOLS = [
  "deno@2.9.6",
  "jest@30.5.2",
  "publint@0.3.25",
  "@arethetypeswrong/cli@0.18.5",
  pinned("@playwright/test"),
  pinned("vite"),
  pinned("vitest"),
  pinned("vitest").replace("vitest", "@vitest/browser-playwright"),
];

export async function runtimesProject() {
  const folder = join(inject("scratch"), "runtimes");
  const finished = join(folder, "finished");
  if (mkdirSync(folder, { recursive: true })) {
    await createProject(TOOLS, folder).finally(() => writeFileSync(finished, ""));
  }
  while (!existsSync(finished)) await sleep(100);
  const project = projectAt(folder);
  const require = createRequire(finished);
  const denoEnv = { DENO_DIR: join(folder, ".deno"), DENO_NO_UPDATE_CHECK: "1" };
  return {
    ...project,
    require,
    deno: (args, env) => project.exec("deno", args, { ...denoEnv, ...env }),
    launchChromium: () => require("playwright").chromium.launch(launchOptions()),
    /** Writes a configuration that runs the tests in `root` in Vitest's browser mode. */
    useBrowserMode(root) {
      const config = `import { playwright } from "@vitest/browser-playwright";
        const provider = playwright({ launchOptions: ${JSON.stringify(launchOptions())} });
        const instances = [{ browser: "chromium" }];
        const browser = { enabled: true, headless: true, screenshotFailures: false, provider, instances };
        export default { cacheDir: ".vite", test: { browser } };`;
      project.write(`${root}/browser.config.js`, config);
      return ["--root", root, "--config", "browser.config.js"];
    },
  };
}
