//! Finds the personal data that its form gives away, and hides it.
//!
//! Each kind has a hand-written scanner, linear in the text, that reads a [`Folded`] copy so
//! that no spelling trick hides a value. A form that ordinary numbers share counts only beside
//! a cue word. Names and street addresses have no such form and are left to a judge.

mod allow;
mod api_key;
mod canonical;
mod card;
mod census;
pub mod copies;
pub mod cue;
mod cut;
mod digits;
mod email;
mod encoded;
mod fold;
mod fragments;
mod iban;
mod id_by_cue;
mod ip_address;
mod kind;
mod known;
pub mod labelled;
mod measure;
mod national_id;
mod order;
mod phone;
pub mod pieces;
mod redactor;
mod secret;
pub mod secret_names;
mod shifts;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use allow::AllowList;
use census::Census;
pub use fold::{Folded, OPAQUE};
pub use kind::Kind;
pub use measure::is_measure;
pub use order::{by_span, joined};
pub use redactor::Redactor;
pub use shifts::Shifts;

/// One value found by the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detection {
    pub kind: Kind,
    /// Byte range in the original text, on character boundaries.
    pub span: Range<usize>,
}

/// A scanner, and the least that a text must hold for it to find anything.
type Scanner = (fn(&[u8]) -> Vec<Detection>, fn(&Census) -> bool);

const KEY_SCANNER: Scanner = (api_key::scan, api_key::may_find);

/// Surest first: what one scanner takes, the later ones no longer see.
const SCANNERS: [Scanner; 8] = [
    KEY_SCANNER,
    (email::scan, |has| has.at_signs >= 1),
    (iban::scan, |has| has.digits >= 2),
    (ip_address::scan, |has| has.colons >= 2 || has.dots >= 3),
    (id_by_cue::scan, |has| has.digits >= id_by_cue::MIN_DIGITS),
    (national_id::scan, |has| {
        has.digits >= national_id::MIN_DIGITS
    }),
    (card::scan, |has| has.digits >= card::MIN_DIGITS),
    (phone::scan, |has| has.digits >= phone::MIN_DIGITS),
];

/// Returns every value that the rules find, in order and without overlaps.
pub fn detect(text: &str) -> Vec<Detection> {
    detect_with(&SCANNERS, &mut Folded::new(text))
}

/// The text as the rules read it, with the values that they found blanked out.
pub fn remainder(text: &str) -> Folded {
    let mut folded = Folded::new(text);
    detect_with(&SCANNERS, &mut folded);
    folded
}

/// Every place where one of `values` stands as whole words, in any case and spacing, with the
/// value's index. Where two start together, the longer is given.
pub fn locate(text: &str, values: &[&str]) -> Vec<(Range<usize>, usize)> {
    let mut known = known::Known::default();
    for (index, value) in values.iter().enumerate() {
        known.add(value, index);
    }
    known.find(text)
}

/// Whether `text` holds one of the user's own `keys`.
pub fn shows_key(keys: &[String], text: &str) -> bool {
    let folded = Folded::new(text);
    keys.iter()
        .any(|key| !secret::find(key.trim(), text, &folded).is_empty())
}

fn detect_with(scanners: &[Scanner], folded: &mut Folded) -> Vec<Detection> {
    let mut found = scan_with(scanners, folded);
    for detection in &mut found {
        detection.span = folded.original(&detection.span);
    }
    by_span(&found, |detection| &detection.span)
}

/// Blanks out what the scanners find, and gives its places in the folded text.
fn scan_with(scanners: &[Scanner], folded: &mut Folded) -> Vec<Detection> {
    let mut found = Vec::new();
    let census = Census::of(folded.bytes());
    for (scan, _) in scanners.iter().filter(|(_, applies)| applies(&census)) {
        for detection in scan(folded.bytes()) {
            folded.blank(detection.span.clone());
            found.push(detection);
        }
    }
    found
}
