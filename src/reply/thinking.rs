//! Takes out the thoughts that open models write into a message's text.

const TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];

/// A tag that is only spoken of must hide nothing, so one with no partner counts in two places
/// alone: opening the text, or closing a line.
pub fn remove(text: &mut String) {
    for (open, close) in TAGS {
        if !text.contains(open) && !text.contains(close) {
            continue;
        }
        let (mut kept, mut rest) = (String::new(), text.as_str());
        // Some chat templates write the opening tag into the prompt.
        if let Some((before, after)) = rest.split_once(close)
            && !before.contains(open)
            && (before.ends_with('\n') || after.starts_with(['\n', '\r']))
        {
            rest = after;
        }
        while let Some((before, inside)) = rest.split_once(open) {
            if before.ends_with('`') {
                kept.extend([before, open]);
                rest = inside;
                continue;
            }
            match inside.split_once(close) {
                Some((_, after)) => {
                    kept.push_str(before);
                    rest = after;
                }
                None if kept.trim().is_empty() && before.trim().is_empty() => rest = "",
                None => break,
            }
        }
        kept.push_str(rest);
        if kept.len() < text.len() {
            *text = kept.trim().to_owned();
        }
    }
}
