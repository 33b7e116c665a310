//! Lays boards out for a terminal. Every list is cut, as in the rest of the summary.

use super::{Board, BoardCell, BoardKey, BoardLine, Difference, Lineup, Slicing};
use crate::analysis::grid::{aligned, wrapped};
use crate::analysis::summary::{counted, one_line};
use crate::record::Case;

const MAX_BOARDS: usize = 5;
const MAX_DIFFERENCES: usize = 20;
const MAX_NAME: usize = 28;

type Table = Vec<String>;

fn name(text: &str) -> String {
    one_line(text, MAX_NAME)
}

fn variant(line: &BoardLine) -> String {
    name(line.variant.as_deref().unwrap_or_default())
}

/// The number of scores shows where it is not one for each test.
fn mean(line: &BoardLine, cell: &BoardCell) -> String {
    match cell.count {
        count if count == line.tests || count == 0 => cell.mean.clone(),
        count => format!("{} (n={count})", cell.mean),
    }
}

fn direction(key: &BoardKey) -> String {
    if key.lower_is_better {
        "lower is better"
    } else {
        ""
    }
    .into()
}

fn row(labels: Vec<String>, cells: impl IntoIterator<Item = String>, remark: String) -> Table {
    labels.into_iter().chain(cells).chain([remark]).collect()
}

fn left_out(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| {
        format!(
            "  and {}, which `adjudge report` shows",
            counted(count, noun)
        )
    })
}

fn more_keys(board: &Board) -> Option<String> {
    let more = counted(board.more_keys, "more key");
    (board.more_keys > 0).then(|| format!("  and {more} in the record"))
}

fn joined(boards: &[Board], tables: impl Fn(&Board) -> [Table; 2]) -> Table {
    let more = left_out(boards.len().saturating_sub(MAX_BOARDS), "more table");
    let tables = boards.iter().take(MAX_BOARDS).flat_map(tables);
    let tables = tables.chain([Vec::from_iter(more)]);
    Vec::from_iter(tables.filter(|table| !table.is_empty())).join(&String::new())
}

/// A column for each variant, and then how each differs from the first.
pub fn variants(cases: &[Case]) -> Table {
    let lineups = Lineup::all_in(cases);
    let boards = Vec::from_iter(lineups.iter().filter_map(|it| Board::new(cases, it)));
    joined(&boards, |board| {
        let (title, lines) = (
            name(board.suite.as_deref().unwrap_or_default()),
            &board.lines,
        );
        let tests = lines.iter().map(|line| line.tests.to_string());
        let mut rows = vec![
            row(vec![title], lines.iter().map(variant), String::new()),
            row(vec!["Tests".into()], tests, String::new()),
        ];
        rows.extend(board.keys.iter().enumerate().map(|(at, key)| {
            let means = lines.iter().map(|line| mean(line, &line.cells[at]));
            row(vec![name(&key.key)], means, direction(key))
        }));
        let mut means = wrapped(&rows, 1);
        means.extend(more_keys(board));
        [means, differences(board, variant, |_| true)]
    })
}

/// A line for each slice and variant, and then the differences that are beyond noise.
pub fn slices(slicing: &Slicing) -> Table {
    let label = |line: &BoardLine| name(&slicing.slices[line.slice].label);
    joined(&slicing.boards, |board| {
        let heading = [name(&slicing.name)].into_iter();
        let heading = Vec::from_iter(heading.chain(board.suite.as_deref().map(name)));
        let labels = heading.len();
        let keys = board.keys.iter().map(|key| name(&key.key));
        let mut rows = vec![row(
            [heading, vec!["Tests".into()]].concat(),
            keys,
            String::new(),
        )];
        rows.extend(board.lines.iter().map(|line| {
            let start = [label(line), variant(line)].into_iter().take(labels);
            let means = line.cells.iter().map(|cell| mean(line, cell));
            row(
                start.chain([line.tests.to_string()]).collect(),
                means,
                String::new(),
            )
        }));
        let mut means = wrapped(&rows, labels);
        let reversed = board.keys.iter().filter(|key| key.lower_is_better);
        let reversed = Vec::from_iter(reversed.map(|key| name(&key.key))).join(", ");
        means.extend((!reversed.is_empty()).then(|| format!("  Lower is better for {reversed}.")));
        means.extend(more_keys(board));
        let place = |line: &BoardLine| format!("{} in {}", variant(line), label(line));
        [
            means,
            differences(board, place, |it| it.result.is_beyond_noise()),
        ]
    })
}

/// Where there are too many, those beyond noise are kept.
fn differences(
    board: &Board,
    label: impl Fn(&BoardLine) -> String,
    is_shown: impl Fn(&Difference) -> bool,
) -> Table {
    let all = board.lines.iter().flat_map(|line| {
        let cells = board.keys.iter().zip(&line.cells);
        cells.filter_map(move |(key, cell)| Some((line, key, cell.difference.as_ref()?)))
    });
    let mut all = Vec::from_iter(all.filter(|(.., it)| is_shown(it)).enumerate());
    let more = left_out(all.len().saturating_sub(MAX_DIFFERENCES), "more difference");
    all.sort_by_key(|(_, (.., it))| !it.result.is_beyond_noise());
    all.truncate(MAX_DIFFERENCES);
    all.sort_by_key(|&(place, _)| place);
    let Some(baseline) = board.baseline.as_ref().filter(|_| !all.is_empty()) else {
        return Vec::new();
    };
    let against = format!("Against {}", name(baseline));
    let header = [
        &against,
        "Key",
        "Difference",
        "95% interval",
        "Cases",
        "Result",
    ];
    let mut rows = vec![header.map(String::from).to_vec()];
    rows.extend(all.into_iter().map(|(_, (line, key, it))| {
        let figures = [it.change.clone(), it.interval.clone(), it.pairs.to_string()];
        row(vec![label(line), name(&key.key)], figures, it.words.clone())
    }));
    aligned(&rows, 2).into_iter().chain(more).collect()
}
