//! What a description asks for, once it has been read.

use super::shape::Shape;

/// A description as the parts that must all hold.
#[derive(Debug)]
pub struct Format {
    /// Each with the description's own words for it.
    pub parts: Vec<(String, Rule)>,
    pub layout: Layout,
}

impl Format {
    pub fn is_read(&self) -> bool {
        self.parts.iter().all(|(_, rule)| *rule != Rule::Unread)
    }
}

/// What one part of a description says about how the others are to be checked.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Things of this kind are whatever lies between these marks.
    pub divider: Option<(Kind, String)>,
    /// A list, table or code block is asked for in its own right, so it is not counted as prose.
    pub has_blocks: bool,
    /// Sections start at this word and a number, as in "Part 2".
    pub series: Option<String>,
    /// Nested items are asked for in their own right, so they are not counted as bullet points.
    pub has_nesting: bool,
    /// A first line is then a title only if it is marked or set apart, since it may be verse.
    pub forbids_title: bool,
    pub is_csv: bool,
    pub is_yaml: bool,
    pub has_header: bool,
    /// JSON, YAML or CSV may stand in a code block.
    pub allows_fence: bool,
    /// Named columns, headings and keys come in the order given.
    pub is_ordered: bool,
    /// The marks round the whole output, which are no part of the value inside them.
    pub wrapper: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// How many things there are for which all the rules hold.
    Count(Thing, Bounds, Vec<Rule>),
    /// There is such a thing, and nothing else.
    Only(Thing),
    /// There is nothing but such things.
    MadeOf(Vec<Thing>),
    Starts(Thing),
    Ends(Thing),
    Named(Kind, Vec<String>),
    Sorted(Thing),
    Unique(Thing),
    Case(&'static str),
    /// Opening and closing marks, in turn.
    Wrapped(Vec<String>),
    /// The fixed text around a template's blanks.
    Template(Vec<String>),
    /// The text is a number in this range.
    Value(Bounds),
    Json(Shape),
    English,
    /// A statement about the text, for the model.
    About(String),
    Within(Place, Box<Rule>),
    Not(Box<Rule>),
    All(Vec<Rule>),
    Any(Vec<Rule>),
    /// Words that were not understood.
    Unread,
}

impl Rule {
    /// For words that permit something, or only repeat another part.
    pub const MET: Self = Self::All(Vec::new());

    pub fn count(thing: impl Into<Thing>, bounds: Bounds) -> Self {
        Self::Count(thing.into(), bounds, Vec::new())
    }

    pub fn all(mut rules: Vec<Self>) -> Self {
        match rules.len() {
            1 => rules.remove(0),
            _ => Self::All(rules),
        }
    }

    pub fn within(self, place: Place) -> Self {
        Self::Within(place, Box::new(self))
    }

