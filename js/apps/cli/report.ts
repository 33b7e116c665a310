import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { AdjudgeError, describeError, rethrow } from "../../host/error.js";
import { writeWhole } from "../../host/node/write-whole.js";
import { reportHtml } from "../report/html.js";
import { openRecord, RUNS_DIR } from "../../record/store.js";
import { type ReportData, runCore } from "../../host/wasm/run.js";

const DEFAULT_FOLDER = ".adjudge/report";
const DEFAULT_FILE = `${DEFAULT_FOLDER}/index.html`;

const USAGE = `Usage: adjudge report [RECORD...] [--by NAME] [--output FILE]

Writes one self-contained HTML file. Name the records of one run, such as its shards, or a folder,
which stands for its latest run.

  RECORD              Default: ${RUNS_DIR}
  --by NAME           Prints the scores for each value of a column or of \`metadata\`
  -o, --output FILE   Default: ${DEFAULT_FILE}`;

const NO_RUNS = `There is no run to report: ${RUNS_DIR} does not exist here. Run your tests with \
adjudge's reporter first, as in \`npx vitest run --reporter=default \
--reporter=adjudge/vitest/reporter\`, or name the records: \`adjudge report PATH\`.`;

async function save(file: string, pieces: Iterable<string>): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  if (file === DEFAULT_FILE) await writeFile(join(DEFAULT_FOLDER, ".gitignore"), "*\n");
  await writeWhole(file, pieces);
}

function open(records: string[] | undefined, by: string | undefined): ReportData {
  try {
    return new (runCore().ReportData)(openRecord(records), by);
  } catch (thrown) {
    return rethrow(thrown);
  }
}

export async function report(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      by: { type: "string" },
      output: { type: "string", short: "o", default: DEFAULT_FILE },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  const file = values.output;
  // `--output runs/*.json` would otherwise write over the first record.
  if (!/\.html?$/i.test(file)) {
    const problem = `--output must name an .html file, and got ${JSON.stringify(file)}.`;
    throw new AdjudgeError("invalid_argument", problem);
  }
  const named = positionals.length > 0 ? positionals : undefined;
  if (!named && !existsSync(RUNS_DIR)) throw new AdjudgeError("invalid_argument", NO_RUNS);

  const data = open(named, values.by);
  try {
    await save(file, reportHtml(data)).catch((error: unknown) => {
      const problem = `Cannot write ${file}: ${describeError(error)}.`;
      throw new AdjudgeError("invalid_argument", `${problem} Name another file with --output.`);
    });
    console.log(data.text());
    console.log(pathToFileURL(resolve(file)).href);
    return 0;
  } finally {
    data.free();
  }
}
