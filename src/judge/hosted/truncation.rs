//! Notices, from its count of tokens, a server that silently cut a prompt to fit its context.

#[derive(Debug, PartialEq, Eq)]
pub enum Reading {
    Whole,
    Cut,
    /// The count is one that a cut leaves, but a whole prompt could have it too. If a slightly
    /// longer prompt gets the same count, both were cut.
    Doubtful,
}

pub fn reading(prompt: &str, tokens: u32, is_from_ollama: bool) -> Reading {
    /// No server's context is smaller, so a shorter prompt was not cut, whatever the count says.
    const SMALLEST_CONTEXT: usize = 1024;
    let tokens = tokens as usize;
    // No tokenizer joins words or packs 16 letters, or 3 ideographs, into a token throughout.
    let words = prompt.split(|c: char| !c.is_alphanumeric());
    let at_least: usize = words
        .map(|word| word.len().div_ceil(if word.is_ascii() { 16 } else { 12 }))
        .sum();
    let at_least = at_least.min(prompt.len() / 5);
    if tokens > 0 && at_least > SMALLEST_CONTEXT && tokens < at_least {
        return Reading::Cut;
    }
    let is_context =
        |size: usize| size >= 2000 && (size.is_multiple_of(1024) || size.is_multiple_of(1000));
    // Ollama keeps half of its context and two tokens. It used to keep all of it, as others do.
    let fills_half = is_context(tokens.saturating_sub(2).saturating_mul(2));
    let fills_all = (tokens.saturating_sub(1)..=tokens.saturating_add(1)).any(is_context);
    let is_doubtful = (fills_half && likely_tokens(prompt) > tokens / 4 * 3)
        || (fills_all && (is_from_ollama || likely_tokens(prompt) > tokens));
    match is_doubtful {
        true => Reading::Doubtful,
        false => Reading::Whole,
    }
}

/// A little under what tokenizers give: a token for each short run of letters, digits or marks.
fn likely_tokens(prompt: &str) -> usize {
    let bytes_per_token = |byte: &u8| match byte {
        b'0'..=b'9' => 3,
        b'a'..=b'z' | b'A'..=b'Z' => 10,
        128.. => 6,
        _ if byte.is_ascii_whitespace() => 0,
        _ => 4,
    };
    let runs = (prompt.as_bytes()).chunk_by(|a, b| bytes_per_token(a) == bytes_per_token(b));
    runs.map(|run| match bytes_per_token(&run[0]) {
        0 => 0,
        bytes => run.len().div_ceil(bytes),
    })
    .sum()
}

#[cfg(test)]
mod tests {
    use super::Reading::*;
    use super::*;

    #[test]
    fn tells_a_cut_prompt_from_a_whole_one() {
        let english = |sentences| {
            "Refunds are paid to the original card within five working days. ".repeat(sentences)
        };
        let chinese = "退款将在五个工作日内退回原卡。".repeat(2000);
        for (prompt, tokens, expected) in [
            (english(1000), 4096, Cut),
            (english(1000), 12_345, Whole),
            (english(1000), 0, Whole),
            (english(30), 10, Whole),
            (english(315), 4096, Whole),
            (english(360), 4096, Doubtful),
            (r#"{"id":12345678},"#.repeat(700), 2050, Doubtful),
            (chinese.clone(), 4000, Cut),
            (chinese, 16_123, Whole),
            (format!("a{}b", " -".repeat(50_000)), 900, Whole),
        ] {
            assert_eq!(reading(&prompt, tokens, false), expected, "{tokens}");
        }
        assert_eq!(reading(&english(315), 4096, true), Doubtful);
    }
}
