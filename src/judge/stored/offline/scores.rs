//! The few numbers that a classifier gives for each input, so that an edited answer pays only for
//! its edit.
//!
//! Embeddings are never stored, since a text can be recovered from one.

use serde_json::{Value, json};

use super::Cache;
use super::judgment::strings;
use super::seal::Seal;
use crate::judge::Judge;

const KIND: &str = "scores";

pub struct Scores {
    pub model: String,
    pub labels: Vec<String>,
    /// For each window of the input, the probability of each label. With no labels, the reader's
    /// own numbers.
    pub windows: Vec<Vec<f32>>,
}

pub struct ScoreCache<'a> {
    cache: Cache<'a>,
    /// Tells one classifier from another.
    reader: String,
    version: String,
}

impl<'a> ScoreCache<'a> {
    /// None if the cache is off.
    pub fn of(judge: &'a Judge<'a>, reader: String) -> Option<Self> {
        Some(Self {
            cache: Cache::of(judge)?,
            reader,
            version: judge.host.judge_version(),
        })
    }

    fn seal(&self, input: &[&str]) -> Seal {
        let question = [&[self.reader.as_str()], input].concat();
        Seal::new(&question, &self.version)
    }

    pub fn load(&self, input: &[&str]) -> Option<Scores> {
        let seal = self.seal(input);
        let content = seal.open(&self.cache.read(KIND, &seal)?)?;
        let float = |bits: &Value| Some(f32::from_bits(bits.as_u64()? as u32));
        let window = |window: &Value| window.as_array()?.iter().map(float).collect();
        Some(Scores {
            model: content[0].as_str()?.to_owned(),
            labels: strings(&content[1])?,
            windows: (content[2].as_array()?.iter().map(window)).collect::<Option<_>>()?,
        })
    }

    /// As bits, which come back exactly.
    pub fn save(&self, input: &[&str], scores: &Scores) {
        let bits = |window: &Vec<f32>| Value::from_iter(window.iter().map(|it| it.to_bits()));
        let windows = Value::from_iter(scores.windows.iter().map(bits));
        let seal = self.seal(input);
        if let Some(file) = seal.close(json!({}), &json!([scores.model, scores.labels, windows])) {
            self.cache.write(KIND, &seal, &file);
        }
    }
}
