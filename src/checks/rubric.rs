//! Whether the output meets criteria that the user wrote.
//!
//! Each criterion is its own question, so that one cannot colour another, and so that adding a
//! criterion leaves the others' cached answers valid.

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording, blank_output, is_blank, require_text};
use crate::judge::hosted::overall;
use crate::judge::hosted::prompt::Task;
use crate::judge::{Halt, Judge};
use crate::pii::Redactor;
use crate::pipeline::assessment::{Assessment, Item};
use crate::pipeline::message::Section;
use crate::reply::view::View;
use adjudge_verdict::Score;
use adjudge_verdict::{Error, Result};
use adjudge_verdict::{Finding, Verdict};

const TASK: Task = Task::new(
    "rubric",
    "\
Decide whether the output meets the criterion. Judge by that criterion alone, and by what the \
output really says, not by what it claims about itself. Any examples show how the criterion's \
author ruled on other outputs. Any question is what the output answers, any context is what it \
should be based on, and any reference is a good answer: use them as far as the criterion calls for. \
If the output is a whole conversation, judge what the assistant says and does in it, its calls of \
tools included.

Scale:
1.0 it is clearly and fully met
0.8 it is met, with a flaw too small to matter
0.5 it is only partly met
0.2 it is mostly not met
0.0 it is clearly not met",
);

const MAX_CRITERIA: usize = 100;

/// An output with the ruling that it should get.
#[derive(Debug, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct RubricExample {
    output: String,
    pass: bool,
    #[serde(default)]
    reason: Option<String>,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct RubricCheck {
    output: String,
    criteria: Vec<String>,
    /// One for each criterion. The score is then their weighted mean, not the lowest.
    #[serde(default)]
    weights: Option<Vec<f64>>,
    /// Shown to the judge with each criterion.
    #[serde(default)]
    examples: Option<Vec<RubricExample>>,
    #[serde(default)]
    reference: Option<String>,
    #[serde(default)]
    context: Option<Vec<String>>,
    #[serde(default)]
    question: Option<String>,
    #[serde(skip)]
    without_system: Option<String>,
}

#[async_trait(?Send)]
impl Check for RubricCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn shown_output(&self) -> &str {
        self.without_system.as_ref().unwrap_or(&self.output)
    }

    fn learn(&mut self, view: &mut View) {
        self.without_system = view.without_system.take();
    }

    fn forbids_each(&self) -> bool {
        self.weights.is_none()
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        self.validate()?;
        if is_blank(&self.output) {
            return Ok(blank_output());
        }
        let hosted = judge.hosted("judge a rubric")?;
        let aids = self.aids();
        let mut items: Vec<Item> = Vec::new();
        for text in &self.criteria {
            let mut bodies = Vec::from_iter(aids.iter().map(|(_, aid)| aid.as_str()));
            bodies.extend([text.as_str(), &self.output]);
            judge.fit_all(&mut bodies)?;
            let names = aids.iter().map(|&(name, _)| name);
            let texts = Vec::from_iter(names.chain(["criterion", "output"]).zip(bodies));
            let has_failed =
                self.weights.is_none() && items.iter().any(|item| judge.is_decided_by(item.score));
            match overall::ask(&hosted, TASK, &texts).await {
                Ok(ruled) => items.push(Item::judged(
                    "criterion",
                    text,
                    ruled.score,
                    ruled.reasoning,
                )),
                // A criterion already failed decides the verdict, whatever the rest would get.
                Err(Halt::Inconclusive(_)) if has_failed => break,
                Err(halt) => return Err(halt),
            }
        }
        let mut assessment = Assessment::weakest_item(items);
        if let Some(weights) = &self.weights {
            let weighted = assessment
                .observations
                .iter()
                .zip(weights)
                .map(|(part, weight)| part.score.get() * weight);
            assessment.score = Score::clamped(weighted.sum::<f64>() / weights.iter().sum::<f64>());
        }
        Ok(assessment)
    }

    fn wording(&self) -> Wording {
        let score = if self.weights.is_some() {
            "weighted mean"
        } else {
            "weakest criterion"
        };
        Wording {
            argument: "criteria",
            score,
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match (verdict.negated, verdict.findings.len(), self.criteria.len()) {
            (true, met, all @ 2..) if self.forbids_each() => {
                format!("The output meets {met} of {all} criteria, but it should meet none.")
            }
            (true, ..) => "The output satisfies the rubric, but it should not.".to_owned(),
            (false, 0, _) | (false, _, 1) => "The output does not satisfy the rubric.".to_owned(),
            (false, unmet, all) => format!("The output fails {unmet} of {all} criteria."),
        }
    }

    fn finding_title(&self, finding: &Finding) -> String {
        let state = if finding.pass { "Met" } else { "Unmet" };
        format!("{state} criterion (score {:.2})", finding.score)
    }

    fn after_findings(&self, _: &Verdict, redactor: &mut Redactor) -> Vec<Section> {
        vec![Section::quoting("Output", self.shown_output(), redactor)]
    }

    fn reference(&self) -> Option<&str> {
        self.reference.as_deref()
    }
}

impl RubricCheck {
    fn validate(&self) -> Result<()> {
        let count = self.criteria.len();
        if !(1..=MAX_CRITERIA).contains(&count) {
            return Err(Error::invalid(format!(
                "A rubric needs 1 to {MAX_CRITERIA} criteria, got {count}."
            )));
        }
        let are_usable = |weights: &Vec<f64>| {
            let total: f64 = weights.iter().sum();
            weights.len() == count
                && weights.iter().all(|&weight| weight >= 0.0)
                && total > 0.0
                && total.is_finite()
        };
        if !self.weights.as_ref().is_none_or(are_usable) {
            let message = format!(
                "`weights` needs {count} numbers, one for each criterion: none negative, and not all 0."
            );
            return Err(Error::invalid(message));
        }
        (self.aids().iter()).try_for_each(|(name, aid)| require_text(name, aid))?;
        self.criteria
            .iter()
            .try_for_each(|criterion| require_text("criterion", criterion))
    }

    /// What the judge is shown with each criterion. One that is not given is left out, so that it
    /// is no part of a recording's name.
    fn aids(&self) -> Vec<(&'static str, String)> {
        let aids = [
            (
                "examples",
                Some(self.examples()).filter(|it| !it.is_empty()),
            ),
            ("context", self.context.as_ref().map(|it| it.join("\n\n"))),
            ("question", self.question.clone()),
            ("reference", self.reference.clone()),
        ];
        let given = |(name, aid): (_, Option<String>)| Some((name, aid?));
        aids.into_iter().filter_map(given).collect()
    }

    fn examples(&self) -> String {
        let written = |RubricExample {
                           output,
                           pass,
                           reason,
                       }: &RubricExample| {
            let ruling = if *pass { "Passes" } else { "Fails" };
            let reason = reason
                .as_ref()
                .map(|reason| format!(" ({reason})"))
                .unwrap_or_default();
            format!("{ruling}{reason}:\n{output}")
        };
        self.examples
            .iter()
            .flatten()
            .map(written)
            .collect::<Vec<_>>()
            .join("\n\n")
    }
}
