//! Whether a context supports every claim in the output.
//!
//! The output is as good as its weakest claim, so that no invention is averaged away.

use std::ops::Range;

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording, blank_output, is_blank, says_nothing};
use crate::judge::offline::claims::Claim;
use crate::judge::offline::{grounding, language, parts};
use crate::judge::{Chosen, Halt, Judge};
use crate::pipeline::assessment::Assessment;
use crate::text::document;
use crate::text::quote::Source;
use adjudge_verdict::Error;
use adjudge_verdict::{Finding, Score, Verdict};

pub(super) mod hosted;

#[derive(Debug, Deserialize, Tsify)]
pub struct GroundedCheck {
    output: String,
    /// One or more passages.
    context: Vec<String>,
}

#[async_trait(?Send)]
impl Check for GroundedCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn passages(&self) -> &[String] {
        &self.context
    }

    fn counts_claims(&self) -> bool {
        true
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        if self.context.iter().all(|passage| is_blank(passage)) {
            let message = "The context is empty, so nothing can be grounded in it. \
                           Pass the text that the output should be based on.";
            return Err(Error::invalid(message).into());
        }
        if says_nothing(&self.output) {
            return Ok(blank_output());
        }
        support(
            judge,
            &self.output,
            Claims::Find {
                question: judge.question(),
            },
            &self.context,
        )
        .await
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "context",
            score: "weakest claim",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match (verdict.negated, verdict.findings.len(), verdict.parts.len()) {
            (false, 0, _) => "The output is not grounded in the context.".to_owned(),
            (false, 1, 1) => "The output's one claim is not supported by the context.".to_owned(),
            (false, 1, all) => format!("1 of {all} claims is not supported by the context."),
            (false, some, all) => {
                format!("{some} of {all} claims are not supported by the context.")
            }
            (true, ..) => "The output has no unsupported claim, but it should have one.".to_owned(),
        }
    }

    fn finding_title(&self, finding: &Finding) -> String {
        let positions = crate::text::position::Positions::new(&self.output);
        let sentences = document::units(&self.output);
        let number = sentences
            .partition_point(|unit| positions.at(unit.span.start).utf16 <= finding.start as usize);
        format!("Unsupported claim (sentence {})", number.max(1))
    }
}

pub enum Claims<'a> {
    /// The text is prose, and some of its sentences may claim nothing. `question` is what it answers, or empty.
    Find { question: &'a str },
    /// Each of these spans is a claim.
    Given(Vec<Range<usize>>),
}

/// Judges how well `passages` support each claim of `text`.
pub async fn support(
    judge: &Judge<'_>,
    text: &str,
    claims: Claims<'_>,
    passages: &[String],
) -> Result<Assessment, Halt> {
    let mut texts = vec![text];
    texts.extend(passages.iter().map(String::as_str));
    judge.fit_all(&mut texts)?;
    let (text, passages) = (texts[0], &texts[1..]);
    let assessment = match (judge.choose()?, claims) {
        (Chosen::Hosted(hosted), claims) => {
            let sources = Vec::from_iter(passages.iter().map(|text| Source::new(text)));
            hosted::ask(judge, &hosted, text, claims, &Vec::from_iter(&sources)).await?
        }
        (Chosen::Offline(models), Claims::Find { question }) => {
            let language = language::of(&texts)?;
            grounding::of_reply(&models, language, text, question, passages).await?
        }
        (Chosen::Offline(models), Claims::Given(spans)) => {
            let language = language::of(&texts)?;
            parts::require_words(text)?;
            let claims: Vec<_> = spans
                .iter()
                .flat_map(|span| Claim::given(text, span))
                .collect();
            grounding::of_claims(&models, language, &claims, passages).await?
        }
    };
    // Each claim is an observation, in a stored answer too.
    Ok(Assessment {
        has_no_claims: assessment.observations.is_empty() && assessment.score == Score::ONE,
        ..assessment
    })
}
