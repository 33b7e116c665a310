//! What a check wants to know, apart from the words and the number of requests used to ask it.

use crate::judge::digest::digest;

pub struct Question<'a> {
    /// The same on every machine and in every version.
    pub name: String,
    pub(super) kind: &'a str,
    /// Each of the user's texts, after the part that it plays.
    pub(super) texts: &'a [(&'a str, &'a str)],
    pub(super) background: &'a str,
    /// Tells apart the times that it is asked.
    pub(super) draw: String,
}

impl<'a> Question<'a> {
    pub fn new(
        kind: &'a str,
        texts: &'a [(&'a str, &'a str)],
        background: &'a str,
        draw: String,
    ) -> Self {
        let mut all = vec![kind, &draw, background];
        all.extend(texts.iter().flat_map(|&(part, text)| [part, text]));
        Self {
            name: digest(&all),
            kind,
            texts,
            background,
            draw,
        }
    }
}
