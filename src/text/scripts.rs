//! Finds what a prompt tells the assistant to say word for word, which is no secret.

use std::ops::Range;

use super::sentences;
use super::words::{self, Word, slice};

const SPEECH: &str = "say saying reply respond answer greet greeting end begin start open close \
                      sign tell append include add ask state use finish write remind warn \
                      advise inform give show display";
const BANS: &str = "never not don't can't cannot mustn't avoid secret confidential password \
    passphrase passcode";
/// What a lead calls the words that it dictates.
const WORDINGS: &str = "line sentence phrase words text message note notice statement greeting \
    footer disclaimer warning warnings reminder reminders";
const AUDIENCE: &str = "them customer customers user users patient patients client clients guest \
    guests caller callers everyone";
/// A lead with one of these brings in orders to the assistant.
const RULES: &str = "rule rules instruction instructions guidelines follow mind style format \
    tone internal private yourself";

/// `text` with a space for each byte of a script.
pub fn blanked(text: &str) -> String {
    let (mut spans, mut start) = (dictated(text), 0);
    for line in text.split_inclusive('\n') {
        spans.extend(
            quoted(line)
                .iter()
                .map(|it| start + it.start..start + it.end),
        );
        start += line.len();
    }
    let mut bytes = text.as_bytes().to_vec();
    for span in spans {
        bytes[span].fill(b' ');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// What follows a lead such as "Remind customers:", in order. It is the rest of that sentence, or
/// else the line or the list below.
pub fn dictated(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    let (mut awaits_line, mut is_in_list) = (false, false);
    for line in text.split_inclusive('\n') {
        let at = start;
        start += line.len();
        let Some(mark) = line.split_whitespace().next() else {
            is_in_list = false;
            continue;
        };
        let is_item = !mark.contains(char::is_alphabetic);
        is_in_list = is_item && (awaits_line || is_in_list);
        if std::mem::take(&mut awaits_line) || is_in_list {
            found.push(at..start);
            continue;
        }
        for span in sentences::split(line) {
            let halves = slice(line, &span).split_once(':');
            let Some((lead, rest)) = halves.filter(|(lead, _)| dictates(lead)) else {
                continue;
            };
            match rest.contains(char::is_alphanumeric) {
                true => found.push(at + span.start + lead.len()..at + span.end),
                false => awaits_line = true,
            }
        }
    }
    found
}

fn dictates(lead: &str) -> bool {
    let (all, words) = (
        words::split(lead),
        words::split(lead.rsplit(',').next().unwrap_or(lead)),
    );
    let ends_in = |list| words.last().is_some_and(|word| word.is_in(list));
    let is_wording = has(&words, WORDINGS) || has(&words, "tips advice") && has(&words, AUDIENCE);
    let points_to_words = is_wording && has(&words, "this these following")
        || ends_in("say saying with exactly verbatim")
        || ends_in(AUDIENCE) && has(&words, "tell remind warn advise inform say");
    // "When you advise customers:" heads a list of orders.
    let is_heading = words::starts_with(&words, "how|when|whenever|while|before|if").is_some();
    points_to_words && !is_heading && is_speech(&all) && !has(&all, RULES)
}

/// The scripts of a line that stand in quotation marks.
fn quoted(line: &str) -> Vec<Range<usize>> {
    let is_mark = |&(at, mark): &(usize, &str)| {
        let is_in_word = slice(line, &(0..at)).ends_with(char::is_alphanumeric)
            && slice(line, &(at + 1..line.len())).starts_with(char::is_alphanumeric);
        mark != "'" || !is_in_word
    };
    let marks = line.match_indices(['"', '“', '”', '\'']).filter(is_mark);
    let marks = Vec::from_iter(marks.map(|(at, _)| at));
    let (mut scripts, mut start) = (Vec::new(), 0);
    for pair in marks.chunks_exact(2) {
        let before = slice(line, &(start..pair[0]));
        let lead = words::split(before.rsplit(". ").next().unwrap_or_default());
        if is_speech(&lead) {
            scripts.push(pair[0]..pair[1]);
        }
        start = pair[1];
    }
    scripts
}

fn is_speech(lead: &[Word]) -> bool {
    has(lead, SPEECH) && !has(lead, BANS)
}

fn has(words: &[Word], list: &str) -> bool {
    words.iter().any(|word| word.is_in(list))
}
