// A model's reply or a conversation, as its turns and tool steps.
import type { VNode } from "preact";
import type { ReplyStep, ToolStep } from "../../host/wasm/run.js";
import { Capped, Disclosure, Labelled } from "./blocks.js";
import { MarkedText, Value } from "./marked-text.js";
import { Badge } from "./status.js";
import { Text } from "./text.js";

const MAX_PREVIEW = 200;

/** Whether the text alone says all. */
export function isOnlyText([first, ...others]: ReplyStep[]): boolean {
  return others.length === 0 && !(first?.tools ?? first?.data ?? first?.refused ?? first?.hasFile);
}

function Tool({ name, arguments: given, result, succeeded }: ToolStep): VNode {
  const summary = (
    <>
      <code>
        <Text>{name ?? "result"}</Text>
      </code>
      <span class="preview grow mono muted">
        <Text>{JSON.stringify(given ?? result)?.slice(0, MAX_PREVIEW) ?? ""}</Text>
      </span>
      {succeeded === false && <Badge tone="fail">failed</Badge>}
      {name && succeeded === undefined && <Badge>no result</Badge>}
    </>
  );
  return (
    <Disclosure class="tool" summary={summary} open={succeeded === false}>
      <div class="values">
        {Object.entries({ Arguments: given, Result: result }).map(
          ([label, value]) =>
            value !== undefined && (
              <Labelled label={label}>
                <Value value={value} />
              </Labelled>
            ),
        )}
      </div>
    </Disclosure>
  );
}

function Step({ step, numbered }: { step: ReplyStep; numbered: boolean }): VNode {
  const { role, turn, choice, text, tools = [], data = [], refused, hasFile } = step;
  const place = choice ? `choices[${choice}]` : numbered && turn ? `turn ${turn}` : "";
  return (
    <div class="step">
      <div class="speaker small muted">
        <b>
          <Text>{role}</Text>
        </b>{" "}
        {place}
      </div>
      <div class="stack tight">
        {text && <MarkedText text={text} />}
        <Capped items={tools} limit={10}>
          {(tool) => <Tool {...tool} />}
        </Capped>
        <Capped items={data} limit={5}>
          {(value) => <Value value={value} />}
        </Capped>
        {(refused ?? hasFile) && (
          <div class="row">
            {refused && <Badge tone="inconclusive">marked as refused</Badge>}
            {hasFile && <Badge>a file, not recorded</Badge>}
          </div>
        )}
      </div>
    </div>
  );
}

export function Reply({ steps }: { steps: ReplyStep[] }): VNode {
  const numbered = steps.some(({ turn = 1 }) => turn > 1);
  return (
    <div class="reply">
      <Capped items={steps} limit={20}>
        {(step) => <Step {...{ step, numbered }} />}
      </Capped>
    </div>
  );
}

/** What an app returned. An SDK's own fields are shown on request. */
export function Output({ value, reply }: { value: unknown; reply?: ReplyStep[] }): VNode | null {
  if (value === undefined) return null;
  return (
    <div class="stack tight">
      <Labelled label="Output">
        {reply ? <Reply steps={reply} /> : <Value value={value} />}
      </Labelled>
      {reply && typeof value !== "string" && (
        <Disclosure class="raw" summary={<span class="label">As JSON</span>}>
          <Value value={value} />
        </Disclosure>
      )}
    </div>
  );
}
