//! Replaces keys and personal data with placeholders such as `[EMAIL_1]`.
//!
//! One redactor serves all the texts of a verdict, or of a test. It remembers each value, so the value keeps
//! its placeholder and is hidden again where no rule would see it, as when a judge repeats a
//! passport number without its label.

mod split;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::canonical::{TITLES, canonical};
use super::copies::{self, Secret};
use super::cue::is_in;
use super::fold::Folded;
use super::known::Known;
use super::{KEY_SCANNER, Kind, SCANNERS, Shifts, by_span, cut, detect_with, is_measure, secret};

/// A placeholder can bring a cue within reach of a number, so a changed text is read again.
const MAX_PASSES: usize = 4;

/// Bytes on each side of a quote that are compared before a text counts as seen before.
const FINGERPRINT: usize = 256;

/// In bytes. A value past this may be too long for [`Known`], and is found only as written.
const LONG_VALUE: usize = 400;

/// Stands for any part of a secret text. It has no number, since two parts may overlap.
const SECRET: &str = "[SECRET]";
const SECRET_ID: usize = usize::MAX;

/// A span to hide, and the index of its placeholder.
type Hit = (Range<usize>, usize);

/// Hides the given keys, what the rules find, and what it was told about.
pub struct Redactor {
    secrets: Vec<String>,
    keep_pii: bool,
    placeholders: Vec<String>,
    ids: HashMap<(Kind, String), usize>,
    counts: [usize; Kind::ALL.len()],
    known: Known,
    long: Vec<(String, usize)>,
    /// Like keys, these are hidden even where PII is kept.
    secret_texts: Vec<Secret>,
    /// Texts that quotes were cut from, by address and length, with what the rules found.
    scanned: HashMap<(usize, usize), (String, Vec<Hit>)>,
}

impl Redactor {
    /// With `keep_pii`, only keys are hidden.
    pub fn new(secrets: &[String], keep_pii: bool) -> Self {
        Self {
            secrets: secrets
                .iter()
                .map(|secret| secret.trim().to_owned())
                .collect(),
            keep_pii,
            placeholders: Vec::new(),
            ids: HashMap::new(),
            counts: Default::default(),
            known: Known::default(),
            long: Vec::new(),
            secret_texts: Vec::new(),
            scanned: HashMap::new(),
        }
    }

