//! Decides what `allow` exempts: whole kinds, and values however they are spelt.
//!
//! An entry that is almost a kind is refused. Taken as a value it would exempt nothing, and the
//! failure would not say why.

use super::Kind;
use super::canonical::covers;
use super::kind::squeezed;

/// Other words for each kind, without separators.
const SYNONYMS: [(Kind, &str); 10] = [
    (Kind::Email, "emailaddress mail"),
    (Kind::Phone, "phonenumber telephone tel mobile"),
    (
        Kind::Card,
        "creditcard cardnumber creditcardnumber paymentcard cc",
    ),
    (Kind::Iban, "ibancode bankaccount"),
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

/// The kinds and values that a check lets through.
#[derive(Default)]
pub struct AllowList {
    kinds: Vec<Kind>,
    values: Vec<String>,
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
                list.values.push(entry.clone());
            }
        }
        Ok(list)
    }

    pub fn allows_kind(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    pub fn allows(&self, kind: Kind, value: &str) -> bool {
        self.allows_kind(kind)
            || self
                .values
                .iter()
                .any(|allowed| covers(kind, allowed, value))
    }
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
