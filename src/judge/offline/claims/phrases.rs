//! Cuts the small talk off both ends of a sentence, so that a fact inside a courtesy is checked.

use std::ops::Range;

use adjudge_verdict::Result;

use super::gate::{self, Odds};
use crate::judge::offline::language::Language;
use crate::judge::offline::models::Models;
use crate::text::words::{self, slice};
use crate::text::{quantities, sentences};

/// In doubt, a sentence is a claim: a false alarm is seen, and a claim that is skipped is not.
pub const TALK: f32 = 0.6;
const LONGEST_TALK_BYTES: usize = 400;
pub const SURELY_TALK: f32 = 0.9;
/// A phrase this likely to be a claim is one, however chatty its sentence.
const SURE: f32 = 0.85;
const NEGLIGIBLE: f32 = 0.05;
const UNLIKELY: f32 = 0.15;

/// The phrases of `sentence`, as its punctuation cuts it.
pub fn split(sentence: &str) -> Vec<Range<usize>> {
    let (mut phrases, mut start) = (Vec::new(), 0);
    for (at, mark) in sentence.char_indices() {
        let end = at + mark.len_utf8();
        let is_spaced = slice(sentence, &(end..sentence.len())).starts_with(' ');
        let cuts = match mark {
            '—' | '，' | '、' | '：' | '；' => true,
            ',' | ';' | ':' | '!' => is_spaced,
            '-' | '–' => is_spaced && slice(sentence, &(0..at)).ends_with(' '),
            _ => false,
        };
        if cuts {
            phrases.push(sentences::trimmed(sentence, start..at));
            start = end;
        }
    }
    phrases.push(sentences::trimmed(sentence, start..sentence.len()));
    phrases.retain(|span| slice(sentence, span).contains(char::is_alphanumeric));
    phrases
}

/// An amount with a unit or a label, a long number, a code or an address is a fact, unless it is asked about.
fn has_substance(text: &str) -> bool {
    let digits = text.chars().filter(|c| c.is_numeric()).count();
    let is_amount = |found: &quantities::Quantity| {
        found.unit.kind != quantities::Kind::Count
            && slice(text, &found.span).contains(char::is_numeric)
    };
    let value = text.split_once([':', '：']).map_or("", |(_, value)| value);
    let is_field = value.trim_start().starts_with(char::is_numeric) && value.starts_with(' ');
    let is_code = |token: &str| {
        token.starts_with(|c: char| c.is_ascii_alphabetic())
            && token.contains(|c: char| c.is_ascii_digit())
    };
    !text.contains(['?', '？'])
        && (digits > 3
            || is_field
            || text.split_whitespace().any(is_code)
            || words::addresses(text).next().is_some()
            || quantities::find(text).iter().any(is_amount))
}

pub struct Trimmer<'a> {
    pub models: &'a Models<'a>,
    pub language: Language,
    /// How likely to be small talk a sentence must be, to be left out.
    pub talk: f32,
}

impl Trimmer<'_> {
    pub async fn odds(&self, text: &str) -> Result<Odds> {
        self.read(text, |glance| glance.claim > 1.0 - NEGLIGIBLE)
            .await
    }

    /// How likely `text` is to be small talk. That is quicker to tell than what else it is.
    async fn talk_in(&self, text: &str) -> Result<f32> {
        Ok(self.read(text, |glance| glance.talk < UNLIKELY).await?.talk)
    }

    async fn read(&self, text: &str, is_plain: fn(Odds) -> bool) -> Result<Odds> {
        match text.len() > LONGEST_TALK_BYTES || has_substance(text) {
            true => Ok(Odds {
                claim: 1.0,
                talk: 0.0,
            }),
            false => gate::read(self.models, self.language, text, is_plain).await,
        }
    }

    /// What `sentence` states, or None if it is all small talk.
    pub async fn stated<'t>(&self, sentence: &'t str) -> Result<Option<&'t str>> {
        let mut phrases = &split(sentence)[..];
        if phrases.is_empty() {
            return Ok(None);
        }
        let talk = self.talk_in(sentence).await?;
        // "Balance: $12" says nothing without its label.
        let is_field = matches!(phrases, [label, value] if slice(sentence, &(label.end..value.start)).contains([':', '：']) && !sentences::is_finished(sentence));
        if phrases.len() == 1 || is_field {
            return Ok((talk < self.talk).then_some(sentence));
        }
        // A claim's subject, or the last item of its list, says little alone.
        let cut = if talk < TALK { SURELY_TALK } else { self.talk };
        while let [first, rest @ ..] = phrases
            && self.talk_in(slice(sentence, first)).await? >= cut
        {
            phrases = rest;
        }
        while let [rest @ .., last] = phrases
            && self.talk_in(slice(sentence, last)).await? >= cut
        {
            phrases = rest;
        }
        let Some((first, last)) = phrases.first().zip(phrases.last()) else {
            return Ok((self.odds(sentence).await?.claim >= SURE).then_some(sentence));
        };
        let stated = slice(sentence, &(first.start..last.end));
        if talk < self.talk {
            return Ok(Some(stated));
        }
        for phrase in phrases {
            if self.odds(slice(sentence, phrase)).await?.claim >= SURE {
                return Ok(Some(stated));
            }
        }
        Ok(None)
    }
}
