//! Finds people's names and street addresses without a hosted judge.
//!
//! The tagger is a large download, so it is asked only about a text that could hold a name. It
//! reads the text as the PII rules do, with escapes decoded and their finds blanked out.

use std::collections::HashSet;
use std::ops::Range;

use super::models::Models;
use crate::pii;
use adjudge_verdict::Result;

mod address;
mod cues;
mod people;
mod reading;
mod street;
#[cfg(test)]
mod tests;
mod vocabulary;
mod words;

pub use reading::Mention;
use reading::Reading;
use words::Word;

pub async fn find(models: &Models<'_>, output: &str) -> Result<Vec<Mention>> {
    let folded = pii::remainder(output);
    let reading = Reading::new(&folded);
    let entities = match reading.for_tagger() {
        Some(text) => models.tag(&text).await?,
        None => Vec::new(),
    };
    Ok(reading.mentions(&entities))
}

/// Blanks each word of `remark` that could be a name from `output`, outside the sorted
/// `located` spans.
///
/// For a judge that speaks of a name without saying where it is, which leaves the redactor
/// nothing to learn.
pub fn conceal(remark: &str, output: &str, located: &[Range<usize>]) -> String {
    let source = pii::remainder(output);
    let mut suspects = HashSet::new();
    let mut spared = HashSet::new();
    let words = words::split(source.bytes());
    for word in words
        .iter()
        .filter(|word| word.is_capitalised() && word.is_unfamiliar())
    {
        let start = source.original(&word.span).start;
        let is_located = located
            .get(located.partition_point(|span| span.end <= start))
            .is_some_and(|span| span.contains(&start));
        if is_located {
            &mut spared
        } else {
            &mut suspects
        }
        .insert(word.text.to_ascii_lowercase());
    }
    let is_suspect = |word: &Word| {
        let word = word.text.to_ascii_lowercase();
        suspects.contains(&word) && !spared.contains(&word)
    };
    let folded = pii::remainder(remark);
    let (mut shown, mut at) = (String::new(), 0);
    for word in words::split(folded.bytes()).into_iter().filter(is_suspect) {
        let span = folded.original(&word.span);
        shown.extend([remark.get(at..span.start).unwrap_or_default(), "[…]"]);
        at = span.end;
    }
    shown + remark.get(at..).unwrap_or_default()
}
