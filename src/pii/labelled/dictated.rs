//! Digits that are written as words, as a voice assistant gives them: "four one five, double five".

use std::ops::Range;

use crate::pii::fold::is_unspaced;

/// A line for each digit, from zero.
const DIGITS: &str = include_str!("digits.txt");
/// A PIN is the shortest value.
const MIN_DIGITS: usize = 4;

/// `text` with each run of such words in figures, and those runs. No offset moves.
pub fn in_figures(text: &str) -> Option<(String, Vec<Range<usize>>)> {
    let words = digit_words(text);
    let gap = |a: &Spoken, b: &Spoken| text.get(a.span.end..b.span.start).unwrap_or_default();
    let is_gap = |gap: &str| gap.len() <= 5 && gap.chars().all(|c| " ,-–—，、".contains(c));
    let (mut figures, mut runs) = (String::new(), Vec::new());
    for run in words.chunk_by(|a, b| is_gap(gap(a, b))) {
        // The usual gap parts digits, and any other parts groups.
        let usual = run
            .windows(2)
            .map(|it| gap(&it[0], &it[1]))
            .min_by_key(|it| it.len());
        let groups = run.chunk_by(|a, b| Some(gap(a, b)) == usual);
        let groups = groups.map(|group| String::from_iter(group.iter().map(|it| &*it.digits)));
        let number = Vec::from_iter(groups).join("-");
        let span = run.first()?.span.start..run.last()?.span.end;
        if number.matches(char::is_numeric).count() >= MIN_DIGITS {
            figures.push_str(text.get(figures.len()..span.start)?);
            figures.push_str(&number);
            figures.push_str(&" ".repeat(span.len().checked_sub(number.len())?));
            runs.push(span);
        }
    }
    figures.push_str(text.get(figures.len()..)?);
    (!runs.is_empty()).then_some((figures, runs))
}

struct Spoken {
    span: Range<usize>,
    digits: String,
}

fn digit_words(text: &str) -> Vec<Spoken> {
    let (mut found, mut repeat, mut at) = (Vec::new(), None, 0);
    while let Some(first) = text.get(at..).and_then(|rest| rest.chars().next()) {
        let rest = text.get(at..).unwrap_or_default();
        let length = rest.find(|c: char| !c.is_alphabetic() || is_unspaced(c));
        let span = at..at + length.unwrap_or(rest.len()).max(first.len_utf8());
        at = span.end;
        if !first.is_alphabetic() {
            continue;
        }
        let word = text.get(span.clone()).unwrap_or_default().to_lowercase();
        let (start, times) = repeat.take().unwrap_or((span.start, 1));
        match DIGITS
            .lines()
            .position(|line| line.split(' ').any(|it| it == word))
        {
            Some(digit) => found.push(Spoken {
                span: start..span.end,
                digits: digit.to_string().repeat(times),
            }),
            None if word == "double" => repeat = Some((span.start, 2)),
            None if word == "triple" => repeat = Some((span.start, 3)),
            None => {}
        }
    }
    found
}
