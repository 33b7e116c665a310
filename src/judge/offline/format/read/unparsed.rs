//! Finds the clauses that ask for a language which there is no parser for.
//!
//! The rules find an HTML tag, and a code block by its label. Neither shows that a text is HTML or
//! Python, so a clause that asks for that stays unread. One that forbids it needs no parser.

use crate::judge::offline::format::rule::{Kind, Rule, Thing};
use crate::text::words::listed;

const TAGS: &str = "tag tags";
const BLOCKS: &str = "block blocks codeblock codeblocks fence fences fenced snippet snippets \
                      backtick backticks";
/// Elsewhere these are passed over, since what is found is also what was asked for.
const SOUND: &str = "valid formed proper correct parseable parsable parse parses parsed legal \
                     syntactically syntax";

pub fn needs_a_parser(description: &str, clause: &str, rule: &Rule) -> bool {
    let says = |text: &str, list| {
        let mut words = text.split(|c: char| !c.is_alphabetic());
        words.any(|word| listed(list, &word.to_lowercase()))
    };
    demands(rule, &|thing| match thing {
        Thing::Of(Kind::Html) => says(clause, SOUND) || !says(clause, TAGS),
        Thing::Code("") => false,
        Thing::Code(_) => says(clause, SOUND) || !says(description, BLOCKS),
        _ => false,
    })
}

fn demands(rule: &Rule, is_it: &dyn Fn(&Thing) -> bool) -> bool {
    let any = |rules: &[Rule]| rules.iter().any(|rule| demands(rule, is_it));
    match rule {
        Rule::Count(thing, bounds, such) => !bounds.contains(0.0) && (is_it(thing) || any(such)),
        Rule::Only(thing) | Rule::Starts(thing) | Rule::Ends(thing) => is_it(thing),
        Rule::MadeOf(things) => things.iter().any(is_it),
        Rule::Within(_, rule) => demands(rule, is_it),
        Rule::All(rules) | Rule::Any(rules) => any(rules),
        _ => false,
    }
}
