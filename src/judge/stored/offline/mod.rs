//! The offline judge's assessments kept on disk, so that a rerun loads no model.
//!
//! Every judged check passes through [`assess`]. It runs until it first needs a model, and only
//! then is anything hashed or read, so a check that rules or a hosted judge settle pays nothing.
//!
//! The question is all that the check's `Debug` prints, so no new field can be left out of it.
//! A check that calls back into JavaScript must have a field that tells one callback from another.

use std::fmt::Debug;

use serde_json::json;

use self::judgment::Judgment;
use self::recording::Recording;
use self::seal::Seal;
use super::cache_file::{self, CacheFile};
use super::recordings::Mode;
use crate::checks::Check;
use crate::judge::digest::digest;
use crate::judge::offline::models::unavailable;
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::Assessment;

mod judgment;
mod recording;
pub mod scores;
mod seal;

/// The stored assessment of `check`, or else its own, which is then stored.
pub async fn assess(
    check: &dyn Check,
    fields: &dyn Debug,
    judge: &Judge<'_>,
) -> Result<Assessment, Halt> {
    let (mut assessing, reliance) = (check.assess(judge), &judge.reliance);
    // Only what the check itself reads can shape its assessment.
    reliance.cutoff.set(false);
    if let Some(settled) = reliance.until_model(&mut assessing).await {
        return settled;
    }
    let Some(shelf) = Shelf::new(fields, judge).await? else {
        return assessing.await;
    };
    if let Some(Judgment { models, assessment }) = shelf.find().await? {
        for model in models {
            judge.credit_offline(&model, true);
        }
        return Ok(assessment);
    }
    // A replay ends here, so it would not repeat a later change to any of these.
    let circumstances = || {
        let trail = judge.trail.borrow();
        let credits = (trail.judge.clone(), trail.was_answered_by_host());
        (credits, trail.input_truncated, reliance.named_model.get())
    };
    let before = circumstances();
    let assessed = assessing.await;
    match (&assessed, &shelf.recording) {
        (Ok(assessment), _) if !reliance.has_failure.get() && circumstances() == before => {
            // Every score may have come from the cache.
            let models = reliance.models.take();
            shelf.require_models(&models).await?;
            shelf.keep(&Judgment {
                models,
                assessment: assessment.clone(),
            })?;
        }
        (Ok(_), Some(recording)) => recording.report_missed(&shelf.seals[0])?,
        (Err(_), Some(recording)) if reliance.has_failure.get() => {
            recording.report_missed(&shelf.seals[0])?;
            return assessed.map_err(|halt| recording.explain(halt));
        }
        _ => {}
    }
    assessed
}

/// The places that may hold the answer to one question.
struct Shelf<'a> {
    judge: &'a Judge<'a>,
    /// For an answer that holds at any threshold, with `.not` or without, and for one that doesn't.
    seals: [Seal; 2],
    cache: Option<Cache<'a>>,
    recording: Option<Recording<'a>>,
}

impl<'a> Shelf<'a> {
    /// None if nothing is stored.
    async fn new(fields: &dyn Debug, judge: &'a Judge<'a>) -> Result<Option<Self>, Halt> {
        let (config, host, case) = (judge.config, judge.host, &judge.case);
        let (cache, recording) = (Cache::of(judge), Recording::of(judge)?);
        if cache.is_none() && recording.is_none() {
            return Ok(None);
        }
        let named = config.embedding_model.as_deref().unwrap_or_default();
        let checksums = match judge.reliance.named_model.get() {
            true => (host.model_checksums(named, config.models_dir.as_deref())).await,
            false => Some(String::new()),
        };
        let Some(checksums) = checksums else {
            return Ok(None);
        };
        let version = host.judge_version() + &checksums;
        let limit = format!("{:?} {:?}", config.max_input_chars, config.input_handling);
        let fields = format!("{fields:?}");
        let question = digest(&[&fields, case.question, case.background, named, &limit]);
        let cutoff = format!("{:?} {}", judge.threshold.bound, case.negated);
        Ok(Some(Self {
            judge,
            seals: ["", &cutoff].map(|cutoff| Seal::new(&[&question, cutoff], &version)),
            cache,
            recording,
        }))
    }

    async fn find(&self) -> Result<Option<Judgment>, Halt> {
        let open = |seal: &Seal, file: &str| Judgment::read(&seal.open(file)?, self.judge.memory);
        if let Some(recording) = &self.recording {
            for seal in &self.seals {
                if let Some(judgment) = recording.replay(seal, |file| open(seal, file))? {
                    return Ok(Some(judgment));
                }
            }
        }
        for seal in &self.seals {
            let file = (self.cache.as_ref()).and_then(|cache| cache.read(VERDICTS, seal));
            if let Some((judgment, file)) = file.and_then(|it| Some((open(seal, &it)?, it))) {
                self.require_models(&judgment.models).await?;
                self.record(seal, &file)?;
                return Ok(Some(judgment));
            }
        }
        Ok(None)
    }

    /// A wrong `modelsDir` must not pass only because this machine has a cache.
    async fn require_models(&self, names: &[String]) -> Result<(), Halt> {
        if let Some(folder) = &self.judge.config.models_dir {
            let required = self.judge.host.require_models(names, folder).await;
            required.map_err(unavailable)?;
        }
        Ok(())
    }

    fn keep(&self, judgment: &Judgment) -> Result<(), Halt> {
        let seal = &self.seals[usize::from(self.judge.reliance.cutoff.get())];
        let label = json!({
            "matcher": self.judge.case.matcher,
            "judge": "offline",
            "score": judgment.assessment.score.get(),
        });
        let Some(file) = seal.close(label, &judgment.to_value()) else {
            return Ok(());
        };
        if let Some(cache) = &self.cache {
            cache.write(VERDICTS, seal, &file);
        }
        self.record(seal, &file)
    }

    fn record(&self, seal: &Seal, file: &str) -> Result<(), Halt> {
        let recording = self.recording.as_ref();
        Ok(recording.map_or(Ok(()), |recording| recording.add(seal, file))?)
    }
}

const VERDICTS: &str = "offline";

/// The offline judge's part of the cache. The judge never changes its mind, so nothing expires.
struct Cache<'a> {
    judge: &'a Judge<'a>,
    root: &'a str,
    is_refreshing: bool,
}

impl<'a> Cache<'a> {
    /// None if the cache is off.
    fn of(judge: &'a Judge<'a>) -> Option<Self> {
        Some(Self {
            judge,
            root: cache_file::root(judge.config, false)?,
            is_refreshing: Mode::of(judge.host) == Ok(Mode::Refresh),
        })
    }

    fn file(&self, kind: &'static str, seal: &Seal) -> CacheFile<'a> {
        let (root, key) = (self.root, seal.name.clone());
        CacheFile { root, kind, key }
    }

    fn read(&self, kind: &'static str, seal: &Seal) -> Option<String> {
        if self.is_refreshing {
            return None;
        }
        let path = self.file(kind, seal).path();
        self.judge.host.read_file(&path).ok()?
    }

    fn write(&self, kind: &'static str, seal: &Seal, text: &str) {
        self.file(kind, seal).write(self.judge.host, text);
    }
}
