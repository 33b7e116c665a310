//! Words what a user is told of a call that was not replayed, or not stored.

use super::entry::ShownRequest;
use super::screen::Private;
use crate::judge::stored::recordings::HOW_TO_RECORD;
use adjudge_verdict::{Code, Error, printable};

/// Why a reply is not stored.
pub enum Unfit {
    TooLarge,
    /// With words that continue "it".
    Failed(&'static str),
    NotText,
    Private(Private),
}

fn title(request: &ShownRequest) -> String {
    format!("{} {:.200}", request.method, request.url)
}

fn reason(unfit: &Unfit) -> String {
    let reason = match unfit {
        Unfit::TooLarge => "is over the limit of 20 MB.",
        Unfit::Failed(failure) => &format!("{failure}."),
        Unfit::NotText => "is not text.",
        Unfit::Private(Private::OwnKey) => "holds one of your keys.",
        Unfit::Private(Private::Secret) => "leaks a secret, and a replay cannot be redacted.",
        Unfit::Private(Private::Found(kind, place)) => &format!(
            "holds {}{}, and a replay cannot be redacted. If the value is safe to keep, list it \
             or its kind, as in recordedFetch({{ allow: [\"{}\"] }}).",
            kind.description(),
            match place.as_str() {
                "" => String::new(),
                place => format!(" in `{place:.120}`"),
            },
            kind.name()
        ),
    };
    reason.to_owned()
}

pub fn not_stored(request: &ShownRequest, unfit: &Unfit) -> String {
    let (title, reason) = (title(request), reason(unfit));
    printable(&format!(
        "adjudge: The reply to {title} is not stored, because it {reason}"
    ))
}

/// For CI, where no recording is changed.
pub fn committed(path: &str, private: Private) -> String {
    let reason = reason(&Unfit::Private(private));
    printable(&format!(
        "adjudge: Delete the recording {path}, because it {reason}"
    ))
}

pub fn missing(request: &ShownRequest, nearest: &str) -> Error {
    let message = format!(
        "The app's call {} has no recording, and in CI no call is sent.\n\n{nearest}\n\n{HOW_TO_RECORD}",
        title(request)
    );
    Error::new(Code::MissingRecording, printable(&message))
}
