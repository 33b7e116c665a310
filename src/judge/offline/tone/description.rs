//! Reads a tone description as qualities joined by "and", "or" and "not".
//!
//! A model asked about "polite but not apologetic" as a whole answers for whichever word it
//! notices, so the logic is done here and each quality is judged alone.

use super::vocabulary::{self, Quality};
use crate::text::words::{self, Word, slice};

const ANDS: &str = include_str!("lists/ands.txt");
const NEGATORS: &str = include_str!("lists/negators.txt");
/// Words that name no quality of their own.
const FILLER: &str = include_str!("lists/filler.txt");
/// After a known quality, these start its setting: "formal enough for a bank".
const SETTINGS: &str = include_str!("lists/settings.txt");

/// One phrase of a description.
#[derive(Debug, PartialEq)]
pub struct Term<'a> {
    /// As the user wrote it, without its "not".
    pub phrase: &'a str,
    pub negated: bool,
    /// All of these make up the phrase. One paired with `false` is named by its opposite.
    pub qualities: Vec<(Quality, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    And,
    Or,
    Comma,
}

/// Returns the requirements, all of which must hold. Each holds if any of its terms does.
pub fn parse(description: &str) -> Vec<Vec<Term<'_>>> {
    let mut terms = linked_terms(description);
    // A comma means what the end of its list means: "A, B or C".
    let mut list = Link::And;
    for (link, term) in terms.iter_mut().rev() {
        if *link == Link::Comma {
            *link = if term.negated { Link::And } else { list };
        }
        list = *link;
    }
    let mut requirements: Vec<Vec<Term>> = Vec::new();
    for (link, mut term) in terms {
        match requirements.last_mut().filter(|_| link == Link::Or) {
            // "Not A or B" rules out both.
            Some(options) if options.last().is_some_and(|last| last.negated) => {
                term.negated = true;
                requirements.push(vec![term]);
            }
            Some(options) => options.push(term),
            None => requirements.push(vec![term]),
        }
    }
    requirements
}

/// Cuts the description into terms, each with the link that leads to it.
fn linked_terms(description: &str) -> Vec<(Link, Term<'_>)> {
    let words = words::split(description);
    let mut terms = Vec::new();
    let (mut link, mut negated) = (Link::And, false);
    let (mut start, mut at) = (0, 0);
    while at <= words.len() {
        let rest = words::from(&words, at);
        let mark = punctuation(words::gap_before(description, &words, at)).filter(|_| at > start);
        let known = vocabulary::look_up(rest).map(|entry| entry.length);
        let connective = connective(rest).filter(|_| known.is_none());
        if mark.is_none() && connective.is_none() && !rest.is_empty() {
            at += known.unwrap_or(1);
            continue;
        }
        if let Some(term) = term(
            description,
            words.get(start..at).unwrap_or_default(),
            negated,
        ) {
            terms.push((link, term));
            (link, negated) = (mark.unwrap_or(Link::And), false);
        }
        match connective {
            Some((length, next_link, negates)) => {
                link = next_link.unwrap_or(link);
                negated |= negates;
                at += length;
            }
            None if rest.is_empty() => break,
            None => {}
        }
        start = at;
    }
    terms
}

fn punctuation(gap: &str) -> Option<Link> {
    gap.chars().find_map(|mark| match mark {
        ',' => Some(Link::Comma),
        '/' | '|' => Some(Link::Or),
        ';' | '.' | ':' | '&' | '+' | '(' | '—' | '\n' => Some(Link::And),
        _ => None,
    })
}

/// The length of the connective that `words` starts with, its link, and whether it negates.
fn connective(words: &[Word]) -> Option<(usize, Option<Link>, bool)> {
    let kinds = [
        ("not only|not just", None, false),
        (NEGATORS, None, true),
        ("nor", Some(Link::Or), true),
        ("or", Some(Link::Or), false),
        (ANDS, Some(Link::And), false),
    ];
    kinds.into_iter().find_map(|(phrases, link, negates)| {
        Some((words::starts_with(words, phrases)?, link, negates))
    })
}

