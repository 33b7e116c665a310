//! The form that a value must have under each label.

use std::ops::Range;

use super::glossary::Meaning;
use super::labels::{Label, Labels};
use crate::pii::cue::{backward, behind, byte, forward, is_in, is_word_byte, slice, tokens};
use crate::pii::digits::{self, Number};
use crate::pii::{Detection, Kind, OPAQUE, api_key, card, id_by_cue, phone};

const MIN_PASSWORD: usize = 6;

/// Every stretch that could be a password, without the emphasis and the full stop around it.
pub fn password_tokens(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_part = |b: u8| b.is_ascii_graphic() && !b"\"'`|,:;=()".contains(&b) && b != OPAQUE;
    let spans = tokens(text, is_part).map(|token| {
        let start = forward(text, token.start, |b| b == b'*').min(token.end);
        start..backward(text, token.end, |b| b".*?".contains(&b)).max(start)
    });
    spans.filter(|span| span.len() >= 3)
}

pub fn passwords(text: &[u8], labels: &Labels) -> Vec<Detection> {
    let spans = password_tokens(text).filter_map(|span| {
        let (written, label) = (slice(text, span.clone()), labels.of(span.start)?);
        let is_number = written.iter().all(u8::is_ascii_digit) && label.is_direct;
        let fits = match label.meaning {
            Meaning::Pin => is_number && written.len() <= 8,
            Meaning::Password if is_quoted(text, &span) && label.link == Some(Meaning::Is) => {
                written.len() >= 8 && !is_placeholder(written) && label.is_direct
                    || is_password(written)
            }
            Meaning::Password if is_number => written.len() >= 4 && label.link != Some(Meaning::At),
            Meaning::Password if label.is_direct || label.link == Some(Meaning::Is) => {
                is_password(written)
            }
            // "Reset to Maple42" gives one, and "stored with Argon2id" does not.
            Meaning::Password => {
                label.link.is_some()
                    && is_password(written)
                    && written.iter().filter(|b| !b.is_ascii_alphabetic()).count() > 1
            }
            _ => false,
        };
        (fits && !is_measure(labels, &span)).then_some(span)
    });
    spans.map(|span| Kind::ApiKey.at(span)).collect()
}

/// Quotes make a password of a plain word, but not in JSON, where every string has them.
fn is_quoted(text: &[u8], span: &Range<usize>) -> bool {
    let mark = behind(text, span.start, 1);
    let before = backward(text, span.start.saturating_sub(1), |b| b" :".contains(&b));
    b"\"`".contains(&mark) && byte(text, span.end) == mark && behind(text, before, 1) != b'"'
}

pub fn is_password(written: &[u8]) -> bool {
    let inner = slice(written, 0..written.len() - 1);
    let is_mixed = api_key::looks_random(written)
        && written.iter().any(|b| !b.is_ascii_alphabetic())
        || inner.iter().any(|b| b"!#$%&?".contains(b)) && inner.iter().any(u8::is_ascii_alphabetic);
    let is_link = written.contains(&b'/')
        || written
            .windows(2)
            .any(|pair| matches!(pair, [b'.', b'a'..=b'z']));
    let is_time = written.starts_with(b"20") && byte(written, 4) == b'-';
    written.len() >= MIN_PASSWORD
        && is_mixed
        && !(is_specification(written) || is_link || is_time || is_placeholder(written))
}

