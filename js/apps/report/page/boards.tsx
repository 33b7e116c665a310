// The tables of mean scores: a column for each variant, and a line for each slice.
import type { VNode } from "preact";
import type {
  Board,
  BoardCell,
  BoardKey,
  BoardLine,
  Difference,
  RunOverview,
} from "../../../host/wasm/run.js";
import { Capped, Panel } from "../../ui/blocks.js";
import { SliceControl } from "../../ui/filters.js";
import { count, counted } from "../../ui/format.js";
import { Badge, CHANGE_TONES } from "../../ui/status.js";
import { type Column, Table } from "../../ui/table.js";
import { Text, visible } from "../../ui/text.js";
import { NOTHING, slicingOf, type Steering } from "./view.js";

function keyName({ key, lowerIsBetter }: BoardKey): VNode {
  return (
    <>
      <Text>{key}</Text>
      {lowerIsBetter && <span class="remark">lower is better</span>}
    </>
  );
}

function Change(props: Difference & { tests: number }): VNode {
  const { change, interval, pairs, result, words, tests } = props;
  const facts = [pairs > 1 && interval, pairs !== tests && counted(pairs, "pair")];
  return (
    <span class="remark difference">
      <Badge tone={result === "tooFew" ? "neutral" : CHANGE_TONES[result]}>
        {change} {words}
      </Badge>
      <span>{facts.filter(Boolean).join(", ")}</span>
    </span>
  );
}

function Cell({ line, at }: { line: BoardLine; at: number }): VNode {
  const { mean, error, count: scores, difference } = line.cells[at] as BoardCell;
  const spread = [error && `± ${error}`, scores > 0 && scores !== line.tests && `n=${scores}`];
  return (
    <>
      <b>{mean}</b> <span class="muted small">{spread.filter(Boolean).join(", ")}</span>
      {difference && <Change {...difference} tests={line.tests} />}
    </>
  );
}

function Legend({ baseline, moreKeys, lines }: Board): VNode {
  return (
    <p class="muted small">
      Each figure is a mean ± its standard error.
      {lines.some(({ cells }) => cells.some(({ difference }) => difference)) && (
        <>
          {" "}
          Under it is the difference from <Text>{baseline ?? ""}</Text> on the cases that both have,
          with its 95% interval. Only “better” and “worse” are beyond noise.
        </>
      )}
      {moreKeys > 0 && ` The table leaves out ${counted(moreKeys, "key")}.`}
    </p>
  );
}

function VariantTable({ board }: { board: Board }): VNode {
  const columns = board.lines.map((line): Column<number> => ({
    title: (
      <>
        <Text>{line.variant ?? ""}</Text>
        <span class="remark">{counted(line.tests, "test")}</span>
      </>
    ),
    numeric: true,
    cell: (at) => <Cell {...{ line, at }} />,
  }));
  return (
    <Panel title={<Text>{board.suite ? `Variants of ${board.suite}` : "Variants"}</Text>}>
      <div class="board variants">
        <Table
          label={`Scores by variant in ${visible(board.suite ?? "")}`}
          rows={[...board.keys.keys()]}
          columns={[
            { title: "Key", cell: (at) => keyName(board.keys[at] as BoardKey) },
            ...columns,
          ]}
        />
      </div>
      <Legend {...board} />
    </Panel>
  );
}

export function Variants({ overview }: { overview: RunOverview }): VNode {
  return (
    <Capped items={overview.variants} limit={5}>
      {({ board }) => <VariantTable board={board} />}
    </Capped>
  );
}

export function Slices({
  overview,
  view,
  change,
}: Steering & { overview: RunOverview }): VNode | null {
  if (overview.slicings.length === 0) return null;
  const slicing = slicingOf(overview, view);
  const label = (line: BoardLine): VNode => {
    const isChosen = view.slice === `${line.slice}`;
    return (
      <button
        type="button"
        class="quiet slice"
        title="List its tests"
        aria-pressed={isChosen}
        onClick={() => {
          change({ slice: isChosen ? "" : `${line.slice}` });
          if (!isChosen) document.querySelector(".results")?.scrollIntoView();
        }}
      >
        <Text>{slicing?.slices[line.slice]?.label ?? ""}</Text>
      </button>
    );
  };
  const columnsOf = ({ suite, keys, lines }: Board): Column<BoardLine>[] => [
    {
      title: <Text>{slicing?.name ?? ""}</Text>,
      cell: (line) => lines.find(({ slice }) => slice === line.slice) === line && label(line),
    },
    ...(suite === undefined
      ? []
      : [
          {
            title: <Text>{suite}</Text>,
            cell: ({ variant = "" }: BoardLine) => <Text>{variant}</Text>,
          },
        ]),
    { title: "Tests", numeric: true, cell: ({ tests }) => count(tests) },
    ...keys.map((key, at) => ({
      title: keyName(key),
      numeric: true,
      cell: (line: BoardLine) => <Cell {...{ line, at }} />,
    })),
  ];
  const control = (
    <SliceControl
      value={slicing?.name ?? ""}
      names={overview.slicings.map(({ name }) => name)}
      onChange={(by) => change({ by: by || NOTHING, slice: "" })}
    />
  );
  return (
    <Panel title="Slices" aside={control}>
      <Capped items={slicing?.boards ?? []} limit={5}>
        {(board) => (
          <>
            <div class="board">
              <Table label="Scores by slice" rows={board.lines} columns={columnsOf(board)} />
            </div>
            <Legend {...board} />
          </>
        )}
      </Capped>
    </Panel>
  );
}
