//! A hash of several texts that is the same on every machine and in every version.

use sha2::{Digest, Sha256};

/// 32 hexadecimal digits. Each text's length is hashed too, so that texts cannot run together.
pub fn digest(texts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for text in texts {
        hasher.update((text.len() as u64).to_le_bytes());
        hasher.update(text);
    }
    in_digits(hasher)
}

pub fn digest_bytes(bytes: &[u8]) -> String {
    in_digits(Sha256::new_with_prefix(bytes))
}

fn in_digits(hasher: Sha256) -> String {
    let mut digits = String::with_capacity(32);
    for byte in &hasher.finalize()[..16] {
        for half in [byte >> 4, byte & 15] {
            digits.push(char::from(b"0123456789abcdef"[usize::from(half)]));
        }
    }
    digits
}
