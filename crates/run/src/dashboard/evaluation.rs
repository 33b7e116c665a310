//! What an evaluation of LLMAssert's format means, in the run record's terms.

use serde_json::Map;

use super::wire::{AddedFinding, Evaluation};
use crate::record::{
    Assertion, Case, Citation, Feedback, FeedbackScore, Finding, Outcome, Problem, Sample,
    SampleStatus, Spent, Status, Usage, Variant, Verdict, of_variant,
};
use crate::upload::ingest::{EVALUATOR, FEEDBACK, TYPES, expected_argument, fit};

/// The matcher behind each of [`TYPES`], in the same order.
pub const MATCHERS: [&str; 5] = [
    "toBeGroundedIn",
    "toBeFreeOfPII",
    "toMatchTone",
    "toBeFormatCompliant",
    "toSemanticMatch",
];

impl Evaluation {
    fn is_negated(&self) -> bool {
        self.adjudge.as_ref().is_some_and(|it| it.negated)
    }

    fn is_error(&self) -> bool {
        self.adjudge.as_ref().is_some_and(|it| it.error.is_some())
    }

    /// The kind of check and the matcher.
    fn names(&self) -> (&str, &str) {
        if let Some(added) = self.adjudge.as_ref().filter(|it| !it.matcher.is_empty()) {
            return (&added.kind, &added.matcher);
        }
        let mut known = TYPES.into_iter().zip(MATCHERS);
        let found = known.find(|((_, name), _)| *name == self.assertion_type);
        found.map_or(("unknown", "unknown"), |((kind, _), matcher)| {
            (kind, matcher)
        })
    }

    /// As in the run's statistics, where scores under `.not` have a key of their own.
    pub fn key(&self) -> String {
        format!(
            "{}{}",
            if self.is_negated() { "not." } else { "" },
            self.names().1
        )
    }

    /// An evaluator's score is no check, and fails nothing by itself.
    pub fn is_failure(&self) -> bool {
        self.is_error() || (self.result == Outcome::Fail && self.names().0 != FEEDBACK)
    }

    /// The runner's word counts where it is known: a test may pass with some samples failing.
    pub fn fails_its_test(&self) -> bool {
        let status = self.adjudge.as_ref().and_then(|it| it.test_status);
        status.map_or(self.is_failure(), |it| it == Status::Failed)
    }

    fn usage(&self) -> Option<Usage> {
        self.judge_input_tokens
            .or(self.judge_output_tokens)
            .map(|_| Usage {
                input_tokens: self.judge_input_tokens.unwrap_or_default(),
                output_tokens: self.judge_output_tokens.unwrap_or_default(),
            })
    }

    pub fn empty_case(&self, id: &str) -> Case {
        let added = self.adjudge.as_ref();
        let variant = added.and_then(|it| it.variant.as_deref());
        let name = self.test_name.strip_suffix(&of_variant("", variant));
        Case {
            id: id.into(),
            project: added.and_then(|it| it.project.clone()),
            file: self.file(),
            suite: added.map(|it| it.suite.clone()).unwrap_or_default(),
            name: name.unwrap_or(&self.test_name).into(),
            variant: variant.map(|name| Variant {
                name: name.into(),
                suite: String::new(),
            }),
            attempts: added.map_or(1, |it| it.attempts),
            ..Case::default()
        }
    }

    pub fn add_to(self, sample: &mut Sample) {
        if self.is_failure() {
            sample.status = SampleStatus::Failed;
        } else if self.result == Outcome::Inconclusive && sample.status == SampleStatus::Passed {
            sample.status = SampleStatus::Inconclusive;
        }
        let lower_is_better = self.adjudge.as_ref().and_then(|it| it.lower_is_better);
        match self.into_assertion() {
            it if it.kind == FEEDBACK && it.error.is_none() => {
                sample.feedback.push(feedback(it, lower_is_better))
            }
            it => sample.assertions.push(it),
        }
    }

    fn into_assertion(self) -> Assertion {
        let (kind, matcher) = self.names();
        let (kind, matcher) = (kind.to_owned(), matcher.to_owned());
        let score = self.score.filter(|_| self.result != Outcome::Inconclusive);
        let usage = self.usage();
        let added = self.adjudge.unwrap_or_default();
        // For a check with no such argument, the format repeats the threshold here.
        let is_bound =
            |text: &String| text.starts_with("score >= ") || text.starts_with("score < ");
        let expected = self.expected_value.filter(|text| !is_bound(text));
        let given = [
            ("context", self.context_text),
            (expected_argument(&kind), expected),
        ];
        let arguments = given.into_iter();
        let arguments = arguments.filter_map(|(name, text)| Some((name.into(), text?.into())));
        let error = (added.error).map(|code| Problem::new(Some(code), self.reasoning.clone()));
        let cost_usd = self.judge_cost_usd;
        let spent = (usage.filter(|_| error.is_some())).map(|usage| Spent { usage, cost_usd });
        let verdict = error.is_none().then(|| Verdict {
            pass: self.result != Outcome::Fail,
            outcome: self.result,
            negated: added.negated,
            score,
            reasoning: self.reasoning,
            threshold: added.max_edits.unwrap_or(self.threshold),
            threshold_source: self.threshold_source.unwrap_or_else(|| "unknown".into()),
            judge: self.judge_model,
            findings: added.findings.into_iter().map(finding).collect(),
            edits: added.edits,
            latency_ms: self.judge_latency_ms,
            usage,
            cost_usd,
            fallback_used: self.fallback_used,
            failure_reason: self.failure_reason,
            backoff_ms: self.judge_backoff_ms.unwrap_or_default() as u32,
            input_truncated: self.input_truncated.unwrap_or_default(),
            cached: added.cached,
            no_claims: added.no_claims,
            votes: added.votes,
            ..Verdict::default()
        });
        Assertion {
            matcher,
            kind,
            negated: added.negated,
            spent,
            output: Some(self.input_text),
            arguments: arguments.collect::<Map<_, _>>(),
            verdict,
            error,
            ..Assertion::default()
        }
    }
}

/// A plain evaluator has no threshold or judge. The format needed them, and they are dropped.
fn feedback(sent: Assertion, lower_is_better: Option<bool>) -> Feedback {
    let verdict = sent.verdict.unwrap_or_default();
    let given = |text: &String| text != fit::EMPTY;
    let is_plain = verdict.judge == EVALUATOR;
    Feedback {
        key: sent.matcher,
        lower_is_better,
        score: verdict.score.map(FeedbackScore::Number),
        comment: Some(verdict.reasoning.clone()).filter(|it| is_plain && given(it)),
        output: sent.output.filter(given).map(Into::into),
        verdict: (!is_plain).then_some(verdict),
        ..Feedback::default()
    }
}

/// The format has no place for where the evidence stands, so its line is 0.
fn finding(sent: AddedFinding) -> Finding {
    let evidence = sent.evidence.map(|quote| Citation {
        quote,
        ..Citation::default()
    });
    Finding {
        turn: None,
        kind: sent.kind,
        quote: sent.quote,
        start: sent.start,
        end: sent.end,
        pass: false,
        score: sent.score,
        evidence,
        reason: sent.reason,
    }
}
