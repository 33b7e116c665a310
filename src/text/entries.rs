//! Finds entries in the word lists, which are plain text.
//!
//! Every word of every text is looked up in several. Splitting a list into entries each time took
//! most of the rules' time, and an index would cost every process its start-up.

/// What follows `start` in `list`, wherever an entry begins with it. `parts` tells a separator.
pub fn after<'a>(
    list: &'a str,
    start: &'a str,
    parts: fn(&u8) -> bool,
) -> impl Iterator<Item = &'a str> {
    let mut from = 0;
    std::iter::from_fn(move || {
        from = find(list.as_bytes(), start.as_bytes(), from, parts)? + start.len();
        list.get(from..)
    })
}

/// It counts for itself, since an iterator is not inlined when optimising for size.
fn find(list: &[u8], start: &[u8], mut at: usize, parts: fn(&u8) -> bool) -> Option<usize> {
    let first = *start.first()?;
    while at < list.len() {
        if list[at] == first && (at == 0 || parts(&list[at - 1])) && list[at..].starts_with(start) {
            return (!start.iter().any(parts)).then_some(at);
        }
        at += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use crate::text::words::{self, listed, starts_with};

    #[test]
    fn a_lookup_agrees_with_splitting_the_list() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut text = |letters: &str, most| -> String {
            let letters = Vec::from_iter(letters.chars());
            let length = random.usize(..most);
            String::from_iter((0..length).map(|_| letters[random.usize(..letters.len())]))
        };
        for _ in 0..5000 {
            let (list, wanted) = (text("aaéé \n|", 16), text("aé ", 5));
            let is_listed = list.split_ascii_whitespace().any(|entry| entry == wanted);
            assert_eq!(listed(&list, &wanted), is_listed, "{list:?} {wanted:?}");

            let words = words::split(&wanted);
            let texts = Vec::from_iter(words.iter().map(|word| word.text.as_str()));
            let phrases = list.split(['|', '\n']);
            let mut phrases = phrases.map(|phrase| Vec::from_iter(phrase.split(' ')));
            let length = phrases.find(|it| texts.starts_with(it)).map(|it| it.len());
            assert_eq!(starts_with(&words, &list), length, "{list:?} {wanted:?}");
        }
    }
}
