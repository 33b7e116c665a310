//! Turns text into tokens, as `tokenizer.json` describes: BERT's WordPiece or SentencePiece's Unigram.
//!
//! Hugging Face's tokenizers rebuild a trie of the vocabulary in every process, which for DeBERTa
//! costs more time and memory than the rest of the model, and every test file is a new process.
//! Here the vocabulary is sorted once and searched where it lies.
//!
//! Special tokens are left out of that vocabulary, so "[SEP]" in a user's text stays text.

mod pieces;
mod spec;
mod vocabulary;
pub mod windows;
mod words;

use std::ops::Range;

use serde::{Deserialize, Serialize};
pub use spec::prepare;
use vocabulary::Vocabulary;

use crate::{Error, Result, weights::Prepared};

#[derive(Clone)]
pub struct Token {
    pub id: u32,
    /// The bytes of the whole word that this token is part of.
    pub word: Range<usize>,
    pub starts_word: bool,
}

#[derive(Serialize, Deserialize)]
enum Scheme {
    WordPiece {
        lowercase: bool,
        strip_accents: bool,
    },
    Unigram {
        unknown_score: f32,
    },
}

#[derive(Serialize, Deserialize)]
struct Settings {
    scheme: Scheme,
    start: u32,
    separator: u32,
    unknown: u32,
}

pub struct Tokenizer {
    settings: Settings,
    vocabulary: Vocabulary,
}

/// What the encoder reads in one pass.
pub struct Sequence {
    pub ids: Vec<u32>,
    /// Where the second text of a pair starts; the length, if there is only one.
    pub second_start: usize,
}

impl Tokenizer {
    /// Fails unless every id that it can give is below the height of the word table.
    pub fn read(prepared: &Prepared) -> Result<Self> {
        let settings: Settings = serde_json::from_slice(&prepared.blob("tokenizer")?)
            .map_err(|cause| Error::unreadable("tokenizer.json", cause))?;
        let vocabulary = Vocabulary {
            pieces: prepared.blob("pieces")?,
            texts: prepared.blob("piece_texts")?,
        };
        let special = [settings.start, settings.separator, settings.unknown];
        let largest = special.into_iter().fold(vocabulary.largest_id(), u32::max);
        if largest as usize >= prepared.config.vocab_size {
            return Err(Error::unreadable(
                "tokenizer.json",
                "it has more tokens than the model",
            ));
        }
        Ok(Self {
            settings,
            vocabulary,
        })
    }

    pub fn tokenize(&self, text: &str) -> Vec<Token> {
        let (vocabulary, unknown) = (&self.vocabulary, self.settings.unknown);
        let mut tokens = Vec::new();
        let mut add = |ids: Vec<u32>, word: Range<usize>| {
            tokens.extend(ids.into_iter().enumerate().map(|(index, id)| Token {
                id,
                word: word.clone(),
                starts_word: index == 0,
            }));
        };
        match self.settings.scheme {
            Scheme::WordPiece {
                lowercase,
                strip_accents,
            } => {
                words::bert(text, lowercase, strip_accents, |word, span| {
                    add(
                        pieces::longest_first(vocabulary, word).unwrap_or(vec![unknown]),
                        span,
                    );
                });
            }
            Scheme::Unigram { unknown_score } => words::sentence_piece(text, |word, span| {
                add(
                    pieces::likeliest(vocabulary, word, unknown, unknown_score),
                    span,
                );
            }),
        }
        tokens
    }

    /// `[CLS] first [SEP]`, then `second [SEP]` for a pair.
    pub fn frame(&self, first: &[Token], second: Option<&[Token]>) -> Sequence {
        let mut ids = vec![self.settings.start];
        for text in [Some(first), second].into_iter().flatten() {
            ids.extend(text.iter().map(|token| token.id));
            ids.push(self.settings.separator);
        }
        Sequence {
            ids,
            second_start: first.len() + 2,
        }
    }
}
