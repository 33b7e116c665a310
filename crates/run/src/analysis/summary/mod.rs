//! Words the terminal summary: what was checked, how it scored, who judged, and at what cost.
//!
//! Every list is cut at a fixed length, so ten thousand cases read like ten. Users' text goes
//! through [`one_line`], and can neither steer the terminal nor pose as a line of ours.

mod scores;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use adjudge_verdict::printable;

use crate::analysis::numbers::percent;
use crate::analysis::result::{RunTotals, Standing};
use crate::analysis::{board, judges, stats};
use crate::record::{AppCost, Case, Cost, Outcome, Run, Verdict};

const MAX_NAMES: usize = 5;
const MAX_TESTS: usize = 3;
const MODELS_A_LINE: usize = 3;

/// `notes` are further labelled lines, such as where the record is.
pub fn summarize(run: &Run, notes: &[(String, String)]) -> String {
    let keys = stats::by_key(run.cases.iter().map(|case| &case.samples[..]));
    let mut head = vec![first_line(run)];
    let own = keys.iter().filter(|key| !key.is_share);
    let outages: usize = own.map(|key| key.inconclusive).sum();
    if stats::nothing_checked(&keys) {
        let checks = counted(outages, "check");
        head.insert(
            0,
            format!("NOTHING WAS CHECKED. No judge answered: {checks} inconclusive."),
        );
    }
    let head = head.iter().map(|line| format!("adjudge: {line}")).collect();

    let spent = run.cases.iter().map(|case| case.cost).sum();
    let facts = [
        ("Missing", missing(run)),
        ("Low scores", low_scores(run)),
        ("Pass rates", pass_rates(run)),
        ("Inconclusive", inconclusives(run)),
        ("No verdict", errors(run)),
        ("Judges", judges(run.cases.iter().flat_map(Case::verdicts))),
        ("Judge cost", Vec::from_iter(cost(spent, "verdict"))),
        ("App cost", Vec::from_iter(app_cost(run))),
    ];
    let notes = notes
        .iter()
        .map(|(label, text)| (label.as_str(), vec![one_line(text, 1000)]));
    let facts = facts.into_iter().chain(notes).flat_map(|(label, lines)| {
        let labels = [label].into_iter().chain(std::iter::repeat(""));
        labels
            .zip(lines)
            .map(|(label, line)| format!("  {label:<12}  {line}"))
    });
    let plain = run.cases.iter().filter(|case| case.variant.is_none());
    let plain = scores::table(stats::by_key(plain.map(|case| &case.samples[..])));
    let variants = board::text::variants(&run.cases);
    let blocks: [Vec<String>; 4] = [head, plain, variants, facts.collect()];
    let blocks = blocks.iter().filter(|lines| !lines.is_empty());
    blocks
        .map(|lines| lines.join("\n"))
        .collect::<Vec<_>>()
        .join("\n\n")
}

pub(crate) fn first_line(run: &Run) -> String {
    let totals = RunTotals::of(run);
    let retried = run.cases.iter().filter(|case| case.attempts > 1).count();
    let mut parts = vec![totals.words()];
    parts.extend(nonzero(&[(retried, "retried")]));
    let subject = run.shard.map_or("Run".to_owned(), |shard| {
        format!("Shard {} of {}", shard.index, shard.count)
    });
    format!(
        "{}. {subject} {}.",
        parts.join(", "),
        totals.result().word()
    )
}

fn missing(run: &Run) -> Vec<String> {
    let errors = run.errors.iter().filter(|error| error.is_missing_shard());
    let lines = Vec::from_iter(errors.map(|error| one_line(&error.problem.message, 100)));
    first(lines.into_iter(), MAX_TESTS)
}

/// Those of the tests that the first line counts as having one.
fn low_scores(run: &Run) -> Vec<String> {
    by_cause(run, "score", |case| match Standing::of(case) {
        Standing::Low => case.low_scores().map(|each| &*each.key).collect(),
        _ => Vec::new(),
    })
}

/// The lowest among the repeated tests.
fn pass_rates(run: &Run) -> Vec<String> {
    let rates = run.cases.iter().filter_map(|case| {
        let counts = case.pass_rate?;
        Some((counts.rate()?, counts.interval()?, case))
    });
    let mut rates: Vec<_> = rates.collect();
    rates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let lines = rates.iter().map(|&(rate, (low, high), case)| {
        let [low, high] = [low, high].map(|share| share * 100.0);
        format!(
            "{} (95% interval {low:.1} to {high:.1}): {}",
            percent(rate),
            one_line(&case.title(), 60)
        )
    });
    first(lines, MAX_TESTS)
}

fn inconclusives(run: &Run) -> Vec<String> {
    let is_outage = |verdict: &&Verdict| verdict.outcome == Outcome::Inconclusive;
    by_cause(run, "check", |case| {
        let outages = case.verdicts().filter(is_outage);
        outages.map(Verdict::cause).collect()
    })
}

