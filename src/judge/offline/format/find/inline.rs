//! Finds the things that need no Markdown parser: characters, words, values and quoted text.

use std::ops::Range;

use super::lines;
use crate::judge::offline::format::rule::Kind;
use crate::text::words::{listed, slice};

type Spans = Vec<Range<usize>>;

const DATES: [&str; 5] = [
    "YYYY-MM-DD",
    "YYYY/MM/DD",
    "DD/MM/YYYY",
    "MM/DD/YYYY",
    "DD.MM.YYYY",
];
const MONTHS: &str = "january february march april may june july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec";

/// None if `kind` is not one of these.
pub fn all(kind: Kind, text: &str) -> Option<Spans> {
    let bare = |is_one: fn(&str) -> bool| {
        words(text)
            .into_iter()
            .map(|word| unpunctuated(text, word))
            .filter(|word| is_one(slice(text, word)))
            .collect()
    };
    Some(match kind {
        Kind::Character => characters(text, |_| true),
        Kind::Letter => characters(text, char::is_alphabetic),
        Kind::Capital => characters(text, char::is_uppercase),
        Kind::Small => characters(text, char::is_lowercase),
        Kind::Digit => characters(text, char::is_numeric),
        Kind::Space => characters(text, char::is_whitespace),
        Kind::LineBreak => characters(text, |c| c == '\n'),
        Kind::Punctuation => characters(text, |c| {
            ".,;:!?'\"()[]{}-–—…‘’“”«»¿¡/。，、！？：；".contains(c)
        }),
        Kind::Emoji => emoji(text),
        Kind::Line => lines(text),
        Kind::BlankLine => lines(text)
            .windows(2)
            .filter_map(|pair| Some(pair.first()?.end..pair.last()?.start))
            .filter(|gap| slice(text, gap).matches('\n').count() > 1)
            .collect(),
        Kind::Word => words(text),
        Kind::Number => numbers(text),
        Kind::Integer => numbers(text)
            .into_iter()
            .filter(|span| !slice(text, span).contains('.'))
            .collect(),
        Kind::Percentage => numbers(text)
            .into_iter()
            .map(|span| span.start..span.end + 1)
            .filter(|span| slice(text, span).ends_with('%'))
            .collect(),
        Kind::Date => merged(
            DATES
                .iter()
                .flat_map(|pattern| dates(text, pattern))
                .chain(spelt_dates(text))
                .collect(),
        ),
        Kind::Link => links(text),
        Kind::Email => bare(|word| {
            word.split_once('@').is_some_and(|(user, host)| {
                !user.is_empty() && host.contains('.') && !host.contains('@')
            })
        }),
        Kind::Hashtag => bare(|word| {
            word.strip_prefix('#').is_some_and(|tag| {
                tag.starts_with(char::is_alphanumeric) && tag.contains(char::is_alphabetic)
            })
        }),
        Kind::Placeholder => blanks(text),
        Kind::Bracketed => enclosed(text, "[", "]"),
        Kind::Citation => enclosed(text, "[", "]")
            .into_iter()
            .filter(|span| {
                slice(text, span)
                    .trim_start_matches(['[', '^'])
                    .starts_with(|c: char| c.is_ascii_digit())
            })
            .collect(),
        Kind::Postscript => postscript(text, ""),
        Kind::Subject => lines(text)
            .into_iter()
            .filter(|line| {
                slice(text, line)
                    .trim_start_matches('*')
                    .to_lowercase()
                    .starts_with("subject:")
            })
            .collect(),
        _ => return None,
    })
}

fn characters(text: &str, is_one: impl Fn(char) -> bool) -> Spans {
    text.char_indices()
        .filter(|&(_, c)| is_one(c))
        .map(|(at, c)| at..at + c.len_utf8())
        .collect()
}

fn runs(text: &str, is_in: impl Fn(char) -> bool) -> Spans {
    let mut runs: Spans = Vec::new();
    for (at, c) in text.char_indices().filter(|&(_, c)| is_in(c)) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += c.len_utf8(),
            _ => runs.push(at..at + c.len_utf8()),
        }
    }
    runs
}

/// In order, less those that overlap an earlier one.
pub fn merged(mut spans: Spans) -> Spans {
    spans.sort_by_key(|span| (span.start, usize::MAX - span.end));
    spans.dedup_by(|next, kept| next.start < kept.end);
    spans
}

/// What stands between spaces, as a word processor counts, less marks and the numbers of a list.
fn words(text: &str) -> Spans {
    let mut words = runs(text, |c| !c.is_whitespace() && c != '—' && c != '|');
    words.retain(|span| {
        let word = slice(text, span);
        let is_marker = word
            .strip_suffix(['.', ')'])
            .is_some_and(|n| n.parse::<u8>().is_ok())
            && slice(text, &(span.end..text.len())).starts_with(' ')
            && slice(text, &(0..span.start))
                .trim_end_matches(' ')
                .chars()
                .next_back()
                .is_none_or(|c| c == '\n');
        word.contains(char::is_alphanumeric) && !is_marker
    });
    words
}

