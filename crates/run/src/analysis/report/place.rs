//! Finds where each finding stands in a stored output.
//!
//! A finding's position is in the output as it was judged, and the stored output is redacted. So
//! each placeholder moves what follows it by an unknown amount. Placeholders' numbers don't help,
//! since a verdict numbers its own and a record those of the whole test.
//!
//! Counting each placeholder as one symbol, text can only have moved left. A quote is placed if it
//! fits at exactly one of the positions which that allows. No mark is better than a wrong one.

use crate::record::{Case, Finding, Verdict};

/// How far left a quote is looked for. It keeps the work linear in the length of the quotes.
const MAX_SHIFT: usize = 1000;

/// Stands for any placeholder. It is above every code point.
const HIDDEN: u32 = u32::MAX;

/// Moves every finding's `start` and `end` into the stored output, or sets both to 0.
pub fn place_findings(case: &mut Case) {
    for sample in &mut case.samples {
        for assertion in &mut sample.assertions {
            if let Some(verdict) = &mut assertion.verdict {
                place_verdict(verdict, assertion.output.as_deref());
            }
        }
        let output = sample.output.as_ref().and_then(|output| output.as_str());
        for verdict in sample.feedback.iter_mut().flat_map(|f| &mut f.verdict) {
            place_verdict(verdict, output);
        }
    }
}

fn place_verdict(verdict: &mut Verdict, output: Option<&str>) {
    if verdict.findings.is_empty() && verdict.parts.is_empty() {
        return;
    }
    let output = Symbols::of(output.unwrap_or_default());
    // Parts that passed are landmarks for those that did not, so all are placed together.
    let mut all = Vec::from_iter(verdict.findings.iter_mut().chain(&mut verdict.parts));
    all.sort_by_key(|finding| finding.start);
    let (mut last_start, mut last_end) = (Landmark::default(), Landmark::default());
    for finding in all {
        let (start, end) = (finding.start as usize, finding.end as usize);
        let is_after = last_end.judged <= start;
        let landmark = if is_after { last_end } else { last_start };
        let quote = Symbols::of(&finding.quote).symbols;
        let found = (start < end).then(|| output.find(&quote, start, landmark));
        (finding.start, finding.end) = (0, 0);
        if let Some(first) = found.flatten() {
            let past = first + quote.len();
            output.describe(finding, first, past);
            last_start = Landmark::new(start, first);
            last_end = Landmark::new(end, past);
        }
    }
}

/// A place that is known in both texts.
#[derive(Clone, Copy, Default)]
struct Landmark {
    /// In UTF-16 units of the judged output.
    judged: usize,
    /// In symbols of the stored one.
    symbol: usize,
}

impl Landmark {
    fn new(judged: usize, symbol: usize) -> Self {
        Self { judged, symbol }
    }
}

/// A text as UTF-16 units, with each placeholder as one [`HIDDEN`].
struct Symbols {
    units: Vec<u16>,
    symbols: Vec<u32>,
    /// Each symbol's index in `units`.
    offsets: Vec<usize>,
    /// The indices of the hidden symbols.
    hidden: Vec<usize>,
}

