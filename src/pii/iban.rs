//! IBANs: a country's code, that country's length and a valid mod-97 checksum.

use super::cue::{behind, byte, is_word_byte, slice, tokens};
use super::digits::value;
use super::{Detection, Kind};

/// Each country of the IBAN registry, followed by its length.
const LENGTHS: &str = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 \
    CZ24 DE22 DJ27 DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 \
    HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 \
    ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 \
    SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30";

pub fn scan(text: &[u8]) -> Vec<Detection> {
    let mut found = Vec::new();
    let mut taken = 0;
    for digits in tokens(text, |b| b.is_ascii_digit()).filter(|digits| digits.len() >= 2) {
        let gap = usize::from(behind(text, digits.start, 1) == b' ');
        if let Some(start) = digits.start.checked_sub(2 + gap)
            && start >= taken
            && let Some(end) = end_of_iban(text, start)
        {
            found.push(Kind::Iban.at(start..end));
            taken = end;
        }
    }
    found
}

/// `start` is two bytes before the check digits, not counting a space.
fn end_of_iban(text: &[u8], start: usize) -> Option<usize> {
    let country = slice(text, start..start + 2);
    let after_label = slice(text, start.saturating_sub(4)..start).eq_ignore_ascii_case(b"iban");
    if !byte(text, start).is_ascii_alphabetic()
        || is_word_byte(behind(text, start, 1)) && !after_label
    {
        return None;
    }
    let mut entries = LENGTHS.as_bytes().chunks(5);
    let entry = entries.find(|entry| slice(entry, 0..2).eq_ignore_ascii_case(country))?;

    let (mut iban, mut at) = (Vec::new(), start);
    while iban.len() < value(slice(entry, 2..4)) as usize {
        at += (0..2)
            .take_while(|gap| b" -.\n".contains(&byte(text, at + gap)))
            .count();
        iban.push(char::from(byte(text, at)).to_digit(36)?);
        at += 1;
    }
    iban.rotate_left(4);
    let remainder = iban.iter().fold(0, |rest, &v| {
        (rest * if v < 10 { 10 } else { 100 } + v) % 97
    });
    (remainder == 1 && !is_word_byte(byte(text, at))).then_some(at)
}
