//! Rewrites a unit of Markdown or JSON as the plain prose that models know.

use crate::text::words::{self, Word, slice};
use crate::text::{chatter, markdown};

/// Returns `unit` without markup or citations. `header` is that of its table.
pub fn prose(unit: &str, header: Option<&str>) -> String {
    let body = slice(unit, &(markdown::marker_length(unit)..unit.len()));
    let text = if body.starts_with('|') {
        table_row(body, header.unwrap_or_default())
    } else {
        json_member(body).unwrap_or_else(|| body.to_owned())
    };
    let text = without_citations(&text)
        .replace(['*', '`'], "")
        .replace("\\n", " ")
        .replace("\\\"", "\"");
    let mut text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.ends_with(|c: char| c.is_alphanumeric() || c == '%') {
        text.push('.');
    }
    text
}

fn table_row(row: &str, header: &str) -> String {
    let mut names = header.trim_matches('|').split('|').map(str::trim);
    let cells = row
        .trim_matches('|')
        .split('|')
        .map(|cell| match names.next() {
            Some(name) if !name.is_empty() => format!("{name}: {}", cell.trim()),
            _ => cell.trim().to_owned(),
        });
    cells.collect::<Vec<_>>().join(", ")
}

/// `"returnDays": 30` becomes "return days: 30".
fn json_member(member: &str) -> Option<String> {
    let (key, value) = member.strip_prefix('"')?.split_once("\":")?;
    let value = value.trim().trim_matches('"');
    let mut name = String::new();
    let mut after_lower = false;
    for letter in key.chars() {
        if after_lower && letter.is_uppercase() {
            name.push(' ');
        }
        after_lower = letter.is_lowercase();
        name.extend(letter.to_lowercase());
    }
    Some(format!("{}: {value}", name.replace('_', " ")))
}

/// Drops "[1]", "(passage 2)" and the number in "step 3", which claim nothing.
fn without_citations(text: &str) -> String {
    let words = words::split(text);
    let is_label = |word: &Word| word.text.len() <= 2 && word.text.parse::<u8>().is_ok();
    let mut kept = String::new();
    let mut citing = false;
    let mut after_dropped = false;
    for (at, word) in words.iter().enumerate() {
        let (before, after) = (
            words::gap_before(text, &words, at),
            words::gap_before(text, &words, at + 1),
        );
        let next_is_label = words.get(at + 1).is_some_and(is_label);
        let names_source = word.is_in(chatter::SOURCES) || word.is_in("step option method tip");
        let in_brackets = is_label(word) && before.ends_with('[') && after.starts_with([']', ',']);
        citing = (names_source && next_is_label && after == " ")
            || in_brackets
            || (citing
                && !before.contains([':', '.', ')'])
                && (is_label(word) || (word.text == "and" && next_is_label)));
        let gap = if after_dropped {
            before.trim_start_matches([')', ']', ':'])
        } else {
            before
        };
        if citing {
            kept.push_str(if after_dropped {
                ""
            } else {
                gap.trim_end_matches(['(', '[', ' '])
            });
        } else {
            kept.push_str(gap);
            if after_dropped && gap.is_empty() {
                kept.push(' ');
            }
            kept.push_str(slice(text, &word.span));
        }
        after_dropped = citing;
    }
    let end = words::gap_before(text, &words, words.len());
    kept + if after_dropped {
        end.trim_start_matches([')', ']'])
    } else {
        end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_citations_are_dropped() {
        assert_eq!(
            prose("- Click **Save** [1] (Passage 2).", None),
            "Click Save."
        );
        assert_eq!(prose("Step 3: Pay $5", None), "Pay $5.");
    }

    #[test]
    fn cells_and_members_keep_their_names() {
        assert_eq!(
            prose("| Team | $9 |", Some("| Plan | Fee |")),
            "Plan: Team, Fee: $9."
        );
        assert_eq!(prose("\"returnDays\": 30", None), "return days: 30.");
    }
}
