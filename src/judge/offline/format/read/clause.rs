//! Reads a clause: demands in a row, each of which is about the thing before it or stands alone.

use super::cursor::Reader;
use super::demand::{Demand, main_rule};
use crate::judge::offline::format::rule::{Kind, LISTS, Place, Rule, Size, Thing};

impl Reader<'_> {
    pub fn clause(&mut self) -> Option<Rule> {
        let mut rules = Vec::new();
        loop {
            let is_free = self.state.scope.is_none() && !self.state.is_denied;
            if let Some(rule) = self.attempt(|reader| is_free.then(|| reader.idiom())?) {
                self.state.was_denied = false;
                if rule != Rule::MET {
                    (self.state.last, self.state.previous) =
                        (Some(rule.clone()), Some(rule.clone()));
                }
                rules.push(rule);
                continue;
            }
            // "In all" adds nothing.
            self.attempt(|reader| {
                reader
                    .take("in")
                    .and_then(|_| reader.take("all"))
                    .filter(|_| reader.is_at_joint())
            });
            if self.attempt(Self::open_scope).is_some()
                && self.is_at_joint()
                && !self.sees(Self::under_heading)
            {
                // As in "for each item, a link".
                self.reach("comma")?;
            }
            if let Some(rule) = self
                .attempt(Self::under_heading)
                .or_else(|| self.attempt(Self::deed))
            {
                let rule = self.placed(rule);
                self.state.last.get_or_insert(rule.clone());
                rules.push(rule);
                continue;
            }
            // A remark in brackets may stand anywhere.
            if self.state.may_guess
                && self.is_at("open")
                && self
                    .attempt(|reader| reader.aside().filter(|rule| *rule == Rule::MET))
                    .is_some()
            {
                continue;
            }
            let lead = self.lead()?;
            if self.is_at("comma and or then stop done") {
                // In "a title and some text", the text is asked for.
                let is_part = lead.has("whole genre")
                    && !lead.has("in")
                    && self.state.last.is_some()
                    && (rules.is_empty() || lead.has("has with"));
                return (!is_part
                    && !lead.has("not may allowed")
                    && (!lead.has("only all") || !rules.is_empty()))
                .then(|| Rule::all(rules.into_iter().chain(self.state.subject.take()).collect()));
            }
            if lead.has("total") || lead.has("whole") && !lead.has("has with be") {
                self.state.scope = None;
            }
            let demand = self.demand(&lead)?;
            self.state.was_denied = lead.has("not");
            // "Only letters and digits" is not "only letters", and "digits".
            if lead.has("only")
                && self.sees(|reader| {
                    reader
                        .take("and")
                        .and_then(|_| reader.noun().filter(|noun| noun.bounds.is_none()))
                })
            {
                return None;
            }
            let is_permission = lead.has("may allowed") && !lead.has("not only");
            let rule = match demand {
                // Two nouns in a row are one thing that is not known here, but for "a 3-item list".
                Demand::Thing(noun)
                    if !rules.is_empty()
                        && lead.is_empty()
                        && noun.bounds.is_none()
                        && !noun.thing.is(LISTS)
                        && !noun.thing.is(&[Kind::Table, Kind::Csv]) =>
                {
                    return None;
                }
                Demand::Thing(noun) => self.described(noun, &lead)?,
                Demand::Whole(rule)
                    if !rules.is_empty()
                        && lead.is_empty()
                        && matches!(main_rule(&rule), Rule::Only(Thing::Text(_))) =>
                {
                    return None;
                }
                Demand::Quality(rule) | Demand::Whole(rule) if is_permission => {
                    self.state.layout.allows_fence |= rule == Rule::Only(Kind::CodeBlock.into());
                    Rule::MET
                }
                Demand::Quality(rule) | Demand::Whole(rule) => rule,
            };
            // In "a warning in capitals", nothing shows where the warning is.
            if matches!(rules.last(), Some(Rule::About(_)))
                && matches!(rule, Rule::Case(_) | Rule::Only(_))
            {
                return None;
            }
            let rule = self.placed(rule);
            if let Some(thing) = block(&rule).filter(|thing| !self.state.parts.contains(thing)) {
                self.state.parts.push(thing.clone());
            }
            if matches!(self.state.previous, Some(Rule::Not(_))) {
                self.takes_mark("instead");
            }
            if let Rule::Wrapped(marks) = &rule {
                self.state.layout.wrapper = marks.clone();
            }
            self.state.is_about_contents |= lead.has("has");
            let is_detail = matches!(main_rule(&rule), Rule::Count(thing, ..) if thing.is(&[Kind::Column, Kind::Row]) || thing.size() < Size::Sentence)
                || matches!(
                    main_rule(&rule),
                    Rule::Not(_) | Rule::Case(_) | Rule::Within(Place::Each(_), _)
                )
                || rule == Rule::MET;
            if !is_detail || self.state.last.is_none() && self.state.early.is_none() {
                self.state.last = Some(rule.clone());
            }
            self.state.previous = Some(rule.clone());
            rules.push(rule);
            if let Some(class) = self.state.early.take_if(|_| !is_detail) {
                rules.push(self.referring(class)?);
            }
        }
    }
}

/// The part of the output that `rule` asks for, if that is a sentence or more.
fn block(rule: &Rule) -> Option<&Thing> {
    match main_rule(rule) {
        Rule::Count(thing, bounds, _) if thing.size() >= Size::Sentence && bounds.max >= 1.0 => {
            Some(thing)
        }
        Rule::Starts(thing) if thing.size() >= Size::Sentence => Some(thing),
        Rule::Within(Place::Opening | Place::Closing, rule) => block(rule),
        _ => None,
    }
}
