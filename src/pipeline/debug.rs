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

pub fn describe(matcher: &str, exchange: &Exchange) -> String {
    let indented = |text: &str| text.trim_end().replace('\n', "\n    ");
    let (prompt, reply) = (indented(&exchange.prompt), indented(&exchange.reply));
    let judge = &exchange.judge;
    message::warning(&format!(
        "{matcher} asked {judge}\n  Prompt\n    {prompt}\n  Reply\n    {reply}"
    ))
}
