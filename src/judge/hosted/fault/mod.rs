//! What went wrong with a request: passing trouble, an unusable reply or an error.
//!
//! Only an outage lets a test pass unchecked, so a failure counts as one only when it is known
//! to be passing trouble. Whatever is not recognised is an error.

use crate::judge::trail::FailureReason;
use crate::text::words::listed;
use adjudge_verdict::{Code, Error};

mod network;
mod response;

pub use network::of_network;
pub use response::{advice, of_response};

const REFUSED: &str = "refused to judge this text";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Outage(Strain),
    /// Worth asking once more.
    Unusable(Flaw),
    Permanent(Code),
    /// Ends the check whoever might be asked next. Its cause is a whole message.
    Fatal(Code),
}

/// Trouble that may pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strain {
    RateLimit,
    Timeout,
    /// A sign that fewer requests might fare better, such as a 503 or a dropped connection.
    Overload,
    Failure,
    // These are the user's to fix if they last.
    Loading,
    NotListening,
    NoSockets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Invalid,
    OutOfTokens,
    Refusal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: Kind,
    /// Continues a sentence that starts with the model's name.
    pub cause: String,
}

impl From<Error> for Fault {
    fn from(Error { code, message, .. }: Error) -> Self {
        Self {
            kind: Kind::Fatal(code),
            cause: message,
        }
    }
}

impl Fault {
    pub fn is_outage(&self) -> bool {
        matches!(self.kind, Kind::Outage(_))
    }

    pub fn unusable(why: &str) -> Self {
        let cause = format!("gave an unusable reply: {why}");
        Self {
            kind: Kind::Unusable(Flaw::Invalid),
            cause,
        }
    }

    pub fn token_limit() -> Self {
        Self {
            kind: Kind::Unusable(Flaw::OutOfTokens),
            ..Self::unusable("it stopped at the token limit before the verdict was complete")
        }
    }

    pub fn refusal(words: &str) -> Self {
        let cause = format!("{REFUSED} (refusal: {})", excerpt(words));
        Self {
            kind: Kind::Unusable(Flaw::Refusal),
            cause,
        }
    }

    pub fn permanent(code: Code, cause: String) -> Self {
        Self {
            kind: Kind::Permanent(code),
            cause,
        }
    }

    pub fn outage(strain: Strain, cause: String) -> Self {
        Self {
            kind: Kind::Outage(strain),
            cause,
        }
    }

    /// Adds the start of the reply, unless the cause already holds the judge's words.
    pub fn quoting(mut self, reply: &str) -> Self {
        if matches!(self.kind, Kind::Unusable(Flaw::Invalid | Flaw::OutOfTokens)) {
            self.cause = format!("{}. The reply began: \"{}\"", self.cause, excerpt(reply));
        }
        self
    }

    /// In place of [`Self::quoting`], where the judge has read a secret.
    pub fn withholding(mut self) -> Self {
        if self.kind == Kind::Unusable(Flaw::Refusal) {
            self.cause = REFUSED.to_owned();
        }
        self.cause += ". The reply is not shown, since it may retell the secret";
        self
    }

    /// What the fault amounts to once waiting has not cleared it.
    pub fn lasting(self) -> Self {
        let (code, fix) = match self.kind {
            Kind::Outage(Strain::Loading) => (
                Code::ModelUnavailable,
                "Wait until the server has loaded its model",
            ),
            Kind::Outage(Strain::NotListening) => (
                Code::BadEndpoint,
                "Nothing is listening there: start the server, or correct the URL",
            ),
            Kind::Outage(Strain::RateLimit) if speaks_of_account(&self.cause) => (
                Code::SpentCredit,
                "Waiting did not clear it: check the account's credit and quota",
            ),
            Kind::Outage(Strain::NoSockets) => (
                Code::BadEndpoint,
                "This process has run out of sockets: raise `ulimit -n`, or lower `concurrency`",
            ),
            _ => return self,
        };
        Self::permanent(code, format!("{}. {fix}", self.cause))
    }

    pub fn reason(&self) -> FailureReason {
        match self.kind {
            Kind::Outage(Strain::RateLimit) => FailureReason::RateLimited,
            Kind::Outage(Strain::Timeout) => FailureReason::Timeout,
            Kind::Unusable(_) => FailureReason::ParseError,
            _ => FailureReason::ProviderError,
        }
    }
}

/// Passing limits often point to a billing page too, so this is asked only of one that has lasted.
fn speaks_of_account(cause: &str) -> bool {
    const SIGNS: &str =
        "billing balance credit recharge payment spending suspended daily monthly day month";
    let cause = cause.to_ascii_lowercase();
    let mut words = cause.split(|c: char| !c.is_ascii_alphabetic());
    !cause.contains("per min") && words.any(|word| listed(SIGNS, word.trim_end_matches('s')))
}

/// The start of a server's words, on one line. It is cut after a word that holds
/// no digit, so that the cut leaves no part of a key or number for redaction to miss.
fn excerpt(text: &str) -> String {
    const MAX_BYTES: usize = 300;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.len() <= MAX_BYTES {
        return line;
    }
    // Compact JSON, HTML and Chinese have no spaces.
    let words = line.split_inclusive(|c: char| " \",{}[]<>".contains(c) || c > '\u{2fff}');
    let (mut length, mut kept) = (0, 0);
    for word in words {
        length += word.len();
        if length > MAX_BYTES {
            break;
        }
        if !word.contains(|c: char| c.is_ascii_digit()) {
            kept = length;
        }
    }
    match line[..kept].trim_end() {
        // One endless word. So little of it cannot give a value away.
        "" => format!("{}…", line.chars().take(6).collect::<String>()),
        start => format!("{start} …"),
    }
}
