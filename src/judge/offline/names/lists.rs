//! The words that are known without a model, in lower case and without accents.
//!
//! They spare a download or overrule the tagger, so no list needs to be complete.

use std::collections::HashSet;
use std::sync::LazyLock;

pub type List = LazyLock<HashSet<&'static str>>;

macro_rules! lists {
    ($($(#[$doc:meta])* $name:ident = $file:literal;)*) => {$(
        $(#[$doc])*
        pub static $name: List = LazyLock::new(|| include_str!(concat!("lists/", $file, ".txt")).split_whitespace().collect());
    )*};
}

lists! {
    /// Words that open sentences and labels, but none that is also a name, such as "Will".
    EVERYDAY = "everyday";
    ORDINARY_ENDINGS = "ordinary-endings";
    BRANDS = "brands";
    /// Brands that are named after people, with hyphens between their words.
    NAMESAKES = "namesakes";
    /// None is an English word, so each stands out even without a capital.
    GIVEN_NAMES = "given-names";
    TITLES = "titles";
    GREETINGS = "greetings";
    PARTICLES = "particles";
    DETERMINERS = "determiners";
    /// What is called by its owner's name: "the Ann Lee *account*".
    RECORDS = "records";
    /// Before these, a name belongs to a place, a firm or an event.
    THINGS = "things";
    /// Rare as surnames, and common as illnesses and laws: "Crohn's".
    EPONYMS = "eponyms";
    MACHINES = "machines";
    UNITS = "units";
    STREETS = "streets";
    /// Also ordinary nouns: "2 TB Hard Drive".
    MAYBE_STREETS = "maybe-streets";
    STREET_PREFIXES = "street-prefixes";
    STREET_ENDINGS = "street-endings";
    /// After a number, these make it a measure or a time.
    MEASURES = "measures";
    JAPANESE_SURNAMES = "japanese-surnames";
    CHINESE_SURNAMES = "chinese-surnames";
    /// The characters that most Chinese given names are made of.
    CHINESE_GIVEN = "chinese-given";
    /// The ends of the words that take an honorific and name nobody: "お客様".
    NOT_NAMES = "not-names";
    PLACE_ENDINGS = "place-endings";
}
