//! Finds a judge's quote in the text that it claims to come from.
//!
//! Judges change case, spacing and punctuation when they quote, and drop or alter the odd word.
//! Those slips are forgiven. A changed number or negation is not a slip: it is made-up evidence.

use std::cell::OnceCell;
use std::ops::Range;

use super::{negation, quantities};

/// One word in this many may be wrong, missing or extra.
const WORDS_PER_SLIP: usize = 8;
/// A longer quote must match word for word, which keeps the search linear.
const MAX_LOOSE_WORDS: usize = 200;

struct Word {
    folded: String,
    span: Range<usize>,
    /// Part of a number or a negation.
    must_match: bool,
}

/// A text for many searches. The first one prepares it.
pub struct Source<'a> {
    pub text: &'a str,
    words: OnceCell<Vec<Word>>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = OnceCell::new();
        Self { text, words }
    }

    fn words(&self) -> &[Word] {
        self.words.get_or_init(|| words(self.text))
    }

    /// The bytes of the source that `quote` stands for.
    pub fn find(&self, quote: &str) -> Option<Range<usize>> {
        Self::find_in(&[self], quote).map(|(_, span)| span)
    }

    /// As [`Self::find`], with the index of the source. One that has the very words is preferred.
    pub fn find_in(sources: &[&Self], quote: &str) -> Option<(usize, Range<usize>)> {
        let (wanted, all) = (words(quote), || sources.iter().enumerate());
        let (at, found) = (all().find_map(|(at, it)| Some((at, it.find_exact(&wanted)?))))
            .or_else(|| all().find_map(|(at, it)| Some((at, it.find_loose(&wanted)?))))?;
        let found = sources[at].words().get(found)?;
        let span = found.first()?.span.start..found.last()?.span.end;
        Some((at, sources[at].with_punctuation(span, quote.trim())))
    }

    /// Widens `span` to the whole quote where the source has that letter for letter.
    fn with_punctuation(&self, span: Range<usize>, quote: &str) -> Range<usize> {
        let lead = quote.find(char::is_alphanumeric).unwrap_or(0);
        let start = span.start.saturating_sub(lead);
        let whole = start..start + quote.len();
        if self.text.get(whole.clone()) == Some(quote) {
            whole
        } else {
            span
        }
    }

    fn find_exact(&self, wanted: &[Word]) -> Option<Range<usize>> {
        let same = |window: &[Word]| window.iter().zip(wanted).all(|(a, b)| a.folded == b.folded);
        let start = self.words().windows(wanted.len().max(1)).position(same)?;
        Some(start..start + wanted.len())
    }

    /// Sellers' algorithm over words: edit distance in which the match may start anywhere.
    fn find_loose(&self, wanted: &[Word]) -> Option<Range<usize>> {
        let allowed = wanted.len() / WORDS_PER_SLIP;
        if allowed == 0 || wanted.len() > MAX_LOOSE_WORDS {
            return None;
        }
        let slip = |word: &Word| if word.must_match { allowed + 1 } else { 1 };
        let slips: Vec<usize> = wanted.iter().map(slip).collect();
        // For each prefix of the quote: the cost of its best match ending here, and its start.
        let mut column = vec![(0, 0)];
        for (row, cost) in slips.iter().enumerate() {
            column.push((column[row].0 + cost, 0));
        }
        let mut best: Option<(usize, Range<usize>)> = None;
        for (index, word) in self.words().iter().enumerate() {
            let skip = slip(word);
            let mut diagonal = std::mem::replace(&mut column[0], (0, index + 1));
            for (row, other) in wanted.iter().enumerate() {
                let swap = if word.folded == other.folded {
                    0
                } else {
                    skip.max(slips[row])
                };
                let add = |(cost, start): (usize, usize), extra: usize| (cost + extra, start);
                let cell = add(diagonal, swap)
                    .min(add(column[row], slips[row]))
                    .min(add(column[row + 1], skip));
                diagonal = std::mem::replace(&mut column[row + 1], cell);
            }
            let (cost, start) = column[wanted.len()];
            if cost <= allowed && best.as_ref().is_none_or(|(least, _)| cost < *least) {
                best = Some((cost, start..index + 1));
            }
        }
        best.map(|(_, found)| found)
    }
}

/// Runs of letters and digits. Scripts written without spaces give one word a character.
fn words(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut open = false;
    let mut characters = text.char_indices().peekable();
    while let Some((start, character)) = characters.next() {
        let next = characters.peek().map_or(' ', |&(_, next)| next);
        let end = start + character.len_utf8();
        let alone = matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
        let (joins, folded) = match character {
            '\'' | '’' => (open && next.is_alphabetic(), '\''),
            '.' => (open && next.is_ascii_digit(), '.'),
            _ => (character.is_alphanumeric(), character),
        };
        match words.last_mut() {
            _ if !joins => {}
            Some(word) if open && !alone => {
                word.folded.extend(folded.to_lowercase());
                word.span.end = end;
            }
            _ => words.push(Word {
                folded: folded.to_lowercase().collect(),
                span: start..end,
                must_match: character.is_numeric(),
            }),
        }
        open = joins && !alone;
    }
    let numbers = quantities::find(text)
        .into_iter()
        .map(|quantity| quantity.span);
    for span in numbers.chain(
        negation::find(text)
            .into_iter()
            .map(|negation| negation.cue),
    ) {
        let first = words.partition_point(|word| word.span.end <= span.start);
        let inside = words
            .iter_mut()
            .skip(first)
            .take_while(|word| word.span.start < span.end);
        inside.for_each(|word| word.must_match = true);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    const POLICY: &str = "Hello.\nUnopened items can’t be returned after 30 days of delivery, \
                          unless the store agrees. 退货期限为三十天。";

    fn find(quote: &str) -> Option<&'static str> {
        Source::new(POLICY).find(quote).map(|span| &POLICY[span])
    }

    #[test]
    fn returns_the_sources_own_words() {
        assert_eq!(
            find("unless the store agrees."),
            Some("unless the store agrees.")
        );
        assert_eq!(find("UNOPENED  items can't"), Some("Unopened items can’t"));
        assert_eq!(find("期限为三十天"), Some("期限为三十天"));
    }

    #[test]
    fn forgives_a_slip_in_a_long_quote() {
        let found = find("Unopened products can't be returned after 30 days of delivery");
        assert_eq!(
            found,
            Some("Unopened items can’t be returned after 30 days of delivery")
        );
    }

    #[test]
    fn refuses_made_up_evidence() {
        for quote in [
            "Unopened items can't be returned after 90 days of delivery, unless the store agrees",
            "Unopened items can be returned after 30 days of delivery, unless the store agrees",
            "after 3",
            "We offer free shipping",
            "...",
            "",
        ] {
            assert_eq!(find(quote), None, "{quote}");
        }
    }
}
