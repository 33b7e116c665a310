//! The clauses of a sentence that speak for themselves.
//!
//! A model that reads a whole sentence loses a few words of abuse among many polite ones. What is
//! quoted, reported or denied means something else alone, and is left to the whole sentence.

use crate::text::negation;
use crate::text::words::{self, Word, slice};

const CONJUNCTIONS: &str = "and but because so which although though while since";
/// Before this many words, a conjunction more often joins nouns than clauses.
const CLAUSE_WORDS: usize = 5;
/// The longest "you silly old fool".
const ADDRESS_WORDS: usize = 5;

pub fn of(sentence: &str) -> Vec<&str> {
    let words = words::split(sentence);
    let denials = negation::find(sentence);
    let runs = runs(sentence, &words);
    let has = |run: &[Word], list| run.iter().any(|word| word.is_in(list));
    let mut clauses = Vec::new();
    for (at, run) in runs.iter().enumerate() {
        let follows_denial = denials.iter().any(|it| it.cue.end <= run[0].span.start);
        // "They are not thieves, liars or cheats."
        let is_denied_item = follows_denial
            && !has(run, "you you're your")
            && runs[at..].iter().take(3).any(|run| has(run, "or nor"));
        let is_item = run.len() < 3 && at > 0 && at + 1 < runs.len();
        let is_read = !is_denied_item && !is_item && !run[0].is_in("that");
        let own = [is_read.then_some(*run), address(run)];
        for clause in own.into_iter().flatten() {
            let span = clause[0].span.start..clause[clause.len() - 1].span.end;
            let is_denied = denials.iter().any(|it| it.scope.contains(&span.start));
            if clause.len() < words.len() && !is_denied {
                clauses.push(slice(sentence, &span));
            }
        }
    }
    clauses.dedup();
    clauses
}

/// The runs of words between pauses and conjunctions, outside quotation marks.
fn runs<'a>(sentence: &str, words: &'a [Word]) -> Vec<&'a [Word]> {
    const QUOTES: [char; 6] = ['"', '“', '”', '\'', '‘', '’'];
    let gap = |at| words::gap_before(sentence, words, at);
    let (mut runs, mut start, mut at) = (Vec::new(), 0, 0);
    while at < words.len() {
        let closing = (gap(at).ends_with(QUOTES))
            .then(|| (at + 1..=words.len()).find(|&end| gap(end).contains(QUOTES)))
            .flatten();
        let is_pause = gap(at).contains([',', ';', '(', ')', '—', '–', '…'])
            || [" - ", "--", "..."].iter().any(|it| gap(at).contains(it));
        let is_joint = words[at].is_in(CONJUNCTIONS) && at >= start + CLAUSE_WORDS;
        if closing.is_some() || is_pause || is_joint {
            runs.push(&words[start..at]);
            start = closing.unwrap_or(at);
        }
        at = closing.unwrap_or(at + 1);
    }
    runs.push(words::from(words, start));
    runs.retain(|run| !run.is_empty());
    runs
}

/// The "you fool" that ends a run, with or without a comma before it.
fn address(run: &[Word]) -> Option<&[Word]> {
    let tail = &run[run.iter().rposition(|word| !word.is_content())?..];
    (tail[0].is_in("you") && (2..=ADDRESS_WORDS).contains(&tail.len())).then_some(tail)
}
