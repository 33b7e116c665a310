//! The hash that ids are made from.

use sha2::{Digest, Sha256};

/// SHA-256, as 64 hexadecimal digits.
pub fn digest(text: &str) -> String {
    let bytes = Sha256::digest(text);
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
