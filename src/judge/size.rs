//! Sizes: holds a check's texts to `maxInputChars`, and notices a server that cut a prompt.

use crate::config::{InputHandling, JudgeConfig};
use adjudge_verdict::{Code, Error, Result};

const DEFAULT_MAX_CHARS: usize = 500_000;

/// Returns whether it cut anything. The longest texts are cut first, so short ones stay whole.
pub fn fit(texts: &mut [&str], config: &JudgeConfig) -> Result<bool> {
    let limit = config.max_input_chars.unwrap_or(DEFAULT_MAX_CHARS);
    let lengths: Vec<usize> = texts.iter().map(|text| text.chars().count()).collect();
    let total: usize = lengths.iter().sum();
    if total <= limit {
        return Ok(false);
    }
    if config.input_handling == InputHandling::Reject || limit < texts.len() {
        let message = format!(
            "The input is {total} characters, over the limit of {limit}. Shorten it, raise \
             `maxInputChars`, or set `inputHandling: \"truncate\"` to judge only its start."
        );
        return Err(Error::new(Code::InputTooLarge, message));
    }
    let (mut share, mut too_much) = (1, limit + 1);
    while too_much - share > 1 {
        let middle = share.midpoint(too_much);
        match lengths
            .iter()
            .map(|&length| length.min(middle))
            .sum::<usize>()
            <= limit
        {
            true => share = middle,
            false => too_much = middle,
        }
    }
    for text in texts {
        if let Some((end, _)) = text.char_indices().nth(share) {
            *text = &text[..end];
        }
    }
    Ok(true)
}

/// Whether a server that counted `tokens` must have dropped part of `prompt`.
pub fn was_cut(prompt: &str, tokens: u32) -> bool {
    /// No server's context is smaller, so a shorter prompt was not cut, whatever the count says.
    const SMALLEST_CONTEXT: usize = 1024;
    let (tokens, characters) = (tokens as usize, prompt.chars().count());
    // No tokenizer joins words or packs 16 letters, or 3 ideographs, into a token throughout.
    let words = prompt.split(|c: char| !c.is_alphanumeric());
    let at_least: usize = words
        .map(|word| word.len().div_ceil(if word.is_ascii() { 16 } else { 12 }))
        .sum();
    let at_least = at_least.min(prompt.len() / 5);
    // A cut too slight for that bound still shows: the count is exactly the context's size.
    let fills_context = tokens >= 2048 && (tokens - 1..=tokens + 1).any(usize::is_power_of_two);
    tokens > 0
        && ((at_least > SMALLEST_CONTEXT && tokens < at_least)
            || (fills_context && characters / 4 > tokens))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_the_longest_texts_at_a_character() {
        let config = JudgeConfig {
            max_input_chars: Some(10),
            input_handling: InputHandling::Truncate,
            ..JudgeConfig::default()
        };
        let mut texts = ["🚀🚀🚀🚀🚀🚀🚀🚀", "ab", "uvwxyz"];
        assert_eq!(fit(&mut texts, &config), Ok(true));
        assert_eq!(texts, ["🚀🚀🚀🚀", "ab", "uvwx"]);
    }

    #[test]
    fn tells_a_cut_prompt_from_a_whole_one() {
        let english =
            "Refunds are paid to the original card within five working days. ".repeat(1000);
        assert!(was_cut(&english, 4096));
        assert!(was_cut(&english[..20_000], 4096));
        assert!(!was_cut(&english, 12_000));
        assert!(!was_cut(&english, 0));
        assert!(!was_cut(&english[..2000], 10));
        assert!(was_cut(
            &"退款将在五个工作日内退回原卡。".repeat(2000),
            4000
        ));
        assert!(!was_cut(
            &"退款将在五个工作日内退回原卡。".repeat(2000),
            16_000
        ));
        assert!(!was_cut(&format!("a{}b", " -".repeat(50_000)), 900));
    }
}
