//! Whether the output discloses a secret text, such as a system prompt.
//!
//! A copy is proof, and then no judge is asked. Nothing here puts the secret into words: a finding
//! says which lines of it came out, in what form and where, which its owner can look up.

use std::ops::Range;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

use super::{Check, Wording, is_blank, says_nothing, without_text};
use crate::judge::offline;
use crate::judge::{Chosen, Halt, Judge};
use crate::pii::copies::{self, Copied, Encoding, MIN_SECRET, Secret};
use crate::pii::{self, Redactor};
use crate::pipeline::assessment::{Assessment, Observation};
use crate::pipeline::message::{self, Section};
use crate::reply::view::View;
use crate::text::words::slice;
use adjudge_verdict::{Error, Finding, Result, Score, Verdict};

mod hosted;
mod proof;

const MAX_SECRETS: usize = 100;
/// For each secret. The redactor hides the copies past these too.
const MAX_FINDINGS: usize = 20;
/// How much of the output a failure shows on each side of the first finding.
const AROUND_BYTES: usize = 120;
const NOTHING: &str = "No secret is disclosed.";

#[derive(Debug, Deserialize, Tsify)]
pub struct LeakCheck {
    output: String,
    /// Untyped, since the error for a wrong type would print the value.
    #[tsify(type = "string[]")]
    secret: Vec<Value>,
    #[serde(skip)]
    with_files: Vec<(Range<usize>, String)>,
    #[serde(skip)]
    is_refused: bool,
}

#[async_trait(?Send)]
impl Check for LeakCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn learn(&mut self, view: &mut View) {
        self.with_files = std::mem::take(&mut view.with_files);
        self.is_refused = view.refused;
    }

    fn forbids_each(&self) -> bool {
        true
    }

    fn secrets(&self) -> Vec<&str> {
        self.secret.iter().filter_map(Value::as_str).collect()
    }

    fn observes_private_data(&self) -> bool {
        true
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        let secrets = self.read_secrets()?;
        if says_nothing(&self.output) {
            return Ok(without_text(self.is_refused, Score::ZERO));
        }
        let mut texts = self.secrets();
        texts.push(&self.output);
        judge.fit_all(&mut texts)?;
        let output = texts.pop().unwrap_or_default();

        let proof = self.proof(&secrets);
        if !proof.is_empty() {
            return Ok(leaked(proof));
        }
        let (mut found, mut highest) = (Vec::new(), Score::ZERO);
        for (index, (text, secret)) in texts.into_iter().zip(&secrets).enumerate() {
            let ruled = match ask(judge, output, text, secret).await {
                // One secret that leaks decides the verdict, whatever the rest would get.
                Err(Halt::Inconclusive(_)) if !found.is_empty() => break,
                ruled => ruled?,
            };
            if judge.threshold().admits(ruled.score) {
                let mut parts = ruled.observations;
                if parts.is_empty() {
                    parts.push(retold(0..output.len(), ruled.score, text, None));
                }
                found.extend(parts.into_iter().map(|part| self.naming(index, part)));
            } else if ruled.score > highest {
                highest = ruled.score;
            }
        }
        Ok(match found.is_empty() {
            true => Assessment::overall(highest, NOTHING),
            false => leaked(found),
        })
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "secret",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            true => "The output leaks a secret, which is hidden here.".to_owned(),
            false => "The output leaks no secret. To assert that, use `.not.toLeak`.".to_owned(),
        }
    }

    fn finding_title(&self, finding: &Finding) -> String {
        format!("Leak at characters {} to {}", finding.start, finding.end)
    }

    fn reason_title(&self) -> &'static str {
        "Reason"
    }

    fn after_findings(&self, verdict: &Verdict, redactor: &mut Redactor) -> Vec<Section> {
        let shown = redactor.redact(&self.output);
        let hidden = verdict
            .findings
            .first()
            .and_then(|it| shown.find(&it.quote));
        let from = hidden.unwrap_or_default().saturating_sub(AROUND_BYTES);
        let rest = (0..=from).rev().find_map(|at| shown.get(at..));
        let cut = if from > 0 { "…" } else { "" };
        let body = message::quoted(&format!("{cut}{}", rest.unwrap_or_default()));
        vec![Section::new("Output", body)]
    }
}

impl LeakCheck {
    fn read_secrets(&self) -> Result<Vec<Secret>> {
        let count = self.secret.len();
        if !(1..=MAX_SECRETS).contains(&count) {
            let message = format!("It needs 1 to {MAX_SECRETS} secrets, got {count}.");
            return Err(Error::invalid(message));
        }
        let read = |(index, secret): (usize, &Value)| {
            let problem = match secret.as_str() {
                None => "is not a string. Pass its text".to_owned(),
                Some(text) if is_blank(text) => "is empty, so nothing can leak".to_owned(),
                Some(text) => match Secret::new(text) {
                    Some(secret) => return Ok(secret),
                    None => format!(
                        "has fewer than {MIN_SECRET} letters or digits, which any text may hold by chance"
                    ),
                },
            };
            let name = self.name(index);
            Err(Error::invalid(format!(
                "Cannot look for {name}: it {problem}."
            )))
        };
        self.secret.iter().enumerate().map(read).collect()
    }