    pub fn add_secrets<'a>(&mut self, secrets: impl Iterator<Item = &'a String>) {
        for secret in secrets.map(|secret| secret.trim()) {
            if !self.secrets.iter().any(|known| known == secret) {
                self.secrets.push(secret.to_owned());
            }
        }
    }

    pub fn keep_pii(&mut self, keep: bool) {
        self.keep_pii = keep;
    }

    /// One with the same keys, that has learnt nothing and keeps no PII.
    pub fn renewed(&self) -> Self {
        Self::new(&self.secrets, false)
    }

    /// Hides from now on a value that a check found, and the parts that would give it away.
    ///
    /// `kind` is a [`Kind`]'s name or [`copies::KIND`]; any other counts as `other`.
    pub fn learn(&mut self, kind: &str, value: &str) {
        if kind == copies::KIND {
            return self.learn_secret(value);
        }
        let kind = Kind::from_name(kind).unwrap_or(Kind::Other);
        if self.keep_pii && kind != Kind::ApiKey {
            return;
        }
        let id = self.remember(kind, value);
        // `remember` leaves out a short secret, such as a PIN, which no rule here would find again.
        for part in telling_parts(kind, value).into_iter().chain([value]) {
            self.known.add(part, id);
        }
        if value.len() > LONG_VALUE {
            self.long.push((value.to_owned(), id));
        }
    }

    fn learn_secret(&mut self, text: &str) {
        let is_new = |new: &Secret| !self.secret_texts.iter().any(|old| old.is_same(new));
        let Some(secret) = Secret::new(text).filter(is_new) else {
            return;
        };
        self.secret_texts.push(secret);
        self.scanned.clear();
        // A code inside it is too short to count as a copy, and so is a start that a runner cut.
        for value in copies::codes(text).chain([text]) {
            self.known.add(value, SECRET_ID);
        }
    }

    /// Each placeholder made so far, in order, with the kind and canonical form of its value.
    pub fn legend(&self) -> Vec<(String, String, String)> {
        let mut legend = vec![Default::default(); self.placeholders.len()];
        for ((kind, key), &id) in &self.ids {
            if let (Some(entry), Some(shown)) = (legend.get_mut(id), self.placeholders.get(id)) {
                *entry = (shown.clone(), kind.name().to_owned(), key.clone());
            }
        }
        legend
    }

    /// This redactor's placeholder for a value of another's legend.
    pub fn placeholder(&mut self, kind: &str, key: &str) -> String {
        let id = self.id_of(Kind::from_name(kind).unwrap_or(Kind::Other), key.to_owned());
        self.shown(id).to_owned()
    }

    /// Returns `text` with every value replaced. Redacting the result changes nothing.
    pub fn redact(&mut self, text: &str) -> String {
        self.in_passes(text, false).0
    }

    /// As [`Self::redact`], for a text in which a runner may have cut a value short.
    pub fn redact_recorded(&mut self, text: &str) -> (String, Shifts) {
        self.in_passes(text, true)
    }

    /// Learns the values in `text`, and says whether [`Self::redact_recorded`] may change it.
    pub fn read(&mut self, text: &str) -> bool {
        self.redact(text) != text || cut::stubs(text).next().is_some()
    }

    /// Replaces only what is known already, in a text that the rules have read before.
    pub fn hide_known(&self, text: &str) -> String {
        let mut hits = self.all_by_memory(text);
        hits.extend(cut::stubs(text).filter_map(|stub| self.cut_by_memory(text, &stub)));
        self.render(text, 0..text.len(), &hits)
    }

    /// As [`Self::hide_known`], for a text that may keep its personal data.
    pub fn hide_secrets(&self, text: &str) -> String {
        let mut hits = self.all_by_memory(text);
        hits.retain(|&(_, id)| id == SECRET_ID);
        self.render(text, 0..text.len(), &hits)
    }

    fn in_passes(&mut self, text: &str, may_be_cut: bool) -> (String, Shifts) {
        let (mut text, mut shifts) = (text.to_owned(), Shifts::default());
        for pass in 0..MAX_PASSES {
            let mut hits = self.by_rule(&text);
            hits.extend(self.all_by_memory(&text));
            if may_be_cut && pass == 0 {
                let cut = self.by_cut(&text, &hits);
                hits.splice(..0, cut);
            }
            if hits.is_empty() {
                break;
            }
            let shown = |(span, id)| (span, self.shown(id));
            shifts.add_pass(&text, merged(&hits).into_iter().map(shown));
            text = self.render(&text, 0..text.len(), &hits);
        }
        (text, shifts)
    }

    /// Returns `text[span]` redacted. A value that crosses an edge is replaced whole.
    ///
    /// The rules read a text once, however many quotes are cut from it.
    pub fn redact_span(&mut self, text: &str, span: Range<usize>) -> String {
        let span = widen(text, &span, 0);
        let key = (text.as_ptr().addr(), text.len());
        // The address alone could belong to an earlier text that has since been freed.
        let around = widen(text, &span, FINGERPRINT);
        let is_same =
            |(seen, _): &(String, _)| seen.get(around.clone()) == text.get(around.clone());
        if !self.scanned.get(&key).is_some_and(is_same) {
            let hits = merged(&[self.by_rule(text), self.by_copy(text)].concat());
            self.scanned.insert(key, (text.to_owned(), hits));
        }
        let all = self.scanned.get(&key).map_or(&[][..], |(_, hits)| hits);
        let first = all.partition_point(|(hit, _)| hit.end <= span.start);
        let inside = all
            .iter()
            .skip(first)
            .take_while(|(hit, _)| hit.start < span.end);
        let mut hits: Vec<Hit> = inside.cloned().collect();
        hits.extend(self.by_memory(text, widen(text, &span, self.known.longest() * 2 + 64)));
        // The quote may itself be a value that was found inside a longer word.
        hits.extend(self.by_memory(text, span.clone()));
        self.render(text, span, &hits)
    }

    fn by_rule(&mut self, text: &str) -> Vec<Hit> {
        let mut folded = Folded::new(text);
        let secrets = self
            .secrets
            .iter()
            .flat_map(|key| secret::find(key, text, &folded));
        let mut found: Vec<_> = secrets.map(|span| Kind::ApiKey.at(span)).collect();
        let scanners = if self.keep_pii {
            &[KEY_SCANNER][..]
        } else {
            &SCANNERS
        };
        found.extend(detect_with(scanners, &mut folded));
        found.retain(|found| !is_in_placeholder(text, &found.span));
        let found = by_span(&found, |found| &found.span);
        let hits = found.into_iter().map(|found| {
            let value = text.get(found.span.clone()).unwrap_or_default();
            (found.span, self.remember(found.kind, value))
        });
        hits.collect()
    }

    fn by_memory(&self, text: &str, window: Range<usize>) -> Vec<Hit> {
        let found = self
            .known
            .find(text.get(window.clone()).unwrap_or_default());
        let hits = found
            .into_iter()
            .map(|(span, id)| (window.start + span.start..window.start + span.end, id));
        hits.filter(|(span, _)| !is_in_placeholder(text, span) && !is_measure(text, span))
            .collect()
    }

    /// As [`Self::by_memory`] over the whole text, with the long values.
    fn all_by_memory(&self, text: &str) -> Vec<Hit> {
        let mut hits = self.by_memory(text, 0..text.len());
        for (value, id) in &self.long {
            let places = text.match_indices(value.as_str());
            hits.extend(places.map(|(start, _)| (start..start + value.len(), *id)));
        }
        hits.extend(self.by_copy(text));
        hits
    }

    fn by_copy(&self, text: &str) -> Vec<Hit> {
        let found = copies::find(&self.secret_texts, text).into_iter().flatten();
        let spans = found.map(|copy| copy.span);
        let new = spans.filter(|span| !is_in_placeholder(text, span));
        new.map(|span| (span, SECRET_ID)).collect()
    }

    /// The start of a known value before an ellipsis.
    fn cut_by_memory(&self, text: &str, stub: &cut::Stub) -> Option<Hit> {
        let least = if stub.is_runners { 3 } else { 5 };
        let (from, id) = self.known.find_start(stub.text, least)?;
        Some((stub.tail(from), id)).filter(|(span, _)| !is_in_placeholder(text, span))
    }

    fn by_cut(&mut self, text: &str, hits: &[Hit]) -> Vec<Hit> {
        let ends: HashSet<usize> = hits.iter().map(|(span, _)| span.end).collect();
        let hit = |stub: cut::Stub| {
            self.cut_by_memory(text, &stub).or_else(|| {
                let by_secret = stub.by_secret(&self.secrets);
                let by_form = || {
                    stub.by_form(self.keep_pii)
                        .filter(|it| !ends.contains(&it.span.end))
                };
                let found = by_secret.or_else(by_form)?;
                let value = text.get(found.span.clone())?;
                // A fragment is not remembered, since whole texts may share it by chance.
                let id = self.id_of(found.kind, canonical(found.kind, value));
                Some((found.span, id))
            })
        };
        cut::stubs(text).filter_map(hit).collect()
    }

    /// The id of the value's placeholder, which is made on first sight.
    fn id_of(&mut self, kind: Kind, key: String) -> usize {
        let next = self.placeholders.len();
        let id = *self.ids.entry((kind, key)).or_insert(next);
        if let (true, Some(count)) = (id == next, self.counts.get_mut(kind as usize)) {
            *count += 1;
            self.placeholders
                .push(format!("[{}_{count}]", kind.name().to_ascii_uppercase()));
        }
        id
    }

    fn remember(&mut self, kind: Kind, value: &str) -> usize {
        let mut key = canonical(kind, value);
        if kind == Kind::Phone && key.starts_with('1') && key.len() == 11 {
            key.remove(0);
        }
        let id = self.id_of(kind, key);
        // A dummy key, or the "user:pass" of a URL, is also ordinary words.
        let has_digit = value.len() >= 6 && value.contains(|c: char| c.is_ascii_digit());
        // A JSON value is read with spaces for its underscores, and a reason may quote it so.
        let is_passphrase = value.len() >= 16 && value.contains('_');
        if kind != Kind::ApiKey || has_digit || is_passphrase {
            self.known.add(value, id);
        }
        id
    }

    fn shown(&self, id: usize) -> &str {
        self.placeholders.get(id).map_or(SECRET, String::as_str)
    }

    fn render(&self, text: &str, span: Range<usize>, hits: &[Hit]) -> String {
        let (mut shown, mut at) = (String::new(), span.start);
        for (hit, id) in merged(hits) {
            if hit.start.max(span.start) < hit.end.min(span.end) {
                shown.push_str(text.get(at..hit.start).unwrap_or_default());
                shown.push_str(self.shown(id));
                at = hit.end;
            }
        }
        shown + text.get(at..span.end).unwrap_or_default()
    }
}

