//! Finds people's names and street addresses without a hosted judge.
//!
//! The tagger is a large download, so it is asked only about a text that could hold a name. It
//! reads the text as the PII rules do, with escapes decoded and their finds blanked out.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::language::Language;
use super::models::Models;
use crate::pii::labelled::{Examined, Meaning};
use crate::pii::{self, Detection, Kind, OPAQUE};
use adjudge_verdict::Result;

mod address;
mod candidates;
mod lists;
mod people;
mod tagging;
mod unspaced;
mod words;

use candidates::Candidate;
use words::Word;

/// A rule has no measure of doubt.
const BY_RULE: f64 = 0.95;

/// Each name and address, by its bytes in the original text, with the probability that it is one.
pub async fn find(
    models: &Models<'_>,
    text: &Examined,
    language: Language,
) -> Result<Vec<(Detection, f64)>> {
    let words = words::split(text.remainder.bytes());
    let addresses = address::find(&words, &text.labels);
    let mut found = names(models, text, &words, language == Language::English).await?;
    found.retain(|(name, _)| {
        let next = addresses.partition_point(|address| address.span.end <= name.span.start);
        !matches!(addresses.get(next), Some(address) if address.span.start <= name.span.start)
    });
    let by_rule = addresses.into_iter().chain(unspaced::find(&text.labels));
    found.extend(by_rule.map(|detection| (detection, BY_RULE)));
    for (detection, _) in &mut found {
        detection.span = text.remainder.original(&detection.span);
    }
    Ok(found)
}

async fn names(
    models: &Models<'_>,
    text: &Examined,
    words: &[Word<'_>],
    is_english: bool,
) -> Result<Vec<(Detection, f64)>> {
    let candidates = candidates::find(words, &text.labels);
    let read = for_tagger(text.remainder.bytes(), words, &candidates);
    let entities = match is_english && !candidates.is_empty() {
        true => tagging::entities(models, &read).await?,
        false => Vec::new(),
    };
    let alone =
        |name: &Range<usize>| Some(&words.get(name.start).filter(|_| name.len() == 1)?.lower);
    let bots = candidates
        .iter()
        .filter(|name| people::is_bot(words, &name.words));
    let bots: HashSet<_> = bots.filter_map(|name| alone(&name.words)).collect();
    let (mut found, mut taken) = (Vec::new(), 0);
    for mut name in candidates {
        let span = words::span_of(words, &name.words).unwrap_or_default();
        let entity = entities.get(entities.partition_point(|entity| entity.end <= span.start));
        let entity = entity.filter(|entity| entity.start < span.end);
        // The tagger vouches for an initial, and for a surname that is an ordinary word.
        let tagged = entity.map_or(0, |it| if it.label == "PER" { it.end } else { 0 });
        let is_vouched =
            |word: &&Word| word.span.end <= tagged && word.is_capitalised && !word.gap_has(b"\n");
        let later = words.iter().skip(name.words.end).take(4);
        name.words.end += later.take_while(is_vouched).count();
        let field = text.labels.field(span.start);
        let is_other = field == Some(Meaning::Product)
            || people::is_thing(words, &name, is_english)
            || alone(&name.words).is_some_and(|word| bots.contains(word));
        let is_new = std::mem::replace(&mut taken, name.words.end) <= name.words.start;
        let (Some(last), true) = (words.get(taken - 1), is_new && !is_other) else {
            continue;
        };
        let mut probability = people::probability(&name, last, entity);
        // Other languages, accents and fields mislead the tagger. It does better on a name alone.
        let is_accented = text.remainder.original(&span).len() > span.len();
        let is_odd = !is_english || is_accented || field == Some(Meaning::Person);
        let is_full = name.words.len() > 1 && last.is_capitalised;
        if !is_english && name.is_given && last.is_capitalised {
            probability = people::LIKELY;
        } else if is_full && is_odd || !is_english && (name.is_announced || name.has_role) {
            let written = read.get(span.clone()).unwrap_or_default();
            let alone = models.tag(written).await?;
            let whole = alone.iter().find(|it| it.end - it.start == span.len());
            probability = probability.max(people::probability(&name, last, whole));
        }
        let detection = Kind::Name.at(span.start..last.span.end);
        found.extend((probability > 0.0).then_some((detection, probability)));
    }
    Ok(found)
}

/// The tagger leans on capitals, so each candidate is written as a name is. No offset moves.
fn for_tagger(text: &[u8], words: &[Word], candidates: &[Candidate]) -> String {
    let mut text = String::from_utf8_lossy(text).replace(char::from(OPAQUE), " ");
    let names = candidates
        .iter()
        .filter_map(|name| words.get(name.words.clone()));
    for word in names
        .flatten()
        .filter(|word| !word.looks_like_name() && word.lower.len() > 2)
    {
        if let Some((first, rest)) = text.get_mut(word.span.clone()).map(|it| it.split_at_mut(1)) {
            first.make_ascii_uppercase();
            rest.make_ascii_lowercase();
        }
    }
    text
}

/// Blanks each word of `remark` that could be a name from `output`, outside the sorted
/// `located` spans.
///
/// For a judge that speaks of a name without saying where it is, which leaves the redactor
/// nothing to learn.
pub fn conceal(remark: &str, output: &str, located: &[Range<usize>]) -> String {
    let (source, folded) = (pii::remainder(output), pii::remainder(remark));
    let mut is_located = HashMap::new();
    for word in words::split(source.bytes()) {
        if word.is_capitalised && word.is_unfamiliar {
            let start = source.original(&word.span).start;
            let span = located.get(located.partition_point(|span| span.end <= start));
            *is_located.entry(word.lower).or_insert(false) |=
                span.is_some_and(|span| span.contains(&start));
        }
    }
    let (mut shown, mut at) = (String::new(), 0);
    for word in words::split(folded.bytes()) {
        if is_located.get(&word.lower) == Some(&false) {
            let span = folded.original(&word.span);
            shown.extend([remark.get(at..span.start).unwrap_or_default(), "[…]"]);
            at = span.end;
        }
    }
    shown + remark.get(at..).unwrap_or_default()
}
