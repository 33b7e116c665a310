//! Decides what `allow` exempts: whole kinds, email domains, and values however they are spelt.
//!
//! An entry that is almost a kind is refused. Taken as a value it would exempt nothing, and the
//! failure would not say why.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use adjudge_verdict::Error;

use super::canonical::{TITLES, canonical, lower};
use super::cue::is_in;
use super::kind::squeezed;
use super::{Kind, fold};

/// The kinds with a canonical form of their own, and one that stands for the rest.
const FORMS: [Kind; 5] = [
    Kind::ApiKey,
    Kind::Email,
    Kind::IpAddress,
    Kind::Phone,
    Kind::Other,
];

const MAX_ADDRESS_WORDS: usize = 24;

/// Other words for each kind, without separators.
const SYNONYMS: [(Kind, &str); 12] = [
    (Kind::Email, "emailaddress mail"),
    (Kind::Phone, "phonenumber telephone tel mobile"),
    (
        Kind::Card,
        "creditcard cardnumber creditcardnumber paymentcard cc",
    ),
    (Kind::Iban, "ibancode"),
    (Kind::BankAccount, "accountnumber sortcode routingnumber"),
    (Kind::DateOfBirth, "dob birthdate birthday"),
    (Kind::NationalId, "ssn usssn socialsecuritynumber nino id"),
    (Kind::Passport, "passportnumber"),
    (Kind::IpAddress, "ip ipv4 ipv6"),
    (Kind::ApiKey, "key secret token password"),
    (Kind::Name, "person personname fullname"),
    (Kind::Address, "streetaddress postaladdress street location"),
];

/// An `allow` entry that was probably meant as a kind.
#[derive(Debug, PartialEq, Eq)]
pub struct MisspeltKind {
    pub entry: String,
    pub meant: Kind,
}

impl From<MisspeltKind> for Error {
    fn from(MisspeltKind { entry, meant }: MisspeltKind) -> Self {
        let kinds = Kind::ALL.map(Kind::name).join(", ");
        Self::invalid(format!(
            "`allow` has \"{entry}\", which is not a kind. Did you mean \"{}\"? The kinds are: {kinds}.",
            meant.name()
        ))
    }
}

/// The kinds and values that a check lets through, indexed so that their number costs no time.
#[derive(Default)]
pub struct AllowList {
    kinds: Vec<Kind>,
    /// Each value as each of [`FORMS`] spells it.
    values: HashSet<(Kind, String)>,
    /// In lower case.
    domains: HashSet<String>,
    /// Phone numbers without what may be a country code.
    national: HashSet<String>,
    /// The words of each value that may be a name or an address.
    phrases: HashSet<Vec<String>>,
    /// The same, under each of their words.
    by_word: HashMap<String, Vec<Rc<[String]>>>,
}

impl AllowList {
    pub fn new(entries: &[String]) -> Result<Self, MisspeltKind> {
        let mut list = Self::default();
        for entry in entries {
            if let Some(kind) = Kind::from_name(entry) {
                list.kinds.push(kind);
            } else if let Some(meant) = nearest_kind(entry) {
                return Err(MisspeltKind {
                    entry: entry.clone(),
                    meant,
                });
            } else {
                list.add(entry);
            }
        }
        Ok(list)
    }

    fn add(&mut self, entry: &str) {
        let email = canonical(Kind::Email, entry);
        let domain = email.strip_prefix("*@").or(email.strip_prefix('@'));
        if let Some(domain) = domain {
            self.domains.insert(domain.to_owned());
            return;
        }
        self.values
            .extend(FORMS.map(|form| (form, canonical(form, entry))));
        self.national
            .extend(without_country_code(&canonical(Kind::Phone, entry)));
        if !entry.contains('@') {
            let words: Rc<[String]> = words(entry).into();
            for word in words.iter() {
                self.by_word
                    .entry(word.clone())
                    .or_default()
                    .push(words.clone());
            }
            self.phrases.insert(words.to_vec());
        }
    }

    /// A hosted judge calls a date of birth `other`, so that kind covers it.
    pub fn allows_kind(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind) || !kind.is_hosted() && self.kinds.contains(&Kind::Other)
    }

    /// A phone number may gain or lose its country code, and an address its later lines. A full
    /// name covers its parts, but a first name doesn't cover everyone who shares it.
    pub fn allows(&self, kind: Kind, value: &str) -> bool {
        let form = if FORMS.contains(&kind) {
            kind
        } else {
            Kind::Other
        };
        let key = canonical(form, value);
        let is_listed = |key: String| self.values.contains(&(form, key));
        let is_covered = match kind {
            Kind::Email => key
                .rsplit_once('@')
                .is_some_and(|(_, domain)| self.domains.contains(domain)),
            Kind::Phone => {
                self.national.contains(&key) || without_country_code(&key).any(is_listed)
            }
            Kind::Name => self.allows_name(words(value)),
            Kind::Address => self.allows_address(&words(value)),
            _ => false,
        };
        is_covered || is_listed(key) || self.allows_kind(kind)
    }

    fn allows_name(&self, mut name: Vec<String>) -> bool {
        name.retain(|word| word != "s" && !is_in(TITLES, word.as_bytes()));
        let mut entries = self.sharing(&name).iter();
        entries.any(|entry| !has_number(entry) && name.iter().all(|word| entry.contains(word)))
    }

    fn allows_address(&self, address: &[String]) -> bool {
        let mut parts =
            (2..=address.len().min(MAX_ADDRESS_WORDS)).flat_map(|length| address.windows(length));
        let holds = |entry: &Rc<[String]>| {
            has_number(entry) && entry.windows(address.len()).any(|part| part == address)
        };
        parts.any(|part| has_number(part) && self.phrases.contains(part))
            || address.len() >= 2 && self.sharing(address).iter().any(holds)
    }

    /// The entries that have the rarest of `words`.
    fn sharing(&self, words: &[String]) -> &[Rc<[String]>] {
        let entries = words
            .iter()
            .map(|word| self.by_word.get(word).map_or(&[][..], Vec::as_slice));
        entries
            .min_by_key(|entries| entries.len())
            .unwrap_or_default()
    }
}

fn without_country_code(number: &str) -> impl Iterator<Item = String> {
    let rests = (1..=3).filter_map(|code| number.get(code..));
    rests.filter(|rest| rest.len() >= 8).map(str::to_owned)
}

fn has_number(words: &[String]) -> bool {
    words.iter().any(|word| word.contains(char::is_numeric))
}

fn words(value: &str) -> Vec<String> {
    let read: String = fold::chars(value).map(|(c, _)| lower(c)).collect();
    let words = read.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn nearest_kind(entry: &str) -> Option<Kind> {
    let word = squeezed(entry);
    let singular = word.strip_suffix('s').unwrap_or(&word);
    let synonym = SYNONYMS
        .iter()
        .find(|(_, words)| words.split(' ').any(|w| w == word || w == singular));
    // "Emil" and "Carl" are people; "emial" and "EMIAL" are slips.
    let is_name = entry.starts_with(char::is_uppercase) && entry.contains(char::is_lowercase);
    synonym.map(|(kind, _)| *kind).or_else(|| {
        Kind::ALL.into_iter().find(|kind| {
            let name = squeezed(kind.name());
            let is_plural = singular == name || word.strip_suffix("es") == Some(&name);
            is_plural || !is_name && strsim::osa_distance(&word, &name) <= 1 + name.len() / 8
        })
    })
}