impl Symbols {
    fn of(text: &str) -> Self {
        let units: Vec<u16> = text.encode_utf16().collect();
        let (mut symbols, mut offsets, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        let mut at = 0;
        while let Some(rest @ [unit, ..]) = units.get(at..) {
            let length = placeholder_length(rest);
            hidden.extend(length.map(|_| symbols.len()));
            symbols.push(length.map_or(u32::from(*unit), |_| HIDDEN));
            offsets.push(at);
            at += length.unwrap_or(1);
        }
        Self {
            units,
            symbols,
            offsets,
            hidden,
        }
    }

    /// The only symbol at which `quote`, judged at `start`, can begin.
    fn find(&self, quote: &[u32], start: usize, from: Landmark) -> Option<usize> {
        let unmoved = from.symbol.saturating_add(start.checked_sub(from.judged)?);
        let passed = self.hidden.partition_point(|&index| index < from.symbol);
        let after_next = self.hidden.get(passed).map_or(unmoved, |index| index + 1);
        let earliest = after_next.clamp(unmoved.saturating_sub(MAX_SHIFT), unmoved);
        let mut fits = (earliest..=unmoved).filter(|&index| {
            let rest = self.symbols.get(index..).unwrap_or_default();
            !quote.is_empty() && rest.starts_with(quote)
        });
        fits.next().filter(|_| fits.next().is_none())
    }

    /// The quote is cut anew, so that its placeholders have the output's numbers.
    fn describe(&self, finding: &mut Finding, first: usize, past: usize) {
        let offset = |index: usize| self.offsets.get(index).copied().unwrap_or(self.units.len());
        let (start, end) = (offset(first), offset(past));
        finding.quote = String::from_utf16_lossy(self.units.get(start..end).unwrap_or_default());
        (finding.start, finding.end) = (start as u32, end as u32);
    }
}

/// The length of the `[KIND_1]` or `[PRIVATE]` that `text` opens with.
fn placeholder_length(text: &[u16]) -> Option<usize> {
    let inside = text.strip_prefix(&[u16::from(b'[')])?;
    let length = inside.iter().take(32).position(|&u| u == u16::from(b']'))?;
    let name = String::from_utf16(inside.get(..length)?).ok()?;
    let is_numbered = name.rsplit_once('_').is_some_and(|(kind, number)| {
        kind.bytes().all(|b| b.is_ascii_uppercase() || b == b'_') && number.parse::<u32>().is_ok()
    });
    (is_numbered || name == "PRIVATE").then_some(length + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn length(text: &str) -> u32 {
        text.encode_utf16().count() as u32
    }

    /// Each piece is (as judged, as stored, whether it is a finding). Gives each finding's true
    /// place in the stored text, and the one that it got.
    fn place(pieces: &[(&str, &str, bool)]) -> Vec<[(u32, u32); 2]> {
        let (mut verdict, mut truth) = (Verdict::default(), Vec::new());
        let (mut at, mut output) = (0, String::new());
        for &(judged, stored, is_finding) in pieces {
            if is_finding {
                verdict.findings.push(Finding {
                    quote: stored.replace("_2]", "_1]"),
                    start: at,
                    end: at + length(judged),
                    ..Finding::default()
                });
                truth.push((length(&output), length(&output) + length(stored)));
            }
            at += length(judged);
            output += stored;
        }
        verdict.parts = verdict.findings.clone();
        place_verdict(&mut verdict, Some(&output));
        assert_eq!(verdict.parts, verdict.findings);
        let placed = verdict.findings.iter().map(|each| (each.start, each.end));
        truth.into_iter().zip(placed).map(Into::into).collect()
    }

    #[test]
    fn follows_text_that_redaction_moved_and_renumbered() {
        let places = place(&[
            ("🚀 Ask ", "🚀 Ask ", false),
            ("help-desk@example.com", "[EMAIL_1]", false),
            (" about ", " about ", false),
            ("a@b.co", "[EMAIL_2]", true),
            (". It is free. ", ". It is free. ", false),
            ("It is free.", "It is free.", true),
        ]);
        assert_eq!(places, [[(23, 32); 2], [(46, 57); 2]]);
    }

    #[test]
    fn leaves_unmarked_what_could_be_either_of_two() {
        let places = place(&[
            ("help-desk@example.com ", "[EMAIL_1] ", false),
            ("a@b.co", "[EMAIL_2]", true),
            (" sales@example.com", " [EMAIL_3]", false),
        ]);
        assert_eq!(places[0][1], (0, 0));
        assert_eq!(place(&[("", "a criterion", true)])[0][1], (0, 0));
    }

    #[test]
    fn never_marks_the_wrong_place_and_finds_all_when_every_value_is_a_finding() {
        let words = ["a", "a a", "🚀", "[", "[1]", " "].map(|word| (word, word));
        let values = [
            ("Al", "[NAME_1]"),
            ("someone@example.com", "[EMAIL_2]"),
            ("a 4155550173", "a [PHONE_2]"),
        ];
        let pool = [&words[..], &values].concat();
        let mut random = fastrand::Rng::with_seed(7);
        for round in 0..2000 {
            let all_values = round % 2 == 0;
            let pieces = Vec::from_iter((0..random.usize(1..15)).map(|_| {
                let (judged, stored) = pool[random.usize(..pool.len())];
                (
                    judged,
                    stored,
                    random.bool() || all_values && judged != stored,
                )
            }));
            for [truth, placed] in place(&pieces) {
                let is_left = !all_values && placed == (0, 0);
                assert!(placed == truth || is_left, "{pieces:?}");
            }
        }
    }
}
