//! Takes a question out of a text that repeats it, since a model takes the echo for an answer.

use super::claims;
use crate::text::words::{self, slice};

const QUOTES: [char; 7] = ['"', '“', '”', '\'', '‘', '’', '`'];

/// Keywords, unlike a question, are also the words of a real answer. They are an echo only in
/// quotation marks, or as all that follows a colon. "Yes" needs its question, which then stays.
pub fn without(text: &str, question: &str) -> String {
    let (words, asked) = (words::split(text), words::split(question));
    let Some(first) = asked.first() else {
        return text.to_owned();
    };
    let is_question = question.trim_end().ends_with('?')
        || first.is_in("what when where which who why how is are do does did can");
    // Padded, so that a match starts and ends with a word.
    let (mut flat, mut starts) = (String::new(), Vec::new());
    for word in &words {
        starts.push(flat.len());
        flat.extend([" ", &word.text, " "]);
    }
    let wanted = String::from_iter(asked.iter().flat_map(|word| [" ", &word.text, " "]));
    let (mut rest, mut copied) = (String::new(), 0);
    for (found, _) in flat.match_indices(&wanted) {
        let at = starts.partition_point(|&start| start < found);
        let next = at + asked.len();
        let [before, after] = [at, next].map(|at| words::gap_before(text, &words, at));
        let is_apart = before.contains(QUOTES) && after.contains(QUOTES)
            || next == words.len() && (at == 0 || before.contains([':', '=']));
        let is_answered = words.get(next).is_some_and(|word| {
            let end = words.get(next + 1).map_or(text.len(), |it| it.span.end);
            claims::opening_answer(slice(text, &(word.span.start..end))).is_some()
        });
        // "Returns are free?" has the words of its answer.
        let is_asked = is_question && (!first.is_content() || after.starts_with('?'));
        if (is_asked || is_apart) && !is_answered {
            rest += slice(text, &(copied..words[at].span.start));
            copied = words[next - 1].span.end + usize::from(after.starts_with('?'));
        }
    }
    rest + slice(text, &(copied..text.len()))
}

/// Whether `text` has nothing but questions, or no words at all.
pub fn only_asks(text: &str) -> bool {
    let units = crate::text::document::units(text);
    units.iter().all(|unit| {
        let bare = unit.text.trim_end_matches(QUOTES);
        bare.ends_with('?') || !bare.contains(char::is_alphanumeric)
    })
}
