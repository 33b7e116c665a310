//! Picks out what a text states, and words each claim so that it can be read alone.

mod gate;
mod phrases;

use std::ops::Range;

use adjudge_verdict::{Code, Error, Result};

use self::phrases::{SURELY_TALK, TALK, Trimmer};
use super::language::Language;
use super::models::Models;
use super::parts;
use crate::text::document::{self, Kind, Unit, under};
use crate::text::words::{self, listed, slice};
use crate::text::{citations, quantities, sentences};

/// Each costs a pass of a model, and more would take many minutes.
const MAX_UNITS: usize = 2000;
/// A longer claim is judged in parts, so that it fits the model beside its evidence.
const MAX_CLAIM_WORDS: usize = 100;
/// Up to this many words, a text is a label or a fragment.
const SHORT: usize = 5;

pub struct Claim {
    pub span: Range<usize>,
    /// Plain prose, with whatever it needs of its lead.
    pub text: String,
    /// How many bytes of `text` are a lead that it can do without.
    pub lead_bytes: usize,
    pub links: Vec<String>,
}

impl Claim {
    /// For a text that is known to be a claim.
    pub fn given(text: &str, span: &Range<usize>) -> Vec<Self> {
        let units = document::units(slice(text, span));
        let plain: Vec<_> = units
            .iter()
            .map(|unit| under(&unit.lead, &unit.text))
            .collect();
        let links = units
            .into_iter()
            .flat_map(|unit| unit.links)
            .collect::<Vec<_>>();
        let plain = if plain.is_empty() {
            slice(text, span).to_owned()
        } else {
            plain.join(" ")
        };
        Self::in_parts(span, &plain, &links)
    }

    fn in_parts(span: &Range<usize>, text: &str, links: &[String]) -> Vec<Self> {
        let parts = sentences::cut(text, &(0..text.len()), MAX_CLAIM_WORDS);
        let claim = |part| Self {
            span: span.clone(),
            text: as_sentence(slice(text, part)),
            lead_bytes: 0,
            links: links.to_vec(),
        };
        parts.iter().map(claim).collect()
    }
}

/// Whether `sentence` needs the one before it.
pub fn refers_back(sentence: &str) -> bool {
    let opening = words::split(sentence).into_iter().next();
    opening.is_some_and(|word| listed(include_str!("pronouns.txt"), word.base()))
}

/// A reply's opening "Yes" or "No".
pub struct Answer {
    pub span: Range<usize>,
    pub is_yes: bool,
}

pub fn opening_answer(text: &str) -> Option<Answer> {
    answer_among(&document::units(text))
}

fn answer_among(units: &[Unit]) -> Option<Answer> {
    units.iter().take(2).find_map(|unit| {
        let opening = phrases::split(&unit.text).into_iter().next()?;
        let word = slice(&unit.text, &opening)
            .trim_matches(|c: char| !c.is_alphabetic())
            .to_lowercase();
        let is_yes = listed(include_str!("yes.txt"), &word);
        (is_yes || listed(include_str!("no.txt"), &word)).then(|| Answer {
            span: unit.span.clone(),
            is_yes,
        })
    })
}

/// The claims of `text`, in order. An opening "Yes" or "No" is left out.
pub async fn find(models: &Models<'_>, language: Language, text: &str) -> Result<Vec<Claim>> {
    find_with(
        Trimmer {
            models,
            language,
            talk: TALK,
        },
        text,
    )
    .await
}

/// For a text that seems to have no claims: the sentences that are not surely small talk.
pub async fn find_doubtful(
    models: &Models<'_>,
    language: Language,
    text: &str,
) -> Result<Vec<Claim>> {
    find_with(
        Trimmer {
            models,
            language,
            talk: SURELY_TALK,
        },
        text,
    )
    .await
}

async fn find_with(trimmer: Trimmer<'_>, text: &str) -> Result<Vec<Claim>> {
    let mut units = document::units(text);
    parts::require_words_in(&units)?;
    if units.len() > MAX_UNITS {
        let message = format!(
            "The text has {} sentences, and the offline judge reads at most {MAX_UNITS}. Check it in parts.",
            units.len()
        );
        return Err(Error::new(Code::InputTooLarge, message));
    }
    if let Some(answer) = answer_among(&units)
        && let Some(unit) = units.iter_mut().find(|unit| unit.span == answer.span)
    {
        let rest = phrases::split(&unit.text)
            .get(1)
            .map_or(unit.text.len(), |next| next.start);
        unit.text.drain(..rest);
    }
    let read = async |(at, unit)| stated(&trimmer, unit, words::from(&units, at + 1)).await;
    let statements = trimmer
        .models
        .together("sentences read", units.iter().enumerate(), read);
    let mut claims = Vec::new();
    for (at, (unit, stated)) in units.iter().zip(statements.await?).enumerate() {
        let Some(mut stated) = stated else {
            continue;
        };
        // Right under a heading, "it" is what the heading names.
        let follows_heading = units
            .get(at.wrapping_sub(1))
            .is_some_and(|last| last.kind == Kind::Heading);
        if follows_heading && is_short(&unit.lead) && refers_back(&stated) {
            stated = under(&unit.lead, &stated);
        }
        let mut parts = Claim::in_parts(&unit.span, &stated, &unit.links);
        let lead = as_sentence(&format!("{}:", unit.lead));
        if let Some(first) = parts.first_mut()
            && first.text.starts_with(&lead)
            && (unit.kind == Kind::Datum || sentences::is_finished(&unit.text))
        {
            first.lead_bytes = lead.len();
        }
        claims.extend(parts);
    }
    Ok(claims)
}

