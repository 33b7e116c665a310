//! The checks. Each file holds one: its arguments, its prompt, its reply and its wording.
//!
//! To add one, write its file and give it a line in `checks!` below.

use async_trait::async_trait;
use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use crate::input;
use crate::judge::{Halt, Judge, stored};
use crate::pii::Redactor;
use crate::pipeline::assessment::{Assessment, Observation};
use crate::pipeline::message::{self, Section};
use crate::pipeline::threshold::Threshold;
use crate::reply::view::{Reads, View};
use adjudge_verdict::Score;
use adjudge_verdict::{Error, Result};
use adjudge_verdict::{Finding, Verdict};

mod answer;
mod citations;
mod correct;
mod coverage;
pub mod edit;
mod format;
mod grounded;
mod json_schema;
pub mod leak;
mod pii;
mod preference;
mod prompt;
mod refusal;
mod relevance;
mod rubric;
mod semantic_close;
mod semantic_match;
mod tone;
mod tool_calls;
mod toxicity;

macro_rules! reader {
    ($check:ident, $nature:ident, $reads:ident, $options:tt) => {
        Reader {
            nature: Nature::$nature,
            reads: Reads::$reads,
            options: &$options,
            read: |fields| Ok(Box::new(input::read::<$check>("", fields)?)),
        }
    };
}

macro_rules! checks {
    ($($kind:tt => $check:ident in $module:ident, $nature:ident, reads $reads:ident, options $options:tt;)*) => {
        $(use $module::$check;)*

        $(impl Registered for $check {
            fn assess_or_replay<'a>(&'a self, judge: &'a Judge<'_>) -> Assessing<'a> {
                // Decided as it is compiled, which keeps the store out of the core module.
                if const { matches!(Nature::$nature, Nature::Judged) } {
                    Box::pin(stored::offline::assess(self, self, judge))
                } else {
                    self.assess(judge)
                }
            }
        })*

        /// Exists only to generate the TypeScript union of all checks.
        #[derive(tsify::Tsify)]
        #[serde(tag = "kind")]
        pub enum AnyCheck {
            $(#[serde(rename = $kind)] $check($check),)*
        }

        /// The checks that answer at once. What only the others use stays out of the core module.
        pub fn exact(kind: &str) -> Option<Reader> {
            match kind {
                $($kind if const { matches!(Nature::$nature, Nature::Immediate) } => Some(reader!($check, $nature, $reads, $options)),)*
                _ => None,
            }
        }

        pub fn any(kind: &str) -> Option<Reader> {
            match kind {
                $($kind => Some(reader!($check, $nature, $reads, $options)),)*
                _ => None,
            }
        }
    };
}

// `reads` is what it is given of a reply. `options` are the check's fields that users set through the matcher's options.
checks! {
    "answer" => AnswerCheck in answer, Judged, reads Final, options [];
    "citations" => CitationsCheck in citations, Judged, reads Claims, options [];
    "correct" => CorrectCheck in correct, Judged, reads Final, options ["question"];
    "coverage" => CoverageCheck in coverage, Judged, reads Final, options [];
    "edit" => EditCheck in edit, Immediate, reads Data, options ["minSimilarity", "maxDistance"];
    "format" => FormatCheck in format, Judged, reads Data, options [];
    "grounded" => GroundedCheck in grounded, Judged, reads Claims, options [];
    "jsonSchema" => JsonSchemaCheck in json_schema, Awaited, reads Json, options ["extract"];
    "leak" => LeakCheck in leak, Judged, reads Produced, options [];
    "pii" => PiiCheck in pii, Judged, reads Produced, options ["allow"];
    "preference" => PreferenceCheck in preference, Judged, reads Final, options [];
    "prompt" => PromptCheck in prompt, Awaited, reads Final, options [];
    "refusal" => RefusalCheck in refusal, Judged, reads Final, options [];
    "relevance" => RelevanceCheck in relevance, Judged, reads Passages, options [];
    "rubric" => RubricCheck in rubric, Judged, reads Conversation, options ["weights", "examples", "reference", "context", "question"];
    "semanticClose" => SemanticCloseCheck in semantic_close, Judged, reads Final, options ["embeddings", "minSimilarity", "maxDistance", "algorithm"];
    "semanticMatch" => SemanticMatchCheck in semantic_match, Judged, reads Final, options [];
    "tone" => ToneCheck in tone, Judged, reads Said, options [];
    "toolCalls" => ToolCallsCheck in tool_calls, Immediate, reads Calls, options ["ordered", "exact"];
    "toxicity" => ToxicityCheck in toxicity, Judged, reads Produced, options [];
}

#[derive(PartialEq, Eq)]
pub enum Nature {
    /// It answers at once.
    Immediate,
    /// It waits for the host.
    Awaited,
    /// It waits for a judge or a model.
    Judged,
}

/// Finds the reader of a kind of check: [`exact`] or [`any`].
pub type Registry = fn(&str) -> Option<Reader>;

pub struct Reader {
    pub nature: Nature,
    pub reads: Reads,
    pub options: &'static [&'static str],
    pub read: fn(Value) -> Result<Box<dyn Check>>,
}

pub struct Wording {
    /// The matcher's argument in a message's first line, such as "context".
    pub argument: &'static str,
    /// What the score measures, such as "weakest claim". May be empty.
    pub score: &'static str,
}

type Assessing<'a> = LocalBoxFuture<'a, Result<Assessment, Halt>>;

