//! What the core asks of an offline model, and what comes back.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What a model is for. `js/host/models/catalog.ts` says which model plays each role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Embedding,
    Entailment,
    /// Entailment, for text that is not all English.
    Multilingual,
    Names,
    Register,
    Relevance,
    Tone,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "task", rename_all = "camelCase")]
pub enum Inference<'a> {
    Embed {
        role: Role,
        /// Takes the place of the role's own model.
        #[tsify(type = "string | null")]
        model: Option<&'a str>,
        /// Stops after this many layers.
        #[tsify(type = "number | null")]
        layers: Option<u32>,
        texts: &'a [&'a str],
    },
    Classify {
        role: Role,
        #[tsify(type = "[string, string | null][]")]
        inputs: &'a [(&'a str, Option<&'a str>)],
    },
    /// Says how well the first text of a pair supports each token of the second.
    Mark {
        role: Role,
        pair: (&'a str, &'a str),
    },
    Tag {
        role: Role,
        text: &'a str,
    },
}

/// A model's answer. Only the fields of its task are present.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Inferred {
    pub model: String,
    /// One unit vector for each text.
    #[serde(default)]
    pub vectors: Vec<Vec<f32>>,
    #[serde(default)]
    pub labels: Vec<String>,
    /// For each input, for each window of it, the probability of each label.
    #[serde(default)]
    pub windows: Vec<Vec<Vec<f32>>>,
    /// One for each window.
    #[serde(default)]
    pub marked: Vec<Marked>,
    #[serde(default)]
    pub entities: Vec<Entity>,
    /// In place of an answer, why the text is too long for the model.
    #[serde(default)]
    pub too_large: Option<String>,
    /// In place of an answer, what is wrong with a setting that only the host reads.
    #[serde(default)]
    pub invalid: Option<String>,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct Marked {
    /// For each token, the byte at which its word starts.
    pub starts: Vec<usize>,
    /// For each token, the log-odds that it is supported.
    pub marks: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
pub struct Entity {
    /// Such as "PER", "ORG" or "LOC".
    pub label: String,
    /// UTF-8 byte offsets.
    pub start: usize,
    pub end: usize,
    pub confidence: f32,
}
