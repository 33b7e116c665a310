// The cases of a comparison that a reviewer should read first, with both runs side by side.
import type { VNode } from "preact";
import type { CaseSide, WorstCase } from "../../../host/wasm/run.js";
import { Labelled, Panel } from "../../ui/blocks.js";
import { measure } from "../../ui/format.js";
import { MarkedText } from "../../ui/marked-text.js";
import { Badge } from "../../ui/status.js";
import { Text } from "../../ui/text.js";

function Side({ name, side }: { name: string; side?: CaseSide }): VNode {
  if (!side) return <Labelled label={name}>It did not run.</Labelled>;
  const { failed, score, output, reason, findings } = side;
  const result = [failed && "failed", score !== undefined && `score ${measure(score)}`];
  return (
    <div class="stack tight">
      <p class="row">
        <span class="label">{name}</span>
        <Badge tone={failed ? "fail" : "neutral"}>
          {result.filter(Boolean).join(", ") || "passed"}
        </Badge>
      </p>
      {output !== undefined && (
        <Labelled label="Output">
          <MarkedText text={output} />
        </Labelled>
      )}
      {reason && (
        <p>
          <Text>{reason}</Text>
        </p>
      )}
      {findings.map((finding) => (
        <p class="muted small">
          <q>
            <Text>{finding.quote}</Text>
          </q>{" "}
          {finding.reason !== reason && <Text>{finding.reason}</Text>}
        </p>
      ))}
    </div>
  );
}

interface WorstProps {
  cases: WorstCase[];
  addressOf: (id: string) => string;
}

export function Worst({ cases, addressOf }: WorstProps): VNode | null {
  if (cases.length === 0) return null;
  return (
    <Panel title="Worst cases">
      {cases.map(({ id, title, key, input, base, head }) => (
        <div class="stack tight worst">
          <p>
            <a href={addressOf(id)}>
              <Text>{title}</Text>
            </a>{" "}
            {key && (
              <code class="muted">
                <Text>{key}</Text>
              </code>
            )}
          </p>
          {input !== undefined && (
            <Labelled label="Input">
              <MarkedText text={input} />
            </Labelled>
          )}
          <div class="columns">
            <Side name="Base" side={base} />
            <Side name="Head" side={head} />
          </div>
        </div>
      ))}
    </Panel>
  );
}
