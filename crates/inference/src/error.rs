//! Why a model could not be read or run. The host adds which model, and what to do.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, PartialEq)]
pub enum Error {
    /// A file is damaged, or describes a model that this engine does not run.
    Model(String),
    /// The text is past a limit, which is counted in `unit`.
    TooLong {
        size: usize,
        limit: usize,
        unit: &'static str,
    },
}

impl Error {
    pub(crate) fn model(message: impl Into<String>) -> Self {
        Self::Model(message.into())
    }

    pub(crate) fn unreadable(file: &str, cause: impl fmt::Display) -> Self {
        Self::Model(format!("{file} is damaged or unsupported: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Model(message) => f.write_str(message),
            Self::TooLong { size, limit, unit } => {
                write!(f, "the text takes {size} {unit}, and the limit is {limit}")
            }
        }
    }
}

impl std::error::Error for Error {}
