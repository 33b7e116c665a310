import type { VNode } from "preact";
import { TestRow } from "../../report/page/test-row.js";
import { EmptyState, Facts, PageHeading, Panel } from "../../ui/blocks.js";
import { Select } from "../../ui/filters.js";
import { counted, dateTime, measure } from "../../ui/format.js";
import { Text } from "../../ui/text.js";
import { TrendChart } from "../../ui/trend-chart.js";
import type { TestView } from "../views/run.js";
import { useNavigation } from "./navigation.js";
import { branchName, Revision } from "./outcome.js";
import { OlderLinks, titleOf } from "./parts.js";

function Scores({ history }: TestView): VNode | null {
  const { root } = useNavigation();
  const inOrder = history.toReversed();
  const keys = history.flatMap(({ entry }) => entry.scores.map(({ key }) => key));
  const series = [...new Set(keys)].sort().map((label) => ({
    label,
    values: inOrder.map(({ entry }) => entry.scores.find(({ key }) => key === label)?.mean ?? null),
  }));
  const isScore = ({ values }: (typeof series)[number]): boolean =>
    values.every((value) => value === null || (value >= 0 && value <= 1));
  // A latency on the same scale would flatten every score.
  const charts = [
    { label: "Score", series: series.filter(isScore), max: 1 },
    ...series.filter((each) => !isScore(each)).map((each) => ({ ...each, series: [each] })),
  ];
  return (
    <>
      {charts
        .filter((chart) => chart.series.length > 0)
        .map((chart) => (
          <Panel title={<Text>{chart.label}</Text>}>
            <TrendChart
              {...chart}
              format={measure}
              times={inOrder.map(({ startedAt }) => Date.parse(startedAt))}
              onOpen={(index) => location.assign(`${root}/runs/${inOrder[index]?.id}`)}
            />
          </Panel>
        ))}
    </>
  );
}

export function TestPage(view: TestView): VNode {
  const { title, branch, branches, history, hasOlder } = view;
  const { root, go } = useNavigation();
  const failed = history.filter(({ entry }) => entry.standing === "failed").length;
  const test = history[0]?.entry.test;
  const facts = [
    test?.project && <Text>{test.project}</Text>,
    test?.file && <Text>{test.file}</Text>,
    test && `failed in ${failed} of the ${counted(history.length, "run")} shown`,
  ];
  return (
    <>
      <PageHeading title={<Text>{test ? titleOf(test) : title}</Text>}>
        <Facts items={facts} />
      </PageHeading>
      <div class="row">
        <Select
          label="Branch"
          value={branch}
          choices={branches.map((name) => ({ value: name, label: branchName(name) }))}
          onChange={(branch) => go({ branch, before: undefined })}
        />
      </div>
      {history.length === 0 && <EmptyState title="This test has no run on that branch" />}
      <Scores {...view} />
      {history.map((run, index) => (
        <section class="history" key={run.id}>
          <p class="row small">
            <a href={`${root}/runs/${run.id}`}>Run of {dateTime(run.startedAt)}</a>
            <Revision {...run} />
          </p>
          <div class="card tests">
            <TestRow entry={run.entry} scored={run.entry.scores[0]?.key ?? ""} open={index === 0} />
          </div>
        </section>
      ))}
      <OlderLinks last={hasOlder ? history.at(-1) : undefined} />
    </>
  );
}
