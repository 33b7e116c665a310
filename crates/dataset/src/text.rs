//! Decodes a file in the encoding that its byte order mark or the user names, or else as UTF-8.
//!
//! Nothing is guessed: the same bytes are valid in Windows-1252, Windows-1250 and Mac Roman.

use encoding_rs::Encoding;

use crate::Fault;

const FIX: &str = "Save it as UTF-8 (in Excel, as \"CSV UTF-8\")";

pub fn decode(bytes: &[u8], label: Option<&str>) -> Result<String, Fault> {
    let named = label.map(|label| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Fault::new("`encoding` must be a name such as \"windows-1252\" or \"shift_jis\"")
        })
    });
    let (encoding, start) = match (Encoding::for_bom(bytes), named.transpose()?) {
        (Some(marked), _) => marked,
        (None, Some(named)) => (named, 0),
        (None, None) => return as_utf8(bytes),
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[start..]);
    let invalid = || Fault::new(format!("it is not valid {}. {FIX}", encoding.name()));
    text.map(String::from).ok_or_else(invalid)
}

fn as_utf8(bytes: &[u8]) -> Result<String, Fault> {
    str::from_utf8(bytes).map(String::from).map_err(|error| {
        let breaks = |end| {
            let before = bytes.iter().take(error.valid_up_to());
            before.filter(|&&byte| byte == end).count() as u64
        };
        let problem = format!(
            "this line is not UTF-8, and the file does not say what it is. {FIX}, or give \
             `encoding`: Excel's plain CSV is \"windows-1252\" in Western Europe and the Americas, \
             \"windows-1250\" in Central Europe, and \"macintosh\" on a Mac"
        );
        Fault::at(breaks(b'\n').max(breaks(b'\r')) + 1, problem)
    })
}
