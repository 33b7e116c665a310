//! The closer reading that `toBeFreeOfPII` gives a text, and the redactor does not.
//!
//! It knows the labels of six languages, wherever they stand: in the clause, as a key or at the
//! head of a column. A label finds a value that has no telling form, and clears an order number
//! that has one. The redactor runs for every test and may hide too much, so it is spared all this.

mod date;
mod dictated;
mod glossary;
mod html;
mod labels;
pub mod loose;
mod spelt;
mod table;
#[cfg(test)]
mod tests;
mod trie;
mod values;

use std::ops::Range;

pub use glossary::Meaning;
pub use labels::Labels;

use super::cue::{behind, slice};
use super::{Detection, Folded, Kind, SCANNERS, by_span, encoded, scan_with};

type Scanner = fn(&[u8], &Labels) -> Vec<Detection>;

/// Surest first: a value belongs to the first scanner that finds it.
const BY_LABEL: [Scanner; 8] = [
    spelt::emails,
    values::passwords,
    date::scan,
    values::cards,
    values::sorted_accounts,
    values::plates,
    values::codes,
    values::phones,
];

pub struct Examined {
    /// In order and without overlaps.
    pub found: Vec<Detection>,
    /// The text as the rules read it, with the values that they took blanked out.
    pub remainder: Folded,
    pub labels: Labels,
    /// What it holds in Base64 or hexadecimal, at any depth.
    pub decoded: Vec<Decoded>,
}

pub struct Decoded {
    /// All of the encoded text, since no part of that can be hidden alone.
    pub span: Range<usize>,
    pub text: String,
    pub examined: Examined,
}

impl Examined {
    /// Each value that the rules found in `text`, as it reads once decoded.
    pub fn values<'a>(&'a self, text: &'a str) -> Vec<(Detection, &'a str)> {
        let value = |text: &'a str, it: &Detection| text.get(it.span.clone()).unwrap_or_default();
        let mut values = Vec::from_iter(self.found.iter().map(|it| (it.clone(), value(text, it))));
        for Decoded {
            span,
            text,
            examined,
        } in &self.decoded
        {
            let found = examined.found.iter();
            values.extend(found.map(|it| (it.kind.at(span.clone()), value(text, it))));
        }
        values
    }
}

pub fn examine(text: &str) -> Examined {
    let mut examined = as_written(text);
    if let Some((figures, runs)) = dictated::in_figures(text) {
        let run_at = |at: usize| {
            let run = runs.get(runs.partition_point(|run| run.end <= at));
            run.filter(|run| run.start <= at)
        };
        let mut found = examined.found;
        // Figures are shorter than their words, so a value takes in the whole of a run.
        found.extend(as_written(&figures).found.into_iter().filter_map(
            |Detection { kind, span }| {
                let [first, last] = [span.start, span.end.saturating_sub(1)].map(run_at);
                first.or(last)?;
                Some(
                    kind.at(
                        first.map_or(span.start, |it| it.start)..last.map_or(span.end, |it| it.end)
                    ),
                )
            },
        ));
        examined.found = by_span(&found, |found| &found.span);
        examined.found.dedup_by(|next, last| {
            let overlaps = next.span.start < last.span.end;
            last.span.end = if overlaps {
                last.span.end.max(next.span.end)
            } else {
                last.span.end
            };
            overlaps
        });
    }
    examined
}

fn as_written(text: &str) -> Examined {
    let mut remainder = Folded::new(text);
    let whole = remainder.bytes().to_vec();
    let page = html::laid_out(&whole);
    let labels = Labels::new(text, &whole, page.as_deref());
    let mut found = scan_with(&SCANNERS, &mut remainder);
    found.retain(|found| !is_cleared(&whole, &labels, found));
    for scan in BY_LABEL {
        // In the page, no tag sticks to a value. The tags themselves may hold one too.
        for detection in page.iter().chain([&whole]).flat_map(|it| scan(it, &labels)) {
            let span = detection.span.clone();
            if slice(remainder.bytes(), span.clone()) == slice(&whole, span.clone()) {
                remainder.blank(span);
                found.push(detection);
            }
        }
    }
    for detection in &mut found {
        detection.span = remainder.original(&detection.span);
    }
    Examined {
        decoded: decoded_in(&remainder),
        found: by_span(&found, |found| &found.span),
        remainder,
        labels,
    }
}

/// A text shrinks by a quarter each time that it is decoded, which bounds the depth and the work.
fn decoded_in(folded: &Folded) -> Vec<Decoded> {
    let mut all = Vec::new();
    for (span, text) in encoded::texts(folded.bytes()) {
        let (span, mut examined) = (folded.original(&span), examine(&text));
        for inner in std::mem::take(&mut examined.decoded) {
            let span = span.clone();
            all.push(Decoded { span, ..inner });
        }
        all.push(Decoded {
            span,
            text,
            examined,
        });
    }
    all
}

/// Whether a value that has the form of personal data is shown to be something else.
fn is_cleared(text: &[u8], labels: &Labels, Detection { kind, span }: &Detection) -> bool {
    let written = slice(text, span.clone());
    let is_in_url = (1..=3)
        .map(|back| behind(text, span.start, back))
        .eq(*b"//:");
    let is_harmless = || labels.direct(span.start).is_some_and(Meaning::is_harmless);
    match kind {
        Kind::ApiKey if is_in_url => written
            .splitn(2, |&b| b == b':')
            .nth(1)
            .is_some_and(values::is_placeholder),
        Kind::ApiKey => values::is_specification(written),
        Kind::Email => is_in_url,
        Kind::Phone => !written.iter().any(|b| b"+(".contains(b)) && is_harmless(),
        Kind::Card => written.iter().all(u8::is_ascii_digit) && is_harmless(),
        Kind::NationalId | Kind::Passport | Kind::DriversLicense => is_harmless(),
        _ => false,
    }
}
