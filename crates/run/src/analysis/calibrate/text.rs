//! Words a calibration. Users' text goes through [`one_line`], after a label of ours.

use std::collections::BTreeMap;

use super::threshold::MIN_ROWS;
use super::{Advice, Calibration, Counts, Estimate, Trial, calibrate};
use crate::analysis::summary::{self, counted, first, one_line};
use crate::record::{Cost, Verdict};

const MAX_CAUSES: usize = 5;
const MAX_LINES: usize = 8;

/// Lists at most `worst` disagreements.
pub fn describe(trials: &[Trial], worst: usize) -> String {
    let result = calibrate(trials);
    let verdicts = || trials.iter().flat_map(|trial| &trial.verdict);
    let on_errors = trials.iter().filter_map(|trial| trial.spent);
    let spending = verdicts().filter_map(Verdict::spent).chain(on_errors);
    let cost = summary::cost(spending.map(Cost::from).sum(), "verdict");
    let cost = cost.unwrap_or_else(|| "none: no tokens were reported".into());
    let facts = labelled([
        ("Judge", summary::judges(verdicts())),
        ("Cost", vec![cost]),
        ("Inconclusive", by_cause(trials, outage)),
        ("Errors", by_cause(trials, error)),
    ]);
    if result.scored == 0 {
        return format!("NOTHING WAS CHECKED: no row got a score.\n\n{facts}");
    }
    let blocks = [
        figures(&result),
        table(&result),
        labelled([("Threshold", advice(&result))]),
        facts,
        disagreements(trials, worst),
    ];
    blocks.join("\n\n").trim_end().to_owned()
}

fn labelled<const N: usize>(facts: [(&str, Vec<String>); N]) -> String {
    let lines = facts.into_iter().flat_map(|(label, lines)| {
        let labels = [label].into_iter().chain(std::iter::repeat(""));
        (labels.zip(lines)).map(|(label, line)| format!("  {label:<17}  {line}"))
    });
    Vec::from_iter(lines).join("\n")
}

fn figures(result: &Calibration) -> String {
    let shown = |share: Option<Estimate>, of: &str| match share {
        Some(Estimate { value, low, high }) => {
            let [value, low, high] = [value, low, high].map(|share| share * 100.0);
            let line = format!("{value:5.1}%  (95% interval {low:.1} to {high:.1})  {of}");
            vec![line.trim_end().to_owned()]
        }
        None => vec!["unknown: it needs rows of both labels".into()],
    };
    let (good, bad) = (result.good, result.bad);
    let total = |rows: Counts| rows.right + rows.mistakes();
    let agreed = format!("{} of {}", good.right + bad.right, total(good) + total(bad));
    let missed = format!("{} of {} labelled fail", bad.mistakes(), total(bad));
    let alarms = format!("{} of {} labelled pass", good.mistakes(), total(good));
    labelled([
        ("Agreement", shown(result.agreement, &agreed)),
        ("Balanced accuracy", shown(result.balanced_accuracy, "")),
        ("Missed faults", shown(result.missed_faults, &missed)),
        ("False alarms", shown(result.false_alarms, &alarms)),
    ])
}

fn table(&Calibration { good, bad, .. }: &Calibration) -> String {
    let row = |rows: Counts, passed: u32, failed: u32| {
        let (errors, outages) = (rows.errors, rows.inconclusive);
        vec![format!("{passed:>11}{failed:>13}{errors:>7}{outages:>14}")]
    };
    let head = "Judged pass  Judged fail  Error  Inconclusive";
    labelled([
        ("", vec![head.into()]),
        ("Labelled pass", row(good, good.right, good.wrong)),
        ("Labelled fail", row(bad, bad.wrong, bad.right)),
    ])
}