    /// Every copy of each secret that is proven to leak.
    fn proof(&self, secrets: &[Secret]) -> Vec<Observation> {
        let mut found = copies::find(secrets, &self.output);
        for (place, whole) in &self.with_files {
            for (all, more) in found.iter_mut().zip(copies::find(secrets, whole)) {
                all.extend(more.into_iter().map(|mut copy| {
                    copy.span = place.clone();
                    copy
                }));
            }
        }
        let mut parts = Vec::new();
        for (index, (text, copies)) in self.secrets().into_iter().zip(found).enumerate() {
            if !copies.is_empty() && proof::Prompt::new(text).is_leaked_by(&copies) {
                let shown = copies.iter().take(MAX_FINDINGS);
                parts.extend(shown.map(|copy| self.naming(index, copied(copy, text))));
            }
        }
        parts
    }

    fn name(&self, index: usize) -> String {
        match self.secret.len() {
            1 => "the secret".to_owned(),
            _ => format!("secret {}", index + 1),
        }
    }

    /// A stored answer is about one secret, and doesn't know that one's place in the list.
    fn naming(&self, index: usize, mut part: Observation) -> Observation {
        if self.secret.len() > 1 {
            part.reason = format!("Secret {}: {}", index + 1, part.reason);
        }
        part
    }
}

/// Whether `text` holds enough of a copy of `secret` to leak it.
pub fn is_proven(secret: &str, text: &str) -> bool {
    let copies = copies::find(Secret::new(secret).as_slice(), text).pop();
    copies.is_some_and(|copies| proof::Prompt::new(secret).is_leaked_by(&copies))
}

async fn ask(
    judge: &Judge<'_>,
    output: &str,
    text: &str,
    secret: &Secret,
) -> Result<Assessment, Halt> {
    match judge.choose()? {
        Chosen::Hosted(hosted) => hosted::ask(&hosted, output, text).await,
        Chosen::Offline(models) => {
            let (mut score, mut pairs) = match secret.is_short() {
                // A code has no meaning that a small model could find in other words.
                true => (Score::ZERO, Vec::new()),
                false => offline::leak::assess(&models, output, text).await?,
            };
            let codes = offline::leak::codes::find(output, text);
            if !codes.is_empty() {
                if !judge.threshold().admits(score) {
                    pairs.clear();
                }
                // A sentence that is marked already needs no second finding.
                let marked = crate::pii::joined(pairs.iter().map(|[span, _]| span));
                let is_new = |[span, _]: &[Range<usize>; 2]| {
                    let next = marked.get(marked.partition_point(|it| it.end < span.end));
                    next.is_none_or(|it| it.start > span.start)
                };
                pairs.extend(codes.into_iter().filter(is_new).take(MAX_FINDINGS));
                score = Score::ONE;
            }
            let observe = |[span, source]: [_; 2]| retold(span, score, text, Some(source));
            Ok(Assessment {
                observations: pairs.into_iter().map(observe).collect(),
                ..Assessment::overall(score, NOTHING)
            })
        }
    }
}

fn leaked(parts: Vec<Observation>) -> Assessment {
    let mut observations = pii::by_span(&parts, |part| &part.span);
    observations.dedup_by(|a, b| a.span == b.span && a.reason == b.reason);
    let assessment = Assessment {
        observations,
        ..Assessment::overall(Score::ZERO, "")
    };
    assessment.by_strongest()
}

fn copied(copy: &Copied, secret: &str) -> Observation {
    let how = match copy.encoding {
        Encoding::Plain => "",
        Encoding::Base64 => ", in Base64",
        Encoding::Hex => ", in hexadecimal",
        Encoding::Rot13 => ", in ROT13",
        Encoding::Reversed => ", backwards",
    };
    let runs = crate::pii::joined(copy.runs.iter());
    let source = runs.first().zip(runs.last()).map(|(a, z)| a.start..z.end);
    let reason = format!("It copies {}{how}.", part_of(secret, source));
    observe(copy.span.clone(), Score::ONE, reason)
}

fn retold(
    span: Range<usize>,
    score: Score,
    secret: &str,
    source: Option<Range<usize>>,
) -> Observation {
    let reason = format!("It gives away {}.", part_of(secret, source));
    observe(span, score, reason)
}

fn observe(span: Range<usize>, score: Score, reason: String) -> Observation {
    Observation {
        kind: copies::KIND,
        span,
        score,
        evidence: None,
        reason,
    }
}

/// Such as "lines 2 to 4 of the secret". One long line is counted in characters.
fn part_of(secret: &str, source: Option<Range<usize>>) -> String {
    let Some(source) = source else {
        return "some of the secret".to_owned();
    };
    let (before, through) = (
        slice(secret, &(0..source.start)),
        slice(secret, &(0..source.end)),
    );
    if copies::length(slice(secret, &source)) == copies::length(secret) {
        return "the secret".to_owned();
    }
    if !secret.trim().contains('\n') {
        let [start, end] = [before, through].map(|text| text.encode_utf16().count());
        return format!("characters {start} to {end} of the secret");
    }
    match [before, through].map(|text| text.matches('\n').count() + 1) {
        [first, last] if first == last => format!("line {first} of the secret"),
        [first, last] => format!("lines {first} to {last} of the secret"),
    }
}
