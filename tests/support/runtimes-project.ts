// One project with every other runtime's tools.
import { createRequire } from "node:module";
import { join } from "node:path";
import { launchOptions } from "./chromium.ts";
import { createProject, pinned, sharedProject } from "./project.ts";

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

/** With `own`, it is an empty folder that no other test uses. */
export async function runtimesProject({ own = false } = {}) {
  const project = await (own ? createProject : sharedProject)(TOOLS);
  const { folder } = project;
  const require = createRequire(join(folder, "package.json"));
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
