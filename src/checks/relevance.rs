//! Whether retrieved passages help to answer a question, and those that do come first.
//!
//! Each passage is its own question, so that one cannot colour another, and a cached answer
//! outlasts a change of ranking.

use std::ops::Range;

use async_trait::async_trait;
use futures_util::stream::{self, StreamExt};
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording, blank_output, require_text, says_nothing};
use crate::judge::hosted::overall;
use crate::judge::hosted::prompt::Task;
use crate::judge::offline::relevance;
use crate::judge::{Chosen, Halt, Judge};
use crate::pipeline::assessment::{Assessment, Observation};
use crate::reply::view::View;
use crate::text::words::slice;
use adjudge_verdict::{Code, Error, Finding, Score, Verdict};

const TASK: Task = Task::new(
    "relevance",
    "\
Decide whether the passage helps to answer the question. It helps if it gives the answer, or a \
fact that the answer needs, whatever else it says. Being on the same subject is not enough. Don't \
judge whether it is true.

Scale:
1.0 it gives the answer
0.8 it gives a part of the answer, or a fact that the answer needs
0.3 it is on the subject, but does not help
0.0 it is about something else",
);

const MAX_PASSAGES: usize = 1000;
const PASSAGES_AT_ONCE: usize = 8;

#[derive(Debug, Deserialize, Tsify)]
pub struct RelevanceCheck {
    output: String,
    question: String,
    /// Where each passage stands in `output`.
    #[serde(skip)]
    spans: Vec<Range<usize>>,
}

#[async_trait(?Send)]
impl Check for RelevanceCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn learn(&mut self, view: &mut View) {
        self.spans = std::mem::take(&mut view.passages);
        if self.spans.is_empty() {
            self.spans.push(0..self.output.len());
        }
    }

    fn forbids_each(&self) -> bool {
        true
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        require_text("question", &self.question)?;
        let count = self.spans.len();
        if count > MAX_PASSAGES {
            let message = format!(
                "There are {count} passages, and at most {MAX_PASSAGES} are checked. Pass the first of them."
            );
            return Err(Error::new(Code::InputTooLarge, message).into());
        }
        let mut texts = Vec::from_iter(self.spans.iter().map(|span| slice(&self.output, span)));
        if texts.iter().all(|passage| says_nothing(passage)) {
            return Ok(blank_output());
        }
        texts.push(&self.question);
        judge.fit_all(&mut texts)?;
        let (question, chosen) = (texts[count], judge.choose()?);
        let rule = async |&passage: &&str| match &chosen {
            _ if says_nothing(passage) => Ok(Assessment::overall(Score::ZERO, "It is blank.")),
            Chosen::Hosted(hosted) => {
                overall::ask(
                    hosted,
                    TASK,
                    &[("question", question), ("passage", passage)],
                )
                .await
            }
            Chosen::Offline(models) => Ok(relevance::assess(models, question, passage).await?),
        };
        let rulings = stream::iter(&texts[..count]).map(rule);
        let rulings: Vec<_> = rulings.buffered(PASSAGES_AT_ONCE).collect().await;
        let (mut parts, mut outage) = (Vec::new(), None);
        for (ruling, span) in rulings.into_iter().zip(&self.spans) {
            match ruling {
                Ok(ruling) => parts.push(observed(span, ruling)),
                Err(halt @ Halt::Inconclusive(_)) => outage = Some(halt),
                Err(halt) => return Err(halt),
            }
        }
        let relevant = Vec::from_iter(parts.iter().map(|part| part.score == Score::ONE));
        let found = relevant.iter().filter(|&&is| is).count();
        // Under `.not`, one relevant passage decides.
        if let Some(halt) = outage.filter(|_| !judge.is_negated() || found == 0) {
            return Err(halt);
        }
        let reasoning = format!("The question is served by {found} of {count} passages.");
        Ok(Assessment {
            observations: parts,
            ..Assessment::overall(average_precision(&relevant), reasoning)
        })
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "question",
            score: "average precision",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        let (all, question) = (self.spans.len(), &self.question);
        match (
            verdict.negated,
            verdict.parts.iter().filter(|it| it.pass).count(),
        ) {
            (false, 0) => format!("No passage is relevant to \"{question}\"."),
            (false, some) => format!(
                "What is relevant to \"{question}\" is ranked too low: {some} of {all} passages."
            ),
            (true, some) => format!(
                "\"{question}\" is served by {some} of {all} passages, but it should be by none."
            ),
        }
    }

    fn finding_title(&self, finding: &Finding) -> String {
        let positions = crate::text::position::Positions::new(&self.output);
        let is_before =
            |span: &Range<usize>| positions.at(span.start).utf16 <= finding.start as usize;
        let state = if finding.pass {
            "Relevant"
        } else {
            "Irrelevant"
        };
        format!(
            "{state} passage (rank {})",
            self.spans.partition_point(is_before)
        )
    }
}

/// A passage is relevant or not, so that `threshold` bears on the ranking alone.
fn observed(span: &Range<usize>, ruling: Assessment) -> Observation {
    Observation {
        kind: "passage",
        span: span.clone(),
        score: match ruling.score >= Score::DEFAULT_THRESHOLD {
            true => Score::ONE,
            false => Score::ZERO,
        },
        evidence: None,
        reason: ruling.reasoning,
    }
}

/// The mean, over the relevant passages, of the share that is relevant down to each one's rank.
fn average_precision(relevant: &[bool]) -> Score {
    let ranks = (1_u32..).zip(relevant).filter(|(_, is)| **is);
    let shares = (1_u32..).zip(ranks);
    let shares =
        Vec::from_iter(shares.map(|(found, (rank, _))| f64::from(found) / f64::from(rank)));
    Score::clamped(shares.iter().sum::<f64>() / shares.len().max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moving_a_relevant_passage_up_always_raises_the_score() {
        let mut random = fastrand::Rng::with_seed(18);
        for _ in 0..300 {
            let mut list = [(); 8].map(|()| random.bool());
            let before = average_precision(&list);
            match list.windows(2).position(|pair| pair == [false, true]) {
                Some(at) => {
                    list.swap(at, at + 1);
                    assert!(average_precision(&list) > before);
                }
                None => assert_eq!(before.get(), f64::from(u8::from(list[0]))),
            }
        }
    }
}