async fn stated(trimmer: &Trimmer<'_>, unit: &Unit, later: &[Unit]) -> Result<Option<String>> {
    let Unit { text, lead, .. } = unit;
    let name = text.trim_end_matches([':', '：']);
    let items = later.iter().take_while(|item| {
        matches!(item.kind, Kind::Item | Kind::Datum) && item.lead.contains(name)
    });
    let announces =
        !sentences::is_finished(text) && !name.is_empty() && items.clone().next().is_some();
    Ok(match unit.kind {
        // A title claims nothing. "Sources: oily fish" and "Sources: NASA" do.
        Kind::Source => {
            let whole = under(
                if citations::opens_sources(lead) {
                    lead
                } else {
                    ""
                },
                text,
            );
            let is_bare = trimmer.language == Language::English
                && unit.links.is_empty()
                && citations::names_barely(&whole);
            (is_bare && trimmer.odds(&whole).await?.talk < 1.0 - TALK).then_some(whole)
        }
        Kind::Code => Some(text.clone()),
        Kind::Datum if is_short(lead) || !lead.contains(char::is_uppercase) => {
            Some(under(lead, text))
        }
        Kind::Datum => Some(text.clone()),
        // "We offer two plans:" is read with what it announces.
        _ if announces => match trimmer.odds(text).await?.claim > 0.5 {
            true => {
                let names = items
                    .take(SHORT)
                    .map(name_of)
                    .take_while(|name| is_short(name));
                // An item's capital would make it look like a proper noun.
                let names = Vec::from_iter(names.map(str::to_lowercase));
                let stated = trimmer
                    .stated(text)
                    .await?
                    .map(|stated| stated.trim_end_matches([':', '：']));
                stated.map(|stated| match names.is_empty() {
                    true => stated.to_owned(),
                    false => under(stated, &names.join(", ")),
                })
            }
            false => None,
        },
        Kind::Heading => (trimmer.odds(text).await?.claim > 0.5).then(|| text.clone()),
        _ if !unit.links.is_empty() => Some(trimmer.stated(text).await?.unwrap_or(text).to_owned()),
        // A fragment says nothing alone, so it can't be told from small talk alone either.
        Kind::Item
            if !sentences::is_finished(text)
                || text
                    .split([':', '：'])
                    .next()
                    .is_some_and(|label| label != text && is_short(label)) =>
        {
            let whole = under(closing_phrase(lead), text);
            let is_talk =
                trimmer.odds(&whole).await?.talk > 0.9 && trimmer.odds(text).await?.claim < 0.5;
            (!is_talk).then(|| {
                if is_short(lead) || is_short(text) {
                    whole
                } else {
                    text.clone()
                }
            })
        }
        Kind::Item if is_short(lead) => trimmer
            .stated(text)
            .await?
            .map(|stated| under(lead, stated)),
        Kind::Item | Kind::Sentence => trimmer.stated(text).await?.map(str::to_owned),
    })
}

fn is_short(text: &str) -> bool {
    text.len() <= 12 * SHORT && text.split_whitespace().nth(SHORT).is_none()
}

/// Of a long lead-in, the part that the items complete.
fn closing_phrase(lead: &str) -> &str {
    match phrases::split(lead).last() {
        Some(last) if !is_short(lead) => slice(lead, last),
        _ => lead,
    }
}

/// What an item or a row is about: its label or first cell.
fn name_of(item: &Unit) -> &str {
    let at = usize::from(item.kind == Kind::Datum);
    phrases::split(&item.text)
        .get(at)
        .map_or(&item.text, |span| slice(&item.text, span))
}

/// Models were trained on whole sentences.
pub fn as_sentence(text: &str) -> String {
    let mut sentence = quantities::with_dates_in_words(text);
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if !sentences::is_finished(&sentence) && !sentence.ends_with(':') {
        sentence.push('.');
    }
    sentence
}
