// Each key's mean and distribution. A key or a bar narrows the list of tests.
import type { VNode } from "preact";
import type { KeyDistribution, RunOverview } from "../../../host/wasm/run.js";
import { Capped, Facts } from "../../ui/blocks.js";
import { Distribution } from "../../ui/distribution.js";
import { count, counted, measure, measureBeside, ofVariant } from "../../ui/format.js";
import { Text, visible } from "../../ui/text.js";
import { NOTHING, type Steering } from "./view.js";

function Key(props: KeyDistribution & Steering & { hasVariants: boolean }): VNode {
  const { stats, variant, bins, view, change, hasVariants } = props;
  const { key, mean, standardError, inconclusive, lowerIsBetter } = stats;
  const name = ofVariant(key, variant);
  const owner = variant ?? (hasVariants ? NOTHING : "");
  const isChosen = view.key === key && (!view.variant || view.variant === owner);
  const failed = bins.reduce((sum, bin) => sum + bin.failed, 0);
  const low = bins.reduce((sum, bin) => sum + bin.low, 0);
  const facts = [
    counted(stats.count, "score"),
    failed > 0 && <span class="fail toned">failed in {counted(failed, "test")}</span>,
    low > 0 && <span class="low toned">low in {counted(low, "test")}</span>,
    inconclusive > 0 && <span class="inconclusive toned">{count(inconclusive)} inconclusive</span>,
    lowerIsBetter && "lower is better",
  ];
  return (
    <div class={isChosen ? "card key chosen" : "card key"}>
      <div class="key-head">
        <code class="grow">
          <Text>{name}</Text>
        </code>
        <b>{measure(mean)}</b>
        {standardError !== undefined && (
          <span class="muted small">± {measureBeside(standardError, mean)}</span>
        )}
      </div>
      <Facts items={facts} />
      {bins.length > 0 && (
        <Distribution
          label={`Tests by their score for ${visible(name)}`}
          bins={bins}
          selected={isChosen && view.bin ? Number(view.bin) : undefined}
          onSelect={(bin) =>
            change(
              bin === undefined
                ? { key: "", bin: "", variant: "" }
                : { key, bin: `${bin}`, variant: owner },
            )
          }
        />
      )}
    </div>
  );
}

export function Scores({
  overview,
  ...steering
}: Steering & { overview: RunOverview }): VNode | null {
  const { keys, judges } = overview;
  if (keys.length === 0) return null;
  return (
    <aside class="stack tight" aria-label="Scores">
      <div class="section-head">
        <h2>Scores</h2>
        <span class="muted small">mean ± standard error</span>
      </div>
      <div class="keys">
        <Capped items={keys} limit={12}>
          {(key) => <Key {...key} {...steering} hasVariants={overview.variants.length > 0} />}
        </Capped>
        {judges.length > 0 && (
          <div class="card key judges">
            <h3 class="label">Verdicts by judge</h3>
            <Capped items={judges} limit={5}>
              {([judge, verdicts]) => (
                <div class="key-head small">
                  <span class="grow">
                    <Text>{judge}</Text>
                  </span>
                  <span class="muted">{count(verdicts)}</span>
                </div>
              )}
            </Capped>
          </div>
        )}
      </div>
    </aside>
  );
}
