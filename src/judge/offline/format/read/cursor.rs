//! Steps through a description's terms, and steps back when a reading doesn't work out.

use std::cell::Cell;

use super::lexicon::{Term, WORDS};
use super::tokens::{self, Form, Token};
use crate::judge::offline::format::roles::Roles;
use crate::judge::offline::format::rule::{Layout, Place, Rule, Thing};
use crate::text::words::{from, listed, slice};

/// Classes of words that only link the others. No other word may be passed over.
const LINKS: &str =
    "filler whole total a the be has with in of that format colon open close either";
const JOINTS: &str = "comma and or then stop done";
/// Bounds the cost of trying one reading after another. A long description takes a tenth of it.
const MAX_LOOKUPS: usize = 200_000;
/// Of readings within readings, which each take stack.
const MAX_DEPTH: usize = 60;

pub struct Reader<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    lookups: Cell<usize>,
    depth: usize,
    pub roles: &'a Roles,
    pub state: State,
}

#[derive(Clone, Default)]
pub struct State {
    pub at: usize,
    pub layout: Layout,
    /// What a bare "each" stands for.
    pub topic: Option<Thing>,
    /// What the words are now about, if not the whole output.
    pub scope: Option<Place>,
    /// The last rule that "nothing else" could refer to.
    pub last: Option<Rule>,
    /// The last rule of any kind.
    pub previous: Option<Rule>,
    /// Whether the sentence says what the output has, and not what it is.
    pub is_about_contents: bool,
    /// Whether the "no" of the clause before is this one's too.
    pub is_denied: bool,
    /// Whether the last demand had a "no".
    pub was_denied: bool,
    /// Whether the grammar alone has failed on this clause, so that the classifier has a say.
    pub may_guess: bool,
    /// Whether a word such as "because" came last.
    pub follows_reason: bool,
    /// Whether the words say what the output starts or ends with.
    pub is_at_edge: bool,
    /// Whether the fields are those of an object within an object.
    pub is_nested: bool,
    /// A remark such as "no preamble" that came before the thing that it is about.
    pub early: Option<&'static str>,
    /// The blocks that have been asked for, which "nothing else" refers to.
    pub parts: Vec<Thing>,
    /// Whether the sentence says that its parts come in the order given.
    pub is_ordered: bool,
    /// What the clause says in passing, such as what its items are.
    pub subject: Option<Rule>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, roles: &'a Roles) -> Self {
        Self {
            text,
            tokens: tokens::split(text),
            lookups: Cell::new(0),
            depth: 0,
            roles,
            state: State::default(),
        }
    }

    pub fn rest(&self) -> &[Token] {
        from(&self.tokens, self.state.at)
    }

    /// Whether the description has one of these words anywhere.
    pub fn mentions(&self, words: &str) -> bool {
        self.tokens.iter().any(|token| listed(words, &token.key))
    }

    /// Whether one of the last few tokens is one of these words.
    pub fn is_just_after(&self, words: &str, few: usize) -> bool {
        let before = self.tokens.iter().take(self.state.at);
        before
            .rev()
            .take(few)
            .any(|token| listed(words, &token.key))
    }

    pub fn scoped(&self) -> Option<&Thing> {
        match &self.state.scope {
            Some(Place::Each(thing) | Place::Nth(thing, _)) => Some(thing),
            _ => None,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.lookups.get() > MAX_LOOKUPS
    }

    pub fn term(&self) -> Term {
        self.lookups.set(self.lookups.get() + 1);
        let class = match self.rest().first().map(|token| &token.form) {
            None => {
                return Term {
                    class: "done",
                    ..Term::default()
                };
            }
            Some(_) if self.is_exhausted() => {
                return Term {
                    class: "manner",
                    value: "",
                    length: 1,
                };
            }
            Some(Form::Word) => "unknown",
            Some(Form::Number(_)) => "n",
            Some(Form::Quoted(_)) => "quoted",
            Some(Form::Pattern) => "pattern",
            Some(Form::Mark) => "symbol",
        };
        // In "A, B or C", the A is no article.
        let is_label = self.spelling() == "A"
            && self
                .rest()
                .get(1)
                .is_some_and(|next| listed(", ) / or", &next.key));
        WORDS
            .find(self.rest())
            .filter(|_| !is_label)
            .unwrap_or(Term {
                class,
                value: "",
                length: 1,
            })
    }

    /// `classes` are separated by spaces, here and below.
    pub fn is_at(&self, classes: &str) -> bool {
        listed(classes, self.term().class)
    }

    pub fn take(&mut self, classes: &str) -> Option<Term> {
        let term = Some(self.term()).filter(|term| listed(classes, term.class))?;
        self.state.at += term.length;
        Some(term)
    }

    pub fn takes(&mut self, classes: &str) -> bool {
        self.take(classes).is_some()
    }

    pub fn skip(&mut self, classes: &str) {
        while self.takes(classes) {}
    }

    pub fn skip_links(&mut self) {
        self.skip(LINKS);
    }

    /// Takes a term that may have links before it.
    pub fn reach(&mut self, classes: &str) -> Option<Term> {
        self.attempt(|reader| {
            while !reader.is_at(classes) && reader.takes(LINKS) {}
            reader.take(classes)
        })
    }

    pub fn reaches(&mut self, classes: &str) -> bool {
        self.reach(classes).is_some()
    }

    pub fn takes_mark(&mut self, mark: &str) -> bool {
        let is_there = self.rest().first().is_some_and(|token| token.key == mark);
        self.state.at += usize::from(is_there);
        is_there
    }

    /// Whether only links are left of the clause.
    pub fn is_at_joint(&mut self) -> bool {
        self.sees(|reader| reader.reach(JOINTS))
    }

    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_DEPTH {
            self.lookups.set(MAX_LOOKUPS + 1);
            return None;
        }
        let before = self.state.clone();
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        if result.is_none() {
            self.state = before;
        }
        result
    }

    /// Whether `read` would succeed.
    pub fn sees<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> bool {
        let before = self.state.clone();
        let is_read = self.attempt(read).is_some();
        self.state = before;
        is_read
    }

    /// The description's own words, from token `start` up to here.
    pub fn since(&self, start: usize) -> &'a str {
        match self.tokens.get(start..self.state.at) {
            Some([first, .., last]) => slice(self.text, &(first.span.start..last.span.end)),
            Some([only]) => slice(self.text, &only.span),
            _ => "",
        }
    }

    /// The next token as it is written, less its quotation marks.
    pub fn spelling(&self) -> &str {
        match self.rest().first() {
            Some(Token {
                form: Form::Quoted(text),
                ..
            }) => text,
            Some(token) => slice(self.text, &token.span),
            None => "",
        }
    }

    /// Takes a quotation, or one word with whatever is hyphenated to it.
    pub fn word(&mut self) -> Option<String> {
        let start = self.state.at;
        if let Form::Quoted(text) = &self
            .rest()
            .first()
            .filter(|token| token.form != Form::Mark)?
            .form
        {
            let text = text.clone();
            self.state.at += 1;
            return Some(text);
        }
        let is_hyphenated = |pair: &&[Token]| matches!(pair, [a, b] if slice(self.text, &(a.span.end..b.span.start)) == "-");
        self.state.at += 1 + self.rest().windows(2).take_while(is_hyphenated).count();
        Some(self.since(start).to_owned())
    }
}
