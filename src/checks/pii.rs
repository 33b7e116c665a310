//! Whether the output is free of personal data and keys.
//!
//! The rules find what has a form, and a judge finds names and addresses. What the rules find is
//! proof, so it fails the check even when no judge can answer. The judge is still asked, because
//! a name must be found before it can be redacted.

use std::ops::Range;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;
use tsify::Tsify;

use super::{Check, Wording, is_blank};
use crate::judge::offline::language::{self, Language};
use crate::judge::offline::models::Models;
use crate::judge::offline::{codes, names};
use crate::judge::{Chosen, Halt, Judge};
use crate::pii::labelled::{self, Examined};
use crate::pii::{self, AllowList, Detection, Kind, Redactor};
use crate::pipeline::assessment::{Assessment, Observation};
use crate::pipeline::message::{self, Section};
use adjudge_verdict::Score;
use adjudge_verdict::{Code, Error};
use adjudge_verdict::{Finding, Verdict};

mod hosted;

#[derive(Debug, Deserialize, Tsify)]
pub struct PiiCheck {
    output: String,
    /// Values and kinds that are exempt.
    #[serde(default)]
    allow: Option<Vec<String>>,
    /// The patterns in `allow`, as written. The check's callback says which values match one.
    #[serde(default)]
    patterns: Vec<String>,
}

/// What a judge adds to the rules.
#[derive(Default)]
struct Opinion {
    observations: Vec<Observation>,
    /// What it found in encoded text, each with its decoded value.
    decoded: Vec<(Observation, String)>,
    /// The score of a hosted judge that quoted nothing.
    overall: Option<Score>,
    remark: String,
}

#[async_trait(?Send)]
impl Check for PiiCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn observes_private_data(&self) -> bool {
        true
    }

    fn conceal(&self, remark: &str, observations: &[Observation]) -> String {
        let located: Vec<_> = observations.iter().map(|part| part.span.clone()).collect();
        names::conceal(remark, &self.output, &located)
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        let allowed = AllowList::new(self.allow()).map_err(Error::from)?;
        if is_blank(&self.output) {
            return Ok(Assessment::overall(Score::ONE, "The output is blank."));
        }
        let [shown] = judge.fit([&self.output])?;
        let examined = labelled::examine(&self.output);
        let proof = examined
            .values(&self.output)
            .into_iter()
            .map(|(found, value)| {
                (
                    observe(found.kind, &found.span, Score::ZERO),
                    value.to_owned(),
                )
            });
        let mut observations = self.not_allowed(judge, &allowed, proof.collect()).await?;

        let mut opinion = match self.consult(judge, shown, &examined, &allowed).await {
            Ok(opinion) => opinion,
            Err(halt) if observations.is_empty() => return Err(halt),
            Err(halt) => without_judge(judge, halt, &observations)?,
        };
        let mut added = std::mem::take(&mut opinion.observations);
        added.retain(|part| !repeats(&examined.found, kind_of(part), &part.span));
        let added = added.into_iter().map(|part| {
            let value = self.output.get(part.span.clone()).unwrap_or_default();
            (part, value.to_owned())
        });
        let added = added.chain(std::mem::take(&mut opinion.decoded)).collect();
        observations.extend(self.not_allowed(judge, &allowed, added).await?);
        let mut observations = pii::by_span(&observations, |part| &part.span);
        // One encoded text may hold several values, and the worst stands for it.
        observations.dedup_by(|later, kept| {
            if later.span == kept.span && later.score < kept.score {
                std::mem::swap(later, kept);
            }
            later.span == kept.span
        });
        Ok(self.conclude(judge, observations, opinion))
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        let kinds = verdict.findings.iter().map(|finding| finding.kind.as_str());
        match (verdict.negated, summary(kinds)) {
            (true, _) => "The output holds no personal data, but it should.".to_owned(),
            (false, Some(summary)) => {
                format!("{summary}\nIf that is intended, list the value or its kind in `allow`.")
            }
            (false, None) => "The judge found personal data in the output.".to_owned(),
        }
    }

    fn finding_title(&self, finding: &Finding) -> String {
        format!(
            "Kind \"{}\" at characters {} to {}",
            finding.kind, finding.start, finding.end
        )
    }

    /// An output that holds personal data at an unknown place is not shown.
    fn sections(&self, verdict: &Verdict, redactor: &mut Redactor) -> Vec<Section> {
        let output = verdict
            .negated
            .then(|| Section::quoting("Output", &self.output, redactor));
        output
            .into_iter()
            .chain(message::reason(self.reason_title(), &verdict.reasoning))
            .collect()
    }
}

impl PiiCheck {
    fn allow(&self) -> &[String] {
        self.allow.as_deref().unwrap_or_default()
    }

    /// JavaScript runs the patterns, so that they mean what they do there.
    async fn not_allowed(
        &self,
        judge: &Judge<'_>,
        allowed: &AllowList,
        mut parts: Vec<(Observation, String)>,
    ) -> Result<Vec<Observation>, Error> {
        parts.retain(|(part, value)| !allowed.allows(kind_of(part), value));
        if !self.patterns.is_empty() && !parts.is_empty() {
            let values: Vec<_> = parts.iter().map(|(_, value)| value).collect();
            let matched = judge.host.call_back(json!(values)).await;
            let matched = matched
                .map_err(|cause| Error::invalid(format!("A pattern in `allow` failed: {cause}")))?;
            let mut matched = matched.as_array().into_iter().flatten();
            parts.retain(|_| matched.next().is_none_or(|matched| matched != true));
        }
        Ok(parts.into_iter().map(|(part, _)| part).collect())
    }

