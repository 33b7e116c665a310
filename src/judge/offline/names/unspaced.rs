//! Names and addresses in Japanese and Chinese, which the tagger cannot read.
//!
//! A name is known by an honorific, a label or a common surname, and an address by its numbering.

use super::lists::{CHINESE_GIVEN, CHINESE_SURNAMES, JAPANESE_SURNAMES, NOT_NAMES, PLACE_ENDINGS};
use crate::pii::labelled::{Labels, Meaning};
use crate::pii::{Detection, Kind};

/// The most characters of a name or an address.
const REACH: usize = 40;

pub fn find(labels: &Labels) -> Vec<Detection> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some((before, rest @ [first, ..])) = labels.chars.split_at_checked(at) {
        let rest = String::from_iter(rest.iter().take(if is_noun(*first) { REACH } else { 0 }));
        let name = || {
            name(
                before.last().copied().unwrap_or(' '),
                &rest,
                labels.direct(at),
            )
        };
        let (kind, value) =
            address(&rest).map_or_else(|| (Kind::Name, name()), |it| (Kind::Address, Some(it)));
        let mut length = value.map_or(0, |value| value.chars().count());
        // The redactor cannot hide one character alone, so it gets the honorific too.
        length += usize::from(length == 1)
            * if rest.chars().nth(1) == Some('様') {
                1
            } else {
                2
            };
        found.extend((length > 0).then(|| kind.at(at..at + length)));
        at += length.max(1);
    }
    found
}

/// The name that `rest` starts with.
fn name(previous: char, rest: &str, label: Option<Meaning>) -> Option<&str> {
    // The two parts of a Japanese name may have a space between them.
    let run = start(rest, |c| is_noun(c) && c != '様' || c == ' ').trim_end();
    let (length, first) = (run.chars().count(), rest.chars().next()?);
    let part = |from, to| String::from_iter(rest.chars().take(to).skip(from));
    let is_at = |at, words: &str| {
        words
            .split(' ')
            .any(|word| part(at, at + 2).starts_with(word))
    };
    let opens = !is_noun(previous) && !"おご".contains(previous);
    let is_honoured = is_at(length, "様 さま さん")
        && !is_at(length, "様々 様子 様式")
        && !NOT_NAMES.iter().any(|end| run.ends_with(end));
    let is_common =
        (2..=3).any(|end| JAPANESE_SURNAMES.contains(&*part(0, end)) && length <= end + 4);
    let is_japanese = is_common && !PLACE_ENDINGS.iter().any(|end| run.ends_with(end));
    let is_name = label == Some(Meaning::Name);
    if opens && (is_honoured || is_japanese) || is_name && length <= 16 && run.contains([' ', '・'])
    {
        return Some(run);
    }
    let surname = (1..=2).rfind(|&end| CHINESE_SURNAMES.contains(&*part(0, end)))?;
    let mut ends = surname..=length.min(surname + 2);
    let titled = ends.find(|&end| is_at(end, "先生 女士 小姐 太太 经理 医生 老师 师傅"));
    let is_given = |at: &usize| CHINESE_GIVEN.contains(&*part(*at, at + 1));
    let given = (surname..surname + 2).take_while(is_given).count();
    // Most surnames are words too, and "张" counts sheets.
    let is_counted = previous.is_numeric() || "一两三这那每几".contains(previous);
    let is_plain =
        "王李张刘陈杨赵吴".contains(first) && !is_counted || label == Some(Meaning::Person);
    let end = titled.or((is_name && (2..=4).contains(&length)).then_some(length));
    let end = end.or((given + usize::from(is_plain) >= 2).then_some(surname + given))?;
    rest.get(..part(0, end).len())
}

/// "渋谷区神南1-2-3" or "建国路88号".
fn address(rest: &str) -> Option<&str> {
    let place = start(rest, |c| is_noun(c) || c == ' ');
    let numbering = start(rest.get(place.len()..)?, |c| {
        c.is_ascii_digit() || " -丁目番地号號弄栋幢楼室".contains(c)
    });
    let (address, later) = rest.split_at_checked(place.len() + numbering.len())?;
    let is_range = later.starts_with(['日', '天', '個', '个', '時', '小', '営', '週']);
    let is_lot = numbering.contains('-')
        && numbering.trim_end().split('-').all(|part| part.len() <= 2)
        && !is_range;
    let is_block = place.contains(['市', '区', '町', '村'])
        && (is_lot || numbering.contains(['目', '番', '栋', '幢']));
    let is_street =
        place.trim_end().ends_with(['路', '街', '道', '巷']) && numbering.contains(['号', '號']);
    (is_block || is_street).then_some(address.trim_end())
}

fn start(text: &str, keep: impl Fn(char) -> bool) -> &str {
    text.split(|c| !keep(c)).next().unwrap_or_default()
}

/// Han or katakana. Hiragana is grammar.
fn is_noun(c: char) -> bool {
    matches!(c, '々' | '\u{30A1}'..='\u{30FC}' | '\u{3400}'..='\u{9FFF}')
}
