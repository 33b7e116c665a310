// One project with all that the docs import, and TypeScript's view of the package installed there.
import { join } from "node:path";
import ts from "typescript";
import { PLAYWRIGHT } from "./playwright-project.ts";
import { createProject, pinned } from "./project.ts";
import { VITEST } from "./vitest-project.ts";

const LIBRARIES = [
  "@types/node",
  "ai",
  "@ai-sdk/openai",
  "autoevals",
  "langsmith",
  "openai",
  "zod",
];

export const typedProject = () =>
  createProject([VITEST, PLAYWRIGHT, "@jest/globals@30", ...LIBRARIES.map(pinned)]);

const OPTIONS = {
  strict: true,
  skipLibCheck: true,
  noEmit: true,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  // JavaScript is checked only for its syntax.
  allowJs: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
  types: ["node"],
};

/** Writes `files`, and opens them as an editor would. */
export function openInEditor(project, files) {
  const pathOf = (name) => join(project.folder, name).replaceAll("\\", "/");
  for (const [name, text] of Object.entries(files)) project.write(name, text);
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCurrentDirectory: () => project.folder,
    getCompilationSettings: () => OPTIONS,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => Object.keys(files).map(pathOf),
    getScriptVersion: () => "1",
    getScriptSnapshot: (path) =>
      ts.sys.fileExists(path) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(path)) : undefined,
  });
  return {
    hover(name, position) {
      const { displayParts, documentation, tags } = service.getQuickInfoAtPosition(
        pathOf(name),
        position,
      );
      const example = tags?.find((tag) => tag.name === "example")?.text;
      const [type, says, shows] = [displayParts, documentation, example].map(
        ts.displayPartsToString,
      );
      return { type, says, shows };
    },
    /** Each error's line from 1, the code that it underlines, and its message. */
    errors: (name) =>
      [
        ...service.getSyntacticDiagnostics(pathOf(name)),
        ...service.getSemanticDiagnostics(pathOf(name)),
      ].map(({ file, start, length, messageText }) => ({
        line: file.getLineAndCharacterOfPosition(start).line + 1,
        at: file.text.slice(start, start + length),
        message: ts.flattenDiagnosticMessageText(messageText, "\n"),
      })),
  };
}
