//! Says which names of fields, columns, parameters and headers mark their value as a secret.
//!
//! No rule finds a plain password or a PIN by its form, so only its name can keep it off the disk.

use serde_json::Value;

use super::kind::squeezed;
use crate::text::words::listed;

pub const LEFT_OUT: &str = "(left out)";

/// Any word of a name may be one of these.
const WORDS: &str = "password passwd passphrase passcode pwd pin secret otp cvv cvc";
/// A name may end in one of these, in however many words.
const ENDINGS: &str = "password passphrase secret token apikey accesskey privatekey \
                       connectionstring signature";
/// Elsewhere than among credentials, these are everyday words, as in `sort_key` or `token_count`.
const WEAK_WORDS: &str = "auth authorization key apikey token cookie";

/// Whether it holds the key to a service, which differs from one machine to the next.
pub fn names_a_key(name: &str) -> bool {
    matches!(
        squeezed(name).as_str(),
        "apikey"
            | "xapikey"
            | "accesstoken"
            | "authtoken"
            | "authorization"
            | "authorizationtoken"
            | "clientsecret"
            | "clientassertion"
            | "refreshtoken"
            | "subscriptionkey"
            | "sig"
    )
}

/// Whether its value is never shown, wherever it stands. That is so of every key.
pub fn names_a_secret(name: &str) -> bool {
    let whole = squeezed(name);
    names_a_key(name)
        || has_word(name, WORDS)
        || ENDINGS.split(' ').any(|ending| whole.ends_with(ending))
}

/// For a header, or a field in a place for credentials. Every secret is one.
pub fn names_a_credential(name: &str) -> bool {
    names_a_secret(name) || has_word(name, WEAK_WORDS)
}

fn has_word(name: &str, list: &str) -> bool {
    let words = super::cue::spaced(name).to_ascii_lowercase();
    (words.split(|c: char| !c.is_ascii_alphabetic())).any(|word| listed(list, word))
}

/// Visits each secret field of `value`, whose depth the parser has limited.
pub fn each_secret(value: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| each_secret(it, visit)),
        Value::Object(fields) => {
            for (name, field) in fields {
                // Such as `hasPassword`.
                let tells_nothing = field.is_boolean() || field.is_null();
                match !tells_nothing && names_a_secret(name) {
                    true => visit(field),
                    false => each_secret(field, visit),
                }
            }
        }
        _ => {}
    }
}

/// Returns whether it had any.
pub fn leave_out_secrets(value: &mut Value) -> bool {
    let mut had_any = false;
    each_secret(value, &mut |secret| {
        (*secret, had_any) = (LEFT_OUT.into(), true);
    });
    had_any
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rank_holds_those_above_it() {
        for (names, ranks) in [
            ("api_key X-Api-Key clientSecret sig", [true, true, true]),
            (
                "pin cardPin PIN_code otp password2 dbpassword csrfToken stripe_api_key",
                [false, true, true],
            ),
            (
                "key sort_key token_count Cookie X-Auth",
                [false, false, true],
            ),
            ("spin shipping max_tokens secretary author", [false; 3]),
        ] {
            for name in names.split(' ') {
                let tests = [names_a_key, names_a_secret, names_a_credential];
                assert_eq!(tests.map(|test| test(name)), ranks, "{name}");
            }
        }
    }
}
