//! Reads one number, in digits or in English words.

use crate::text::words::{self, Word, listed};

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINALS: &str = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth \
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth \
    twentieth";
const SCALES: &[(&str, f64)] = &[
    ("dozen", 12.0),
    ("hundred", 1e2),
    ("thousand k", 1e3),
    ("million m mn", 1e6),
    ("billion b bn", 1e9),
    ("trillion", 1e12),
];

/// A number, and where reading goes on after it.
pub struct Number<'a> {
    pub value: f64,
    /// The multiplier that it ended with: 1e6 for "4.2 million".
    pub scale: f64,
    /// Letters written straight after the digits: the "gb" of "10GB".
    pub suffix: &'a str,
    pub next: usize,
}

/// Reads the number that starts at word `at`, if one does.
pub fn read<'a>(text: &str, words: &'a [Word], at: usize) -> Option<Number<'a>> {
    let mut number = in_digits(text, words, at).or_else(|| in_words(text, words, at))?;
    if let Some(scale) = scale(number.suffix) {
        (number.scale, number.suffix) = (scale, "");
    } else if let Some(scale) = joined(text, words, number.next)
        .filter(|word| word.len() > 1)
        .and_then(scale)
    {
        number.scale = scale;
        number.next += 1;
    }
    number.value *= number.scale;
    Some(number)
}

/// Word `at`, if only a space or a hyphen parts it from the word before.
pub fn joined<'a>(text: &str, words: &'a [Word], at: usize) -> Option<&'a str> {
    let gap = words::gap_before(text, words, at).trim_matches(['*', '_']);
    let word = words.get(at)?;
    matches!(gap, " " | "-" | "\u{a0}" | "\u{202f}").then(|| word.base())
}

fn in_digits<'a>(text: &str, words: &'a [Word], at: usize) -> Option<Number<'a>> {
    let word = words.get(at)?.base();
    // "Q3" is the third quarter.
    let word = word
        .strip_prefix('q')
        .filter(|rest| listed("1 2 3 4", rest))
        .unwrap_or(word);
    let suffix = word.trim_start_matches(|c: char| c.is_ascii_digit() || ".,:".contains(c));
    let digits = word.strip_suffix(suffix)?;
    let number = |value, suffix, next| {
        Some(Number {
            value,
            scale: 1.0,
            suffix,
            next,
        })
    };
    if let Some(part) = fraction_sign(suffix) {
        return number(digits.parse().unwrap_or(0.0) + part, "", at + 1);
    }
    if let Some(part) = fraction(text, words, at) {
        return number(part, "", at + 2);
    }
    let value = match digits.split_once(':') {
        Some((hours, rest)) => {
            hours.parse::<f64>().ok()? + rest.split(':').next()?.parse::<f64>().ok()? / 60.0
        }
        None if opens_with_point(text, words, at) => format!(".{digits}").parse().ok()?,
        None => decimal(digits)?,
    };
    let next = joined(text, words, at + 1);
    if let Some(part) = next.and_then(|_| fraction(text, words, at + 1)) {
        number(value + part, "", at + 3)
    } else if let Some(part) = next.and_then(fraction_sign) {
        number(value + part, "", at + 2)
    } else {
        number(value, suffix, at + 1)
    }
}

/// Whether word `at` is the digits of ".5".
pub fn opens_with_point(text: &str, words: &[Word], at: usize) -> bool {
    let is_apart =
        |rest: &str| rest.ends_with([' ', '(', '$', '-']) || (at == 0 && rest.is_empty());
    let is_digits = |word: &Word| {
        word.text.starts_with(|c: char| c.is_ascii_digit()) && !word.text.contains(['.', ',', ':'])
    };
    words.get(at).is_some_and(is_digits)
        && words::gap_before(text, words, at)
            .strip_suffix('.')
            .is_some_and(is_apart)
}

/// Longer runs of digits are identifiers, which a float would confuse.
fn decimal(digits: &str) -> Option<f64> {
    let decimal_comma = digits
        .rsplit_once(',')
        .is_some_and(|(_, last)| last.len() < 3);
    let plain = if decimal_comma {
        digits.replace('.', "").replace(',', ".")
    } else {
        digits.replace(',', "")
    };
    plain.parse().ok().filter(|_| plain.len() <= 14)
}

fn fraction(text: &str, words: &[Word], at: usize) -> Option<f64> {
    let part = |at: usize| words.get(at)?.text.parse::<u8>().ok();
    let (above, below) = (part(at)?, part(at + 1)?);
    let is_fraction = words::gap_before(text, words, at + 1) == "/" && above < below && below <= 8;
    is_fraction.then(|| f64::from(above) / f64::from(below))
}

