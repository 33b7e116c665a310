import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { adjudge } from "../support/cli.ts";

test.each(["--version", "-v"])("%s prints the package's version", async (flag) => {
  expect(await adjudge([flag])).toMatchObject({ code: 0, stdout: `${manifest.version}\n` });
});
