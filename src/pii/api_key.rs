//! Keys, tokens and passwords: by a vendor's prefix, by their form, or by the name they are given.

use std::ops::Range;

use super::census::Census;
use super::cue::{
    backward, behind, byte, forward, is_in, is_word_byte, slice, tokens, words_before,
};
use super::{Detection, Kind};

/// Each is followed by at least [`MIN_RANDOM`] random characters.
const PREFIXES: &str = "sk- sk_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ \
    glpat- xoxb- xoxp- xoxa- xoxs- xapp- AKIA ASIA AIza ya29. GOCSPX- hf_ gsk_ xai- pplx- r8_ \
    lsv2_ ls__ npm_ pypi- dop_v1_ shpat_ shpss_ sq0atp- sq0csp- SG. dckr_pat_ lin_api_ nvapi- \
    adj_";

const MIN_RANDOM: usize = 12;
const MIN_PASSWORD: usize = 7;

/// Whatever [`scan`] finds is in a URL, mixes its characters, or is longer than [`MIN_RANDOM`].
pub fn may_find(has: &Census) -> bool {
    has.at_signs > 0 || has.longest_mixed_word >= MIN_PASSWORD || has.longest_word > MIN_RANDOM
}

pub fn scan(text: &[u8]) -> Vec<Detection> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for token in tokens(text, is_token_byte) {
        if found.last().is_some_and(|taken| token.start < taken.end) {
            continue;
        }
        let rules = [private_key, url_credentials, prefixed, named];
        found.extend(rules.iter().find_map(|rule| rule(text, &token)));
    }
    found
        .into_iter()
        .map(|span| Kind::ApiKey.at(span))
        .collect()
}

#[inline(always)]
fn is_token_byte(byte: u8) -> bool {
    is_word_byte(byte) || matches!(byte, b'_' | b'-' | b'.')
}

/// Words, `YOUR_API_KEY` and `xxxxxxxx` stand in for a key; a real one mixes its characters.
pub fn looks_random(token: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| token.iter().any(class);
    let case_changes = token.windows(2).filter(|pair| {
        matches!(pair, [lower, upper] if lower.is_ascii_lowercase() && upper.is_ascii_uppercase())
    });
    has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)
        || case_changes.count() * 6 > token.len()
}

fn prefixed(text: &[u8], token: &Range<usize>) -> Option<Range<usize>> {
    let start = forward(text, token.start, |b| b"_-.".contains(&b));
    let span = start..backward(text, token.end, |b| b == b'.');
    let written = slice(text, span.clone());
    if written.len() < MIN_RANDOM {
        return None;
    }
    let is_jwt = written.starts_with(b"eyJ") && written.iter().filter(|&&b| b == b'.').count() >= 2;
    let has_prefix = PREFIXES.split(' ').any(|prefix| {
        written
            .strip_prefix(prefix.as_bytes())
            .is_some_and(|rest| match prefix {
                "AKIA" | "ASIA" => {
                    rest.len() == 16
                        && rest
                            .iter()
                            .all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
                }
                _ => rest.len() >= MIN_RANDOM && (looks_random(rest) || is_one_long_word(rest)),
            })
    });
    (is_jwt || has_prefix).then_some(span)
}

/// Whether the token's last part is too long for a word and isn't one character repeated.
fn is_one_long_word(token: &[u8]) -> bool {
    let last = slice(
        token,
        backward(token, token.len(), is_word_byte)..token.len(),
    );
    last.len() >= 20 && last.iter().any(|b| Some(b) != last.first())
}

/// A PEM block, to its end line or, if it was cut short, to the end of its Base64.
fn private_key(text: &[u8], token: &Range<usize>) -> Option<Range<usize>> {
    const FENCE: &[u8] = b"-----";
    if !slice(text, token.clone()).ends_with(b"-----BEGIN") {
        return None;
    }
    let title = |from| forward(text, from, |b| b.is_ascii_uppercase() || b == b' ');
    let title_end = title(token.end);
    if !slice(text, token.end..title_end)
        .windows(11)
        .any(|words| words == b"PRIVATE KEY")
    {
        return None;
    }
    let body = forward(text, title_end, |b| b == b'-');
    let is_base64 = |b| is_word_byte(b) || b"+/=".contains(&b);
    let mut stop = body;
    // The headers of an encrypted key hold single dashes.
    while stop < text.len() && slice(text, stop..stop + FENCE.len()) != FENCE {
        stop += 1;
    }
    let end = if slice(text, stop..text.len()).starts_with(b"-----END") {
        forward(text, title(stop + FENCE.len()), |b| b == b'-')
    } else {
        let lines = tokens(slice(text, body..stop), is_base64);
        body + lines.take_while(|line| line.len() >= 16).last()?.end
    };
    Some(token.end - b"-----BEGIN".len()..end)
}

/// The `user:password` of a URL.
fn url_credentials(text: &[u8], token: &Range<usize>) -> Option<Range<usize>> {
    let start = token.end + 3;
    if slice(text, token.end..start) != b"://" {
        return None;
    }
    let end = forward(text, start, |b| {
        b.is_ascii_graphic() && !b"/\"<>[]{},".contains(&b)
    });
    let length = slice(text, start..end).iter().rposition(|&b| b == b'@')?;
    let credentials = slice(text, start..start + length);
    let has_password = credentials.contains(&b':') && !credentials.ends_with(b":");
    (has_password || length >= 16 && looks_random(credentials)).then_some(start..start + length)
}

/// A value after "Bearer", `api_key=`, "password:" and the like.
fn named(text: &[u8], token: &Range<usize>) -> Option<Range<usize>> {
    let mut words = words_before(slice(text, 0..token.end), token.end);
    let name = words.next().filter(|name| name.len() >= 3)?;
    let is_password = is_in("password passwd pwd passphrase", name);
    let is_scheme = is_in("bearer basic", name);
    let in_query = matches!(behind(text, token.start, 1), b'?' | b'&');
    let is_key = is_in("token secret apikey", name)
        || is_in("key", name)
            && (in_query
                || words
                    .next()
                    .is_some_and(|w| is_in("api secret access private auth subscription", w)));
    if !(is_password || is_scheme || is_key) || behind(text, token.end, 1) == b'.' {
        return None;
    }
    let is_link = |b| b" \t:=\"'`*".contains(&b);
    let mut start = forward(text, token.end, is_link);
    if slice(text, start..start + 2) == b"is" && is_link(byte(text, start + 2)) {
        start = forward(text, start + 2, is_link);
    }
    let symbols: &[u8] = if is_password {
        b"+/=~!@#$%&*?"
    } else {
        b"+/=~"
    };
    // Bounded, because a refused value is read again from the next name inside it.
    let window = slice(text, 0..text.len().min(start + 64));
    let keep = |b| is_token_byte(b) || symbols.contains(&b);
    let value = slice(text, start..forward(window, start, keep));
    let long_enough = value.len() >= if is_password { MIN_PASSWORD } else { 16 };
    let plausible = match name {
        _ if is_in("basic", name) => is_in("authorization", words.next()?),
        _ => looks_random(value) && !value.starts_with(b"$"),
    };
    (long_enough && plausible)
        .then(|| start..backward(text, forward(text, start, keep), |b| b".*?".contains(&b)))
}
