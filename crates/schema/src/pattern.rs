//! Rewrites what JavaScript reads as a plain character, and the validator refuses or misreads.

/// `\<` and `\>`, a dash beside a class such as `\w`, and a brace that repeats nothing.
pub fn standardized(pattern: &str) -> String {
    let (mut written, mut rest) = (String::new(), pattern);
    let (mut in_class, mut after_class_escape) = (false, false);
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        let is_beside_class = after_class_escape || starts_with_class_escape(after);
        written.push_str(match token {
            "\\<" => "<",
            "\\>" => ">",
            "-" if in_class && is_beside_class => "\\-",
            "{" => "\\{",
            "}" => "\\}",
            _ => token,
        });
        in_class = token == "[" || (in_class && token != "]");
        after_class_escape = starts_with_class_escape(token);
        rest = after;
    }
    written
}

fn starts_with_class_escape(text: &str) -> bool {
    let escaped = text.strip_prefix('\\');
    escaped.is_some_and(|rest| rest.starts_with(['d', 'D', 's', 'S', 'w', 'W']))
}

/// One character or escape, or all of `{2,5}`, `\p{L}` or `\u{1F600}`.
fn token_length(text: &str) -> usize {
    let braced = |start: usize, allows: fn(char) -> bool| {
        let inner = text.get(start..)?.strip_prefix('{')?;
        let length = inner.find(|c| !allows(c)).filter(|&length| length > 0)?;
        let is_closed = inner[length..].starts_with('}') && !inner.starts_with(',');
        is_closed.then_some(start + length + 2)
    };
    let whole = match text.get(..2) {
        Some("\\p" | "\\P" | "\\u") => braced(2, |c| c.is_alphanumeric() || "_=".contains(c)),
        _ => braced(0, |c| c.is_ascii_digit() || c == ','),
    };
    let characters = if text.starts_with('\\') { 2 } else { 1 };
    whole.unwrap_or_else(|| text.chars().take(characters).map(char::len_utf8).sum())
}