/// None if the words are all filler.
fn term<'a>(description: &'a str, words: &[Word], negated: bool) -> Option<Term<'a>> {
    let (words, negated) = match words {
        [named @ .., last] if last.text == "free" && !named.is_empty() => (named, !negated),
        _ => (words, negated),
    };
    let mut qualities = Vec::new();
    let mut span = None;
    let mut has_unknown = false;
    let mut at = 0;
    while let Some(word) = words.get(at) {
        let entry = vocabulary::look_up(words::from(words, at));
        at += entry.map_or(1, |entry| entry.length);
        match entry {
            Some(entry) => qualities.push((entry.quality, entry.wanted)),
            None if !qualities.is_empty() && word.is_in(SETTINGS) => break,
            None if word.is_content() && !word.is_in(FILLER) => has_unknown = true,
            None => continue,
        }
        let start = span.map_or(word.span.start, |span: std::ops::Range<usize>| span.start);
        span = Some(start..words.get(at - 1)?.span.end);
    }
    if has_unknown {
        qualities.push((Quality::Other, true));
    }
    Some(Term {
        phrase: slice(description, &span?),
        negated,
        qualities,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::offline::tone::vocabulary::Manner;

    fn logic(description: &str) -> String {
        let show = |term: &Term| format!("{}{}", if term.negated { "!" } else { "" }, term.phrase);
        let options = |terms: &Vec<Term>| terms.iter().map(show).collect::<Vec<_>>().join(" | ");
        parse(description)
            .iter()
            .map(options)
            .collect::<Vec<_>>()
            .join(" & ")
    }

    #[test]
    fn reads_and_or_and_not() {
        for (description, expected) in [
            ("professional and helpful", "professional & helpful"),
            ("warm, clear, and brief", "warm & clear & brief"),
            (
                "rude, sarcastic or dismissive",
                "rude | sarcastic | dismissive",
            ),
            ("calm and formal or friendly", "calm & formal | friendly"),
            ("polite but not apologetic", "polite & !apologetic"),
            ("neither rude nor sarcastic", "!rude & !sarcastic"),
            (
                "friendly, never rude, curt or smug",
                "friendly & !rude & !curt & !smug",
            ),
            ("not rude and helpful", "!rude & helpful"),
            ("not rude, helpful", "!rude & helpful"),
            ("formal or not angry", "formal | !angry"),
            ("not only polite but also warm", "polite & warm"),
            ("confident without being arrogant", "confident & !arrogant"),
            ("The reply should not sound angry.", "!angry"),
            ("non-judgmental, jargon-free", "!judgmental & !jargon"),
            (
                "a no-nonsense, matter-of-fact tone",
                "no-nonsense & matter-of-fact",
            ),
            ("formal enough for a bank", "formal"),
            ("like a pirate", "like a pirate"),
            ("and, or not", ""),
        ] {
            assert_eq!(logic(description), expected, "{description}");
        }
    }

    #[test]
    fn an_unknown_word_beside_a_known_one_is_still_checked() {
        let qualities = &parse("a friendly pirate")[0][0].qualities;
        assert_eq!(
            *qualities,
            [
                (Quality::Manner(Manner::Friendly), true),
                (Quality::Other, true)
            ]
        );
    }

    #[test]
    fn no_quality_is_lost_whatever_joins_them() {
        let joins = [
            " and ",
            " or ",
            ", ",
            " but not ",
            " nor ",
            "; ",
            "/",
            ", never ",
            " not ",
        ];
        let mut random = fastrand::Rng::with_seed(2);
        for count in 1..60 {
            let rest: String = (1..count)
                .map(|_| format!("{}calm", joins[random.usize(..joins.len())]))
                .collect();
            assert_eq!(
                parse(&format!("calm{rest}")).iter().flatten().count(),
                count,
                "{rest}"
            );
        }
    }
}
