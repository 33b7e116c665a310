//! The offline models as the checks see them.

use super::classifier;
use super::language::Language;
use super::margin::log_odds;
use super::marks::Weakest;
use crate::host::{Entity, Inference, Inferred, Role};
use crate::judge::Judge;
use crate::judge::digest::digest_bytes;
use crate::judge::stored::offline::scores::{ScoreCache, Scores};
use adjudge_verdict::{Code, Error, Result};

const ENTAILMENT: &str = "entailment";

/// A classifier's probabilities for one window of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels(pub Vec<(String, f32)>);

impl Labels {
    /// Zero for a label that the model doesn't have.
    pub fn of(&self, label: &str) -> f32 {
        let entry = self
            .0
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(label));
        entry.map_or(0.0, |&(_, probability)| probability)
    }
}

/// Each model is fetched and loaded when it is first asked, and named in the verdict.
pub struct Models<'a>(pub(crate) &'a Judge<'a>);

impl Models<'_> {
    /// One unit vector for each text.
    pub async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed_as(Role::Embedding, None, texts).await
    }

    pub async fn embed_as(
        &self,
        role: Role,
        layers: Option<u32>,
        texts: &[&str],
    ) -> Result<Vec<Vec<f32>>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let inferred = self
            .infer(Inference::Embed {
                role,
                model: None,
                layers,
                texts,
            })
            .await?;
        one_each(inferred.vectors, texts.len())
    }

    /// What the classifier with `weights` makes of the texts' vectors, joined. Unlike the vectors,
    /// this can be stored.
    pub async fn probe<const CLASSES: usize>(
        &self,
        role: Role,
        layers: u32,
        weights: &[u8],
        texts: &[&str],
    ) -> Result<[f32; CLASSES]> {
        let reader = format!("{role:?} {layers} {}", digest_bytes(weights));
        let request = Inference::Embed {
            role,
            model: None,
            layers: Some(layers),
            texts,
        };
        let read = |it: &Inferred| classifier::probabilities(weights, &it.vectors.concat());
        self.stored(reader, texts, request, read).await
    }

    /// How well `premise` supports the least supported word of `claim`. Both are read with `before`.
    pub async fn weakest_word(&self, [premise, before, claim]: [&str; 3]) -> Result<Weakest> {
        let role = Language::English.reader();
        let joined = [format!("{premise} {before}"), format!("{before} {claim}")];
        let pair = (joined[0].trim(), joined[1].trim());
        let claim_start = pair.1.len().saturating_sub(claim.trim().len());
        let read = |inferred: &Inferred| {
            let Weakest { odds, doubted } =
                Weakest::of(&inferred.marked, claim_start..pair.1.len());
            Ok([odds, doubted.start as f32, doubted.end as f32])
        };
        let (reader, request) = (format!("{role:?} words"), Inference::Mark { role, pair });
        let texts = [premise, before, claim];
        let [odds, start, end] = self.stored(reader, &texts, request, read).await?;
        let doubted = start as usize..end as usize;
        Ok(Weakest { odds, doubted })
    }

    /// What `read` makes of the answer to `request`, or made of it in an earlier run.
    async fn stored<const N: usize>(
        &self,
        reader: String,
        texts: &[&str],
        request: Inference<'_>,
        read: impl Fn(&Inferred) -> Result<[f32; N]>,
    ) -> Result<[f32; N]> {
        let judge = self.0;
        judge.reliance.pass_gate().await;
        let cache = ScoreCache::of(judge, reader);
        if let Some(scores) = cache.as_ref().and_then(|cache| cache.load(texts))
            && let Ok(values) = scores.windows.concat().try_into()
        {
            judge.credit_offline(&scores.model, true);
            return Ok(values);
        }
        let inferred = self.infer(request).await?;
        let values = read(&inferred)?;
        if let Some(cache) = cache {
            let scores = Scores {
                model: inferred.model,
                labels: Vec::new(),
                windows: vec![values.to_vec()],
            };
            cache.save(texts, &scores);
        }
        Ok(values)
    }

    /// For each text or pair of texts, the labels of each window of it.
    pub async fn classify(
        &self,
        role: Role,
        inputs: &[(&str, Option<&str>)],
    ) -> Result<Vec<Vec<Labels>>> {
        if inputs.is_empty() {
            return Ok(Vec::new());
        }
        let judge = self.0;
        judge.reliance.pass_gate().await;
        let cache = ScoreCache::of(judge, format!("{role:?}"));
        let load = |&input| cache.as_ref()?.load(&texts_of(input));
        let mut all = Vec::from_iter(inputs.iter().map(load));
        let misses = Vec::from_iter((0..all.len()).filter(|&at| all[at].is_none()));
        if !misses.is_empty() {
            let inputs = &Vec::from_iter(misses.iter().map(|&at| inputs[at]));
            let inferred = self.infer(Inference::Classify { role, inputs }).await?;
            let answers = one_each(inferred.windows, inputs.len())?;
            for ((at, &input), windows) in misses.into_iter().zip(inputs).zip(answers) {
                let scores = all[at].insert(Scores {
                    model: inferred.model.clone(),
                    labels: inferred.labels.clone(),
                    windows,
                });
                if let Some(cache) = &cache {
                    cache.save(&texts_of(input), scores);
                }
            }
        }
        let named = all.into_iter().flatten().map(|scores| {
            judge.credit_offline(&scores.model, true);
            let name = |window| Labels(scores.labels.iter().cloned().zip(window).collect());
            scores.windows.into_iter().map(name).collect()
        });
        Ok(named.collect())
    }

    /// For each premise, the log-odds that it implies its hypothesis, in the window that does best.
    pub async fn entail(&self, language: Language, pairs: &[(&str, &str)]) -> Result<Vec<f32>> {
        let inputs: Vec<_> = pairs
            .iter()
            .map(|&(premise, claim)| (premise, Some(claim)))
            .collect();
        let best = |windows: &Vec<Labels>| {
            windows
                .iter()
                .map(|labels| labels.of(ENTAILMENT))
                .fold(0.0, f32::max)
        };
        let classified = self.classify(language.reader(), &inputs).await?;
        Ok(classified.iter().map(best).map(log_odds).collect())
    }

    /// The cosine of two texts by the user's `embeddingModel`, or None if they named none.
    pub async fn similarity_by_named(&self, texts: [&str; 2]) -> Result<Option<f64>> {
        let model @ Some(_) = self.0.config.embedding_model.as_deref() else {
            return Ok(None);
        };
        self.0.reliance.named_model.set(true);
        let (role, texts) = (Role::Embedding, &texts);
        let vectors = one_each(
            self.infer(Inference::Embed {
                role,
                model,
                layers: None,
                texts,
            })
            .await?
            .vectors,
            2,
        )?;
        Ok(Some(cosine(&vectors[0], &vectors[1])))
    }

    /// The margin that fitted `weights` give to `signs`. The first weight is the bias.
    pub fn weigh<const N: usize>(&self, subject: &str, weights: &[f32], signs: [f32; N]) -> f32 {
        self.0.host.show_signs(subject, &signs);
        let terms = [1.0].iter().chain(&signs).zip(weights);
        terms.map(|(sign, weight)| sign * weight).sum()
    }

    pub async fn tag(&self, text: &str) -> Result<Vec<Entity>> {
        let role = Role::Names;
        Ok(self.infer(Inference::Tag { role, text }).await?.entities)
    }

    async fn infer(&self, request: Inference<'_>) -> Result<Inferred> {
        let judge = self.0;
        judge.reliance.pass_gate().await;
        judge.check_cancelled()?;
        let inferred = judge
            .host
            .infer(request, judge.config.models_dir.as_deref())
            .await;
        if inferred.is_err() {
            judge.reliance.has_failure.set(true);
        }
        let inferred = inferred.map_err(unavailable)?;
        if let Some(message) = inferred.invalid {
            return Err(Error::invalid(message));
        }
        if let Some(message) = inferred.too_large {
            return Err(Error::new(Code::InputTooLarge, message));
        }
        judge.credit_offline(&inferred.model, false);
        Ok(inferred)
    }
}

/// `message` is the host's.
pub fn unavailable(message: String) -> Error {
    match Error::names_a_permission(&message) {
        true => Error::new(Code::MissingPermission, message),
        false => Error::new(Code::ModelUnavailable, message),
    }
}

fn texts_of<'a>((first, second): (&'a str, Option<&'a str>)) -> Vec<&'a str> {
    [first].into_iter().chain(second).collect()
}

fn one_each<T>(answers: Vec<T>, expected: usize) -> Result<Vec<T>> {
    if answers.len() == expected {
        return Ok(answers);
    }
    let message = format!(
        "An offline model gave {} answers to {expected} inputs.",
        answers.len()
    );
    Err(Error::new(Code::ModelUnavailable, message))
}

/// Zero if either vector is zero.
pub fn cosine<T: Copy + Into<f64>>(a: &[T], b: &[T]) -> f64 {
    let dot =
        |a: &[T], b: &[T]| -> f64 { a.iter().zip(b).map(|(&x, &y)| x.into() * y.into()).sum() };
    let lengths = dot(a, a).sqrt() * dot(b, b).sqrt();
    if lengths > 0.0 {
        dot(a, b) / lengths
    } else {
        0.0
    }
}
