//! The kinds of personal data, and the names that users, judges and placeholders know them by.

use std::ops::Range;

use super::Detection;

/// What a value is. Only a judge finds `Name` and `Address`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Email,
    Phone,
    Card,
    Iban,
    NationalId,
    Passport,
    DriversLicense,
    IpAddress,
    ApiKey,
    Name,
    Address,
    Other,
    DateOfBirth,
    BankAccount,
}

impl Kind {
    pub const ALL: [Self; 14] = [
        Self::Email,
        Self::Phone,
        Self::Card,
        Self::Iban,
        Self::NationalId,
        Self::Passport,
        Self::DriversLicense,
        Self::IpAddress,
        Self::ApiKey,
        Self::Name,
        Self::Address,
        Self::Other,
        Self::DateOfBirth,
        Self::BankAccount,
    ];

    /// False for the kinds that a hosted judge knows only as `other`.
    pub fn is_hosted(self) -> bool {
        !matches!(self, Self::DateOfBirth | Self::BankAccount)
    }

    /// The name in a finding and in `allow`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// The kind in a sentence, with its article.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    /// Reads a kind's name in any case and with any separator: `ip_address`, `ipAddress`.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = squeezed(name);
        Self::ALL
            .into_iter()
            .find(|kind| squeezed(kind.name()) == name)
    }

    pub fn at(self, span: Range<usize>) -> Detection {
        Detection { kind: self, span }
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Email => ("email", "an email address"),
            Self::Phone => ("phone", "a phone number"),
            Self::Card => ("card", "a payment card number"),
            Self::Iban => ("iban", "an IBAN"),
            Self::NationalId => ("national_id", "a national identity number"),
            Self::Passport => ("passport", "a passport number"),
            Self::DriversLicense => ("drivers_license", "a driver's licence number"),
            Self::IpAddress => ("ip_address", "an IP address"),
            Self::ApiKey => ("api_key", "a key, token or password"),
            Self::Name => ("name", "a person's name"),
            Self::Address => ("address", "a street address"),
            Self::Other => ("other", "a personal detail"),
            Self::DateOfBirth => ("date_of_birth", "a date of birth"),
            Self::BankAccount => ("bank_account", "a bank account"),
        }
    }
}

pub(super) fn squeezed(name: &str) -> String {
    let mut name = name.to_ascii_lowercase();
    name.retain(|c| !matches!(c, '_' | '-' | ' ' | '\''));
    name
}