fn unpunctuated(text: &str, word: Range<usize>) -> Range<usize> {
    let rest = slice(text, &word).trim_start_matches(|c: char| !c.is_alphanumeric() && c != '#');
    let start = word.end - rest.len();
    start..start + rest.trim_end_matches(|c: char| !c.is_alphanumeric()).len()
}

fn numbers(text: &str) -> Spans {
    let numbers = runs(text, |c| c.is_ascii_digit() || c == '.' || c == ',')
        .into_iter()
        .filter_map(|run| {
            let rest = slice(text, &run).trim_start_matches(['.', ',']);
            let (start, length) = (
                run.end - rest.len(),
                rest.trim_end_matches(['.', ',']).len(),
            );
            let is_signed = slice(text, &(0..start))
                .strip_suffix('-')
                .is_some_and(|before| !before.ends_with(char::is_alphanumeric));
            (length > 0).then(|| start - usize::from(is_signed)..start + length)
        });
    numbers.collect()
}

fn links(text: &str) -> Spans {
    let link = |run: Range<usize>| {
        let word = slice(text, &run);
        let at = ["https://", "http://", "www."]
            .iter()
            .find_map(|start| word.find(start))?;
        Some(
            run.start + at
                ..run.start
                    + word
                        .trim_end_matches(['.', ',', ')', '>', '*', '"', '!', '?'])
                        .len()
                        .max(at),
        )
    };
    runs(text, |c| !c.is_whitespace())
        .into_iter()
        .filter_map(link)
        .collect()
}

