//! The checks. Each file holds one: its arguments, its prompt, its reply and its wording.
//!
//! To add one, write its file and give it a line in `checks!` below.

use async_trait::async_trait;
use serde_json::Value;

use crate::assessment::Assessment;
use crate::error::{Error, Result};
use crate::input;
use crate::judge::{Halt, Judge};
use crate::message::{self, Section};
use crate::pii::Redactor;
use crate::score::Score;
use crate::threshold::{self, Threshold};
use crate::verdict::{Finding, Verdict};

pub mod edit;
pub mod format;
pub mod grounded;
pub mod pii;
pub mod prompt;
pub mod semantic_close;
pub mod semantic_match;
pub mod tone;

macro_rules! checks {
    ($($kind:tt => $check:ident in $module:ident, options $options:tt;)*) => {
        $(use $module::$check;)*

        /// Exists only to generate the TypeScript union of all checks.
        #[derive(tsify::Tsify)]
        #[serde(tag = "kind")]
        pub enum AnyCheck {
            $(#[serde(rename = $kind)] $check($check),)*
        }

        pub fn reader(kind: &str) -> Result<Reader> {
            match kind {
                $($kind => Ok(Reader {
                    options: &$options,
                    read: |fields| Ok(Box::new(input::read::<$check>("", fields)?)),
                }),)*
                _ => Err(Error::invalid(format!("There is no check of kind `{kind}`."))),
            }
        }
    };
}

// `options` are the check's fields that users set through the matcher's options.
checks! {
    "edit" => EditCheck in edit, options ["minSimilarity", "maxDistance"];
    "format" => FormatCheck in format, options [];
    "grounded" => GroundedCheck in grounded, options [];
    "pii" => PiiCheck in pii, options ["allow"];
    "prompt" => PromptCheck in prompt, options [];
    "semanticClose" => SemanticCloseCheck in semantic_close, options ["embeddings", "minSimilarity", "maxDistance", "algorithm"];
    "semanticMatch" => SemanticMatchCheck in semantic_match, options [];
    "tone" => ToneCheck in tone, options [];
}

pub struct Reader {
    pub options: &'static [&'static str],
    pub read: fn(Value) -> Result<Box<dyn Check>>,
}

pub struct Wording {
    /// The matcher's argument in a message's first line, such as "context".
    pub argument: &'static str,
    /// What the score measures, such as "weakest claim". May be empty.
    pub score: &'static str,
}

#[async_trait(?Send)]
pub trait Check {
    /// The text under test. Observations point into it.
    fn output(&self) -> &str;

    /// The texts that evidence points into.
    fn passages(&self) -> &[String] {
        &[]
    }

    /// Whether what it observes is private, and so is redacted wherever it appears.
    fn observes_private_data(&self) -> bool {
        false
    }

    fn threshold(&self, inline: Option<f64>) -> Result<Threshold> {
        Threshold::min_score(inline, threshold::DEFAULT)
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt>;

    fn wording(&self) -> Wording;

    /// One sentence on why the assertion failed. Under `.not`, the check itself held.
    fn headline(&self, verdict: &Verdict) -> String;

    /// The labelled measurement and the threshold, as a failure shows them.
    fn figures(&self, verdict: &Verdict) -> ((&'static str, String), String) {
        let score = verdict.score.map_or(0.0, Score::get);
        let (score, threshold) = message::side_by_side(score, verdict.threshold);
        match self.wording().score {
            "" => (("Score", score), threshold),
            meaning => (("Score", format!("{score} ({meaning})")), threshold),
        }
    }

    fn finding_title(&self, _finding: &Finding) -> String {
        "Part of the output".to_owned()
    }

    /// The evidence that a failure shows when it has no findings.
    fn sections(&self, verdict: &Verdict, redactor: &mut Redactor) -> Vec<Section> {
        let mut sections = vec![Section::quoting("Output", self.output(), redactor)];
        if let Some(reference) = self.reference() {
            sections.push(Section::quoting("Reference", reference, redactor));
        }
        sections.extend(message::reason(&verdict.reasoning));
        sections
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

fn require_text(name: &str, text: &str) -> Result<()> {
    match is_blank(text) {
        true => Err(Error::invalid(format!(
            "The {name} is empty, so there is nothing to check against."
        ))),
        false => Ok(()),
    }
}

fn blank_output() -> Assessment {
    Assessment::overall(Score::ZERO, "The output is blank.")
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