/// Sorts hits and joins those that overlap. The longest at a place, then the first, names them.
fn merged(hits: &[Hit]) -> Vec<Hit> {
    let mut hits = by_span(hits, |(span, _)| span);
    hits.dedup_by(|(later, _), (kept, _)| {
        let overlaps = later.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(later.end);
        }
        overlaps
    });
    hits
}

/// The span with `margin` on each side, inside the text and on character boundaries.
fn widen(text: &str, span: &Range<usize>, margin: usize) -> Range<usize> {
    let is_boundary = |index: &usize| text.is_char_boundary(*index);
    let start = span.start.saturating_sub(margin).min(text.len());
    let end = span.end.saturating_add(margin).max(start);
    (0..=start).rfind(is_boundary).unwrap_or(0)
        ..(end..text.len()).find(is_boundary).unwrap_or(text.len())
}

/// Whether the span starts or ends inside a placeholder that is already in the text.
fn is_in_placeholder(text: &str, span: &Range<usize>) -> bool {
    let bytes = text.as_bytes();
    let inside = |b: &&u8| b.is_ascii_uppercase() || b.is_ascii_digit() || **b == b'_';
    let covers = |index: usize| {
        let (before, after) = bytes.split_at_checked(index)?;
        let start = index - before.iter().rev().take(24).take_while(inside).count();
        let end = index + after.iter().take(24).take_while(inside).count();
        let word = text
            .get(start.checked_sub(1)?..=end)?
            .strip_prefix('[')?
            .strip_suffix(']')?;
        let Some((kind, number)) = word.rsplit_once('_') else {
            return (text.get(start - 1..=end)? == SECRET).then_some(Kind::Other);
        };
        // No count reaches seven digits, so `[PHONE_4155550173]` is still a phone number.
        Kind::from_name(kind).filter(|_| number.len() < 7 && number.parse::<u32>().is_ok())
    };
    covers(span.start).is_some() && covers(span.end).is_some()
}

/// Each word of a name, and the street of an address with and without its number.
fn telling_parts(kind: Kind, value: &str) -> Vec<&str> {
    match kind {
        Kind::Name => {
            let words = value.split(|c: char| c.is_whitespace() || "-,.()\"".contains(c));
            let words = words.map(|word| word.trim_end_matches("'s").trim_end_matches("\u{2019}s"));
            let is_title = |word: &str| is_in(TITLES, word.trim_end_matches('.').as_bytes());
            let untitled = value.split_once(' ').filter(|(first, _)| is_title(first));
            let is_particle = |word: &str| {
                word.len() <= 3
                    && value.contains(char::is_uppercase)
                    && !word.contains(char::is_uppercase)
                    && word.is_ascii()
            };
            words
                .filter(|word| !is_title(word) && !is_particle(word))
                .chain(untitled.map(|(_, name)| name))
                .collect()
        }
        Kind::Address => {
            let line = value.split([',', '\n']).next().unwrap_or_default();
            let street = line.trim_matches(|c: char| !c.is_alphabetic());
            [line, street]
                .into_iter()
                .filter(|part| part.contains(' ') || part.len() >= 8)
                .collect()
        }
        _ => Vec::new(),
    }
}
