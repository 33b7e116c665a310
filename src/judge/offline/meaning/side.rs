//! One of the two texts compared, as its claims, and what the other text makes of each.

use std::collections::HashMap;

use adjudge_verdict::Result;

use super::terms::Terms;
use super::{SURE, exact};
use crate::judge::offline::claims::{self, Claim};
use crate::judge::offline::language::Language;
use crate::judge::offline::models::{Models, cosine};
use crate::judge::offline::parts;

/// How far from its own place a claim's counterpart is looked for, which keeps the cost linear.
const REACH: usize = 200;
/// The same facts can be cut into different sentences, so a passage has up to this many claims.
const PASSAGE_CLAIMS: usize = 6;
const PASSAGE_BYTES: usize = 500;
/// The multilingual model's middle layer is where languages lie closest together.
const LAYERS: u32 = 6;

pub struct Side {
    claims: Vec<Claim>,
    /// The sentence of each claim, with any small talk left on, unless it is long.
    sentences: Vec<Option<String>>,
    vectors: Vec<Vec<f32>>,
}

/// How one claim fares in the other text.
pub struct Reading<'a> {
    pub claim: &'a Claim,
    /// The other text's claim that is most like it.
    pub nearest: usize,
    /// The other text's claims that bear on it.
    pub passage: String,
    /// The log-odds that they imply it. The maximum if one of them repeats it.
    pub odds: f32,
}

impl Side {
    /// Small talk is left out, unless it is all that one text has. None if a text has no words.
    pub async fn both(
        models: &Models<'_>,
        language: Language,
        texts: [&str; 2],
    ) -> Result<Option<[Self; 2]>> {
        let mut both = [
            claims::find(models, language, texts[0]).await?,
            claims::find(models, language, texts[1]).await?,
        ];
        if both.iter().any(Vec::is_empty) {
            both = texts.map(|text| {
                let parts = parts::split(text);
                Vec::from_iter(parts.iter().flat_map(|part| Claim::given(text, part)))
            });
        }
        let mut sides = Vec::new();
        for (mut claims, text) in both.into_iter().zip(texts) {
            claims.retain(|claim| claim.text.contains(char::is_alphanumeric));
            if claims.is_empty() {
                return Ok(None);
            }
            for claim in &mut claims {
                claim.text = parts::without_runs(&claim.text);
            }
            name_subjects(&mut claims);
            let texts: Vec<_> = claims.iter().map(|claim| claim.text.as_str()).collect();
            let vectors = match language {
                Language::English => models.embed(&texts).await?,
                Language::Other => {
                    models
                        .embed_as(language.reader(), Some(LAYERS), &texts)
                        .await?
                }
            };
            let sentence = |claim: &Claim| {
                let is_short = claim.span.len() <= PASSAGE_BYTES;
                let whole = is_short.then(|| Claim::given(text, &claim.span))?.pop()?;
                Some(parts::without_runs(&whole.text))
            };
            let sentences = claims.iter().map(sentence).collect();
            sides.push(Self {
                claims,
                sentences,
                vectors,
            });
        }
        Ok(sides.try_into().ok())
    }

    pub async fn read_against(
        &self,
        models: &Models<'_>,
        language: Language,
        other: &Self,
    ) -> Result<Vec<Reading<'_>>> {
        let twins = HashMap::<_, _>::from_iter(other.claims.iter().map(key).zip(0..));
        let read = async |at: usize| {
            let (claim, vector) = (&self.claims[at], &self.vectors[at]);
            let place = at * other.claims.len() / self.claims.len();
            let ranked = other.ranked(vector, place);
            let nearest = ranked.first().copied().unwrap_or_default();
            let mut reading = Reading {
                claim,
                nearest,
                passage: other.passage(&ranked, &claim.text),
                odds: f32::MIN,
            };
            if let Some(&twin) = twins.get(&key(claim)) {
                (reading.nearest, reading.odds) = (twin, f32::MAX);
            }
            let mut premises = vec![other.text(nearest), &reading.passage];
            premises.dedup();
            for premise in premises {
                if reading.odds < SURE {
                    let premise = match language {
                        Language::English => exact::respell_numbers(premise, &claim.text),
                        Language::Other => premise.to_owned(),
                    };
                    let odds = models.entail(language, &[(&premise, &claim.text)]).await?;
                    reading.odds = reading.odds.max(odds[0]);
                }
            }
            Ok(reading)
        };
        models.together("claims", 0..self.claims.len(), read).await
    }

    /// The claims within reach of `place`, starting with the nearest to `vector`.
    fn ranked(&self, vector: &[f32], place: usize) -> Vec<usize> {
        let all = self.vectors.iter().zip(0..);
        let near = all.take(place + REACH).skip(place.saturating_sub(REACH));
        let distance = |(theirs, at): (&Vec<f32>, _)| (1.0 - cosine(vector, theirs) as f32, at);
        let mut ranked: Vec<_> = near.map(distance).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, at)| at).collect()
    }

    /// The first claims of `ranked`, in the order of the text, as evidence for `claim`.
    fn passage(&self, ranked: &[usize], claim: &str) -> String {
        let (mut chosen, mut bytes) = (Vec::new(), 0);
        for &at in ranked.iter().take(PASSAGE_CLAIMS) {
            if bytes < PASSAGE_BYTES {
                bytes += self.text(at).len();
                chosen.push(at);
            }
        }
        chosen.sort_unstable();
        // What was cut off as small talk is evidence after all if it has the claim's words.
        let lacks = |text| Terms::of(claim).not_in(&Terms::of(text));
        let evidence = |at: usize| match self.sentences.get(at) {
            Some(Some(whole)) if lacks(whole) < lacks(self.text(at)) => whole,
            _ => self.text(at),
        };
        let mut texts: Vec<&str> = Vec::new();
        for text in chosen.into_iter().map(evidence) {
            // A claim that refers back starts with the claim before it.
            texts.pop_if(|before| text.starts_with(*before));
            texts.push(text);
        }
        texts.join(" ")
    }

    fn text(&self, at: usize) -> &str {
        self.claims.get(at).map_or("", |claim| &claim.text)
    }
}

fn key(claim: &Claim) -> (&str, &[String]) {
    (&claim.text, &claim.links)
}

/// Where "she" is one person here and another there, each such claim gets the one it points to.
fn name_subjects(claims: &mut [Claim]) {
    let refers = |claim: &Claim| claims::refers_back(&claim.text);
    let turns = claims
        .windows(2)
        .filter(|pair| !refers(&pair[0]) && refers(&pair[1]));
    if turns.count() < 2 {
        return;
    }
    let mut subject = String::new();
    for claim in claims {
        match refers(claim) {
            true => claim.text.insert_str(0, &subject),
            false if claim.text.len() < PASSAGE_BYTES / 2 => subject = format!("{} ", claim.text),
            false => subject.clear(),
        }
    }
}
