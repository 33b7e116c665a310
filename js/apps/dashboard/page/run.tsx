import type { VNode } from "preact";
import { EmptyState, Facts, Notice, PageHeading } from "../../ui/blocks.js";
import { Pager, SearchBox, Segmented } from "../../ui/filters.js";
import { dateTime, duration } from "../../ui/format.js";
import { Table } from "../../ui/table.js";
import { ExternalLink, Text } from "../../ui/text.js";
import type { Result, RunView } from "../views/runs.js";
import { figureColumns, FigureStats } from "./figures.js";
import { useNavigation } from "./navigation.js";
import { ResultItem, Revision } from "./parts.js";

function Heading({ info, metadata }: RunView): VNode {
  const { root } = useNavigation();
  const { startedAt, finishedAt, ciUrl, ciProvider, runner } = info;
  const ci = ciProvider ?? (ciUrl && "CI job");
  const facts = [
    <Revision info={info} />,
    finishedAt && duration(Math.max(0, Date.parse(finishedAt) - Date.parse(startedAt))),
    runner && <Text>{`${runner.name} ${runner.version}`}</Text>,
    ci && <ExternalLink href={ciUrl ?? undefined}>{ci}</ExternalLink>,
    ...metadata.map(([name, value]) => (
      <span class="clamped">
        <Text>{`${name}: ${value}`}</Text>
      </span>
    )),
    <a href={`${root}/compare?head=${info.id}`}>Compare with the run before</a>,
  ];
  return (
    <PageHeading title={`Run of ${dateTime(startedAt)}`}>
      <Facts items={facts} />
    </PageHeading>
  );
}

function Title({ case: { project, file, suite, name } }: Result): VNode {
  return (
    <>
      <Text>{[...suite, name].join(" › ")}</Text>{" "}
      <span class="muted small">
        <Text>{[project, file].filter(Boolean).join(" · ")}</Text>
      </span>
    </>
  );
}

function Tests({ standings, results, pager }: RunView): VNode {
  const { root, query, go } = useNavigation();
  const { failed, inconclusive, passed } = standings;
  return (
    <section class="stack" aria-label="Tests">
      <div class="row">
        <Segmented
          label="Result"
          value={query.get("standing") ?? ""}
          choices={[
            { value: "", label: "All", count: failed + inconclusive + passed },
            { value: "failed", label: "Failed", count: failed },
            { value: "inconclusive", label: "Inconclusive", count: inconclusive },
            { value: "passed", label: "Passed", count: passed },
          ]}
          onChange={(standing) => go({ standing: standing || undefined, page: undefined })}
        />
        <SearchBox
          label="Search test titles"
          value={query.get("search") ?? ""}
          onChange={(search) => go({ search: search || undefined, page: undefined })}
        />
      </div>
      {results.length === 0 ? (
        <EmptyState title="No test matches" />
      ) : (
        <div class="card">
          {results.map((result, index) => (
            <ResultItem
              key={result.test}
              result={result}
              open={index < 3 && result.standing === "failed"}
              title={<Title {...result} />}
              link={<a href={`${root}/tests/${result.test}`}>This test's history</a>}
            />
          ))}
        </div>
      )}
      <Pager {...pager} onChange={(page) => go({ page: String(page) })} />
    </section>
  );
}

export function RunPage(view: RunView): VNode {
  const { info, figures, kinds } = view;
  return (
    <>
      <Heading {...view} />
      {figures.passRate === null && (
        <Notice tone="inconclusive" title="Nothing was checked">
          No judge gave a verdict in this run.
        </Notice>
      )}
      {info.interrupted && (
        <Notice tone="inconclusive" title="This run was stopped before every test had run" />
      )}
      <FigureStats figures={figures} />
      <div class="card">
        <Table
          label="Kinds of check"
          rows={kinds}
          columns={[
            { title: "Check", cell: ({ kind }) => <Text>{kind}</Text> },
            ...figureColumns((row: RunView["kinds"][number]) => row.figures),
          ]}
        />
      </div>
      <Tests {...view} />
    </>
  );
}
