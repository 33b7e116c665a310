//! Reads `tokenizer.json`, and refuses a pipeline other than BERT's, DeBERTa's or XLM-R's.
//!
//! Its padding and truncation are ignored: long text is split into windows instead.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::{Scheme, Settings, vocabulary::Vocabulary};
use crate::{Error, Result};

/// How much less likely SentencePiece makes an unknown character than its rarest piece.
const UNKNOWN_PENALTY: f32 = 10.0;

#[derive(Deserialize)]
struct Spec {
    added_tokens: Vec<AddedToken>,
    normalizer: Value,
    pre_tokenizer: Value,
    model: Pieces,
}

#[derive(Deserialize)]
struct AddedToken {
    id: u32,
    content: String,
    special: bool,
}

#[derive(Deserialize)]
struct Pieces {
    vocab: Vocab,
    continuing_subword_prefix: Option<String>,
    #[serde(default)]
    byte_fallback: bool,
}

/// Told apart by shape, since older files do not name the model's type.
#[derive(Deserialize)]
#[serde(untagged)]
enum Vocab {
    WordPiece(BTreeMap<String, u32>),
    Unigram(Vec<(String, f32)>),
}

/// The named parts that [`super::Tokenizer::read`] expects in a prepared model.
pub fn prepare(json: &[u8]) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let spec: Spec = serde_json::from_slice(json).map_err(unsupported)?;
    if spec.added_tokens.iter().any(|token| !token.special) {
        return Err(unsupported("it adds tokens to the vocabulary"));
    }
    let settings = Settings {
        scheme: spec
            .scheme()
            .ok_or_else(|| unsupported("it is neither BERT's nor DeBERTa's"))?,
        start: spec.special(["[CLS]", "<s>"])?,
        separator: spec.special(["[SEP]", "</s>"])?,
        unknown: spec.special(["[UNK]", "<unk>"])?,
    };
    let special: BTreeSet<u32> = spec.added_tokens.iter().map(|token| token.id).collect();
    let mut pieces: Vec<(String, u32, f32)> = match spec.model.vocab {
        Vocab::WordPiece(ids) => ids.into_iter().map(|(text, id)| (text, id, 0.0)).collect(),
        Vocab::Unigram(scores) => scores
            .into_iter()
            .zip(0..)
            .map(|((text, score), id)| (text, id, score))
            .collect(),
    };
    pieces.retain(|(_, id, _)| !special.contains(id));
    let [pieces, texts] = Vocabulary::write(pieces);
    Ok(vec![
        (
            "tokenizer",
            serde_json::to_vec(&settings).map_err(unsupported)?,
        ),
        ("pieces", pieces),
        ("piece_texts", texts),
    ])
}

impl Spec {
    fn scheme(&self) -> Option<Scheme> {
        let normalizers = step_types(&self.normalizer, "normalizers");
        let splitters = step_types(&self.pre_tokenizer, "pretokenizers");
        match &self.model.vocab {
            Vocab::WordPiece(_) => {
                let lowercase = self.normalizer["lowercase"].as_bool()?;
                let strip_accents = self.normalizer["strip_accents"]
                    .as_bool()
                    .unwrap_or(lowercase);
                let is_bert = normalizers == ["BertNormalizer"]
                    && splitters == ["BertPreTokenizer"]
                    && self.model.continuing_subword_prefix.as_deref() == Some("##");
                is_bert.then_some(Scheme::WordPiece {
                    lowercase,
                    strip_accents,
                })
            }
            Vocab::Unigram(pieces) => {
                let known = ["Strip", "Precompiled", "NFKC", "Replace"];
                let is_deberta = normalizers.iter().all(|step| known.contains(step))
                    && matches!(
                        splitters[..],
                        ["Metaspace"] | ["WhitespaceSplit", "Metaspace"]
                    )
                    && !self.model.byte_fallback;
                let rarest = pieces.iter().map(|(_, score)| *score).fold(0.0, f32::min);
                is_deberta.then_some(Scheme::Unigram {
                    unknown_score: rarest - UNKNOWN_PENALTY,
                })
            }
        }
    }

    /// Takes the token's name in BERT and in XLM-R.
    fn special(&self, names @ [content, _]: [&str; 2]) -> Result<u32> {
        let token = self
            .added_tokens
            .iter()
            .find(|token| names.contains(&token.content.as_str()));
        token
            .map(|token| token.id)
            .ok_or_else(|| unsupported(format!("it has no {content}")))
    }
}

/// The types in a stage, which is one step or a sequence of them under `key`.
fn step_types<'a>(stage: &'a Value, key: &str) -> Vec<&'a str> {
    let steps = stage[key]
        .as_array()
        .map_or(std::slice::from_ref(stage), Vec::as_slice);
    steps
        .iter()
        .map(|step| step["type"].as_str().unwrap_or_default())
        .collect()
}

fn unsupported(cause: impl std::fmt::Display) -> Error {
    Error::unreadable("tokenizer.json", cause)
}
