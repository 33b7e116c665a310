#!/usr/bin/env node
import { createRequire } from "node:module";
import { describeError } from "../host/error.js";

interface Command {
  summary: string;
  /** Loads the command, which takes its arguments and gives the exit code. */
  load: () => Promise<(args: string[]) => number | Promise<number>>;
}

const commands = new Map<string, Command>(
  Object.entries({
    init: {
      summary: "Add the reporter and a first test to this project",
      load: async () => (await import("../apps/cli/init.js")).init,
    },
    record: {
      summary: "Run your tests so that they write, refresh or prune recordings",
      load: async () => (await import("../apps/cli/record.js")).record,
    },
    calibrate: {
      summary: "Measure a matcher and its judge against your own labelled rows",
      load: async () => (await import("../apps/cli/calibrate.js")).calibrate,
    },
    compare: {
      summary: "Compare two runs, and exit with 1 on a regression beyond noise",
      load: async () => (await import("../apps/cli/compare.js")).compare,
    },
    doctor: {
      summary: "Say which judge would be used and why, and try it once",
      load: async () => (await import("../apps/cli/doctor.js")).doctor,
    },
    models: {
      summary: "Download the offline judge's models ahead of time, or list them",
      load: async () => (await import("../apps/cli/models.js")).models,
    },
    playground: {
      summary: "Try the matchers in a browser, or write that page for hosting",
      load: async () => (await import("../apps/cli/playground.js")).playground,
    },
    report: {
      summary: "Write the latest run, or the records named, as one HTML file",
      load: async () => (await import("../apps/cli/report.js")).report,
    },
    serve: {
      summary: "Run the dashboard, to which reporters upload their results",
      load: async () => (await import("../apps/cli/serve.js")).serve,
    },
    keys: {
      summary: "Create, list and revoke the dashboard's keys, or get a sign-in link",
      load: async () => (await import("../apps/cli/keys.js")).keys,
    },
  }),
);

function usage(): string {
  const lines = [...commands].map(([name, { summary }]) => `  ${name.padEnd(12)}${summary}`);
  return ["Usage: adjudge COMMAND", "       adjudge --version", "", ...lines].join("\n");
}

async function main([name = "--help", ...args]: string[]): Promise<number> {
  const command = commands.get(name);
  if (command) return (await command.load())(args);
  if (["--help", "-h", "help"].includes(name)) {
    console.log(usage());
    return 0;
  }
  if (["--version", "-v", "version"].includes(name)) {
    const manifest = createRequire(import.meta.url)("adjudge/package.json") as { version: string };
    console.log(manifest.version);
    return 0;
  }
  console.error(`adjudge: there is no command ${JSON.stringify(name)}.\n\n${usage()}`);
  return 2;
}

process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`adjudge: ${describeError(error)}`);
  return 2;
});
