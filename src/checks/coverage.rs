//! Whether the output states each of a list of facts.
//!
//! This is grounding turned round: the facts are the claims, and the output is their context.

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::grounded::{Claims, support};
use super::{Check, Wording, require_text, says_nothing};
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::{Assessment, Item};
use crate::text::words::slice;
use adjudge_verdict::Error;
use adjudge_verdict::Score;
use adjudge_verdict::{Finding, Verdict};

#[derive(Debug, Deserialize, Tsify)]
pub struct CoverageCheck {
    output: String,
    /// The output in its parts: each retrieved passage, or else all of it.
    #[serde(skip)]
    passages: std::cell::OnceCell<Vec<String>>,
    facts: Vec<String>,
    /// Whether `facts` holds a reference text, to be split into its claims.
    prose: bool,
}

#[async_trait(?Send)]
impl Check for CoverageCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn passages(&self) -> &[String] {
        self.passages.get_or_init(|| {
            serde_json::from_str(&self.output).unwrap_or_else(|_| vec![self.output.clone()])
        })
    }

    fn forbids_each(&self) -> bool {
        true
    }

    fn counts_claims(&self) -> bool {
        true
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        let (mut text, mut spans) = (String::new(), Vec::new());
        for fact in &self.facts {
            require_text("fact or reference text", fact)?;
            spans.push(text.len()..text.len() + fact.len());
            text.extend([fact, "\n"]);
        }
        require_text("list of facts", &text)?;
        if says_nothing(&self.output) {
            let missing = |fact: &String| {
                Item::judged("fact", fact, Score::ZERO, "The output is blank.".to_owned())
            };
            return Ok(Assessment {
                is_blank: true,
                ..Assessment::weakest_item(self.facts.iter().map(missing).collect())
            });
        }
        let claims = if self.prose {
            Claims::Find { question: "" }
        } else {
            Claims::Given(spans)
        };
        let parts = support(judge, &text, claims, self.passages())
            .await?
            .observations;
        if parts.is_empty() {
            return Err(Error::invalid(
                "The reference text states no facts, so there is nothing to cover.",
            )
            .into());
        }
        let items = parts.into_iter().map(|part| Item {
            evidence: part.evidence,
            ..Item::judged(
                "fact",
                slice(&text, &part.span),
                part.score,
                about_the_output(&part.reason),
            )
        });
        Ok(Assessment::weakest_item(items.collect()))
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "facts",
            score: "weakest fact",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        let all = verdict.parts.len();
        match verdict.negated {
            false => format!(
                "The output covers {} of {all} facts.",
                all - verdict.findings.len()
            ),
            true => format!(
                "The output states {} of {all} facts, but it should state none.",
                verdict.findings.len()
            ),
        }
    }

    fn finding_title(&self, finding: &Finding) -> String {
        if finding.pass {
            "Fact that is stated"
        } else {
            "Missing or contradicted fact"
        }
        .to_owned()
    }
}

/// Here the output is what grounding calls the context. What a reason quotes stays as it is.
fn about_the_output(reason: &str) -> String {
    let parts = reason
        .split('"')
        .enumerate()
        .map(|(at, part)| match at % 2 {
            0 => part.replace("he context", "he output"),
            _ => part.to_owned(),
        });
    Vec::from_iter(parts).join("\"")
}
