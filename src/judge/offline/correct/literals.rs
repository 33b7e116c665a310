//! Addresses, file names and versions, in which one character makes another thing.

use crate::text::quantities;
use crate::text::words;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Address,
    /// Such as "config.json", "acme.com" or "Node.js".
    Dotted,
    Version,
}

/// Whether the output replaces one of the reference's, or lacks an address that is all of it.
pub fn is_one_wrong(output: &str, reference: &str, question: &str) -> bool {
    let has_versions = [output, reference, question]
        .iter()
        .any(|text| speaks_of_versions(text, [reference, question]));
    let [given, wanted, asked] = [output, reference, question].map(|it| find(it, has_versions));
    let is_bare = reference.split_whitespace().count() == 1;
    wanted
        .iter()
        .filter(|it| !asked.contains(it))
        .any(|(kind, text)| {
            // 3.10.2 is a 3.10, and a page of a site gives the site.
            let gives = |other: &str| match kind {
                Kind::Version => format!("{other}.").starts_with(&format!("{text}.")),
                _ => other == text || other.split('/').any(|part| part == text),
            };
            let mut rivals = given
                .iter()
                .filter(|it| !wanted.contains(it) && !asked.contains(it));
            !given.iter().any(|(_, other)| gives(other))
                && (is_bare && *kind == Kind::Address || rivals.any(|(other, _)| other == kind))
        })
}

/// Else 3.10 is a number, and the same as 3.1. A version follows "v" or a name, as in "Python 3.1".
fn speaks_of_versions(text: &str, known: [&str; 2]) -> bool {
    let words = words::split(text);
    let is_dotted =
        |word: &str| word.contains('.') && word.starts_with(|c: char| c.is_ascii_digit());
    words.iter().enumerate().any(|(at, word)| {
        let written = words::slice(text, &word.span);
        let is_name = || {
            let opens = at == 0 || words::gap_before(text, &words, at).contains(['.', '\n']);
            word.is_content()
                && word.is_capitalised(text)
                && !quantities::is_unit(&word.text)
                && (!opens || known.iter().any(|it| it.contains(written)))
        };
        let names_next = words.get(at + 1).is_some_and(|next| is_dotted(&next.text))
            && words::gap_before(text, &words, at + 1) == " ";
        word.is_in("version versions")
            || word.text.strip_prefix('v').is_some_and(is_dotted)
            || names_next && is_name()
    })
}

fn find(text: &str, has_versions: bool) -> Vec<(Kind, String)> {
    let tokens = text.split(|c: char| !c.is_ascii_graphic() || "()<>[]\"`*".contains(c));
    let literal = |token: &str| {
        let token = token
            .trim_matches(|c: char| !c.is_alphanumeric())
            .to_lowercase();
        let (name, ending) = token.rsplit_once('.')?;
        let digits = token.trim_start_matches('v');
        if digits.chars().all(|c| c.is_ascii_digit() || c == '.') {
            let version = digits.trim_end_matches(".0").to_owned();
            return (has_versions || name.contains('.')).then_some((Kind::Version, version));
        }
        let bare = token.rsplit("://").next()?;
        let bare = bare
            .trim_start_matches("mailto:")
            .trim_start_matches("www.");
        let is_dotted = ending.len() > 1 && ending.starts_with(char::is_alphabetic);
        match words::addresses(&token).next() {
            Some(_) => Some((Kind::Address, bare.to_owned())),
            None => is_dotted.then(|| (Kind::Dotted, bare.to_owned())),
        }
    };
    tokens.filter_map(literal).collect()
}