    pub fn negated_if(self, is_negated: bool) -> Self {
        match self {
            Self::Not(rule) if is_negated && matches!(*rule, Self::Json(_)) => *rule,
            _ if is_negated => Self::Not(Box::new(self)),
            _ => self,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Each(Thing),
    /// Counted from 1, with 0 for the last.
    Nth(Thing, usize),
    /// The prose before everything else but a title.
    Opening,
    Closing,
    /// What stands under the heading with these words.
    Under(String),
    /// All that follows the first such thing.
    After(Thing),
    /// One step of "A, then B". Each step has its thing, and the least number of it,
    /// which is 0 for a part that is told by what it says.
    Step(Vec<(Thing, usize)>, usize),
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
}

impl Bounds {
    pub const SOME: Self = Self::at_least(1.0);
    pub const ONE: Self = Self::exactly(1.0);

    pub const fn exactly(n: f64) -> Self {
        Self { min: n, max: n }
    }

    pub const fn at_least(min: f64) -> Self {
        Self {
            min,
            max: f64::INFINITY,
        }
    }

    pub const fn at_most(max: f64) -> Self {
        Self {
            min: f64::NEG_INFINITY,
            max,
        }
    }

    pub fn contains(self, n: f64) -> bool {
        self.min <= n && n <= self.max
    }
}

/// Something that can be found in a text.
#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    Of(Kind),
    Text(String),
    /// This word and a number, as in "Step 2".
    Series(String),
    /// Any of these marks, separated by spaces.
    Mark(&'static str),
    /// A Markdown heading of this level, or of any if it is 0.
    Level(usize),
    /// A code block tagged with one of these names, or with any if there are none.
    Code(&'static str),
    /// A date or time written as, say, "YYYY-MM-DD".
    Pattern(String),
    /// A postscript whose marker has these letters.
    Postscript(String),
}

impl From<Kind> for Thing {
    fn from(kind: Kind) -> Self {
        Self::Of(kind)
    }
}

impl Thing {
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Of(kind) => Some(*kind),
            Self::Level(_) => Some(Kind::Heading),
            Self::Code(_) => Some(Kind::CodeBlock),
            Self::Pattern(_) => Some(Kind::Date),
            Self::Postscript(_) => Some(Kind::Postscript),
            Self::Text(_) | Self::Series(_) | Self::Mark(_) => None,
        }
    }

    pub fn is(&self, kinds: &[Kind]) -> bool {
        self.kind().is_some_and(|kind| kinds.contains(&kind))
    }

    pub fn size(&self) -> Size {
        self.kind().map_or(Size::Character, |kind| kind.entry().1)
    }

    pub fn name(&self) -> String {
        let first = |list: &'static str| list.split(' ').next().unwrap_or_default();
        match self {
            Self::Of(kind) => kind.entry().0.to_owned(),
            Self::Text(text) => format!("\"{text}\""),
            Self::Series(word) => format!("\"{word}\" and a number"),
            Self::Mark(marks) => format!("\"{}\"", first(marks)),
            Self::Level(0) => "Markdown heading".to_owned(),
            Self::Level(level) => format!("level {level} heading"),
            Self::Code("") => "tagged code block".to_owned(),
            Self::Code(names) => format!("{} code block", first(names)),
            Self::Pattern(pattern) => format!("{pattern} value"),
            Self::Postscript(letters) => format!("{} line", letters.to_uppercase()),
        }
    }

    /// Such as "2 bullet points".
    pub fn counted(&self, count: usize) -> String {
        let plural = if count == 1 { "" } else { "s" };
        match self {
            Self::Text(_) | Self::Series(_) | Self::Mark(_) => {
                format!("{} {count} time{plural}", self.name())
            }
            _ => format!("{count} {}{plural}", self.name()),
        }
    }
}

/// A thing can hold only things of a smaller size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Character,
    Word,
    Sentence,
    Line,
    Entry,
    Block,
    Section,
}

macro_rules! kinds {
    ($($size:ident: $($kind:ident $name:literal),+;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($($kind,)+)+ }

        impl Kind {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($($name => Some(Self::$kind),)+)+
                    _ => None,
                }
            }

            fn entry(self) -> (&'static str, Size) {
                match self { $($(Self::$kind => ($name, Size::$size),)+)+ }
            }
        }
    };
}

kinds! {
    Character: Character "character", Letter "letter", Capital "capital letter",
        Small "lower-case letter", Digit "digit", Punctuation "punctuation mark", Space "space",
        LineBreak "line break", BlankLine "blank line", Emoji "emoji";
    Word: Word "word", Number "number", Integer "integer", Percentage "percentage", Date "date",
        Link "link", MarkdownLink "Markdown link", Image "image", Email "email address",
        Hashtag "hashtag", Citation "citation", Placeholder "placeholder",
        Bracketed "bracketed span", Bold "bold span", Italic "italic span",
        Emphasis "emphasised span", CodeSpan "code span", Html "HTML tag", Markdown "Markdown mark",
        Key "key", Column "column";
    Sentence: Sentence "sentence", Question "question";
    Line: Line "line", Pair "key-value line", Nested "nested item", Divider "horizontal rule";
    Entry: Title "title", Subject "subject line", Heading "heading", Postscript "postscript",
        Item "item", Bullet "bullet point", Numbered "numbered item", Checkbox "checkbox",
        Unchecked "unchecked box", Checked "checked box",
        Row "row", HeaderRow "header row";
    Block: Paragraph "paragraph", List "list", BulletList "bullet list",
        NumberedList "numbered list", Table "table", CodeBlock "code block", Quote "block quote",
        Json "JSON value", Yaml "YAML document", Csv "CSV table";
    Section: Section "section", Body "section body";
}

pub const ITEMS: &[Kind] = &[
    Kind::Item,
    Kind::Bullet,
    Kind::Numbered,
    Kind::Checkbox,
    Kind::Unchecked,
    Kind::Checked,
];
pub const LISTS: &[Kind] = &[Kind::List, Kind::BulletList, Kind::NumberedList];
pub const STYLES: &[Kind] = &[Kind::Bold, Kind::Italic, Kind::Emphasis, Kind::CodeSpan];
pub const DATA: &[Kind] = &[Kind::Json, Kind::Yaml, Kind::Csv];
pub const NUMBERS: &[Kind] = &[Kind::Number, Kind::Integer, Kind::Percentage];
