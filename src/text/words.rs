//! Splits text into words, and says which of them carry meaning.
//!
//! Splitting works on any script. Stems and the word lists are English.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};

use super::entries;

/// A run of letters and digits. "don't", "1,500" and "3:30" are one word each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub span: Range<usize>,
    /// In lower case, with a straight apostrophe.
    pub text: String,
}

const FUNCTION_WORDS: &str = include_str!("lists/function-words.txt");

/// Forms that the stemmer gets wrong or does not reach.
const IRREGULAR: &str = include_str!("lists/irregular-forms.txt");

/// No English word is longer, and the stemmer is not linear in its input.
const LONGEST_STEMMED: usize = 40;

impl Word {
    /// The form shared by "refund", "refunds" and "refunded".
    pub fn stem(&self) -> String {
        let base = self.base();
        if base.len() > LONGEST_STEMMED {
            return base.to_owned();
        }
        let regular = entries::after(IRREGULAR, base, u8::is_ascii_whitespace)
            .find_map(|rest| rest.strip_prefix(':')?.split_ascii_whitespace().next());
        Stemmer::create(Algorithm::English)
            .stem(regular.unwrap_or(base))
            .into_owned()
    }

    /// False for articles, pronouns, prepositions, auxiliaries and the like.
    pub fn is_content(&self) -> bool {
        !self.text.ends_with("n't") && !is_function_word(self.base())
    }

    /// The word without "'s", "'ll" or another such ending.
    pub fn base(&self) -> &str {
        match self.text.rsplit_once('\'') {
            Some((base, ending)) if listed("s ll re ve d m", ending) => base,
            _ => &self.text,
        }
    }

    /// Whether the word is in `list`, whose entries are separated by white space.
    pub fn is_in(&self, list: &str) -> bool {
        listed(list, &self.text)
    }

    /// Whether the word starts with a capital in `text`, which it was cut from.
    pub fn is_capitalised(&self, text: &str) -> bool {
        slice(text, &self.span).starts_with(char::is_uppercase)
    }
}

pub fn is_function_word(word: &str) -> bool {
    listed(FUNCTION_WORDS, word)
}

/// Returns the words of `text`, in order.
pub fn split(text: &str) -> Vec<Word> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, letter) in text.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        let end = at + letter.len_utf8();
        match spans.last_mut() {
            Some(word) if continues(text, word.end..at, letter) => word.end = end,
            _ => spans.push(at..end),
        }
    }
    let word = |span| Word {
        text: slice(text, &span).to_lowercase().replace('’', "'"),
        span,
    };
    spans.into_iter().map(word).collect()
}

fn continues(text: &str, gap: Range<usize>, next: char) -> bool {
    match slice(text, &gap) {
        "" => true,
        "'" | "’" => next.is_alphabetic(),
        "." | "," | ":" => {
            next.is_ascii_digit()
                && slice(text, &(0..gap.start)).ends_with(|c: char| c.is_ascii_digit())
        }
        _ => false,
    }
}

/// The links and email addresses in `text`.
pub fn addresses(text: &str) -> impl Iterator<Item = &str> {
    // With only one dot and no path, it may as well be "Node.js".
    let is_bare_link = |token: &str| {
        let host = token.split('/').next().unwrap_or(token);
        let is_label = |label: &str| label.len() > 1 && label.starts_with(char::is_lowercase);
        let labels = host.split('.').count();
        host.split('.').all(is_label) && (labels > 2 || (labels == 2 && host != token))
    };
    text.split(|c: char| !c.is_ascii_graphic() || "()<>[]\"".contains(c))
        .map(|token| token.trim_matches(|c: char| !c.is_alphanumeric()))
        .filter(move |token| {
            let is_marked =
                token.contains('@') || token.contains("://") || token.starts_with("www.");
            (token.contains('.') && is_marked) || is_bare_link(token)
        })
}

/// The text of `span`, or nothing if it is not a span of `text`.
pub fn slice<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    text.get(span.clone()).unwrap_or_default()
}

/// Whether `word` is in `list`, whose entries are separated by white space.
pub fn listed(list: &str, word: &str) -> bool {
    let mut rests = entries::after(list, word, u8::is_ascii_whitespace);
    rests.any(|rest| rest.as_bytes().first().is_none_or(u8::is_ascii_whitespace))
}

/// The length in words of the first of `phrases` that `words` starts with.
///
/// Phrases are separated by "|" or by line breaks.
pub fn starts_with(words: &[Word], phrases: &str) -> Option<usize> {
    let (first, others) = words.split_first()?;
    entries::after(phrases, &first.text, |byte| matches!(byte, b'|' | b'\n')).find_map(|rest| {
        let mut wanted = rest.split(['|', '\n']).next()?.split(' ');
        // Anything before the first space is the rest of a longer word.
        wanted.next().filter(|more| more.is_empty())?;
        let mut others = others.iter();
        wanted.try_fold(1, |length, wanted| {
            (others.next()?.text == wanted).then_some(length + 1)
        })
    })
}

/// Whether one of `phrases`, separated by "|", occurs in `words`.
pub fn contains(words: &[Word], phrases: &str) -> bool {
    (0..words.len()).any(|at| starts_with(from(words, at), phrases).is_some())
}

/// The words from index `at` on, which may be none.
pub fn from<T>(words: &[T], at: usize) -> &[T] {
    words.get(at..).unwrap_or_default()
}

/// The text between word `at` and the one before it, or an end of the text.
pub fn gap_before<'a>(text: &'a str, words: &[Word], at: usize) -> &'a str {
    let previous = at.checked_sub(1).and_then(|at| words.get(at));
    let start = previous.map_or(0, |word| word.span.end);
    let end = words.get(at).map_or(text.len(), |word| word.span.start);
    slice(text, &(start..end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_contractions_and_numbers_whole() {
        let words = split("We don’t charge $1,500.50 at 3:30, naïve e-mail.");
        let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
        assert_eq!(
            texts.join("|"),
            "we|don't|charge|1,500.50|at|3:30|naïve|e|mail"
        );
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        for forms in [
            "refund Refunds refunded",
            "pay paid paying",
            "ship shipping ship's",
        ] {
            let mut stems: Vec<_> = split(forms).iter().map(Word::stem).collect();
            stems.dedup();
            assert_eq!(stems.len(), 1, "{forms}");
        }
    }

    #[test]
    fn function_words_are_not_content() {
        let mut words = split("You'll see that it isn't free");
        words.retain(Word::is_content);
        assert_eq!(
            words.iter().map(Word::base).collect::<Vec<_>>(),
            ["see", "free"]
        );
    }
}
