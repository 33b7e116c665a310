// Reads the data that js/apps/report/html.ts put after this script, and shows it.
import type { VNode } from "preact";
import type { Entry, RunOverview } from "../../../host/wasm/run.js";
import { EmptyState } from "../../ui/blocks.js";
import { mount, Shell } from "../../ui/shell.js";
import { RunView } from "./run-view.js";

const show = (page: VNode): void => mount(<Shell section="report">{page}</Shell>);

async function unpack({ textContent }: Element): Promise<unknown> {
  const binary = atob(textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(json).json();
}

async function load(): Promise<void> {
  const [head, ...blocks] = document.querySelectorAll('script[type="application/gzip"]');
  if (!head) throw new Error("no data");
  const overview = (await unpack(head)) as RunOverview;
  const entries: Entry[] = [];
  for (const block of blocks) {
    const isFirst = entries.length === 0;
    entries.push(...((await unpack(block)) as Entry[]));
    block.remove();
    if (isFirst) show(<RunView overview={overview} entries={[...entries]} loading />);
  }
  const { passed, failed, inconclusive, skipped } = overview.totals;
  const total = passed + failed + inconclusive + skipped;
  if (entries.length < total) throw new Error("tests are missing");
  show(<RunView overview={overview} entries={entries} />);
}

load().catch((error: unknown) =>
  show(
    <EmptyState title="This report cannot be read">
      <p>
        The file is damaged or cut short. Make it again with <code>npx adjudge report</code>.
      </p>
      <p class="small">{String(error)}</p>
    </EmptyState>,
  ),
);