fn fraction_sign(sign: &str) -> Option<f64> {
    let signs = [("¼", 0.25), ("⅓", 1.0 / 3.0), ("½", 0.5), ("¾", 0.75)];
    signs
        .iter()
        .find(|(known, _)| *known == sign)
        .map(|(_, value)| *value)
}

fn in_words(text: &str, words: &[Word], at: usize) -> Option<Number<'static>> {
    let number = |value, next| {
        Some(Number {
            value,
            scale: 1.0,
            suffix: "",
            next,
        })
    };
    let first = words.get(at)?.text.as_str();
    let second = joined(text, words, at + 1);
    if let Some((share, next)) = share_of(text, words, at) {
        return number(share, next);
    }
    match first {
        "half" => {
            return number(
                0.5,
                at + 1 + usize::from(matches!(second, Some("a" | "an"))),
            );
        }
        "twice" => return number(2.0, at + 1),
        "a" | "an" if second.and_then(scale).is_none() => return number(1.0, at + 1),
        _ => {}
    }
    if let Some(place) = position(ORDINALS, first) {
        return number(place, at + 1);
    }
    let mut group = cardinal(first).or((first == "a").then_some(1.0))?;
    let parts = second.and_then(|word| position(ORDINALS, word.strip_suffix('s')?));
    if let Some(parts) = parts.filter(|parts| (2.0..*parts).contains(&group)) {
        return number(group / parts, at + 2);
    }
    let (mut total, mut next) = (0.0, at + 1);
    // What the next part must stay under, so that "two three" is two numbers.
    let mut room = if group >= 20.0 { 10.0 } else { 0.0 };
    let mut last_scale = f64::MAX;
    while let Some(word) = joined(text, words, next) {
        let ordinal = position(ORDINALS, word).filter(|_| word != "second");
        if let Some(part) = cardinal(word).or(ordinal).filter(|part| *part < room) {
            group += part;
            room = if part >= 20.0 { 10.0 } else { 0.0 };
        } else if word == "hundred" && group < 100.0 {
            (group, room) = (group * 100.0, 100.0);
        } else if let Some(scale) = scale(word).filter(|scale| *scale >= 1e3 && *scale < last_scale)
        {
            (total, group, room, last_scale) = (total + group * scale, 0.0, 100.0, scale);
        } else if let Some((part, next)) = spoken_decimals(text, words, next) {
            return number(total + group + part, next);
        } else if words::starts_with(words::from(words, next), "and a half").is_some() {
            return number(total + group + 0.5, next + 3);
        } else if word != "and"
            || room < 100.0
            || joined(text, words, next + 1).and_then(cardinal).is_none()
        {
            break;
        }
        next += 1;
    }
    number(total + group, next)
}

/// Reads "a fifth of" or "three quarters of an" at word `at`, and says where its unit would be.
fn share_of(text: &str, words: &[Word], at: usize) -> Option<(f64, usize)> {
    let first = words.get(at)?.text.as_str();
    let taken = cardinal(first).or((first == "a").then_some(1.0))?;
    let parts = match joined(text, words, at + 1)?.trim_end_matches('s') {
        "quarter" => 4.0,
        name => position(ORDINALS, name).filter(|parts| *parts > 2.0)?,
    };
    joined(text, words, at + 2).filter(|word| *word == "of" && taken < parts)?;
    let has_unit = matches!(joined(text, words, at + 3), Some("a" | "an"));
    Some((taken / parts, at + if has_unit { 4 } else { 2 }))
}

/// Reads "point two five" at word `at`, and says where it ends.
fn spoken_decimals(text: &str, words: &[Word], at: usize) -> Option<(f64, usize)> {
    words.get(at).filter(|word| word.is_in("point dot"))?;
    let parts: Vec<_> = (at + 1..at + 6)
        .map_while(|at| cardinal(joined(text, words, at)?))
        .collect();
    let value = match parts[..] {
        [] => return None,
        [hundredths, ..] if hundredths >= 10.0 => parts.iter().sum::<f64>() / 100.0,
        _ => parts.iter().rfold(0.0, |rest, digit| (digit + rest) / 10.0),
    };
    Some((value, at + 1 + parts.len()))
}

fn cardinal(word: &str) -> Option<f64> {
    position(SMALL, word).or_else(|| Some(20.0 + 10.0 * position(TENS, word)?))
}

fn scale(word: &str) -> Option<f64> {
    SCALES
        .iter()
        .find(|(names, _)| listed(names, word))
        .map(|(_, scale)| *scale)
}

/// The index of `word` in a list whose entries are separated by spaces.
pub fn position(list: &str, word: &str) -> Option<f64> {
    // Few words are in it, and this is the quicker way to tell.
    if !crate::text::words::listed(list, word) {
        return None;
    }
    list.split(' ')
        .position(|entry| entry == word)
        .map(|index| index as f64)
}
