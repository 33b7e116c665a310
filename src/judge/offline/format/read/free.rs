//! Reads phrases whose words are in no list, by the role that the classifier gives them.
//!
//! None of them may hold a number, a quotation or a condition, since those would go unchecked.

use super::cursor::Reader;
use super::demand::Given;
use crate::judge::offline::format::roles::{Role, SURE};
use crate::judge::offline::format::rule::{Place, Rule};
use crate::text::words::listed;

const EXACT: &str = "n quoted pattern symbol case condition";
/// Classes of words that say nothing of form.
const LOOSE: &str = "unknown part first-part last-part genre whole keyword topic filler a the be has with in of that";
/// "Because" and "so" are half of the proof that a phrase is a reason.
const LIKELY: f32 = 0.5;
const MAX_NAME_WORDS: usize = 4;

impl Reader<'_> {
    /// A reason or a remark, up to the next stop or comma. It is unread until its role is known.
    pub fn aside(&mut self) -> Option<Rule> {
        let least = if self.is_at_reason() { LIKELY } else { SURE };
        let is_bracketed = self.takes("open");
        let first = self.state.at;
        while !self.is_at("comma stop colon open close done") {
            let term = Some(self.term()).filter(|term| !listed(EXACT, term.class))?;
            self.state.at += term.length;
        }
        let words = self.since(first).given(self.state.at > first)?;
        (!is_bracketed || self.takes("close")).then_some(())?;
        // "Release notes: three bullets".
        let is_label = self.takes("colon") && self.state.last.is_none();
        let roles: &[Role] = if is_label {
            &[Role::Aside, Role::Name]
        } else {
            &[Role::Aside]
        };
        match self.roles.odds(words, roles) {
            Some(odds) => Rule::MET.given(odds >= least),
            None => Some(Rule::Unread),
        }
    }

    /// Whether "because" comes before these words, or "so" after them.
    pub fn is_at_reason(&mut self) -> bool {
        self.state.follows_reason
            || self.sees(|reader| {
                while !reader.is_at("comma stop done") {
                    reader.state.at += reader.term().length;
                }
                reader.takes("comma");
                reader.take("stop").filter(|term| term.value == "so")
            })
    }

    /// What the output or an item is called, as in "a cover note" and "four cities".
    pub fn own_noun(&mut self) -> Option<&str> {
        let start = self.state.at;
        self.attempt(|reader| {
            let mut is_new = false;
            while let Some(term) = reader.take("unknown genre whole part") {
                is_new |= term.class == "unknown";
            }
            let fits =
                reader.state.may_guess && is_new && reader.state.at - start <= MAX_NAME_WORDS;
            ().given(fits && reader.roles.odds(reader.since(start), &[Role::Name])? >= SURE)
        })?;
        Some(self.since(start))
    }

    /// Something that the output is to say or do, as a statement for the model.
    pub fn deed(&mut self) -> Option<Rule> {
        self.state.may_guess.then_some(())?;
        let skip_subject = |reader: &mut Self| {
            while reader.takes("whole with that")
                || reader.sees(|reader| reader.take("the").and_then(|_| reader.take("whole")))
                    && reader.takes("the")
                || [
                    "it", "must", "should", "also", "always", "please", "need", "to",
                ]
                .iter()
                .any(|word| reader.takes_mark(word))
            {}
        };
        skip_subject(self);
        let is_negated = self.takes("not") || std::mem::take(&mut self.state.is_denied);
        skip_subject(self);
        let (start, verb) = (self.state.at, self.spelling().to_lowercase());
        let is_noun =
            self.is_at("a the") || is_negated && self.is_at("unknown") && verb.ends_with('s');
        // The model is surer of what a writer does than of what a text does.
        let doer = if is_noun || self.is_at("has") {
            "This text"
        } else {
            "The writer"
        };
        let mut is_new = false;
        while let Some(term) = self.take(LOOSE) {
            is_new |= term.class == "unknown";
        }
        let words = self.since(start).given(is_new)?;
        let place = self
            .take("nth start end")
            .map(|term| match (term.class, term.value) {
                ("start", _) | ("nth", "1") => Some(Place::Opening),
                ("end", _) | ("nth", "0") => Some(Place::Closing),
                _ => None,
            });
        // The first noun of a description is what the output is called.
        let roles: &[Role] = match is_noun {
            true if self.state.last.is_none() && !is_negated && !self.state.is_at_edge => {
                return None;
            }
            true => &[Role::Content, Role::Name],
            false => &[Role::Content],
        };
        (self.is_at("comma and then stop done") && self.roles.odds(words, roles)? >= SURE)
            .then_some(())?;
        let link = match is_noun {
            true => "contains ",
            false if verb.ends_with("ing") => "is ",
            false if verb.ends_with('s') => "",
            false => "does ",
        };
        let rule = Rule::About(format!("{doer} {link}{}.", words.to_lowercase()));
        self.state.was_denied = is_negated;
        Some(
            match place {
                Some(place) => rule.within(place?),
                None => rule,
            }
            .negated_if(is_negated),
        )
    }
}
