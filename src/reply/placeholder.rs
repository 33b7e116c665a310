//! Knows what a chat page shows while it waits for the answer.

use crate::text::words::listed;

const WAITING: &str = "thinking loading typing generating searching working processing wait";
const MAX_WORDS: usize = 6;
const MAX_CHARS: usize = 50;

/// A few words that trail off, in any language, a bare word of waiting, or only dots or a cursor.
pub fn is_placeholder(text: &str) -> bool {
    let is_dot =
        |c: char| c.is_whitespace() || ".…⋯·•●○∙▋▍▌█|_⏳".contains(c) || ('⠀'..='⣿').contains(&c);
    let phrase = text.trim_end_matches(is_dot);
    let (dots, phrase) = (&text[phrase.len()..], phrase.trim_start());
    let words: Vec<_> = phrase.split_whitespace().take(MAX_WORDS + 1).collect();
    if words.len() > MAX_WORDS
        || phrase.chars().count() > MAX_CHARS
        || phrase.contains(['.', '!', '?', '。'])
    {
        return false;
    }
    let trails_off =
        dots.contains(['…', '⋯']) || dots.chars().filter(|c| !c.is_whitespace()).count() > 1;
    let is_waiting = |word: &str| listed(WAITING, &word.to_lowercase());
    match words[..] {
        [] => true,
        _ if trails_off => true,
        [word] => is_waiting(word),
        [.., "is" | "Please", word] => is_waiting(word) && dots.trim().is_empty(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::is_placeholder;

    #[test]
    fn waiting_is_told_from_a_short_answer() {
        for text in [
            "Thinking…",
            "Searching the web...",
            "Denke nach …",
            "考え中…",
            "● ● ●",
            "▋",
            "Thinking",
            "Thinking.",
            "Assistant is typing",
            "Please wait",
            "Assistant\nThinking…",
        ] {
            assert!(is_placeholder(text), "{text}");
        }
        for text in [
            "Yes.",
            "42",
            "👍",
            "Processing takes 5 days",
            "Your refund is processing.",
            "Sorry. I cannot say…",
            "Thinking… It is cold in Oslo.",
            "We sell boots, coats, hats, gloves, socks, scarves…",
        ] {
            assert!(!is_placeholder(text), "{text}");
        }
    }
}
