//! The file format of what the offline judge stores.
//!
//! Its reasons quote the user's words, and a replay must give them exactly. So an answer is
//! encrypted with a key that only its question gives: whoever can open it has the texts already.
//! The key also covers the judge's version, so a stale, damaged or misplaced file does not open.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chacha20poly1305::ChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit};
use serde_json::Value;

use crate::judge::digest::digest;

const VERSION: u64 = 1;
const NONCE_BYTES: usize = 12;

pub struct Seal {
    /// The same in every version of the judge, so that an upgrade replaces a file.
    pub name: String,
    key: String,
}

impl Seal {
    pub fn new(question: &[&str], judge_version: &str) -> Self {
        let secret = digest(question);
        Self {
            name: digest(&["name", &secret]),
            key: digest(&["key", &secret, judge_version]),
        }
    }

    /// `label` is an object for people to read in a diff. Nothing trusts it.
    pub fn close(&self, label: Value, content: &Value) -> Option<String> {
        let content = content.to_string();
        // It comes from the content, so that recording the same answer again changes no byte.
        let nonce = digest(&[&self.key, &content]);
        let nonce = nonce.as_bytes().get(..NONCE_BYTES)?;
        let sealed = (self.cipher()?).encrypt(nonce.try_into().ok()?, content.as_bytes());
        let mut file = serde_json::Map::new();
        file.insert("version".to_owned(), VERSION.into());
        file.extend(label.as_object()?.clone());
        let sealed = STANDARD.encode([nonce, &sealed.ok()?].concat());
        file.insert("sealed".to_owned(), sealed.into());
        Some(format!("{:#}\n", Value::Object(file)))
    }

    pub fn open(&self, file: &str) -> Option<Value> {
        let file: Value = serde_json::from_str(file.trim_start_matches('\u{feff}')).ok()?;
        let bytes = STANDARD.decode(file["sealed"].as_str()?).ok()?;
        let (nonce, sealed) = bytes.split_at_checked(NONCE_BYTES)?;
        let content = (self.cipher()?).decrypt(nonce.try_into().ok()?, sealed);
        serde_json::from_str(str::from_utf8(&content.ok()?).ok()?).ok()
    }

    fn cipher(&self) -> Option<ChaCha20Poly1305> {
        ChaCha20Poly1305::new_from_slice(self.key.as_bytes()).ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn file() -> (Seal, Value, String) {
        let (seal, content) = (
            Seal::new(&["a", "b"], "1"),
            json!(["It never says \"größer\"."]),
        );
        let file = seal.close(json!({}), &content).unwrap();
        (seal, content, file)
    }

    #[test]
    fn only_the_same_question_and_version_open_it() {
        let (seal, content, file) = file();
        assert_eq!(seal.open(&file.replace('\n', "\r\n")), Some(content));
        let upgraded = Seal::new(&["a", "b"], "2");
        assert_eq!((upgraded.open(&file), upgraded.name), (None, seal.name));
        assert_eq!(Seal::new(&["ab", ""], "1").open(&file), None);
    }

    #[test]
    fn no_damage_gives_another_answer() {
        let (seal, content, file) = file();
        let mut random = fastrand::Rng::with_seed(19);
        for at in 0..file.len() {
            let changed = format!(
                "{}{}{}",
                &file[..at],
                random.alphanumeric(),
                &file[at + 1..]
            );
            for damaged in [&changed, &file[..at]] {
                assert!(seal.open(damaged).is_none_or(|opened| opened == content));
            }
        }
    }
}
