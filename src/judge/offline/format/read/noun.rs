//! Reads a thing with the words that belong to it: "at least two short Markdown headings".

use super::cursor::Reader;
use super::demand::Given;
use super::tokens::is_pattern;
use crate::judge::offline::format::find::{self, postscript_marker};
use crate::judge::offline::format::rule::{
    Bounds, DATA, ITEMS, Kind, LISTS, Layout, NUMBERS, Place, Rule, STYLES, Size, Thing,
};

pub struct Noun {
    pub thing: Thing,
    pub bounds: Option<Bounds>,
    pub is_plural: bool,
    /// What must hold of the thing.
    pub such: Vec<Rule>,
    /// From "an opening sentence" or "a closing question".
    pub place: Option<Place>,
}

impl Noun {
    pub fn new(thing: Thing) -> Self {
        Self {
            thing,
            bounds: None,
            is_plural: false,
            such: Vec::new(),
            place: None,
        }
    }
}

/// The most words that something "short" has.
pub fn short(thing: Option<&Thing>) -> Rule {
    let words = match thing {
        Some(thing) if thing.is(&[Kind::Title, Kind::Heading, Kind::Subject]) => 12.0,
        Some(thing) if thing.size() < Size::Block => 25.0,
        _ => 100.0,
    };
    Rule::count(Kind::Word, Bounds::at_most(words))
}

