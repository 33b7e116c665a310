//! IPv4 and IPv6 addresses that could point at someone's machine.
//!
//! Loopback, unspecified and netmask addresses are the same everywhere, so they don't count.
//! Four dotted numbers are also how versions and sections are written; the nearest cue decides.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use std::str::FromStr;

use super::cue::{
    backward, behind, byte, forward, is_in, is_word_byte, slice, tokens, words_before,
};
use super::{Detection, Kind};

const ADDRESS_CUES: &str = "ip ips ipv4 address addresses addr host server client dns gateway \
    router ping login logged connection connected http https";

const VERSION_CUES: &str = "version versions ver v release build firmware upgrade upgraded update \
    updated patch driver section clause chapter paragraph rule";

pub fn scan(text: &[u8]) -> Vec<Detection> {
    let candidates = tokens(text, |b| is_word_byte(b) || b == b':' || b == b'.');
    let mut found = Vec::new();
    for token in candidates {
        match v6(text, &token) {
            Some(span) => found.push(span),
            None => found.extend(v4_within(text, &token)),
        }
    }
    found
        .into_iter()
        .map(|span| Kind::IpAddress.at(span))
        .collect()
}

fn parse<T: FromStr>(text: &[u8], span: &Range<usize>) -> Option<T> {
    std::str::from_utf8(slice(text, span.clone()))
        .ok()?
        .parse()
        .ok()
}

fn v6(text: &[u8], token: &Range<usize>) -> Option<Range<usize>> {
    let first_colon = token.start + slice(text, token.clone()).iter().position(|&b| b == b':')?;
    let end = backward(text, token.end, |b| b == b'.');
    // A label may be joined on in front ("ip:2001:db8::1"), and a colon behind.
    let spans = [
        token.start..end,
        first_colon + 1..end,
        token.start..end.saturating_sub(1),
    ];
    spans.into_iter().find(|span| {
        let written = slice(text, span.clone());
        let groups = written
            .split(|&b| b == b':')
            .filter(|group| !group.is_empty());
        // `a[1::2]` and `Face::add` parse too.
        parse::<Ipv6Addr>(text, span).is_some()
            && written.iter().any(u8::is_ascii_digit)
            && groups.clone().count() >= 2
            && groups.clone().any(|group| group.len() == 4)
            && (span.end == end || byte(text, span.end) == b':')
    })
}

fn v4_within(text: &[u8], token: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let offset = token.start;
    tokens(slice(text, token.clone()), |b| {
        b.is_ascii_digit() || b == b'.'
    })
    .filter_map(move |part| {
        let start = forward(text, offset + part.start, |b| b == b'.');
        let span = start..backward(text, offset + part.end, |b| b == b'.');
        is_v4(text, &span).then_some(span)
    })
}

fn is_v4(text: &[u8], span: &Range<usize>) -> bool {
    let Some(address) = parse::<Ipv4Addr>(text, span) else {
        return false;
    };
    let before = behind(text, span.start, 1);
    // "v1.2.3.4" and "Chrome/120.0.0.0".
    let joined = is_word_byte(before)
        || is_word_byte(byte(text, span.end))
        || before == b'/'
            && behind(text, span.start, 2).is_ascii_alphabetic()
            && address.octets()[2] == 0;
    if joined || matches!(address.octets(), [0 | 127 | 255, ..]) {
        return false;
    }
    let all_small = address.octets().iter().all(|&octet| octet < 10);
    let nearest_cue = words_before(text, span.start)
        .enumerate()
        .find_map(|(distance, word)| {
            let version = distance < 4 && is_in(VERSION_CUES, word);
            (version || is_in(ADDRESS_CUES, word)).then_some(!version)
        });
    nearest_cue.unwrap_or(!all_small)
}
