//! Lays a comparison out for a terminal or a pull request.
//!
//! Every list is cut, so that the whole fits in a comment. In Markdown, users' text goes in code
//! spans: backslashes would stop markup, but not GitHub's mentions, issue links and bare URLs.

use serde::Deserialize;
use tsify::Tsify;

use super::{
    CaseChange, CaseSide, ComparedRun, Comparison, KeyChange, KeyResult, SliceChanges, WorstCase,
};
use crate::analysis::grid::aligned;
use crate::analysis::numbers::figure;
use crate::analysis::summary::{counted, first, one_line};

const MAX_KEYS: usize = 30;
const MAX_CASES: usize = 15;
/// A text of the worst cases is cut already, but escapes may lengthen it.
const MAX_TEXT: usize = 520;
/// GitHub takes a comment of up to 65,536 characters.
const MAX_BYTES: usize = 60_000;

const HEADER: [&str; 7] = [
    "Key",
    "Base",
    "Head",
    "Change",
    "95% interval",
    "Cases",
    "Result",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ComparisonFormat {
    Text,
    Markdown,
    Json,
}

pub fn render(comparison: &Comparison, format: ComparisonFormat) -> String {
    let (layout, headline) = match format {
        ComparisonFormat::Json => return json(comparison),
        ComparisonFormat::Text => (Layout::Text, format!("adjudge: {}", comparison.headline)),
        ComparisonFormat::Markdown => (Layout::Markdown, format!("### {}", comparison.headline)),
    };
    let runs = [("Base", &comparison.base), ("Head", &comparison.head)];
    let runs = runs.map(|(side, run)| format!("{side}: {}", layout.quote(&describe(run), 160)));
    let notes = comparison.notes.iter();
    let notes =
        notes.map(|note| format!("Note: {}", note.worded(|names| layout.quote(names, 600))));
    let cases = &comparison.cases;
    let blocks = [
        headline,
        layout.items(runs.into_iter().chain(notes)),
        layout.table(None, comparison.keys.iter().map(|key| ("", key)).collect()),
        (comparison.sliced.as_ref()).map_or_else(String::new, |it| layout.slices(it)),
        layout.cases(
            "Failures that are a regression by themselves",
            &cases.blocking,
        ),
        layout.worst(&comparison.worst),
        layout.cases("Newly failing", &cases.newly_failing),
        layout.cases("Newly passing", &cases.newly_passing),
        layout.cases("Not checked in the head run", &cases.unchecked),
        layout.cases("Missing from the head run", &cases.missing),
        layout.cases("New in the head run", &cases.added),
    ];
    let text = Vec::from_iter(blocks.into_iter().filter(|block| !block.is_empty())).join("\n\n");
    within_limit(text)
}

/// Cuts between lines, since no code span crosses one.
fn within_limit(text: String) -> String {
    let start = &text.as_bytes()[..text.len().min(MAX_BYTES)];
    match start.iter().rposition(|&byte| byte == b'\n') {
        Some(end) if text.len() > MAX_BYTES => {
            format!(
                "{}\n\nThe rest is left out. --format json gives it.",
                &text[..end]
            )
        }
        _ => text,
    }
}

/// What JSON leaves raw and a terminal obeys occurs only in strings, where `\u` escapes are valid.
fn json(comparison: &Comparison) -> String {
    adjudge_verdict::printable(&serde_json::to_string_pretty(comparison).unwrap_or_default())
}

fn describe(run: &ComparedRun) -> String {
    let commit = run.commit.as_ref().map(|commit| format!("{commit:.8}"));
    let rest = [run.started_at.clone(), counted(run.cases, "test")];
    let parts = run.branch.clone().into_iter().chain(commit).chain(rest);
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(", ")
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Text,
    Markdown,
}

impl Layout {
    fn quote(self, text: &str, width: usize) -> String {
        let text = one_line(text, width);
        if self == Self::Text {
            return text;
        }
        let longest = text.split(|each| each != '`').map(str::len).max();
        let fence = "`".repeat(longest.unwrap_or_default() + 1);
        format!("{fence} {text} {fence}")
    }

    fn items(self, items: impl IntoIterator<Item = String>) -> String {
        let mark = if self == Self::Text { "  " } else { "- " };
        Vec::from_iter(items.into_iter().map(|item| format!("{mark}{item}"))).join("\n")
    }

    fn section(self, title: &str, items: Vec<String>) -> String {
        match self {
            _ if items.is_empty() => String::new(),
            Self::Text => format!("{title}\n{}", self.items(items)),
            Self::Markdown => format!("**{title}**\n\n{}", self.items(items)),
        }
    }

    fn cases(self, title: &str, cases: &[CaseChange]) -> String {
        let items = cases.iter().map(|case| {
            let detail = case.detail.as_ref();
            let detail = detail.map(|text| format!(": {}", self.quote(text, 160)));
            let input = case.input.as_ref();
            let input = input.map(|text| format!(" (input {})", self.quote(text, 100)));
            self.quote(&case.title, 120) + &input.unwrap_or_default() + &detail.unwrap_or_default()
        });
        let title = format!("{title} ({})", cases.len());
        self.section(&title, first(items, MAX_CASES))
    }

    fn worst(self, cases: &[WorstCase]) -> String {
        let items = cases.iter().map(|case| {
            let key = case.key.as_ref();
            let key = key.map(|key| format!(", on {}", self.quote(key, 40)));
            let mut lines = vec![self.quote(&case.title, 120) + &key.unwrap_or_default()];
            lines.extend(self.field(1, "Input", case.input.as_ref()));
            match &case.base {
                Some(base) => lines.extend(self.side("Base", base)),
                None => lines.push(self.nested(1, "Base: did not run")),
            }
            lines.extend(self.side("Head", &case.head));
            lines.join("\n")
        });
        self.section("Worst cases", items.collect())
    }

    fn side(self, name: &str, side: &CaseSide) -> Vec<String> {
        let result = if side.failed { "failed" } else { "passed" };
        let heading = match side.score {
            Some(score) if side.failed => format!("{name}: failed, score {}", figure(Some(score))),
            Some(score) => format!("{name}: score {}", figure(Some(score))),
            None => format!("{name}: {result}"),
        };
        let mut lines = vec![self.nested(1, &heading)];
        lines.extend(self.field(2, "Output", side.output.as_ref()));
        lines.extend(self.field(2, "Reason", side.reason.as_ref()));
        lines.extend(side.findings.iter().map(|each| {
            let [quote, reason] = [&each.quote, &each.reason].map(|it| self.quote(it, MAX_TEXT));
            let is_news = !each.reason.is_empty() && side.reason.as_ref() != Some(&each.reason);
            match is_news {
                true => self.nested(2, &format!("Finding: {quote}: {reason}")),
                false => self.nested(2, &format!("Finding: {quote}")),
            }
        }));
        lines
    }

    fn field(self, depth: usize, label: &str, text: Option<&String>) -> Option<String> {
        let shown = match text?.trim() {
            "" => "blank".into(),
            text => self.quote(text, MAX_TEXT),
        };
        Some(self.nested(depth, &format!("{label}: {shown}")))
    }

    fn nested(self, depth: usize, item: &str) -> String {
        "  ".repeat(depth) + &self.items([item.to_owned()])
    }

    /// Leaves out the keys in which no case changed.
    fn slices(self, sliced: &SliceChanges) -> String {
        let rows = (sliced.slices.iter())
            .flat_map(|slice| slice.keys.iter().map(|key| (&*slice.label, key)));
        let title = format!(
            "By {}: {} of {} got worse beyond noise",
            self.quote(&sliced.by, 40),
            sliced.regressed,
            counted(sliced.count, "slice")
        );
        let moved = Vec::from_iter(rows.filter(|(_, key)| key.has_moved()));
        let table = match moved.is_empty() {
            true => self.items(["No case changed.".into()]),
            false => self.table(Some("Slice"), moved),
        };
        match self {
            Self::Text => format!("{title}\n{table}"),
            Self::Markdown => format!("**{title}**\n\n{table}"),
        }
    }

    /// With a `heading`, each key's label is a first column.
    fn table(self, heading: Option<&str>, mut keys: Vec<(&str, &KeyChange)>) -> String {
        keys.sort_by_key(|(_, key)| key.result != KeyResult::Regression);
        let labels = 1 + heading.iter().count();
        let header = heading.into_iter().chain(HEADER).map(String::from);
        let mut rows = vec![Vec::from_iter(header)];
        rows.extend(keys.iter().take(MAX_KEYS).map(|(label, key)| {
            let label = heading.map(|_| self.cell(label, 28));
            label.into_iter().chain(self.row(key)).collect()
        }));
        let mut lines = match self {
            Self::Text => aligned(&rows, labels),
            Self::Markdown => {
                let rules = [vec!["---"; labels], vec!["--:"; 5], vec!["---"]].concat();
                rows.insert(1, rules.into_iter().map(String::from).collect());
                Vec::from_iter(rows.iter().map(|row| format!("| {} |", row.join(" | "))))
            }
        };
        if keys.len() > MAX_KEYS {
            let noun = heading.map_or("more key", |_| "more line");
            let more = counted(keys.len() - MAX_KEYS, noun);
            lines.push(format!("\n  and {more}, which --format json gives"));
        }
        lines.join("\n")
    }

    fn cell(self, text: &str, width: usize) -> String {
        match self {
            Self::Text => self.quote(text, width),
            // A pipe ends a cell even in a code span, and parsers differ on when it is escaped.
            Self::Markdown => self.quote(&text.replace('|', "¦"), width),
        }
    }

    fn row(self, key: &KeyChange) -> [String; 7] {
        let name = match key.variant {
            None if key.pass_rate => key.key.clone(),
            None => self.cell(&key.key, 40),
            Some(_) => self.cell(&key.label(), 60),
        };
        let shown = &key.shown;
        [
            name,
            shown.base.clone(),
            shown.head.clone(),
            shown.change.clone(),
            shown.interval.clone(),
            key.pairs.to_string(),
            result(key),
        ]
    }
}

fn result(key: &KeyChange) -> String {
    let verdict = key.result_words(["REGRESSION", "improved"]);
    let remarks = [
        (key.blocking > 0).then(|| counted(key.blocking, "new failure")),
        key.lower_is_better.then(|| "lower is better".into()),
        key.judge_changed.then(|| "judge changed".into()),
        (key.unchecked > 0).then(|| format!("{} unchecked", key.unchecked)),
    ];
    let parts = [verdict.to_owned()].into_iter();
    Vec::from_iter(parts.chain(remarks.into_iter().flatten())).join(", ")
}
