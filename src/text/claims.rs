//! Picks out the parts of a text that state something a source could support.
//!
//! Greetings, questions, offers of help, lead-ins and "I don't know" are
//! trimmed phrase by phrase rather than dropped with their sentence, so a fact
//! that stands next to one is still checked. In doubt, a phrase is a claim.

use std::ops::Range;

use super::words::{self, Word, slice};
use super::{chatter, markdown, quantities};

const AUXILIARIES: &str =
    "is are was were will can must has have may should isn't aren't won't can't doesn't don't";
const SUBJECTS: &str = "we we'll we're we've you'll you're it's they they're there's i i'll";
const QUESTION_WORDS: &str = "what what's when where which who why how is are was were do does did \
    can could would will shall should may have has";
/// A question that opens like this takes its content for granted.
const LEADING: &str = "did you know|do you know that|were you aware|are you aware|did you hear|\
    have you heard|isn't it|aren't you|don't you";
/// An offer asserts the figure or promise in it: "Would you like your 20% discount?"
const OFFERS: &str = "would you like|do you want|want|why not|how about|shall i|should i|can i";
const POINTERS: &str =
    "here is|here are|here's|the following|as follows|below|these steps|the steps";

/// Returns the claims among `sentences`, in order, as byte ranges of `text`.
///
/// A claim is a sentence, or a part of one that can stand alone.
pub fn select(text: &str, sentences: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut claims = Vec::new();
    let mut signed_off = false;
    for span in sentences {
        let whole = slice(text, span);
        let start = span.start + markdown::marker_length(whole);
        let body = slice(text, &(start..span.end));
        let words = words::split(body);
        let is_signature =
            signed_off && words.len() <= 4 && words.iter().all(|word| word.is_capitalised(body));
        let next_line = slice(text, &(span.end..text.len())).trim_start();
        let is_table_header = whole.starts_with('|')
            && next_line
                .lines()
                .next()
                .is_some_and(markdown::is_table_rule);
        let sentence = Sentence {
            text: body,
            words: &words,
        };
        let found = if markdown::is_fence(whole) {
            Vec::from_iter(whole.contains('\n').then_some(0..body.len()))
        } else if is_signature
            || is_table_header
            || sentence.is_lead_in(markdown::is_heading(whole) || markdown::is_heading(body))
        {
            Vec::new()
        } else {
            sentence.claims()
        };
        signed_off = found.is_empty()
            && whole.ends_with(',')
            && words::contains(&words, "regards|sincerely|best|thanks|cheers");
        claims.extend(
            found
                .into_iter()
                .map(|claim| start + claim.start..start + claim.end),
        );
    }
    claims
}

struct Sentence<'a> {
    text: &'a str,
    words: &'a [Word],
}

