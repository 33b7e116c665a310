//! Reads where a demand holds: "each item", "per line", "in the title".

use super::cursor::Reader;
use super::demand::Given;
use crate::judge::offline::format::rule::{Bounds, ITEMS, Kind, Place, Rule, Size};

fn limits_blank_lines(rule: &Rule) -> bool {
    match rule {
        Rule::Count(thing, bounds, _) => thing.is(&[Kind::BlankLine]) && bounds.min == 0.0,
        Rule::Not(rule) => {
            matches!(&**rule, Rule::Count(thing, ..) if thing.is(&[Kind::BlankLine]))
        }
        _ => false,
    }
}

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
            // A blank line lies between such things, and within one it would never be found.
            Some(Place::Each(thing))
                if !thing.is(&[Kind::Section, Kind::Body]) && limits_blank_lines(&rule) =>
            {
                rule
            }
            Some(place) => rule.within(place),
            None => rule,
        }
    }

    /// "Each item", "all headings", "the second paragraph".
    fn place(&mut self) -> Option<Place> {
        if let Some(place) = self.attempt(Self::numbered_place) {
            return Some(place);
        }
        let term = self.take("each per all nth")?;
        self.attempt(|reader| (reader.takes_mark("one") && !reader.is_at("thing")).then_some(()));
        self.skip("the filler of");
        // "Each of the three lines".
        if let Some(count) = self.attempt(|reader| {
            reader.is_just_after("the all", 1).then_some(())?;
            let bounds = reader
                .amount()
                .filter(|n| n.min == n.max && term.class != "nth")?;
            let start = reader.state.at;
            let thing = reader
                .thing()
                .filter(|thing| thing.size() >= Size::Sentence)?;
            reader.state.at = start;
            Some(Rule::count(thing, bounds))
        }) {
            self.state.subject = Some(count);
        }
        let start = self.state.at;
        let is_verb = self.is_at("thing")
            && self.term().value != "item"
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
        let is_own = named.is_none() && term.class != "per" && self.state.topic.is_some();
        if is_own {
            self.own_noun();
        }
        let is_quoted = self.is_at("quoted colon")
            && named.as_ref().is_some_and(|thing| thing.is(&[Kind::Word]));
        let is_topic = term.class == "each"
            || (term.class != "per"
                && self.state.topic.is_some()
                && !self.is_at("whole keyword thing quoted"));
        let thing = named
            .or(self
                .state
                .topic
                .clone()
                .filter(|_| is_topic && !self.is_at("keyword")))
            .filter(|_| !is_quoted || term.class == "nth")?;
        if thing.size() >= Size::Sentence && term.class == "nth" {
            self.state.topic.get_or_insert(thing.clone());
        }
        Some(match term.class {
            "nth" => Place::Nth(thing, term.value.parse().ok()?),
            _ => Place::Each(thing),
        })
    }

    /// "Line two".
    pub fn numbered_place(&mut self) -> Option<Place> {
        let is_plural = self.spelling().ends_with('s');
        let thing = self.thing().filter(|thing| {
            !is_plural && thing.is(&[Kind::Line, Kind::Paragraph, Kind::Sentence])
        })?;
        self.is_at("n").then_some(())?;
        let n = self.amount().filter(|n| n.min == n.max && n.min >= 1.0)?;
        Place::Nth(thing, n.min as usize).given(!self.is_at("thing"))
    }

    pub fn open_scope(&mut self) -> Option<()> {
        if let Some(body) = self.attempt(Self::body) {
            self.state.scope = Some(body);
            return Some(());
        }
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

    /// The "followed by some text" that is said of each heading.
    pub fn under_heading(&mut self) -> Option<Rule> {
        self.scoped().filter(|thing| thing.is(&[Kind::Heading]))?;
        self.skip("filler be");
        self.take("then")?;
        self.state.scope = Some(Place::Each(Kind::Body.into()));
        let text = self.attempt(|reader| {
            reader.skip("filler a");
            reader.take("whole prose").filter(|_| reader.is_at_joint())
        });
        Some(text.map_or(Rule::MET, |_| Rule::count(Kind::Word, Bounds::SOME)))
    }

    /// "Under each heading", "under Steps".
    fn body(&mut self) -> Option<Place> {
        self.skip_links();
        let is_headed = self.mentions("section heading header subheading h2 h3");
        self.take("under").filter(|_| is_headed)?;
        if !self.takes("each") {
            self.takes("the");
            let is_name = self.is_at("quoted") || self.spelling().starts_with(char::is_uppercase);
            let name = self.name().filter(|_| is_name)?;
            self.attempt(|reader| {
                reader
                    .thing()
                    .filter(|thing| thing.is(&[Kind::Heading, Kind::Section]))
            });
            return Some(Place::Under(name));
        }
        self.takes_mark("one");
        let named = self.attempt(Self::thing).or(self.state.topic.clone())?;
        Place::Each(Kind::Body.into())
            .given(named.is(&[Kind::Heading, Kind::Section]) || named.is(ITEMS))
    }

    pub fn scope_after(&mut self) -> Option<Place> {
        if let Some(body) = self.attempt(Self::body) {
            return Some(body);
        }
        let lead = self
            .lead()
            .filter(|lead| !lead.has("not may allowed only colon"))?;
        let place = match self.is_at("thing") && !self.sees(Self::numbered_place) {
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