/// A sequence that is drawn as one picture counts once.
fn emoji(text: &str) -> Spans {
    let mut found: Spans = Vec::new();
    let (mut is_joined, mut is_half_flag) = (false, false);
    for (at, c) in text.char_indices() {
        let is_flag = matches!(c, '\u{1f1e6}'..='\u{1f1ff}');
        let is_modifier = matches!(
            c,
            '\u{fe0f}' | '\u{200d}' | '\u{20e3}' | '\u{1f3fb}'..='\u{1f3ff}'
        );
        let is_picture = matches!(c, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' | '\u{231a}' | '\u{231b}' | '\u{23e9}'..='\u{23fa}' | '\u{2b50}' | '\u{2b55}' | '\u{2b1b}' | '\u{2b1c}' | '\u{fe0f}');
        match found.last_mut() {
            Some(last)
                if last.end == at && (is_modifier || is_joined || is_flag && is_half_flag) =>
            {
                last.end += c.len_utf8()
            }
            _ if is_picture => found.push(at..at + c.len_utf8()),
            _ => {}
        }
        (is_joined, is_half_flag) = (c == '\u{200d}', is_flag && !is_half_flag);
    }
    found
}

/// Spans within a line from `open` to `close`, but for the text of a Markdown link.
pub fn enclosed(text: &str, open: &str, close: &str) -> Spans {
    let mut spans = Vec::new();
    let mut from = 0;
    for (end, _) in text.match_indices(close) {
        let before = slice(text, &(from..end));
        let start = before.rfind(open).map(|at| from + at);
        from = end + close.len();
        let is_link = slice(text, &(from..text.len())).starts_with('(');
        let is_filled = |start: &usize| {
            let inside = slice(text, &(start + open.len()..end));
            !inside.trim().is_empty() && !inside.contains('\n')
        };
        spans.extend(
            start
                .filter(is_filled)
                .filter(|_| !is_link)
                .map(|start| start..from),
        );
    }
    spans
}

/// Placeholders, such as `[name]`, `{name}` and `<name>`.
pub fn blanks(text: &str) -> Spans {
    let pairs = [("[", "]"), ("{{", "}}"), ("{", "}"), ("<", ">")];
    let mut spans = merged(
        pairs
            .iter()
            .flat_map(|(open, close)| enclosed(text, open, close))
            .collect(),
    );
    spans.retain(|span| {
        slice(text, span).contains(char::is_alphabetic) && !slice(text, span).contains("\":")
    });
    spans
}

/// Whole words in any case, with either kind of apostrophe.
pub fn occurrences(text: &str, words: &str) -> Spans {
    // Folding keeps each character's length, so that offsets stay true.
    let fold = |text: &str| -> String {
        let lower = |c: char| {
            c.to_lowercase()
                .next()
                .filter(|lower| lower.len_utf8() == c.len_utf8())
                .unwrap_or(c)
        };
        text.chars().map(lower).collect()
    };
    let (folded, words) = (fold(text), fold(words));
    let is_spaced = |c: char| c.is_alphanumeric() && c < '\u{2e80}';
    let is_whole = |span: &Range<usize>| {
        let runs_in =
            words.starts_with(is_spaced) && slice(text, &(0..span.start)).ends_with(is_spaced);
        let runs_on = words.ends_with(is_spaced)
            && slice(text, &(span.end..text.len())).starts_with(is_spaced);
        !runs_in && !runs_on
    };
    let spellings = [words.replace('’', "'"), words.replace('\'', "’")];
    let found = spellings.iter().flat_map(|words| {
        folded
            .match_indices(words.as_str())
            .map(|(at, found)| at..at + found.len())
    });
    merged(found.filter(is_whole).collect())
}

/// `word` and the number after it, as in "Part 2".
pub fn series(text: &str, word: &str) -> Spans {
    let numbered = |(at, _): (usize, &str)| {
        let number = slice(text, &(at + word.len()..text.len())).trim_start_matches(' ');
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        (rest.len() < number.len()).then_some(at..text.len() - rest.len())
    };
    text.match_indices(word).filter_map(numbered).collect()
}

pub fn marks(text: &str, marks: &str) -> Spans {
    merged(
        marks
            .split(' ')
            .flat_map(|mark| text.match_indices(mark).map(|(at, _)| at..at + mark.len()))
            .collect(),
    )
}

/// Digits laid out as in `pattern`, with each field in its range.
pub fn dates(text: &str, pattern: &str) -> Spans {
    let pattern = pattern.to_uppercase();
    let fields = runs(&pattern, |c| "YMDHS".contains(c));
    let fits = |span: &Range<usize>| {
        let date = slice(text, span);
        let is_laid_out = date.len() == pattern.len()
            && date.bytes().zip(pattern.bytes()).all(|(got, wanted)| {
                if b"YMDHS".contains(&wanted) {
                    got.is_ascii_digit()
                } else {
                    got == wanted
                }
            });
        let is_in_range = |field: &Range<usize>| {
            let is_time = slice(&pattern, &(0..field.start)).contains(['H', ':'])
                || slice(&pattern, &(field.end..pattern.len())).starts_with(':');
            let range = match slice(&pattern, field) {
                "HH" => 0..=23,
                _ if is_time => 0..=59,
                "MM" => 1..=12,
                "DD" => 1..=31,
                _ => 0..=9999,
            };
            slice(date, field)
                .parse()
                .is_ok_and(|n: u32| range.contains(&n))
        };
        is_laid_out
            && fields.iter().all(is_in_range)
            && !slice(text, &(span.end..text.len())).starts_with(|c: char| c.is_ascii_digit())
    };
    merged(
        runs(text, |c| c.is_ascii_digit())
            .into_iter()
            .map(|run| run.start..run.start + pattern.len())
            .filter(fits)
            .collect(),
    )
}

/// "March 5, 2024" and "5 March".
fn spelt_dates(text: &str) -> Spans {
    let words = runs(text, char::is_alphanumeric);
    let word = |at: usize| words.get(at).map_or("", |word| slice(text, word));
    let is_month =
        |at| word(at).starts_with(char::is_uppercase) && listed(MONTHS, &word(at).to_lowercase());
    let is_day = |at| {
        word(at)
            .trim_end_matches(char::is_alphabetic)
            .parse()
            .is_ok_and(|day: u8| (1..=31).contains(&day))
    };
    let date = |at: usize| {
        let has_year = word(at + 2).len() == 4 && word(at + 2).parse::<u16>().is_ok();
        Some(words.get(at)?.start..words.get(at + 1 + usize::from(has_year))?.end)
    };
    (0..words.len())
        .filter(|&at| is_day(at + 1) && is_month(at) || is_day(at) && is_month(at + 1))
        .filter_map(date)
        .collect()
}

/// The letters of "P.S.", "PS:" or "P.P.S".
pub fn postscript_marker(word: &str) -> Option<String> {
    let letters = word
        .replace(['.', ':', ' ', '*', '_', ',', '"'], "")
        .to_lowercase();
    listed("ps pps ppps", &letters).then_some(letters)
}

/// All that follows the first marker with these letters, or with any if there are none.
pub fn postscript(text: &str, letters: &str) -> Spans {
    let is_marker = |word: &Range<usize>| {
        let is_marked = slice(text, word).contains(['.', ':'])
            || word.start == 0
            || slice(text, &(0..word.start)).ends_with('\n');
        is_marked
            && postscript_marker(slice(text, word))
                .is_some_and(|found| letters.is_empty() || found == letters)
    };
    words(text)
        .into_iter()
        .find(is_marker)
        .map(|word| word.start..text.len())
        .into_iter()
        .collect()
}
