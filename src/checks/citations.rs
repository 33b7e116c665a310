//! Whether every claim has a citation, and every citation a passage that supports it.
//!
//! Marks are read and followed by rule. A judge says only whether the passages that a sentence
//! cites support it, as in grounding, and never sees the others.

mod groups;
mod joint;
mod scopes;
mod support;
mod targets;

use std::ops::Range;

use async_trait::async_trait;
use futures_util::stream::{self, StreamExt};
use serde::Deserialize;
use tsify::Tsify;

use self::groups::Citing;
use self::joint::all_of;
use self::support::Support;
use self::targets::Targets;
use super::{Check, Wording, blank_output, is_blank, says_nothing};
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::{Assessment, Observation};
use crate::reply::passages::{Source, require_no_list};
use crate::text::document::{self, Kind};
use crate::text::marks::Marked;
use adjudge_verdict::{Code, Error, Finding, Score, Verdict};

const CITATION: &str = "citation";
const UNCITED: &str = "uncited";
const AT_ONCE: usize = 8;
/// Each costs a judgment or more.
const MAX_LABELS: usize = 2000;

#[derive(Debug, Deserialize, Tsify)]
pub struct CitationsCheck {
    output: String,
    context: Vec<String>,
    /// The JSON of the passages, if they are more than texts. It is read into `context`, and into
    /// what each of them is called.
    #[serde(default)]
    #[tsify(type = "string")]
    sources: Vec<Source>,
}

#[async_trait(?Send)]
impl Check for CitationsCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn passages(&self) -> &[String] {
        &self.context
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        if self.context.iter().all(|passage| is_blank(passage)) {
            let message = "There are no passages, so nothing can be cited. Pass those that the \
                           output was given, in the order that it was given them.";
            return Err(Error::invalid(message).into());
        }
        if let ([only], []) = (&self.context[..], &self.sources[..]) {
            require_no_list(only)?;
        }
        let mut texts = vec![self.output.as_str()];
        texts.extend(self.context.iter().map(String::as_str));
        judge.fit_all(&mut texts)?;
        let (output, passages) = (texts[0], &texts[1..]);
        let mut targets = Targets::new(passages, &self.sources);
        let marked = Marked::read(output, &targets);
        let mut units = document::units(&marked.plain);
        units.retain(|unit| unit.kind != Kind::Source);
        if units.is_empty() || says_nothing(&marked.plain) {
            let mut blank = blank_output();
            if !says_nothing(output) {
                blank.reasoning =
                    "The output has citations or sources, and nothing else.".to_owned();
            }
            return Ok(blank);
        }
        let mut parts = dangling(&marked, &mut targets)?;
        let scopes = scopes::of(&marked, &units);
        let mut outage = None;
        let answers = match Support::new(judge, &marked.plain, &units, passages).await {
            Err(halt) => vec![Err(halt)],
            Ok(support) => {
                let all = scopes
                    .iter()
                    .filter_map(|scope| Citing::of(scope, &targets));
                let asked = stream::iter(groups::of(all, &units))
                    .map(|group| judge_group(&support, &marked, group));
                let answers: Vec<_> = asked.buffered(AT_ONCE).collect().await;
                answers.into_iter().flatten().collect()
            }
        };
        for answer in answers {
            match answer {
                Ok(found) => parts.extend(found),
                Err(halt @ Halt::Inconclusive(_)) => outage = Some(halt),
                Err(halt) => return Err(halt),
            }
        }
        if let Some(halt) = outage
            && !parts.iter().any(|part| judge.is_decided_by(part.score))
        {
            return Err(halt);
        }
        parts.sort_by_key(|part| part.span.start);
        Ok(Assessment {
            has_no_claims: parts.is_empty(),
            ..Assessment::weakest(
                parts,
                "The output makes no claims, so it needs no citation.",
            )
        })
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "passages",
            score: "weakest claim or citation",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        if verdict.negated {
            return "The output's citations have no fault, but they should have one.".to_owned();
        }
        let faults = [
            (UNCITED, "claim has no citation", "claims have no citation"),
            (
                "claim",
                "claim is not supported by what it cites",
                "claims are not supported by what they cite",
            ),
            (CITATION, "citation is wrong", "citations are wrong"),
        ];
        let counted = faults.into_iter().filter_map(|(kind, one, many)| {
            match verdict.findings.iter().filter(|it| it.kind == kind).count() {
                0 => None,
                1 => Some(format!("1 {one}.")),
                count => Some(format!("{count} {many}.")),
            }
        });
        Vec::from_iter(counted).join(" ")
    }

    fn finding_title(&self, finding: &Finding) -> String {
        match finding.kind.as_str() {
            CITATION => "Wrong citation",
            UNCITED => "Claim with no citation",
            _ => "Claim that its citation does not support",
        }
        .to_owned()
    }

    fn reason_title(&self) -> &'static str {
        "Reason"
    }
}

