//! Takes out the thoughts that open models write into a message's text.

const TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];

/// A tag that is only spoken of, or that stands in code or JSON, hides nothing.
pub fn remove(text: &mut String) {
    for (open, close) in TAGS {
        let has_tag = text.contains(open) || text.contains(close);
        if !has_tag || serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
            continue;
        }
        let (mut kept, mut rest) = (String::new(), text.as_str());
        // Some chat templates write the opening tag into the prompt.
        if let Some((before, after)) = rest.split_once(close)
            && !before.contains(open)
            && (!before.ends_with([' ', '`', '"', '\'', '(']) || after.starts_with('\n'))
        {
            rest = after;
        }
        let mut in_code = false;
        while let Some((before, inside)) = rest.split_once(open) {
            let is_first = kept.trim().is_empty() && before.trim().is_empty();
            in_code ^= before.matches('`').count() % 2 == 1;
            if kept.trim().is_empty() && before.trim_start().starts_with(['{', '[']) {
                break;
            }
            if in_code {
                kept.extend([before, open]);
                rest = inside;
                continue;
            }
            match inside.split_once(close) {
                Some((_, after)) => {
                    kept.push_str(before);
                    rest = after;
                }
                None if is_first => rest = "",
                None => break,
            }
        }
        kept.push_str(rest);
        if kept.len() < text.len() {
            *text = kept.trim().to_owned();
        }
    }
}