impl Sentence<'_> {
    fn claims(&self) -> Vec<Range<usize>> {
        let clauses = self.cut(0..self.asserted_length(), |clause| self.ends_clause(clause));
        let claims = clauses.into_iter().filter_map(|clause| self.trim(clause));
        claims
            .filter(|claim| !self.only_announces(claim))
            .filter_map(|claim| self.span(claim))
            .collect()
    }

    fn is_lead_in(&self, is_heading: bool) -> bool {
        let announces = self.text.trim_end_matches(['*', '_']).ends_with(':');
        let is_label =
            self.words.len() <= 4 || words::starts_with(self.words, "step|how to").is_some();
        let states = matches!(self.words, [subject @ .., verb, last]
            if verb.is_in("is are") && last.is_content()
                && subject.last().is_some_and(Word::is_content)
                && !subject.iter().any(|word| word.is_in(QUESTION_WORDS)));
        let previews = self.words.len() <= 10
            && words::starts_with(self.words, "here is|here are|here's").is_some()
            && words::contains(self.words, "summary|overview|what|how|steps|breakdown");
        let points_on = previews || (announces && words::contains(self.words, POINTERS));
        ((is_heading && !states || announces) && is_label || points_on)
            && !self.has_substance(&(0..self.words.len()))
    }

    /// Whether a clause leaves its fact to the list after it: "The options are:".
    fn only_announces(&self, clause: &Range<usize>) -> bool {
        let open_ended = self
            .at(clause)
            .last()
            .is_some_and(|word| word.is_in("is are include includes steps"));
        open_ended && self.gap(clause.end).trim() == ":" && !self.has_substance(clause)
    }

    /// How many words come before the sentence turns into a real question.
    fn asserted_length(&self) -> usize {
        let all = 0..self.words.len();
        if !self.gap(all.end).contains(['?', '？']) || words::contains(self.words, LEADING) {
            return all.end;
        }
        let phrases = self.phrases(all.clone());
        if let Some(tag) = phrases
            .last()
            .filter(|last| last.start > 0 && last.len() <= 2)
            && words::contains(self.at(tag), "right|correct|ok|okay|it|they|we|you")
        {
            return tag.start;
        }
        let asks = |phrase: &&Range<usize>| {
            self.at(phrase)
                .iter()
                .find(|word| !word.is_in("so and but or"))
                .is_some_and(|word| word.is_in(QUESTION_WORDS))
        };
        let question = phrases.iter().find(asks).map_or(0, |phrase| phrase.start)..all.end;
        if words::starts_with(self.at(&question), OFFERS).is_some() && self.has_substance(&question)
        {
            all.end
        } else if words::starts_with(self.words, "if|to|when|before|for").is_some() {
            0
        } else {
            question.start
        }
    }

    /// Whether a new statement starts at the word after `clause`.
    fn ends_clause(&self, clause: Range<usize>) -> bool {
        let (gap, rest) = (self.gap(clause.end), words::from(self.words, clause.end));
        let [link, subject, ..] = rest else {
            return false;
        };
        if gap.contains(';') {
            return clause.len() >= 3;
        }
        if !link.is_in("and but plus however") {
            return false;
        }
        // Only the nearest words are looked at, to keep the cost linear.
        let recent = || self.at(&clause).iter().rev().take(30);
        let has_verb = |word: &Word| word.is_in(AUXILIARIES);
        let in_condition =
            !gap.contains(',') && recent().any(|word| word.is_in("if when unless once until that"));
        let new_subject = subject.is_in(SUBJECTS)
            || (subject.is_in("you it there")
                && rest
                    .get(2)
                    .is_some_and(|word| has_verb(word) || word.is_in("also get")))
            || (!has_verb(subject)
                && rest.iter().skip(2).take(3).any(has_verb)
                && recent().any(has_verb)
                && recent().all(|word| !word.is_in("both between"))
                && !words::contains(rest.get(..5).unwrap_or(rest), "that|which|who|you|if|when"));
        let after_apology =
            link.text != "and" && clause.len() <= 30 && self.trim(clause.clone()).is_none();
        after_apology || (clause.len() >= 3 && new_subject && !in_condition)
    }

    /// Takes the phrases that claim nothing off both ends of a clause.
    fn trim(&self, clause: Range<usize>) -> Option<Range<usize>> {
        let mut phrases = self.phrases(clause.clone());
        // What follows "I don't know" is the thing not known, until a new statement starts.
        if let Some(at) = phrases
            .iter()
            .position(|phrase| chatter::is_abstention(self.at(phrase)))
        {
            let resumes = |phrase: &Range<usize>| {
                let words = self.at(phrase);
                words.iter().skip(1).any(|word| word.is_in(AUXILIARIES))
                    && words::starts_with(words, "or|nor|if|whether|how|what|which|when|so|as")
                        .is_none()
                    && !chatter::is_abstention(words)
                    && self.has_substance(phrase)
            };
            let end = (at..phrases.len()).find(|at| phrases.get(*at).is_some_and(resumes));
            phrases.drain(at..end.unwrap_or(phrases.len()));
            if phrases.iter().all(|phrase| {
                words::starts_with(
                    self.at(phrase),
                    "without|as for|regarding|since|because|if|for|while",
                )
                .is_some()
                    || self.is_empty(phrase)
            }) {
                return None;
            }
        }
        let first = phrases.iter().find(|phrase| !self.is_empty(phrase))?;
        let last = phrases.iter().rfind(|phrase| !self.is_empty(phrase))?;
        let start = first.start + chatter::preamble_length(self.at(first));
        let is_name = |word: &Word| word.is_capitalised(self.text);
        let thanked = first.start > clause.start
            && words::contains(
                self.at(&(clause.start..first.start)),
                "thanks|thank|hi|hello|sorry|welcome|regards|sincerely",
            );
        let only_a_name =
            thanked && last.end - start <= 3 && self.at(&(start..last.end)).iter().all(is_name);
        (!only_a_name).then_some(start..last.end)
    }

    fn is_empty(&self, phrase: &Range<usize>) -> bool {
        let words = self.at(phrase);
        (chatter::is_attribution(words) || chatter::is_small_talk(words))
            && !self.has_substance(phrase)
    }

    /// Whether the words hold a promise, an amount with a unit, or a number too large to be a label.
    fn has_substance(&self, words: &Range<usize>) -> bool {
        let text = self
            .span(words.clone())
            .map_or("", |span| slice(self.text, &span));
        chatter::promises(self.at(words)).next().is_some()
            || quantities::find(text).iter().any(|found| {
                !found.is_weak()
                    && (found.unit.kind != quantities::Kind::Count || found.high > 20.0)
            })
    }

    fn phrases(&self, words: Range<usize>) -> Vec<Range<usize>> {
        self.cut(words, |phrase| {
            let gap = self.gap(phrase.end);
            gap.contains([',', ':', ';', '—', '!']) || gap.contains(" - ") || gap.contains(" – ")
        })
    }

    /// Cuts a run of words wherever `ends` says that the part so far is whole.
    fn cut(&self, words: Range<usize>, ends: impl Fn(Range<usize>) -> bool) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = words.start;
        for at in words.start + 1..=words.end {
            if at == words.end || ends(start..at) {
                parts.push(start..at);
                start = at;
            }
        }
        parts
    }

    /// The bytes of a run of words, with the signs and quotes that touch it.
    fn span(&self, words: Range<usize>) -> Option<Range<usize>> {
        let (first, last) = (self.at(&words).first()?, self.at(&words).last()?);
        let (before, after) = (self.gap(words.start), self.gap(words.end));
        let touches = |c: char| !c.is_whitespace() && !",;:—".contains(c);
        let start = if words.start == 0 {
            0
        } else {
            first.span.start - (before.len() - before.trim_end_matches(touches).len())
        };
        let end = if words.end == self.words.len() {
            self.text.len()
        } else {
            last.span.end + (after.len() - after.trim_start_matches(touches).len())
        };
        Some(start..end)
    }

    fn at(&self, words: &Range<usize>) -> &[Word] {
        self.words.get(words.clone()).unwrap_or_default()
    }

    fn gap(&self, at: usize) -> &str {
        words::gap_before(self.text, self.words, at)
    }
}

#[cfg(test)]
mod tests;
