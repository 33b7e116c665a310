//! Reads the parts of a description that are the user's own words: names, keywords and topics.

use super::cursor::Reader;
use super::demand::Given;
use crate::judge::offline::format::rule::{Bounds, Kind, Place, Rule, Thing};
use crate::text::words::listed;

/// Classes of words that may be part of a name or a topic. The others would qualify it.
const NAMING: &str =
    "unknown thing part first-part last-part genre keyword whole count span language times format";
const MAX_NAME_WORDS: usize = 5;

pub struct Names {
    pub names: Vec<String>,
    /// Whether "or" joins them.
    pub is_choice: bool,
}

impl Reader<'_> {
    /// "A, B and C", where `name` reads each.
    pub fn names(&mut self, name: fn(&mut Self) -> Option<String>) -> Option<Names> {
        self.attempt(|reader| {
            let is_bracketed = reader.takes_mark("[");
            let is_quoted = reader.is_at("quoted");
            let (mut names, mut is_choice, mut is_over) = (vec![name(reader)?], false, false);
            while let Some((joint, next)) = reader.attempt(|reader| {
                let has_comma =
                    reader.takes("comma") || reader.takes_mark("¶") || reader.takes_mark("|");
                let is_slash = reader.spelling() == "/";
                let joint = reader.take("and or").map(|term| term.class);
                let is_joined = if has_comma { !is_over } else { joint.is_some() };
                reader.attempt(|reader| {
                    reader.takes("the");
                    reader
                        .take("keyword thing")
                        .filter(|_| is_quoted && reader.is_at("quoted"))
                });
                let next =
                    name(reader.provided(is_joined && is_quoted == reader.is_at("quoted"))?)?;
                is_over |= joint.is_some() && !is_slash;
                Some((joint, next))
            }) {
                is_choice |= joint == Some("or");
                names.push(next);
            }
            (!is_bracketed || reader.takes_mark("]")).then_some(Names { names, is_choice })
        })
    }

    fn provided(&mut self, condition: bool) -> Option<&mut Self> {
        condition.then_some(self)
    }

    pub fn quoted(&mut self) -> Option<String> {
        self.provided(self.is_at("quoted"))?.word()
    }

    /// One word of any class, provided that nothing but a qualifier follows it.
    pub fn keyword(&mut self) -> Option<String> {
        if self.is_at("quoted") {
            return self.word();
        }
        let word = self.provided(!self.is_at("manner case"))?.word()?;
        let is_alone = self.is_at(
            "comma and or stop done close filler has be not min max over under exactly in times",
        ) || self.spelling() == "|"
            || self.spelling() == "]"
            || self.sees(Self::times);
        is_alone.then_some(word)
    }

    /// A few words, such as "Unit price" or "date of birth".
    pub fn name(&mut self) -> Option<String> {
        if self.is_at("quoted") {
            return self.word();
        }
        let start = self.state.at;
        let is_naming = |reader: &Self| {
            let is_capitalised = reader.spelling().starts_with(char::is_uppercase);
            reader.is_at(NAMING)
                || (is_capitalised
                    && reader.is_at("filler has start end topic not min max nth opening closing"))
        };
        while self
            .attempt(|reader| {
                if reader.state.at > start {
                    reader.takes("of");
                }
                let term = reader.term();
                let is_noun = reader.state.at > start
                    && term.class == "thing"
                    && listed("column section heading key", term.value);
                reader.provided(is_naming(reader) && !is_noun)?.state.at += term.length;
                Some(())
            })
            .is_some()
        {}
        (1..=MAX_NAME_WORDS)
            .contains(&(self.state.at - start))
            .then(|| self.since(start).to_owned())
    }

    /// "Columns Name and Price", "a 'Summary' section", "three headings: A, B, C".
    pub fn named(&mut self, is_closed: bool) -> Option<Rule> {
        let holder = |reader: &mut Self| {
            reader.attempt(|reader| {
                reader
                    .take("thing")
                    .filter(|term| term.value == "Markdown mark")
            });
            let mut thing = reader.thing()?;
            if let Thing::Level(_) = thing {
                reader.attempt(|reader| {
                    reader
                        .thing()
                        .filter(|next| next.is(&[Kind::Heading, Kind::Section]))
                });
            } else if thing.is(&[Kind::HeaderRow]) {
                thing = Kind::Column.into();
            }
            Some(thing)
                .filter(|thing| thing.is(&[Kind::Column, Kind::Heading, Kind::Section, Kind::Key]))
        };
        let is_name = |reader: &Self| {
            reader.is_at("quoted unknown") || reader.spelling().starts_with(char::is_uppercase)
        };
        let is_closed = is_closed
            || self
                .attempt(|reader| reader.take("exactly").filter(|_| !reader.is_at("n")))
                .is_some();
        self.skip("the filler");
        let after = self.attempt(|reader| {
            let bounds = reader.amount();
            let table = reader.attempt(|reader| {
                reader.noun().filter(|noun| {
                    noun.thing.is(&[Kind::Table])
                        && bounds.is_none()
                        && reader.takes("open")
                        && is_name(reader)
                })
            });
            let thing = table
                .map(|_| Kind::Column.into())
                .or_else(|| holder(reader))?;
            let is_introduced = reader.takes_mark("for")
                || reader.reaches("named colon open")
                || reader.since(reader.state.at - 1).ends_with('s') && reader.takes_mark("=");
            reader.skip("colon be");
            let names = reader
                .provided(is_introduced || is_name(reader))?
                .names(Self::name)?;
            let is_list =
                names.names.len() > 1 || bounds.is_none_or(|bounds| bounds == Bounds::ONE);
            is_list.then_some((thing, bounds, names))
        });
        let (thing, bounds, Names { names, is_choice }) = after.or_else(|| {
            let is_known = self.is_at("thing") && self.state.at == 0;
            let is_plain =
                !self.is_at("quoted") && !self.spelling().starts_with(char::is_uppercase);
            let names = self
                .provided(!is_known && (is_name(self) || self.is_at("part genre")))?
                .names(Self::name)?;
            let is_adjective = names
                .names
                .iter()
                .any(|name| name.to_lowercase().contains("markdown"));
            let thing = holder(self)
                .filter(|thing| !is_adjective && (!is_plain || !thing.is(&[Kind::Heading])))?;
            Some((thing, None, names))
        })?;
        let kind = thing.kind().filter(|_| !is_choice)?;
        // A header may be quoted whole.
        let names = match &names[..] {
            [row] if kind == Kind::Column => Vec::from_iter(
                row.trim_matches('|')
                    .split([',', '|'])
                    .map(|name| name.trim().to_owned()),
            ),
            _ => names,
        };
        self.state.layout.has_header |= kind == Kind::Column;
        let bounds = bounds.or(is_closed.then_some(Bounds::exactly(names.len() as f64)));
        if let ([_], Kind::Section) = (&names[..], kind)
            && let Some(edge) = self.attempt(Self::edge_after)
        {
            let nth = usize::from(matches!(edge(thing.clone()), Rule::Starts(_)));
            return Some(Rule::Named(kind, names).within(Place::Nth(thing, nth)));
        }
        let is_level = thing != kind.into();
        let count = bounds
            .or(is_level.then_some(Bounds::at_least(names.len() as f64)))
            .map(|bounds| Rule::count(thing.clone(), bounds));
        self.state.topic = Some(if kind == Kind::Column {
            Kind::Row.into()
        } else {
            thing
        });
        Some(Rule::all(
            [Rule::Named(kind, names)]
                .into_iter()
                .chain(count)
                .collect(),
        ))
    }

    /// The word of "Step N", or of "Part 1, Part 2 and so on".
    pub fn series(&mut self, is_expected: bool) -> Option<String> {
        let member = |reader: &mut Self| {
            let mut label = reader.word()?;
            if !label.contains(' ') {
                label = format!("{label} {}", reader.spelling());
                reader.state.at += 1;
            }
            let (word, number) = label.trim_end_matches([':', '.']).split_once(' ')?;
            let number = number
                .trim_matches(['<', '>', '[', ']', '{', '}'])
                .to_lowercase();
            word.starts_with(char::is_uppercase)
                .then(|| (word.to_owned(), number))
        };
        let is_example = self.takes("such-as") || is_expected;
        self.skip("colon");
        // As in "the word Step, followed by its number".
        if let Some(word) = self.attempt(|reader| {
            let word = reader
                .word()
                .filter(|word| word.starts_with(char::is_uppercase) && !word.contains(' '))?;
            reader.takes("comma");
            reader.take("and then")?;
            reader.skip("filler a the");
            reader.takes_mark("section");
            word.given(reader.takes_mark("number"))
        }) {
            return Some(word);
        }
        let (word, number) = member(self)?;
        let mut is_series = listed("x n # k number", &number) || is_example && number == "1";
        while self
            .attempt(|reader| {
                reader.skip("comma and or then open such-as");
                let is_next = reader.takes("so-on")
                    || member(reader)
                        .is_some_and(|(next, n)| next == word && n.parse::<u8>().is_ok());
                is_next.then_some(())
            })
            .is_some()
        {
            is_series |= number == "1";
        }
        // "Where X is its number" only says so again.
        self.attempt(|reader| {
            reader.skip("comma open that with");
            reader.takes_mark(&number).then_some(())?;
            reader.skip("be filler the a whole total exactly");
            reader.attempt(|reader| reader.thing().filter(|thing| thing.is(&[Kind::Section])));
            reader
                .thing()
                .filter(|thing| thing.is(&[Kind::Number, Kind::Integer, Kind::Digit]))
        });
        is_series.then_some(word)
    }

    /// What a text is to be about. It ends at the first word that could qualify it.
    pub fn subject(&mut self) -> Option<Rule> {
        let start = self.state.at;
        let mut has_own_word = false;
        while let Some(class) = self.attempt(|reader| {
            reader.skip("the a of filler");
            reader
                .take("unknown part first-part last-part genre quoted keyword language has")
                .map(|term| term.class)
        }) {
            has_own_word |= class != "has";
        }
        // In "book titles", the titles are not headings.
        if has_own_word && self.spelling() == "titles" {
            self.state.at += 1;
        }
        // A word such as "returns" or "style" is a filler elsewhere.
        has_own_word |= self
            .attempt(|reader| {
                reader.skip("the a");
                let is_noun = reader.spelling().len() > 4 && reader.takes("filler");
                ().given(is_noun && !has_own_word && reader.is_at("comma and stop done"))
            })
            .is_some();
        let subject = self.since(start);
        has_own_word.then(|| Rule::About(format!("This text is about {subject}.")))
    }
}