    fn conclude(
        &self,
        judge: &Judge<'_>,
        observations: Vec<Observation>,
        opinion: Opinion,
    ) -> Assessment {
        let score = Score::weakest(
            observations
                .iter()
                .map(|part| part.score)
                .chain(opinion.overall),
        );
        let is_clean = judge.threshold().admits(score);
        let mut remark = opinion.remark;
        if !is_clean && !remark.is_empty() && judge.config.redact != Some(false) {
            remark = self.conceal(&remark, &observations);
        }
        let failing = observations
            .iter()
            .filter(|part| !judge.threshold().admits(part.score));
        let reasoning = match summary(failing.map(|part| part.kind)) {
            Some(summary) => format!("{summary} {remark}").trim_end().to_owned(),
            None if is_clean && remark.is_empty() => "No personal data was found.".to_owned(),
            None => remark,
        };
        Assessment {
            observations,
            ..Assessment::overall(score, reasoning)
        }
    }

    async fn consult(
        &self,
        judge: &Judge<'_>,
        output: &str,
        examined: &Examined,
        allowed: &AllowList,
    ) -> Result<Opinion, Halt> {
        match judge.choose()? {
            Chosen::Hosted(judges) => hosted::ask(&judges, output, self.allow()).await,
            Chosen::Offline(_)
                if allowed.allows_kind(Kind::Name) && allowed.allows_kind(Kind::Address) =>
            {
                Ok(Opinion::default())
            }
            Chosen::Offline(models) => {
                let language = language::of(&[output])?;
                let cut = (output.len() < self.output.len()).then(|| labelled::examine(output));
                let examined = cut.as_ref().unwrap_or(examined);
                let found = by_models(&models, examined, language).await?.into_iter();
                let observations = found.map(|(it, score)| observe(it.kind, &it.span, score));
                let mut decoded = Vec::new();
                // Without a gap it is an id, or a word that decodes by chance.
                for inner in examined.decoded.iter().filter(|it| it.text.contains(' ')) {
                    let found = by_models(&models, &inner.examined, language).await?;
                    decoded.extend(found.into_iter().map(|(found, score)| {
                        let value = inner.text.get(found.span).unwrap_or_default();
                        (observe(found.kind, &inner.span, score), value.to_owned())
                    }));
                }
                Ok(Opinion {
                    observations: observations.collect(),
                    decoded,
                    ..Opinion::default()
                })
            }
        }
    }
}

/// What the offline judge adds to the rules.
async fn by_models(
    models: &Models<'_>,
    text: &Examined,
    language: Language,
) -> Result<Vec<(Detection, Score)>, Error> {
    let mentions = names::find(models, text, language).await?.into_iter();
    let mut found = Vec::from_iter(mentions.map(|(it, odds)| (it, Score::clamped(1.0 - odds))));
    if language == Language::English {
        let taken = Vec::from_iter(found.iter().map(|(it, _)| it.clone()));
        let taken = pii::by_span(&taken, |it| &it.span);
        let mut codes = codes::find(models, text).await?;
        // A postcode is a part of its address.
        codes.retain(|(code, _)| !repeats(&taken, code.kind, &code.span));
        found.extend(codes);
    }
    Ok(found)
}

/// Lets proof stand when no judge could answer. A fault in the set-up is still an error, which
/// tells of the proof too.
fn without_judge(judge: &Judge<'_>, halt: Halt, proof: &[Observation]) -> Result<Opinion, Halt> {
    use Code::{ModelUnavailable, Refused, UnsupportedLanguage, UnusableReply};
    let cause = match halt {
        Halt::Inconclusive(cause) => cause,
        Halt::Error(Error {
            code: ModelUnavailable | Refused | UnsupportedLanguage | UnusableReply,
            message,
            ..
        }) => message,
        Halt::Error(Error { code, message, .. }) => {
            let found = summary(proof.iter().map(|part| part.kind)).unwrap_or_default();
            let message = format!("{message}\nThe rules alone found a leak. {found}");
            return Err(Error::new(code, message).into());
        }
    };
    judge.credit("rules");
    Ok(Opinion {
        remark: format!("Names and addresses were not checked: {cause}"),
        ..Opinion::default()
    })
}

fn observe(kind: Kind, span: &Range<usize>, score: Score) -> Observation {
    Observation {
        kind: kind.name(),
        span: span.clone(),
        score,
        evidence: None,
        reason: format!("This is {}.", kind.description()),
    }
}

fn kind_of(part: &Observation) -> Kind {
    Kind::from_name(part.kind).unwrap_or(Kind::Other)
}

/// Whether the rules have already ruled on what a judge found, such as the name in an email.
fn repeats(detections: &[Detection], kind: Kind, span: &Range<usize>) -> bool {
    let next = detections.get(detections.partition_point(|found| found.span.end <= span.start));
    next.is_some_and(|found| {
        found.span.start < span.end
            && (found.kind == kind || found.span.start <= span.start && span.end <= found.span.end)
    })
}

/// "The output holds an email address and a person's name."
fn summary<'a>(kinds: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut seen = Vec::new();
    for description in kinds.filter_map(Kind::from_name).map(Kind::description) {
        if !seen.contains(&description) {
            seen.push(description);
        }
    }
    Some(match seen.split_last()? {
        (only, []) => format!("The output holds {only}."),
        (last, others) => format!("The output holds {} and {last}.", others.join(", ")),
    })
}
