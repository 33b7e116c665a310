//! Says which of a text's codes are personal, where no label that the rules know stands beside
//! them. A classifier that was fitted to `training/codes/` reads the words around each.

use std::ops::Range;

use adjudge_verdict::{Result, Score};

use super::margin::{self, log_odds};
use super::models::Models;
use crate::host::Role;
use crate::pii::cue::{byte, ends_sentence, slice, words_before};
use crate::pii::labelled::{Examined, loose};
use crate::pii::{Detection, Kind, OPAQUE};

/// Of the model that finds names, so that PII needs no other. `training/codes.mjs` has this too.
const LAYERS: u32 = 4;
/// The classes after the first, which is for harmless codes.
const KINDS: [Kind; 4] = [Kind::Other, Kind::Phone, Kind::ApiKey, Kind::BankAccount];
/// In log-odds. Half of the training rows are personal, and few of the codes in real replies are.
const PRESUMED_HARMLESS: f32 = 2.0;
const BYTES_BEFORE: usize = 70;
const BYTES_AFTER: usize = 45;
const NEAREST_WORDS: usize = 5;

pub async fn find(models: &Models<'_>, text: &Examined) -> Result<Vec<(Detection, Score)>> {
    let folded = text.remainder.bytes();
    let judge = async |span| {
        let texts = [sentence(folded, &span), nearest(folded, &span)];
        let texts = texts.each_ref().map(String::as_str);
        let weights = include_bytes!("codes.bin");
        let [harmless, others @ ..]: [f32; KINDS.len() + 1] =
            models.probe(Role::Names, LAYERS, weights, &texts).await?;
        let span = text.remainder.original(&span);
        // The fitting script learns here which code was read, and with what.
        let subject = format!("{} {}\n{}", span.start, span.end, texts.join("\n"));
        let margin = models.weigh(&subject, &[PRESUMED_HARMLESS, 1.0], [log_odds(harmless)]);
        let likeliest = KINDS.iter().zip(others).max_by(|a, b| a.1.total_cmp(&b.1));
        let personal = likeliest.filter(|_| margin < 0.0);
        Ok(personal.map(|(kind, _)| (kind.at(span), margin::score(margin))))
    };
    let judged = models.together("codes", loose::codes(text), judge).await?;
    Ok(judged.into_iter().flatten().collect())
}

/// The code in the nearer part of its sentence or line, with every digit a zero.
fn sentence(text: &[u8], span: &Range<usize>) -> String {
    let is_break = |&at: &usize| byte(text, at) == b'\n' || ends_sentence(text, at);
    let first = span.start.saturating_sub(BYTES_BEFORE);
    let last = text.len().min(span.end + BYTES_AFTER);
    let start = (first..span.start)
        .rfind(is_break)
        .map_or(first, |at| at + 1);
    let end = (span.end..last).find(is_break).map_or(last, |at| at + 1);
    let shape = |&b: &u8| match b {
        b'0'..=b'9' => '0',
        _ if b == OPAQUE || b.is_ascii_whitespace() => ' ',
        _ => char::from(b),
    };
    let shaped = String::from_iter(slice(text, start..end).iter().map(shape));
    shaped.trim().to_owned()
}

/// The few words before the code.
fn nearest(text: &[u8], span: &Range<usize>) -> String {
    let words = words_before(text, span.start).filter(|word| !word.iter().any(u8::is_ascii_digit));
    let mut words = Vec::from_iter(words.take(NEAREST_WORDS).map(String::from_utf8_lossy));
    words.reverse();
    words.join(" ").to_lowercase()
}