/// "12-character" and "AES-256" describe a password.
pub fn is_specification(written: &[u8]) -> bool {
    let all = |part: &[u8], class: fn(&u8) -> bool| part.iter().all(class);
    match written.split(|&b| b == b'-').collect::<Vec<_>>()[..] {
        [count, unit] if all(unit, u8::is_ascii_lowercase) => {
            count.len() <= 3 && all(count, u8::is_ascii_digit)
        }
        [cipher, bits] => {
            [cipher.len(), bits.len()] == [3, 3]
                && all(cipher, u8::is_ascii_uppercase)
                && all(bits, u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// `PASSWORD`, `your_password`, `$DB_PASS`, `<secret>` and `****` only show where one goes.
pub fn is_placeholder(written: &[u8]) -> bool {
    let lower = written.to_ascii_lowercase();
    let is_word = |b: &u8| b.is_ascii_alphabetic() || b"_-".contains(b);
    let names_itself = |words: &str| {
        words
            .split(' ')
            .any(|word| lower.ends_with(word.as_bytes()))
    };
    let is_shouted = !written.iter().any(u8::is_ascii_lowercase);
    match written {
        [b'<' | b'{' | b'[', ..] | [b'$', b'{', ..] | b"%s" => true,
        [b'$' | b'%', name @ .., _] if name.iter().all(is_word) => true,
        _ if written.iter().all(|b| b"*xX.^".contains(b)) => true,
        _ => {
            written.iter().all(is_word)
                && (names_itself("password passwd pwd passwort contrasena motdepasse _here -here")
                    || is_in("pass pw redacted required optional", written)
                    || is_shouted && names_itself("pass secret token key"))
        }
    }
}

/// Identity documents and bank accounts.
pub fn codes(text: &[u8], labels: &Labels) -> Vec<Detection> {
    let has_routing = labels
        .from(0)
        .iter()
        .any(|term| term.meaning == Meaning::Routing);
    let label = |start| {
        labels
            .of(start)
            .filter(|label| label.is_direct || label.link == Some(Meaning::Is))
    };
    let mut found = id_by_cue::scan_with(text, &|start| match label(start)?.meaning {
        Meaning::Id => Some(Kind::NationalId),
        Meaning::Health => Some(Kind::Other),
        Meaning::Passport => Some(Kind::Passport),
        Meaning::Licence => Some(Kind::DriversLicense),
        Meaning::Bank | Meaning::Routing => Some(Kind::BankAccount),
        Meaning::Account => has_routing.then_some(Kind::BankAccount),
        _ => None,
    });
    found.retain(|Detection { span, .. }| {
        behind(text, span.start, 1) != b'$' && !is_measure(labels, span)
    });
    // A routing code names only a bank, unless an account comes with it.
    let is_routing = |Detection { span, .. }: &Detection| {
        let mut next = tokens(slice(text, span.end..text.len().min(span.end + 12)), |b| {
            b.is_ascii_digit()
        });
        let runs_on = span.len() > 13 || next.any(|digits| digits.len() >= 7 && digits.start <= 3);
        label(span.start).is_some_and(|label| label.meaning == Meaning::Routing) && !runs_on
    };
    if found
        .iter()
        .all(|code| code.kind != Kind::BankAccount || is_routing(code))
    {
        found.retain(|code| code.kind != Kind::BankAccount);
    }
    found
}

/// A vehicle's plate: a few groups of capitals and digits, with some of each.
pub fn plates(text: &[u8], labels: &Labels) -> Vec<Detection> {
    let count = |span: &Range<usize>, class: fn(&u8) -> bool| {
        slice(text, span.clone())
            .iter()
            .filter(|b| class(b))
            .count()
    };
    let mut groups = Vec::from_iter(tokens(text, is_word_byte));
    groups.retain(|group| count(group, u8::is_ascii_lowercase) == 0);
    let runs = groups.chunk_by(|a, b| matches!(slice(text, a.end..b.start), b" " | b"-"));
    let spans = runs.filter_map(|run| Some(run.first()?.start..run.last()?.end));
    let is_plate = |span: &Range<usize>| {
        let classes = [u8::is_ascii_uppercase, u8::is_ascii_digit];
        let [letters, digits] = classes.map(|class| count(span, class));
        letters.min(digits) > 0
            && (6..=9).contains(&(letters + digits))
            && labels.direct(span.start) == Some(Meaning::Plate)
    };
    spans
        .filter(is_plate)
        .map(|span| Kind::Other.at(span))
        .collect()
}

/// A UK sort code and account number need no label when they stand together.
pub fn sorted_accounts(text: &[u8], labels: &Labels) -> Vec<Detection> {
    let spans = digits::find(text, 14, |number| {
        let is_pair = number.layout == [2, 2, 2, 8]
            && !number.is_joined_by(b'-')
            && number.gaps().next() == Some(b"-");
        let is_harmless = labels
            .direct(number.span.start)
            .is_some_and(Meaning::is_harmless);
        (is_pair && number.opens_run && !is_harmless).then(|| number.span.clone())
    });
    spans
        .into_iter()
        .map(|span| Kind::BankAccount.at(span))
        .collect()
}

pub fn cards(text: &[u8], labels: &Labels) -> Vec<Detection> {
    let spans = digits::find(text, card::MIN_DIGITS, |number| {
        let is_card = labels.of(number.span.start)?.meaning == Meaning::Card;
        (is_card && card::passes_luhn(number.digits)).then(|| number.span.clone())
    });
    spans.into_iter().map(|span| Kind::Card.at(span)).collect()
}

pub fn phones(text: &[u8], labels: &Labels) -> Vec<Detection> {
    let last = std::cell::Cell::new(None::<usize>);
    let spans = digits::find(text, 5, |number| {
        let start = number.span.start;
        // The next of a list has the label of the first.
        let is_listed = last.get().is_some_and(|end| {
            start <= end + 8
                && labels
                    .within(&(end..start))
                    .iter()
                    .all(|term| matches!(term.meaning, Meaning::And | Meaning::Stop))
        });
        let listed = is_listed.then_some(Label {
            meaning: Meaning::Phone,
            is_direct: false,
            link: Some(Meaning::Is),
        });
        let is_phone = number.opens_run
            && phone::is_possible(text, number)
            && !is_measure(labels, &number.span)
            && is_phone(text, number, labels.of(start).or(listed));
        is_phone
            .then(|| phone::whole(text, number))
            .inspect(|span| last.set(Some(span.end)))
    });
    spans.into_iter().map(|span| Kind::Phone.at(span)).collect()
}

fn is_phone(text: &[u8], number: &Number, label: Option<Label>) -> bool {
    let (length, groups) = (number.digits.len(), number.layout.len());
    let is_plain = !phone::is_quantity(number) && !phone::is_date(number);
    // Chinese and Japanese mobile numbers are written with no gaps, even to the words beside them.
    let is_mobile = matches!(
        number.digits,
        [b'1', b'3'..=b'9', ..] | [b'0', b'7'..=b'9', b'0', ..]
    ) && length == 11
        && (number.layout == [3, 4, 4]
            || (1..=2).any(|back| behind(text, number.span.start, back) == OPAQUE));
    match label {
        Some(Label {
            meaning: Meaning::Phone,
            is_direct: true,
            link,
        }) => {
            let is_spaced =
                groups > 1 && number.is_joined_by(b' ') && !number.digits.ends_with(b"000");
            let is_short =
                length < 7 && (number.digits.ends_with(b"00") || length < 6 && link.is_some());
            !is_short
                && (is_plain
                    || is_spaced
                    || length == 10 && link != Some(Meaning::At) && groups == 1)
        }
        Some(Label {
            meaning: Meaning::Phone,
            link: Some(_),
            ..
        }) => is_plain && length >= if groups > 1 { 7 } else { 9 },
        Some(Label {
            meaning: Meaning::Person | Meaning::Name,
            link: Some(link),
            ..
        }) => {
            is_mobile
                || is_plain && length >= 9 && groups >= if link == Meaning::At { 2 } else { 3 }
        }
        Some(label) if label.is_direct && label.meaning != Meaning::Person => false,
        _ => is_mobile,
    }
}

pub fn is_measure(labels: &Labels, span: &Range<usize>) -> bool {
    let next = labels.from(span.end).first();
    next.is_some_and(|term| term.meaning == Meaning::Unit && term.span.start <= span.end + 1)
}