impl Reader<'_> {
    pub fn noun(&mut self) -> Option<Noun> {
        if self.sees(Self::numbered_place) {
            return None;
        }
        self.attempt(|reader| {
            let mut noun = reader.compound()?;
            if let Some(bounds) = noun.bounds {
                noun.bounds = Some(reader.limit_after(bounds));
            }
            reader.amount_after(&mut noun);
            while reader.attempt(|reader| reader.gloss(&mut noun)).is_some() {
                noun.bounds = noun.bounds.map(|bounds| reader.limit_after(bounds));
            }
            // An item's "bold title" shares a line with the rest of it.
            if reader
                .scoped()
                .is_some_and(|thing| thing.is(ITEMS) || thing.is(&[Kind::Paragraph, Kind::Line]))
                && noun.thing.is(&[Kind::Title, Kind::Heading])
                && noun.such == [Rule::Only(Kind::Bold.into())]
            {
                (noun.thing, noun.such) = (Kind::Bold.into(), Vec::new());
            }
            let layout = &mut reader.state.layout;
            layout.has_nesting |= noun.thing.is(&[Kind::Nested]);
            layout.is_csv |= noun.thing.is(&[Kind::Csv]);
            layout.is_yaml |= noun.thing.is(&[Kind::Yaml]);
            layout.has_header |= noun.thing.is(&[Kind::HeaderRow]);
            Some(noun)
        })
    }

    fn compound(&mut self) -> Option<Noun> {
        // The verb of "highlight two phrases" says what an adjective would.
        let verb = self.attempt(|reader| {
            let style = reader.thing().filter(|thing| thing.is(STYLES))?;
            reader
                .sees(|reader| {
                    reader
                        .amount()
                        .and_then(|_| reader.reach("thing span keyword"))
                })
                .then_some(style)
        });
        self.takes("count");
        let limit = self.attempt(|reader| {
            reader.take("min max").filter(|_| {
                reader.sees(|reader| reader.reach("thing count"))
                    && !reader.sees(|reader| reader.reach("n"))
            })
        });
        let mut bounds = self.amount();
        if bounds.is_some()
            && self
                .take("times")
                .is_some_and(|term| !term.value.is_empty())
        {
            return None;
        }
        // In "three one-line items", the second amount is the adjective's.
        let inner = bounds.and_then(|_| self.amount());
        self.takes_mark("separate");
        let (mut is_short, mut place) = (false, None);
        while let Some(term) = self.take("short opening closing filler of the a count whole total")
        {
            is_short |= term.class == "short";
            match term.class {
                "opening" => place = Some(Place::Opening),
                "closing" => place = Some(Place::Closing),
                _ => {}
            }
        }
        let mut noun = match verb {
            Some(style) => Noun::new(style),
            None => self.head(bounds.is_some())?,
        };
        let mut adjective = inner;
        while let Some(joined) = self.attempt(|reader| {
            let is_measure = !noun.is_plural
                && noun
                    .thing
                    .is(&[Kind::Word, Kind::Character, Kind::Sentence, Kind::Line]);
            if noun.thing.is(STYLES) && reader.reaches("span keyword whole")
                || reader.own_noun().is_some()
                || reader.takes("genre whole")
            {
                return Some(None);
            }
            let head = reader.head(true)?;
            match adjective
                .or(bounds)
                .filter(|_| is_measure && head.thing.size() > noun.thing.size())
            {
                Some(amount) => {
                    if adjective.take().is_none() {
                        bounds = None;
                    }
                    let such = vec![Rule::count(noun.thing.clone(), amount)];
                    Some(Some(Noun { such, ..head }))
                }
                None => join(&noun.thing, head).map(Some),
            }
        }) {
            if let Some(mut joined) = joined {
                joined.such.append(&mut noun.such);
                noun = joined;
            }
        }
        if adjective.is_some() {
            return None;
        }
        // "A sentence of commentary".
        self.attempt(|reader| {
            reader.take("of").filter(|_| {
                noun.thing
                    .is(&[Kind::Sentence, Kind::Line, Kind::Paragraph])
            })?;
            ().given(reader.own_noun().is_some() || reader.takes("genre extra whole"))
        });
        if let Some(limit) = limit {
            // "Maximum word count: 50".
            self.takes("count");
            self.skip_links();
            let n = self.amount().filter(|n| n.min == n.max)?.max;
            bounds = Some(if limit.class == "min" {
                Bounds::at_least(n)
            } else {
                Bounds::at_most(n)
            });
        }
        if is_short {
            noun.such.push(short(Some(&noun.thing)));
        }
        Some(Noun {
            bounds,
            place,
            ..noun
        })
    }

    fn head(&mut self, is_counted: bool) -> Option<Noun> {
        let start = self.state.at;
        if let Some(case) =
            self.attempt(|reader| reader.take("case").filter(|_| reader.is_at("thing")))
        {
            let mut noun = self.head(is_counted)?;
            noun.such.push(Rule::Case(case.value));
            return Some(noun);
        }
        if let Some(name) = self.own_noun().map(str::to_owned) {
            // A "phone number" is more than a number.
            if self.is_at("thing") {
                return self
                    .head(is_counted)
                    .filter(|noun| noun.thing.size() >= Size::Sentence);
            }
            // In prose, nothing shows where one of "four cities" ends.
            let topic = self
                .state
                .topic
                .clone()
                .filter(|topic| topic.is(ITEMS) || topic.is(&[Kind::Row]));
            let is_listed = self.mentions("list bullet bulleted numbered separated per");
            let thing = topic
                .or(is_listed.then(|| Kind::Item.into()))
                .filter(|_| is_counted)?;
            self.state.subject = Some(Rule::About(format!("This text is about {name}.")));
            return Some(Noun {
                is_plural: name.ends_with('s'),
                ..Noun::new(thing)
            });
        }
        let is_divided = is_counted && self.takes("keyword");
        let thing = if is_divided {
            Kind::Item.into()
        } else {
            self.thing()?
        };
        let is_plural =
            self.since(start).ends_with(['s', 'S']) && !self.since(start).ends_with("ss");
        Some(Noun {
            is_plural,
            ..Noun::new(thing)
        })
    }

    pub fn thing(&mut self) -> Option<Thing> {
        let (term, spelling) = (self.term(), self.spelling().to_owned());
        let topic = self.state.topic.as_ref();
        let is_in_table = topic.is_some_and(|topic| topic.is(&[Kind::Row]));
        let thing = match term.class {
            "thing" => match Kind::named(term.value)? {
                Kind::Item => topic
                    .filter(|topic| topic.is(ITEMS))
                    .cloned()
                    .unwrap_or(Kind::Item.into()),
                Kind::Heading
                    if is_in_table && !spelling.ends_with('s') && self.state.layout.is_csv =>
                {
                    Kind::HeaderRow.into()
                }
                Kind::Heading if is_in_table && spelling.to_lowercase().starts_with("headers") => {
                    Kind::Column.into()
                }
                Kind::Key if is_in_table => Kind::Column.into(),
                kind => kind.into(),
            },
            "mark" | "pair" => Thing::Mark(term.value),
            "literal" => Thing::Text(spelling),
            "times" if term.value.is_empty() && self.mentions("hh:mm hh:mm:ss") => {
                Kind::Date.into()
            }
            "level" => Thing::Level(term.value.parse().ok()?),
            "language" => Thing::Code(term.value),
            "date" => Thing::Pattern(term.value.to_owned()),
            "pattern" | "quoted" if is_pattern(&spelling) => Thing::Pattern(spelling),
            "symbol" if spelling.len() > 1 && spelling.starts_with('#') => {
                Thing::Level(spelling.len())
            }
            "symbol" if spelling == "```" => Kind::CodeBlock.into(),
            "unknown" | "quoted" => match postscript_marker(&spelling) {
                Some(letters) => Thing::Postscript(letters),
                None if term.class == "quoted" => Thing::Text(spelling),
                None => return None,
            },
            "symbol" if !matches!(&*spelling, "[" | "]" | "{" | "}") => Thing::Text(spelling),
            _ => return None,
        };
        self.state.at += term.length;
        Some(thing)
    }

    /// "Word count under 100", "commas at most twice", "a number from 1 to 5".
    fn amount_after(&mut self, noun: &mut Noun) {
        if noun.bounds.is_none() {
            noun.bounds = self.times();
        }
        let amount = self.attempt(|reader| {
            let _ = reader.takes("count") || noun.is_plural && reader.takes_mark("number");
            reader.skip_links();
            let is_negated = reader.takes("not");
            reader.skip_links();
            let amount = reader.amount().filter(|_| !reader.is_at("times"))?;
            // "A word limit of 50 words" names its unit twice.
            reader.attempt(|reader| reader.thing().filter(|unit| *unit == noun.thing));
            let amount = match is_negated {
                false => amount,
                true if amount.max.is_infinite() => Bounds::at_most(amount.min.next_down()),
                true => return None,
            };
            let has_use = noun.thing.is(NUMBERS) || noun.bounds.is_none();
            (has_use
                && (reader.is_at_joint()
                    || reader.sees(|reader| reader.reach("only nothing-else not"))))
            .then_some(amount)
        });
        match amount {
            Some(range) if noun.thing.is(NUMBERS) => noun.such.push(Rule::Value(range)),
            // "Numbered 1 to 3" gives their labels.
            Some(Bounds { min: 1.0, max })
                if noun.thing.is(&[Kind::Numbered]) && !noun.is_plural && max.is_finite() =>
            {
                noun.bounds = Some(Bounds::exactly(max))
            }
            Some(_) => noun.bounds = amount,
            None => {}
        }
    }

    /// Words after a thing that say how it is written: "in Markdown", "such as [name]".
    fn gloss(&mut self, noun: &mut Noun) -> Option<()> {
        let has_comma = self.takes("comma");
        if self.reaches("such-as") {
            return self.example(noun);
        }
        let is_linked =
            self.takes("in with has open colon filler be named") || self.takes_mark("tagged");
        self.skip("in with filler format be has the open");
        let how = self.attempt(|reader| reader.thing().filter(|_| !reader.is_at("thing")))?;
        if has_comma || !is_linked && !how.is(STYLES) {
            return None;
        }
        let is_marked = |marks: &str| {
            matches!(&how, Thing::Mark(mark) if mark.starts_with(marks))
                || matches!(&how, Thing::Text(mark) if mark.trim() == marks)
        };
        if noun.thing.is(STYLES) && (is_marked("*") || is_marked("**")) {
            return Some(());
        }
        if noun.thing.is(&[Kind::Bullet, Kind::BulletList]) && (is_marked("*") || is_marked("-")) {
            let other = self.attempt(|reader| {
                reader
                    .take("or")
                    .and_then(|_| reader.thing().filter(|thing| thing.kind().is_none()))
            });
            noun.such.push(Rule::Any(
                [how].into_iter().chain(other).map(Rule::Starts).collect(),
            ));
            return Some(());
        }
        if noun.is_plural && noun.thing == Kind::Date.into() && matches!(how, Thing::Pattern(_)) {
            noun.such.push(Rule::Only(how));
            return Some(());
        }
        if noun.thing.is(&[Kind::CodeBlock])
            && how.is(&[Kind::Json])
            && self.is_just_after("labelled labeled tagged", 2)
        {
            noun.thing = Thing::Code("json");
            return Some(());
        }
        let is_gloss = how.is(&[Kind::Markdown, Kind::Date])
            || matches!(how, Thing::Level(_) | Thing::Code(_));
        let is_style = how.is(STYLES) && noun.thing.is(&[Kind::Word, Kind::Section]);
        noun.thing = join(&how, Noun::new(noun.thing.clone()))
            .filter(|_| is_gloss || is_style)?
            .thing;
        Some(())
    }

    /// An example may be passed over only if it is an instance of the thing.
    fn example(&mut self, noun: &mut Noun) -> Option<()> {
        self.skip("colon comma");
        self.takes_mark("this");
        self.takes("colon");
        let start = self.state.at;
        let thing = noun.thing.clone();
        let is_instance =
            |example: &str| !find::all(&thing, example, &Layout::default()).is_empty();
        let mut example = self.spelling().to_owned();
        if !self.takes("quoted") {
            // It ends as soon as it is one, so that it swallows no other words.
            let is_marked = self.is_at("symbol thing") || postscript_marker(&example).is_some();
            while self.state.at == start || !is_instance(&example) {
                if !is_marked || self.is_at("stop comma close done") {
                    return None;
                }
                self.state.at += 1;
                example = self.since(start).to_owned();
            }
        }
        // Some examples are given to show a form, which is not read from them.
        let shows_form = noun.thing == Kind::Date.into()
            || noun.thing.is(NUMBERS)
            || noun.thing.is(&[
                Kind::Title,
                Kind::Placeholder,
                Kind::Sentence,
                Kind::Line,
                Kind::Paragraph,
                Kind::Word,
            ]);
        if !is_instance(&example) || shows_form {
            return None;
        }
        self.attempt(|reader| {
            reader
                .take("and or comma")
                .and_then(|_| reader.example(noun))
        });
        Some(())
    }
}

