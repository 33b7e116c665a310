//! Words a failure: the verdict first, then enough evidence to act on from a CI log.
//!
//! A message stays short however long the texts are, and holds no terminal control codes.

use std::fmt::Write;

pub use adjudge_verdict::printable;

use crate::checks::Check;
use crate::pii::Redactor;
use crate::pipeline::threshold::ThresholdSource;
use adjudge_verdict::{Finding, Outcome, Verdict};

const MAX_FINDINGS: usize = 5;
const MAX_QUOTE_CHARS: usize = 500;

/// A titled block of evidence. Its body must already be redacted.
pub struct Section {
    pub title: String,
    pub body: String,
}

impl Section {
    pub fn new(title: impl Into<String>, body: impl Into<String>) -> Self {
        let (title, body) = (title.into(), body.into());
        Self { title, body }
    }

    /// Shows the start of one of the user's texts.
    pub fn quoting(title: &str, text: &str, redactor: &mut Redactor) -> Self {
        Self::new(title, quoted(&redactor.redact(text)))
    }
}

pub struct Failed<'a> {
    pub matcher: &'a str,
    pub check: &'a dyn Check,
    pub verdict: &'a Verdict,
    /// The turn that failed, if the conversation has several and one alone was judged.
    pub turn: Option<String>,
    pub is_blank: bool,
    /// Only then is a replay worth a line: the offline judge would say the same again.
    pub is_hosted: bool,
    pub threshold_source: ThresholdSource,
    pub fallback_cause: Option<&'a str>,
    /// The message of this assertion's earlier failure in the same test.
    pub earlier: Option<&'a str>,
}

impl Failed<'_> {
    pub fn render(&self, redactor: &mut Redactor) -> String {
        let Self {
            matcher,
            check,
            verdict,
            ..
        } = self;
        let not = if verdict.negated { ".not" } else { "" };
        let call = format!(
            "expect(received){not}.{matcher}({})",
            check.wording().argument
        );
        if verdict.outcome == Outcome::Inconclusive {
            let cause = printable(&verdict.reasoning);
            let why = match self.earlier {
                Some(earlier) => {
                    format!("an outage does not erase its earlier failure:\n\n{earlier}")
                }
                None => "`onInconclusive` is \"fail\".".to_owned(),
            };
            return format!(
                "{call}\n\nThe result is inconclusive, so nothing was checked: {cause}\n\
                 It fails because {why}"
            );
        }
        let headline = match self.is_blank {
            true => format!(
                "{}, which fails with and without `.not`.",
                verdict.reasoning.trim_end_matches('.')
            ),
            false => redactor.redact(&check.headline(verdict)),
        };
        let mut text = format!("{call}\n\n{headline}\n\n");
        for (label, value) in self.figures(redactor) {
            let _ = writeln!(text, "  {label:<10} {value}");
        }
        for group in self
            .evidence(redactor)
            .iter()
            .filter(|group| !group.is_empty())
        {
            text.push('\n');
            for Section { title, body } in group {
                let _ = writeln!(text, "  {title}\n    {}", body.replace('\n', "\n    "));
            }
        }
        printable(text.trim_end())
    }

    fn figures(&self, redactor: &mut Redactor) -> Vec<(&'static str, String)> {
        let verdict = self.verdict;
        let source = match self.threshold_source {
            ThresholdSource::Inline => "inline option",
            ThresholdSource::Remote => "remote, set on the dashboard",
            ThresholdSource::Default => "default",
        };
        let judge = match self.fallback_cause {
            Some(cause) => format!(
                "{} (fallback: {})",
                verdict.judge,
                shorten(&redactor.redact(cause))
            ),
            None => verdict.judge.clone(),
        };
        let (measure, threshold) = self.check.figures(verdict);
        let mut figures = vec![
            measure,
            ("Threshold", format!("{threshold} ({source})")),
            ("Judge", judge),
        ];
        figures.extend(self.turn.clone().map(|turn| ("Turn", turn)));
        if let Some(votes) = &verdict.votes {
            let votes: Vec<_> = votes.iter().map(|vote| format!("{vote:.2}")).collect();
            figures.push(("Votes", votes.join(", ")));
        }
        if verdict.cached && self.is_hosted {
            figures.push((
                "Replayed",
                "from the cache or a recording, with no request".to_owned(),
            ));
        }
        if verdict.input_truncated {
            figures.push(("Input", "cut to `maxInputChars`".to_owned()));
        }
        figures
    }

    fn evidence(&self, redactor: &mut Redactor) -> Vec<Vec<Section>> {
        let findings = &self.verdict.findings;
        let shown = findings.iter().take(MAX_FINDINGS);
        let mut groups: Vec<_> = shown.map(|finding| self.finding(finding)).collect();
        match findings.len() {
            0 => groups.push(self.check.sections(self.verdict, redactor)),
            1..=MAX_FINDINGS => {}
            count => groups.push(vec![Section::new(
                format!("And {} more", count - MAX_FINDINGS),
                "`check(...)` returns them all in `findings`.",
            )]),
        }
        if !findings.is_empty() {
            groups.push(self.check.after_findings(self.verdict, redactor));
        }
        groups
    }

    fn finding(&self, finding: &Finding) -> Vec<Section> {
        let mut title = self.check.finding_title(finding);
        if let (Some(turn), None) = (finding.turn, &self.turn) {
            let _ = write!(title, ", in turn {turn}");
        }
        let mut sections = vec![Section::new(title, quoted(&finding.quote))];
        if let Some(evidence) = &finding.evidence {
            let (passage, line) = (evidence.passage + 1, evidence.line);
            let title = format!("Nearest evidence (passage {passage}, line {line})");
            sections.push(Section::new(title, quoted(&evidence.quote)));
        }
        sections.extend(reason(self.check.reason_title(), &finding.reason));
        sections
    }
}

pub fn reason(title: &str, text: &str) -> Option<Section> {
    (!text.trim().is_empty()).then(|| Section::new(title, shorten(text)))
}

/// A score and its threshold to two decimals, or to as many as it takes to tell them apart.
pub fn side_by_side(score: f64, threshold: f64) -> (String, String) {
    let at = |digits: usize| (format!("{score:.digits$}"), format!("{threshold:.digits$}"));
    let mut roundings = (2..9).map(at);
    let distinct = roundings.find(|(left, right)| left != right || score == threshold);
    distinct.unwrap_or_else(|| at(9))
}

pub fn inconclusive(matcher: &str, verdict: &Verdict) -> String {
    let cause = &verdict.reasoning;
    warning(&format!(
        "nothing was checked: {matcher} is inconclusive. {cause}"
    ))
}

pub fn warning(text: &str) -> String {
    printable(&format!("adjudge: {text}"))
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shorten(text))
}

/// Redact first: a cut through a value would hide it from the rules.
pub fn shorten(text: &str) -> String {
    let mut characters = text.chars();
    let start: String = characters.by_ref().take(MAX_QUOTE_CHARS).collect();
    match characters.count() {
        0 => start,
        rest => format!("{start}… ({rest} more characters)"),
    }
}
