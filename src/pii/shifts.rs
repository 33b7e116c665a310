//! Follows a position in a text through its redaction. Positions count UTF-16 units.

use std::ops::Range;

struct Replacement {
    from: Range<usize>,
    to: Range<usize>,
}

/// What each pass over a text replaced, in order.
#[derive(Default)]
pub struct Shifts(Vec<Vec<Replacement>>);

impl Shifts {
    /// Each of `replaced` is bytes of `text`, in order and apart, with its placeholder.
    pub(super) fn add_pass<'a>(
        &mut self,
        text: &str,
        replaced: impl Iterator<Item = (Range<usize>, &'a str)>,
    ) {
        let units = |span| {
            text.get(span)
                .map_or(0, |part: &str| part.encode_utf16().count())
        };
        let (mut byte, mut before, mut after) = (0, 0, 0);
        let replacement = |(span, placeholder): (Range<usize>, &str)| {
            let kept = units(byte..span.start);
            let from = before + kept..before + kept + units(span.clone());
            let to = after + kept..after + kept + placeholder.len();
            (byte, before, after) = (span.end, from.end, to.end);
            Replacement { from, to }
        };
        self.0.push(replaced.map(replacement).collect());
    }

    /// Where `span` stands afterwards. A value that crosses one of its edges is taken in whole.
    pub fn apply(&self, span: Range<usize>) -> Range<usize> {
        self.0.iter().fold(span, |span, pass| {
            moved(pass, span.start, |to| to.start)..moved(pass, span.end, |to| to.end)
        })
    }
}

fn moved(pass: &[Replacement], position: usize, edge: fn(&Range<usize>) -> usize) -> usize {
    let passed = pass.partition_point(|each| each.from.end <= position);
    let last = passed.checked_sub(1).and_then(|index| pass.get(index));
    match (pass.get(passed), last) {
        (Some(next), _) if next.from.start < position => edge(&next.to),
        (_, Some(last)) => last.to.end.saturating_add(position - last.from.end),
        _ => position,
    }
}
