//! Shows a hosted judge's prompts and replies to a user who asked to see them.

use super::message;
use crate::checks::Check;
use crate::pii::Redactor;
use adjudge_verdict::Exchange;

/// `redactor` must have learnt what the checks found. Each check comes with whether its output
/// was cleared. If not, that may hold private data that no finding points to.
pub fn redact<'a>(
    exchanges: &mut [Exchange],
    checks: impl Iterator<Item = (&'a dyn Check, bool)> + Clone,
    redactor: &mut Redactor,
) {
    for Exchange { prompt, reply, .. } in exchanges {
        *prompt = without_split_values(prompt, redactor);
        *reply = redactor.redact_pieces(reply);
        (*prompt, *reply) = (redactor.redact(prompt), redactor.redact(reply));
        for (check, is_cleared) in checks.clone() {
            *reply = match check.secrets().is_empty() {
                true => check.conceal(reply, &[]),
                false => "(not shown, since it may retell the secret)".to_owned(),
            };
            if !is_cleared {
                *prompt = check.conceal(prompt, &[]);
            }
        }
    }
}

/// A value may be cut across the passages, or across the chunks inside one text.
fn without_split_values(prompt: &str, redactor: &mut Redactor) -> String {
    const PASSAGE_END: &str = "\n</passage-";
    let (passages, rest) = prompt.rsplit_once(PASSAGE_END).unwrap_or_default();
    let parts = passages.split(PASSAGE_END);
    let (tags, texts): (Vec<_>, Vec<_>) = parts
        .map(|part| part.rsplit_once(">\n").unwrap_or((part, "")))
        .unzip();
    let rebuilt = redactor.redact_items(&texts).map(|texts| {
        let parts = tags.iter().zip(texts);
        let parts = parts.map(|(tag, text)| format!("{tag}>\n{text}{PASSAGE_END}"));
        parts.collect::<String>() + rest
    });
    // Each text is read alone, so that a stray quote in one cannot swallow the next.
    let texts = rebuilt.as_deref().unwrap_or(prompt).split("\n<");
    let shown: Vec<_> = texts.map(|text| redactor.redact_pieces(text)).collect();
    shown.join("\n<")
}

pub fn describe(matcher: &str, exchange: &Exchange) -> String {
    let indented = |text: &str| text.trim_end().replace('\n', "\n    ");
    let (prompt, reply) = (indented(&exchange.prompt), indented(&exchange.reply));
    let judge = &exchange.judge;
    message::warning(&format!(
        "{matcher} asked {judge}\n  Prompt\n    {prompt}\n  Reply\n    {reply}"
    ))
}