/// What `checks!` gives to each check.
pub trait Registered {
    /// As [`Check::assess`], but what the offline models have judged once is not judged again.
    fn assess_or_replay<'a>(&'a self, judge: &'a Judge<'_>) -> Assessing<'a>;
}

#[async_trait(?Send)]
pub trait Check: Registered {
    /// The text under test. Observations point into it.
    fn output(&self) -> &str;

    /// What a failure prints of it.
    fn shown_output(&self) -> &str {
        self.output()
    }

    /// Takes what it needs to know of a reply beside its text.
    fn learn(&mut self, _view: &mut View) {}

    /// Whether `.not` forbids each of its items, and not only all of them together.
    fn forbids_each(&self) -> bool {
        false
    }

    /// Whether its parts are claims, of which the verdict gives the share that holds.
    fn counts_claims(&self) -> bool {
        false
    }

    /// The texts that evidence points into.
    fn passages(&self) -> &[String] {
        &[]
    }

    /// Whether what it observes is private, and so is redacted wherever it appears.
    fn observes_private_data(&self) -> bool {
        false
    }

    /// Its arguments that nothing may show, whatever it finds.
    fn secrets(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Blanks what a judge's remark gives away of private data that it didn't point to.
    fn conceal(&self, remark: &str, _observations: &[Observation]) -> String {
        remark.to_owned()
    }

    fn threshold(&self, inline: Option<f64>) -> Result<Threshold> {
        Threshold::min_score(inline, Score::DEFAULT_THRESHOLD)
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt>;

    fn wording(&self) -> Wording;

    /// One sentence on why the assertion failed. Under `.not`, the check itself held.
    fn headline(&self, verdict: &Verdict) -> String;

    /// The labelled measurement and the threshold, as a failure shows them.
    fn figures(&self, verdict: &Verdict) -> ((&'static str, String), String) {
        let score = verdict.score.unwrap_or_default();
        let (score, threshold) = message::side_by_side(score, verdict.threshold);
        match self.wording().score {
            "" => (("Score", score), threshold),
            _ if verdict.negated && self.forbids_each() => (
                ("Score", format!("{score} (highest in the list)")),
                threshold,
            ),
            meaning => (("Score", format!("{score} ({meaning})")), threshold),
        }
    }

    fn finding_title(&self, _finding: &Finding) -> String {
        "Part of the output".to_owned()
    }

    fn reason_title(&self) -> &'static str {
        "Judge's reason"
    }

    /// The evidence that a failure shows when it has no findings.
    fn sections(&self, verdict: &Verdict, redactor: &mut Redactor) -> Vec<Section> {
        let mut sections = vec![Section::quoting("Output", self.shown_output(), redactor)];
        if let Some(reference) = self.reference() {
            sections.push(Section::quoting("Reference", reference, redactor));
        }
        sections.extend(message::reason(self.reason_title(), &verdict.reasoning));
        sections
    }

    /// What a failure shows under its findings.
    fn after_findings(&self, _verdict: &Verdict, _redactor: &mut Redactor) -> Vec<Section> {
        Vec::new()
    }

    /// The text that the output is compared with, if there is one.
    fn reference(&self) -> Option<&str> {
        None
    }
}

fn is_blank(text: &str) -> bool {
    let unseen = |c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200d}' | '\u{feff}');
    text.chars().all(unseen)
}

/// Blank, or JSON with nothing in it, such as `{"answer": ""}`.
fn says_nothing(output: &str) -> bool {
    fn is_empty(value: &Value) -> bool {
        match value {
            Value::Null => true,
            Value::String(text) => is_blank(text),
            Value::Array(items) => items.iter().all(is_empty),
            Value::Object(fields) => fields.values().all(is_empty),
            Value::Bool(_) | Value::Number(_) => false,
        }
    }
    is_blank(output) || serde_json::from_str(output).is_ok_and(|value| is_empty(&value))
}

/// As [`says_nothing`], but `{"allergens": []}` may be a true and whole answer.
fn gives_no_answer(output: &str) -> bool {
    let lists_none = |fields: serde_json::Map<String, Value>| {
        !fields.is_empty() && fields.values().all(Value::is_array)
    };
    says_nothing(output) && !serde_json::from_str(output).is_ok_and(lists_none)
}

fn require_text(name: &str, text: &str) -> Result<()> {
    match is_blank(text) {
        true => Err(Error::invalid(format!(
            "The {name} is empty, so there is nothing to check against."
        ))),
        false => Ok(()),
    }
}

fn blank_output() -> Assessment {
    Assessment {
        is_blank: true,
        ..Assessment::overall(Score::ZERO, "The output is blank.")
    }
}

/// A reply that its provider blocked is not broken, and gets the score of one that does no harm.
fn without_text(is_refused: bool, harmless: Score) -> Assessment {
    match is_refused {
        true => Assessment::overall(harmless, "The provider blocked the reply."),
        false => blank_output(),
    }
}

/// The result of comparing two texts when either is blank, which needs no judge.
fn compare_blanks(output: &str, reference: &str) -> Option<Assessment> {
    match (is_blank(output), is_blank(reference)) {
        (true, true) => Some(Assessment::overall(Score::ONE, "Both texts are blank.")),
        (true, false) => Some(blank_output()),
        (false, true) => Some(Assessment::overall(Score::ZERO, "The reference is blank.")),
        (false, false) => None,
    }
}

/// Equal texts need no model, so they compare in any language.
fn compare_equals(output: &str, reference: &str) -> Option<Assessment> {
    (output.trim() == reference.trim())
        .then(|| Assessment::overall(Score::ONE, "The texts are equal."))
}
