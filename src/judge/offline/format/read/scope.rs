//! Reads where a demand holds: "each item", "per line", "in the title".

use super::cursor::Reader;
use super::demand::Given;
use crate::judge::offline::format::rule::{Kind, Place, Rule, Size};

impl Reader<'_> {
    /// Confines a rule to "per line", "in the title" or the scope that is open.
    pub fn placed(&mut self, rule: Rule) -> Rule {
        if self.reaches("total") {
            return rule;
        }
        match self.attempt(Self::scope_after).or(self.state.scope.clone()) {
            // A space or a number has no case.
            Some(Place::Each(thing))
                if thing.is(&[Kind::Character, Kind::Word])
                    && matches!(rule, Rule::Case("upper" | "lower")) =>
            {
                rule
            }
            Some(place) => rule.within(place),
            None => rule,
        }
    }

    /// "Each item", "all headings", "the second paragraph".
    fn place(&mut self) -> Option<Place> {
        let term = self.take("each per all nth")?;
        self.attempt(|reader| (reader.takes_mark("one") && !reader.is_at("thing")).then_some(()));
        self.skip("the filler of");
        let start = self.state.at;
        let is_verb = self.is_at("thing")
            && self.sees(|reader| {
                reader.thing().filter(|thing| {
                    thing.is(&[Kind::Capital, Kind::Small, Kind::Bold, Kind::Numbered])
                        && !reader.since(start).contains(' ')
                })
            });
        let named = self.attempt(|reader| {
            reader
                .thing()
                .filter(|thing| thing.kind().is_some() && !is_verb)
        });
        let is_quoted = self.is_at("quoted colon")
            && named.as_ref().is_some_and(|thing| thing.is(&[Kind::Word]));
        let is_topic = term.class == "each"
            || (term.class != "per"
                && self.state.topic.is_some()
                && !self.is_at("whole keyword thing"));
        let thing = named
            .or(self
                .state
                .topic
                .clone()
                .filter(|_| is_topic && !self.is_at("keyword")))
            .filter(|_| !is_quoted || term.class == "nth")?;
        Some(match term.class {
            "nth" => Place::Nth(thing, term.value.parse().ok()?),
            _ => Place::Each(thing),
        })
    }

    pub fn open_scope(&mut self) -> Option<()> {
        self.skip_links();
        if self.takes("none") {
            (self.state.scope, self.state.is_denied) =
                (Some(Place::Each(self.state.topic.clone()?)), true);
            return Some(());
        }
        let is_per = self.is_at("per");
        let place = self
            .place()
            .filter(|_| !is_per || self.is_at("colon comma"))?;
        // "The first word of each line" is a place within a place, which is not read.
        if self.sees(|reader| {
            reader
                .take("of in")
                .and_then(|_| reader.reach("each nth all"))
        }) {
            return None;
        }
        self.state.scope = Some(place);
        self.state.is_about_contents = false;
        Some(())
    }

    pub fn scope_after(&mut self) -> Option<Place> {
        let lead = self
            .lead()
            .filter(|lead| !lead.has("not may allowed only"))?;
        let place = match self.is_at("thing") {
            true => Place::Each(self.thing().filter(|thing| {
                lead.has("in")
                    && !lead.has("a format")
                    && thing.size() >= Size::Sentence
                    && (lead.has("the") || self.since(self.state.at - 1).ends_with('s'))
            })?),
            false => self.place()?,
        };
        place.given(
            self.is_at_joint() && !(lead.has("in") && self.since(self.state.at - 1) == "all"),
        )
    }
}
