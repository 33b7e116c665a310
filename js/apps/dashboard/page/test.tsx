import type { VNode } from "preact";
import { Facts, PageHeading, Panel } from "../../ui/blocks.js";
import { counted, dateTime } from "../../ui/format.js";
import { Text } from "../../ui/text.js";
import { TrendChart } from "../../ui/trend-chart.js";
import type { TestView } from "../views/runs.js";
import { useNavigation } from "./navigation.js";
import { OlderLinks, ResultItem, Revision } from "./parts.js";

export function TestPage({ title, history, hasOlder }: TestView): VNode {
  const { root } = useNavigation();
  const inOrder = history.toReversed();
  const names = [...new Set(history.flatMap(({ keys }) => keys.map(({ key }) => key)))].sort();
  const series = names.map((label) => ({
    label,
    values: inOrder.map(({ keys }) => keys.find(({ key }) => key === label)?.mean ?? null),
  }));
  const failed = history.filter(({ standing }) => standing === "failed").length;
  const test = history[0]?.case;
  const facts = [
    test?.project && <Text>{test.project}</Text>,
    test?.file && <Text>{test.file}</Text>,
    `failed in ${failed} of the ${counted(history.length, "run")} shown`,
  ];
  return (
    <>
      <PageHeading title={<Text>{test ? [...test.suite, test.name].join(" › ") : title}</Text>}>
        <Facts items={facts} />
      </PageHeading>
      <Panel title="Score">
        <TrendChart
          label="Score"
          times={inOrder.map(({ info }) => Date.parse(info.startedAt))}
          series={series}
          max={1}
          onOpen={(index) => location.assign(`${root}/runs/${inOrder[index]?.info.id}`)}
        />
      </Panel>
      <div class="card">
        {history.map((entry, index) => (
          <ResultItem
            key={entry.info.id}
            result={entry}
            open={index === 0}
            title={
              <>
                {dateTime(entry.info.startedAt)}{" "}
                <span class="muted small">
                  <Revision info={entry.info} />
                </span>
              </>
            }
            link={<a href={`${root}/runs/${entry.info.id}`}>The whole run</a>}
          />
        ))}
      </div>
      <OlderLinks last={hasOlder ? history.at(-1) : undefined} />
    </>
  );
}
