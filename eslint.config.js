import js from "@eslint/js";
import { defineConfig, globalIgnores, includeIgnoreFile } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** Each folder of js/ imports only from those before it. */
const LAYERS = [
  "host",
  "assert",
  "record",
  "calls",
  "evals",
  "uploads",
  "runners",
  "apps",
  "entries",
];
const RUNNERS = ["vitest", "playwright"];

function forbidImports(files, regex, message) {
  // An import of types counts too, and so does `import()`.
  const selector = `:matches(ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType)[source.value=/${regex.replaceAll("/", "\\x2f")}/]`;
  return { files, rules: { "no-restricted-syntax": ["error", { selector, message }] } };
}

const layering = LAYERS.slice(0, -1).map((layer, index) => {
  const later = `^(\\.\\./)+(${LAYERS.slice(index + 1).join("|")})/`;
  const regex = layer === "runners" ? later : `${later}|^(vitest|@playwright)`;
  const message = `js/${layer} may not import this. See docs/architecture.md.`;
  return forbidImports([`js/${layer}/**`], regex, message);
});

const runnersApart = RUNNERS.map((runner) => {
  const folders = [...RUNNERS.filter((other) => other !== runner), "apps", "entries"];
  const message = `js/runners/${runner} may not import this. See docs/architecture.md.`;
  return forbidImports([`js/runners/${runner}/**`], `(^|[@/])(${folders.join("|")})(/|$)`, message);
});

export default defineConfig(
  // The tests write and delete there while ESLint walks the folders.
  includeIgnoreFile(`${import.meta.dirname}/.gitignore`),
  globalIgnores(["tests/released/*/"]),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/deno/**"], languageOptions: { globals: globals.denoBuiltin } },
  { files: ["examples/browser/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/jest/**"],
    languageOptions: { globals: globals.jest },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  {
    files: ["js/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  layering,
  runnersApart,
  {
    // A query is a tagged template.
    files: ["js/apps/dashboard/store/*.ts"],
    rules: {
      "@typescript-eslint/no-unused-expressions": ["error", { allowTaggedTemplates: true }],
    },
  },
);