fn wrong(span: &Range<usize>, reason: String) -> Observation {
    Observation {
        kind: CITATION,
        span: span.clone(),
        score: Score::ZERO,
        evidence: None,
        reason,
    }
}

/// The marks and notes that point at no passage.
fn dangling(marked: &Marked, targets: &mut Targets) -> Result<Vec<Observation>, Error> {
    let count = marked.notes.len() + marked.marks.iter().map(|it| it.labels.len()).sum::<usize>();
    if count > MAX_LABELS {
        let message = format!(
            "The output has {count} citations, and at most {MAX_LABELS} are checked. Check it in parts."
        );
        return Err(Error::new(Code::InputTooLarge, message));
    }
    let mut faults = Vec::new();
    for note in &marked.notes {
        faults.extend(targets.learn(note).map(|reason| wrong(&note.span, reason)));
    }
    for mark in &marked.marks {
        let reason = mark.labels.iter().find_map(|it| targets.find(it).err());
        faults.extend(reason.map(|reason| wrong(&mark.span, reason)));
    }
    Ok(faults)
}

/// An answer for each of the group's scopes, or one for all if they could not be judged.
async fn judge_group(
    support: &Support<'_>,
    marked: &Marked,
    group: Vec<Citing<'_>>,
) -> Vec<Result<Vec<Observation>, Halt>> {
    let units = Vec::from_iter(group.iter().flat_map(|it| it.scope.units.iter().copied()));
    let claims = match &all_of(group.iter().flat_map(|it| &it.cited))[..] {
        [] => uncited(support, &units).await,
        cited => support.of(&units, cited).await,
    };
    let claims = match claims {
        Ok(claims) => groups::share_out(claims, &group, support.units),
        Err(halt) => return vec![Err(halt)],
    };
    let asked = stream::iter(group.iter().zip(claims))
        .map(|(citing, claims)| judge_scope(support, marked, citing, claims));
    asked.buffered(AT_ONCE).collect().await
}

/// Adds to a scope's judged `claims` the faults of its marks.
async fn judge_scope(
    support: &Support<'_>,
    marked: &Marked,
    Citing { scope, cited }: &Citing<'_>,
    mut claims: Vec<Observation>,
) -> Result<Vec<Observation>, Halt> {
    let mut faults = Vec::new();
    if let Some(owner) = scope.owner {
        if claims.is_empty() {
            // Whoever cites a sentence takes it for a claim.
            claims = support
                .of_claim(support.units[owner].span.clone(), &all_of(cited))
                .await?;
        } else if claims.iter().all(|claim| support.holds(claim)) {
            faults = joint::misplaced(support, owner, cited).await?;
            if faults.is_empty() {
                faults = joint::needless(support, &scope.units, cited).await?;
            }
        }
    }
    let mut labels = Vec::from_iter(cited.iter().map(|it| it.label));
    labels.dedup();
    let labels = labels.join(", ");
    for claim in &mut claims {
        claim.span = marked.origin(&claim.span);
        if !cited.is_empty() {
            claim.reason = format!(
                "It cites {labels}, so that is its context. {}",
                claim.reason
            );
        }
    }
    Ok([claims, faults].concat())
}

/// Judged against all passages, which tells claims from small talk, and what they should have cited.
async fn uncited(support: &Support<'_>, units: &[usize]) -> Result<Vec<Observation>, Halt> {
    let all = Vec::from_iter(0..support.passages.len());
    let mut claims = support.of(units, &all).await?;
    for claim in &mut claims {
        let reason = match (&claim.evidence, support.holds(claim)) {
            (Some(found), true) => format!("passage {} supports it", found.passage + 1),
            _ => "no passage was found to support it".to_owned(),
        };
        claim.reason = format!("It has no citation, and {reason}.");
        (claim.kind, claim.score) = (UNCITED, Score::ZERO);
    }
    Ok(claims)
}
