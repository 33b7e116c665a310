// Bundles each js/NAME/page/ into one script and one style sheet, in pkg/js/NAME/page/.
// Run it alone for a quick rebuild of the pages, without `tsc`.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "lightningcss";
import { build } from "rolldown";
import { root } from "./setup/commands.mjs";

/** The licences of the packages among a bundle's modules, as a comment. */
function notices(moduleIds) {
  const folders = moduleIds.flatMap(
    (id) => /.*node_modules.(@[^/\\]+.)?[^/\\]+/.exec(id)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].sort().map((folder) => {
    const { name } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    return `Includes ${name}. ${readFileSync(join(folder, licence), "utf8").trim()}`;
  });
  return `/*! ${texts.join("\n\n")} */\n`;
}

const BYTES = /^#wasm\/(.+-bytes)$/;

/** The package holds each wasm module once, so a page reads it from an element of that name. */
const bytesFromDocument = {
  name: "bytes-from-document",
  resolveId: (id) => (BYTES.test(id) ? id : null),
  load: (id) =>
    BYTES.test(id)
      ? id.replace(BYTES, 'export const base64 = document.getElementById("$1").textContent;')
      : null,
};

async function bundlePage(name) {
  const source = join(root, "js", name, "page");
  const { output } = await build({
    input: join(source, "main.tsx"),
    platform: "browser",
    plugins: [bytesFromDocument],
    write: false,
    output: { format: "esm", minify: true, codeSplitting: false },
  });
  const [{ code, moduleIds }] = output;
  const style = bundle({ filename: join(source, "style.css"), minify: true });

  const target = join(root, "pkg/js", name, "page");
  rmSync(target, { recursive: true, force: true });
  mkdirSync(target, { recursive: true });
  writeFileSync(join(target, "main.js"), notices(moduleIds) + code);
  writeFileSync(join(target, "style.css"), style.code);
}

/** The dashboard uses a small part of its HTTP framework, and only that part ships. */
async function bundleFramework() {
  const file = "js/dashboard/server/framework";
  const { output } = await build({
    input: join(root, `${file}.ts`),
    platform: "node",
    write: false,
    output: { format: "esm", minify: true, codeSplitting: false },
  });
  writeFileSync(join(root, `pkg/${file}.js`), notices(output[0].moduleIds) + output[0].code);
}

await bundleFramework();
for (const name of readdirSync(join(root, "js"))) {
  if (existsSync(join(root, "js", name, "page/main.tsx"))) await bundlePage(name);
}
// The components import packages that users don't have, so only the bundles ship.
rmSync(join(root, "pkg/js/ui"), { recursive: true, force: true });
