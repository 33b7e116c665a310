//! Leaves out the items of a list that a runner showed only in part.
//!
//! They may be the middle or the end of a key or an address, which no rule can tell from other
//! text, and Playwright does not hand over the whole value.

use std::ops::Range;

use super::by_span;
use super::pieces::{Joined, Reach, joined};
use super::secret_names::LEFT_OUT;

const NOTE: &str = "\n\nadjudge left out the items of a list that was shown only in part, since it \
    could not check them for private data. The runner's own output has them.";

/// Fewer bytes of a text single nobody out.
const MIN_BYTES: usize = 3;
/// An item that shares this many bytes in a row with a key is part of it.
const KEY_PART: usize = 6;

pub fn left_out(text: &str, keys: &[String], keep_pii: bool) -> String {
    let has = |marks: [&str; 2]| marks.iter().any(|mark| text.contains(mark));
    let is_window = has(["- Expected", "+ actual"]) && has(["\n@@ -", "\n..."]);
    let is_partial = is_window || text.contains(", …]");
    if !is_partial && !has(["…", "... "]) {
        return text.to_owned();
    }
    let mut spans = Vec::new();
    for list in joined(text, Reach::Lines) {
        let item = |span: &Range<usize>| text.get(span.clone()).unwrap_or_default();
        if keep_pii && !is_of_a_key(&list.text, keys) {
            continue;
        }
        if list.is_of_bytes {
            if (is_window || list.is_cut) && is_text(&list) {
                spans.extend(list.sources());
            }
        } else if is_partial {
            // A field that never changes, such as `type`, holds no piece of a text.
            let first = list.sources().next().unwrap_or_default();
            let varies = list.sources().any(|span| item(&span) != item(&first));
            let is_unsure = list.has_neighbours && varies || is_of_a_key(&list.text, keys);
            spans.extend(list.sources().filter(|_| is_unsure));
        }
    }
    let shown = without(text, &spans);
    let needs_note = shown != text && text.contains('\n') && !text.contains(NOTE);
    shown + if needs_note { NOTE } else { "" }
}

/// Mostly, since other numbers of the message are among them.
fn is_text(list: &Joined) -> bool {
    let is_control = |c: &char| c.is_control() && !c.is_whitespace();
    let bytes = list.sources().count();
    bytes >= MIN_BYTES && list.text.chars().filter(is_control).count() * 2 < bytes
}

fn is_of_a_key(text: &str, keys: &[String]) -> bool {
    let parts = keys.iter().flat_map(|key| key.as_bytes().windows(KEY_PART));
    let mut parts = parts.filter_map(|part| str::from_utf8(part).ok());
    parts.any(|part| text.contains(part))
}

/// Items with only punctuation between them share one mark.
fn without(text: &str, spans: &[Range<usize>]) -> String {
    let (mut shown, mut at) = (String::new(), 0);
    for span in by_span(spans, |span| span) {
        let between = text.get(at..span.start).unwrap_or_default();
        if at == 0 || between.contains(|c| !" ,\n\"'".contains(c)) {
            shown.extend([between, LEFT_OUT]);
        }
        at = at.max(span.end);
    }
    shown + text.get(at..).unwrap_or_default()
}
