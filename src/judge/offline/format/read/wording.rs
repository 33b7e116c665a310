//! Reads demands on what the output says: required and forbidden words, labels and parts.

use super::cursor::Reader;
use super::demand::{Given, Lead};
use super::names::Names;
use super::noun::short;
use crate::judge::offline::format::find::postscript_marker;
use crate::judge::offline::format::rule::{Bounds, Kind, Place, Rule, Thing};
use crate::text::words::listed;

impl Reader<'_> {
    /// Words that the output is to use: quoted, or announced as in "the words A and B".
    pub fn own_words(&mut self, lead: &Lead, is_edge: bool) -> Option<Names> {
        if let Some(term) = self.take("labels") {
            return Some(Names {
                names: term.value.split(' ').map(str::to_owned).collect(),
                is_choice: true,
            });
        }
        let is_one_of = self.takes("one-of");
        self.skip("the filler colon");
        let term = self.term();
        let is_announced = term.class == "keyword"
            || (term.class == "thing"
                && listed(
                    "word letter character sentence question line item",
                    term.value,
                ));
        let is_word = term.class == "keyword" || term.value == "word";
        self.state.at += if is_announced { term.length } else { 0 };
        let has_colon = self.reaches("colon") || (lead.has("colon") && !is_announced);
        self.takes("open");
        let is_phrase = is_edge && has_colon && !is_one_of && !self.is_at("quoted");
        let mut names = if is_phrase {
            let start = self.state.at;
            while !self.is_at("done") && self.rest().first().is_none_or(|token| token.key != "¶") {
                self.state.at += 1;
            }
            Names {
                names: vec![self.since(start).to_owned()],
                is_choice: false,
            }
        } else if self.is_at("quoted")
            && self.sees(|reader| {
                reader
                    .thing()
                    .filter(|thing| matches!(thing, Thing::Text(_)))
            })
        {
            self.names(Self::quoted)?
        } else {
            let is_letter = term.value == "letter" && self.spelling().chars().count() == 1;
            let is_own = self.is_at("unknown")
                || has_colon
                || self.spelling() == "["
                || (lead.has("the") && self.is_at("thing part genre keyword"));
            let is_label = is_one_of || (lead.has("either only colon") && self.is_at("unknown"));
            let names = self
                .names(Self::keyword)
                .given(is_letter || (is_word && is_own) || is_label)??;
            let is_choice = names.is_choice || is_one_of;
            names.given(is_letter || is_word || is_choice)?
        };
        names.is_choice |= is_one_of;
        names
            .names
            .iter()
            .all(|name| !name.trim().is_empty())
            .then_some(names)
    }

    /// Required, counted and forbidden words, or the labels that the output must be one of.
    pub fn wording(&mut self, lead: &Lead) -> Option<Rule> {
        let before = self.times();
        self.skip_links();
        self.takes("exactly");
        if let Some(rule) = self.attempt(Self::edge_words) {
            return Some(rule);
        }
        let start = self.state.at;
        let is_plain = self.is_at("quoted labels one-of unknown");
        let Names { names, is_choice } = self.own_words(lead, false)?;
        let is_letter = self.since(start).to_lowercase().starts_with("letter");
        if let [name] = &names[..]
            && before.is_none()
            && let Some(edge) = self.attempt(Self::edge_after)
        {
            return Some(edge(literal(name.clone())));
        }
        let is_used = self.sees(|reader| reader.reach("has"));
        let is_negated = self
            .attempt(|reader| {
                reader
                    .reach("not")
                    .filter(|term| term.value != "any" || !reader.is_just_after("no", 1))
                    .filter(|_| reader.is_denial() || reader.sees(Self::times))
            })
            .is_some();
        self.attempt(|reader| {
            reader
                .reach("each all")
                .filter(|_| reader.sees(Self::times) || reader.is_at_joint())
        });
        let times = before.or_else(|| self.times());
        self.attempt(|reader| {
            reader
                .take("each")
                .filter(|_| times.is_some() && reader.is_at_joint())
        });
        let is_only = lead.has("only") || self.reaches("only");
        let is_contained = lead.has("has not") && !lead.has("be")
            || is_used
            || is_negated
            || times.is_some()
            || !is_plain
            || self.state.is_about_contents;
        let is_label = is_only || !is_contained && (is_choice || names.len() == 1);
        let is_exclusive = !is_label
            && ["exactly", "only", "just"]
                .iter()
                .any(|word| self.since(start).to_lowercase().starts_with(word));
        if is_exclusive
            || lead.has("a") && self.is_at("thing") && (is_label || self.term().value == "list")
            || (is_label
                && (times.is_some() || (!is_choice && names.len() > 1 && !lead.has("not"))))
            || (is_negated && lead.has("not"))
        {
            return None;
        }
        let is_any = is_choice || is_negated || lead.has("not");
        let rule = |name: String| match (is_label, is_letter) {
            (true, _) => Rule::Only(Thing::Text(name)),
            (_, true) => Rule::Count(
                Kind::Character.into(),
                times.unwrap_or(Bounds::SOME),
                vec![Rule::Only(Thing::Text(name.to_lowercase()))],
            ),
            _ => Rule::count(literal(name), times.unwrap_or(Bounds::SOME)),
        };
        let rules: Vec<_> = names.into_iter().map(rule).collect();
        Some(
            if is_any && rules.len() > 1 {
                Rule::Any(rules)
            } else {
                Rule::all(rules)
            }
            .negated_if(is_negated),
        )
    }

    /// As in: the closing line "Safe travels".
    fn edge_words(&mut self) -> Option<Rule> {
        let is_start = self.take("opening closing")?.class == "opening";
        self.take("keyword thing")
            .filter(|term| listed("line sentence word", term.value) || term.class == "keyword")?;
        self.skip("be filler colon exactly");
        let words = literal(self.quoted()?);
        Some(if is_start {
            Rule::Starts(words)
        } else {
            Rule::Ends(words)
        })
    }

    /// After "not": whether that is all, as in "commas are not allowed".
    pub fn is_denial(&mut self) -> bool {
        self.attempt(|reader| {
            reader.reaches("allowed only");
            reader.is_at_joint().then_some(())
        })
        .is_some()
    }

    /// A part that is told by what it says.
    pub fn content(&mut self, lead: &Lead) -> Option<Rule> {
        if self.is_just_after("then by", 3) && self.takes_mark("body") {
            return Some(Rule::count(Kind::Sentence, Bounds::SOME));
        }
        let is_short = self.takes("short");
        let place = self.take("opening closing").map(|term| {
            if term.class == "opening" {
                Place::Opening
            } else {
                Place::Closing
            }
        });
        let part = self.take("part first-part last-part");
        let place = place.or(part.and_then(|term| match term.class {
            "first-part" => Some(Place::Opening),
            "last-part" => Some(Place::Closing),
            _ => None,
        }));
        let statement = match part {
            Some(term) => term.value,
            None if self.takes_mark("summary") => "This text sums something up.",
            None if self.takes_mark("description")
                || self.takes_mark("explanation")
                || place == Some(Place::Opening) && self.is_at_joint() =>
            {
                "This text describes something."
            }
            None => return None,
        };
        self.attempt(|reader| {
            reader
                .take("thing")
                .filter(|term| listed("line sentence paragraph", term.value))
        });
        let about = Rule::About(statement.to_owned());
        let rule = if is_short {
            Rule::Count(
                Kind::Paragraph.into(),
                Bounds::SOME,
                vec![about, short(None)],
            )
        } else {
            about
        };
        match place {
            Some(place) => rule.within(place),
            None => rule,
        }
        .given(!lead.has("only"))
    }
}

pub fn literal(text: String) -> Thing {
    postscript_marker(&text).map_or(Thing::Text(text), Thing::Postscript)
}
