//! Whether the output says the same as a reference text.

use std::collections::HashSet;

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording, compare_blanks, compare_equals};
use crate::judge::hosted::overall;
use crate::judge::hosted::prompt::Task;
use crate::judge::offline;
use crate::judge::offline::language::{self, Language};
use crate::judge::{Chosen, Halt, Judge};
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::Score;
use adjudge_verdict::{Finding, Verdict};

const TASK: Task = Task::new(
    "semanticMatch",
    "\
Decide whether the output means the same as the reference. Wording, order, language and the \
spelling of numbers don't matter. A changed number, date or name, a negation, or a swap of who \
does what is a different meaning, even when every other word is the same.

Scale:
1.0 the same meaning
0.8 the same, but for a detail that no reader would miss
0.5 something that matters is missing or added
0.2 the same subject, but a fact differs or is contradicted
0.0 unrelated",
);

#[derive(Debug, Deserialize, Tsify)]
pub struct SemanticMatchCheck {
    output: String,
    reference: String,
}

#[async_trait(?Send)]
impl Check for SemanticMatchCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn reference(&self) -> Option<&str> {
        Some(&self.reference)
    }

    fn passages(&self) -> &[String] {
        std::slice::from_ref(&self.reference)
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        if let Some(assessment) = compare_blanks(&self.output, &self.reference) {
            return Ok(assessment);
        }
        let [output, reference] = judge.fit([&self.output, &self.reference])?;
        match judge.choose()? {
            Chosen::Hosted(hosted) => {
                overall::ask(
                    &hosted,
                    TASK,
                    &[("reference", reference), ("output", output)],
                )
                .await
            }
            Chosen::Offline(models) => {
                if let Some(assessment) = compare_equals(output, reference) {
                    return Ok(assessment);
                }
                let language = language::of(&[output, reference]);
                if !matches!(language, Ok(Language::English))
                    && let Some(cosine) = models.similarity_by_named([output, reference]).await?
                {
                    return Ok(by_named_model(cosine, output, reference));
                }
                let language = language.map_err(|mut error| {
                    error.message += " Or name a multilingual model in `embeddingModel`.";
                    error
                })?;
                Ok(offline::meaning::assess(&models, language, output, reference).await?)
            }
        }
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "reference",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            false => "The output does not mean the same as the reference.".to_owned(),
            true => "The output means the same as the reference, but it should not.".to_owned(),
        }
    }

    fn finding_title(&self, _: &Finding) -> String {
        "Differs from the reference".to_owned()
    }
}

/// A user's `embeddingModel` may read any language, but gives only a cosine.
fn by_named_model(similarity: f64, output: &str, reference: &str) -> Assessment {
    let digits = |text| str::split(text, |c: char| !c.is_numeric()).filter(|run| !run.is_empty());
    let lacks = |a, b| {
        let known: HashSet<&str> = digits(b).collect();
        digits(a).any(|run| !known.contains(run))
    };
    if lacks(output, reference) && lacks(reference, output) {
        return Assessment::overall(Score::ZERO, "The texts give different numbers.");
    }
    let reasoning = format!(
        "The embeddings' similarity is {similarity:.3}. Outside English, a negation or a swapped role can be missed."
    );
    Assessment::overall(Score::clamped(similarity), reasoning)
}