fn errors(run: &Run) -> Vec<String> {
    by_cause(run, "check", |case| {
        let assertions = case.samples.iter().flat_map(|sample| &sample.assertions);
        let errors = assertions.flat_map(|assertion| &assertion.error);
        errors
            .map(|error| error.code.as_deref().unwrap_or("error"))
            .collect()
    })
}

/// A line of totals, then the first few tests concerned.
fn by_cause(run: &Run, noun: &str, causes_of: impl Fn(&Case) -> Vec<&str>) -> Vec<String> {
    let (mut causes, mut cases) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for case in &run.cases {
        let found = causes_of(case);
        cases.extend((!found.is_empty()).then_some(case));
        for cause in found {
            *causes.entry(cause).or_default() += 1;
        }
    }
    if cases.is_empty() {
        return Vec::new();
    }
    let (checks, tests) = (
        counted(causes.values().sum(), noun),
        counted(cases.len(), "test"),
    );
    let mut causes = Vec::from_iter(causes);
    causes.sort_by_key(|&(_, count)| Reverse(count));
    let causes = causes
        .iter()
        .map(|(cause, count)| format!("{} ({count})", one_line(cause, 40)));
    let mut lines = vec![format!(
        "{checks} in {tests}: {}",
        first(causes, MAX_NAMES).join(", ")
    )];
    lines.extend(first(
        cases.iter().map(|case| one_line(&case.title(), 100)),
        MAX_TESTS,
    ));
    lines
}

pub(crate) fn judges<'a>(verdicts: impl Iterator<Item = &'a Verdict>) -> Vec<String> {
    let all = judges::of(verdicts);
    let more = all.len().saturating_sub(MAX_NAMES);
    let mut lines = Vec::new();
    for judge in all.iter().take(MAX_NAMES) {
        let count = |is: fn(&Verdict) -> bool| judge.verdicts.iter().filter(|it| is(it)).count();
        let mut parts = vec![counted(judge.verdicts.len(), "verdict")];
        parts.extend(nonzero(&[
            (count(|verdict| verdict.fallback_used), "as fallback"),
            (count(|verdict| verdict.cached), "replayed with no request"),
        ]));
        lines.push(format!(
            "{}: {}",
            one_line(judge.name, 80),
            parts.join(", ")
        ));
        let models = first(judge.models.iter().map(|it| one_line(it, 45)), MAX_NAMES);
        let rows = models.chunks(MODELS_A_LINE);
        lines.extend(rows.map(|row| format!("  {}", one_line(&row.join(", "), 100))));
    }
    lines.extend((more > 0).then(|| format!("and {more} more")));
    lines
}

fn app_cost(run: &Run) -> Option<String> {
    let app = AppCost::sum(run.cases.iter().filter_map(|case| case.app_cost))?;
    let (amount, calls) = (cost(app.cost, "call")?, counted(app.calls as usize, "call"));
    // The amount already counts the calls that have no price.
    let mut parts = vec![match app.cost.unpriced {
        0 => format!("{amount} for {calls}"),
        unpriced if unpriced == app.calls => amount,
        _ => format!("{amount}, {calls} in all"),
    }];
    parts.extend(nonzero(&[(app.replayed as usize, "replayed at no cost")]));
    Some(parts.join(", "))
}

/// An unknown price is never shown as zero.
pub(crate) fn cost(cost: Cost, noun: &str) -> Option<String> {
    if cost == Cost::default() {
        return None;
    }
    let dollars = match cost.usd {
        usd if usd > 0.0 && usd < 0.0001 => "under $0.0001".to_owned(),
        usd if usd < 1.0 => format!("${usd:.4}"),
        usd => format!("${usd:.2}"),
    };
    let unpriced = counted(cost.unpriced as usize, noun);
    let amount = match cost.unpriced {
        0 => dollars,
        _ if cost.usd == 0.0 => format!("unknown: no price for {unpriced}"),
        _ => format!("{dollars}, plus {unpriced} with no known price"),
    };
    Some(format!(
        "{amount} ({} tokens in, {} out)",
        cost.input_tokens, cost.output_tokens
    ))
}

fn nonzero(counts: &[(usize, &str)]) -> impl Iterator<Item = String> {
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    counts.map(|(count, what)| format!("{count} {what}"))
}

pub(crate) fn first(items: impl ExactSizeIterator<Item = String>, limit: usize) -> Vec<String> {
    let more = items.len().saturating_sub(limit);
    items
        .take(limit)
        .chain((more > 0).then(|| format!("and {more} more")))
        .collect()
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Cuts from the middle, since long names tend to differ at their ends.
pub(crate) fn one_line(text: &str, width: usize) -> String {
    let text = printable(text).replace(['\n', '\t', '\u{2028}', '\u{2029}'], " ");
    // GitHub Actions obeys a log line that opens with "::", even after spaces.
    let escape = if text.trim_start().starts_with("::") {
        "\\"
    } else {
        ""
    };
    let text = format!("{escape}{text}");
    let length = text.chars().count();
    if length <= width {
        return text;
    }
    let (head, tail) = (
        text.chars().take(width / 2),
        text.chars().skip(length + 1 - width / 2),
    );
    head.chain(['…']).chain(tail).collect()
}
