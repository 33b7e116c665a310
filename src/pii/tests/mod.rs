mod detection;
mod properties;
mod redaction;

pub use detection::assert_finds_with;
pub use properties::texts;
