//! Holds a check's texts to `maxInputChars`.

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
}