fn advice(result: &Calibration) -> Vec<String> {
    let (current, best, held_out, gain) = match result.advice {
        Advice::Found {
            current,
            best,
            held_out,
            gain,
        } => (current, best, held_out, gain),
        Advice::NoThreshold => return vec!["No one threshold decides these verdicts.".into()],
        Advice::TooFewRows => {
            let [good, bad] = [result.good, result.bad].map(|rows| rows.right + rows.wrong);
            return vec![
                format!("Too few rows to suggest one: it takes {MIN_ROWS} of each label."),
                format!("Scored here: {good} labelled pass, {bad} labelled fail."),
            ];
        }
    };
    let verdict = if best == current {
        format!("Keep {current}: none is better on these rows.")
    } else if gain.low > 0.0 {
        format!("Suggested: {best}, in place of {current}.")
    } else if gain.value > 0.0 {
        format!("Keep {current}. The best here is {best}, but its gain is within noise.")
    } else {
        format!("Keep {current}. The best here is {best}, but it gains nothing on held-out rows.")
    };
    let [held_out, gain, low, high] =
        [held_out, gain.value, gain.low, gain.high].map(|x| x * 100.0);
    vec![
        verdict,
        format!("A fitted threshold's balanced accuracy on held-out rows is {held_out:.1}%:"),
        format!("{gain:+.1} points (95% interval {low:+.1} to {high:+.1})."),
    ]
}

/// A cause's code, and its description.
type Cause<'a> = (&'a str, &'a str);

fn outage(trial: &Trial) -> Option<Cause<'_>> {
    let verdict = trial.verdict.as_ref().filter(|_| trial.is_outage())?;
    let code = verdict.failure_reason.as_deref().unwrap_or("no judge");
    Some((code, &verdict.reasoning))
}

fn error(trial: &Trial) -> Option<Cause<'_>> {
    let error = trial.error.as_ref()?;
    Some((error.code.as_deref().unwrap_or("error"), &error.message))
}

fn by_cause(trials: &[Trial], cause_of: fn(&Trial) -> Option<Cause<'_>>) -> Vec<String> {
    let mut causes = BTreeMap::<&str, (&str, Vec<&Trial>)>::new();
    for trial in trials {
        if let Some((code, message)) = cause_of(trial) {
            let (_, rows) = causes.entry(code).or_insert((message, Vec::new()));
            rows.push(trial);
        }
    }
    let lines = causes.iter().take(MAX_CAUSES);
    let lines = lines.flat_map(|(code, (message, rows))| {
        let effect = match rows.first() {
            Some(trial) if trial.is_outage() => "counted on neither side",
            _ => "counted as wrong",
        };
        let lines = first(rows.iter().map(|each| each.line.to_string()), MAX_LINES).join(", ");
        let (rows, code) = (counted(rows.len(), "row"), one_line(code, 40));
        [
            format!("{rows} with {code}, {effect}: line {lines}"),
            format!("The first: {}", one_line(message, 400)),
        ]
    });
    lines.collect()
}

/// The judge's surest mistakes come first: there either it or the label is most plainly wrong.
fn disagreements(trials: &[Trial], worst: usize) -> String {
    let wrong = trials.iter().filter(|trial| !trial.agrees());
    let mut wrong = Vec::from_iter(wrong.filter_map(|trial| Some((trial, trial.scored()?))));
    let miss = |&(trial, verdict): &(&Trial, &Verdict)| {
        (verdict.score.unwrap_or_default() - f64::from(trial.label)).abs()
    };
    wrong.sort_by(|a, b| miss(b).total_cmp(&miss(a)));
    let (all, shown) = (wrong.len(), wrong.len().min(worst));
    if shown == 0 {
        return String::new();
    }
    let mut blocks = vec![format!("Worst disagreements ({shown} of {all})")];
    for (trial, verdict) in wrong.into_iter().take(worst) {
        let kind = match trial.label {
            true => "false alarm: labelled pass",
            false => "missed fault: labelled fail",
        };
        let (line, score) = (trial.line, verdict.score.unwrap_or_default());
        let title = format!("  Line {line}, {kind}, scored {score:.2}");
        if trial.is_private() {
            blocks.push(format!(
                "{title}\n    It is not shown, since its label says that it holds private data."
            ));
            continue;
        }
        let mut lines = vec![
            title,
            format!("    Output   {}", one_line(&trial.output, 200)),
            format!("    Reason   {}", one_line(&verdict.reasoning, 200)),
        ];
        lines.extend(verdict.findings.first().map(|finding| {
            let (quote, why) = (
                one_line(&finding.quote, 120),
                one_line(&finding.reason, 120),
            );
            format!("    Finding  \"{quote}\": {why}")
        }));
        blocks.push(lines.join("\n"));
    }
    blocks.join("\n\n")
}