/// What two nouns mean together, as in "Markdown table" and "bold title".
fn join(first: &Thing, mut head: Noun) -> Option<Noun> {
    use Kind::*;
    let is_markup = head.thing.is(STYLES)
        || head.thing.is(LISTS)
        || head.thing.is(ITEMS)
        || head
            .thing
            .is(&[Table, CodeBlock, Quote, Image, Divider, Section]);
    match (first, head.thing.kind()?) {
        (Thing::Of(Markdown), Heading | Title)
            if head.thing.is(&[Title]) || head.thing == Heading.into() =>
        {
            head.thing = Thing::Level(0)
        }
        (Thing::Of(Markdown), Link) => head.thing = MarkdownLink.into(),
        (Thing::Of(Markdown), Heading) => {}
        (Thing::Of(Markdown), _) if is_markup => {}
        (Thing::Level(_), Heading | Title)
        | (Thing::Code(_), CodeBlock)
        | (Thing::Pattern(_), Date)
        | (Thing::Postscript(_), Postscript | Line) => head.thing = first.clone(),
        (Thing::Of(Json), Item)
        | (Thing::Of(Csv), Table)
        | (Thing::Of(Bullet | Numbered), Item)
        | (Thing::Of(Title | Heading), Line) => head.thing = first.clone(),
        (Thing::Of(CodeBlock), CodeBlock) | (Thing::Of(Checkbox), Unchecked | Checked) => {}
        (Thing::Of(Json), CodeBlock) => {
            head = Noun {
                such: vec![Rule::Only(Json.into())],
                ..head
            }
        }
        (Thing::Level(_), Section) => head.such.push(Rule::Starts(first.clone())),
        (Thing::Of(Numbered | Bullet), Question | Sentence) => {
            let kind = std::mem::replace(&mut head.thing, first.clone());
            head.such.push(Rule::Ends(kind));
        }
        (Thing::Of(Numbered), Section | Heading) => head.such.push(Rule::Starts(Digit.into())),
        (Thing::Text(_), Line) => head.such.push(Rule::count(first.clone(), Bounds::SOME)),
        (Thing::Text(_) | Thing::Mark(_), Bullet | BulletList) => {
            head.such.push(Rule::Starts(first.clone()))
        }
        (Thing::Of(Capital), _) => head.such.push(Rule::Case("upper")),
        (Thing::Of(Small), _) => head.such.push(Rule::Case("lower")),
        (_, Word | Section) if first.is(STYLES) => head.thing = first.clone(),
        _ if first.is(STYLES) && !head.thing.is(DATA) && head.thing.size() > Size::Character => {
            head.such.push(Rule::Only(first.clone()))
        }
        _ => return None,
    }
    Some(head)
}
