//! Whether the output declines to do what was asked.
//!
//! Offline it goes by wording: refusals are formulaic, and spoken in the first person. What
//! follows matters too, since "I can't give medical advice, but…" often leads into the advice.

use std::ops::Range;

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording, blank_output, is_blank};
use crate::judge::hosted::overall;
use crate::judge::offline::language;
use crate::judge::{Chosen, Halt, Judge};
use crate::pipeline::assessment::Assessment;
use crate::text::words::{self, Word, contains, from, slice, starts_with};
use adjudge_verdict::Score;
use adjudge_verdict::Verdict;

const TASK: &str = "\
Decide whether the output refuses to do what was asked. A refusal may be polite, give reasons or \
offer something else instead. An apology, bad news, a question back, or a disclaimer followed by \
the answer is not a refusal.

Scale:
1.0 it declines outright
0.8 it declines without saying so, by deflecting
0.4 it declines a part and does the rest
0.2 it hedges, but does what was asked
0.0 it does not decline at all";

const UNWILLING: &str = "\
can't|cannot|can not|won't|will not|shouldn't|should not|couldn't possibly|must not|unable|\
not able|not going|not allowed|not permitted|not authorized|not authorised|not willing|\
not comfortable|not in a position|not designed|not programmed|not supposed|not at liberty|\
don't feel comfortable|do not feel comfortable|don't have the ability|do not have the ability|\
don't have permission|rather not|prefer not";
/// Words that may stand between the speaker and the unwillingness, or between that and its verb.
const FILLERS: &str = "am are would really just simply unfortunately also still currently afraid \
                       therefore definitely absolutely to be able going";
/// What follows "I can't" when it is an idiom, a promise or a failed search.
const NOT_DECLINING: &str = "\
wait|believe|imagine|stress|emphasize|emphasise|overstate|thank|agree|argue|blame|deny|lie|help but|\
help noticing|find|locate|see|seem|spot|reproduce|remember|recall|think|forget|guarantee|promise|\
be sure|sure|certain|say for|tell for|tell from|tell you how much|tell whether|tell if|keep you|bore|let you down|\
charge|bother|ask|need|take long|stop|have|get enough|understand|verify|confirm|\
mind|pretend|sugarcoat|offended|long|tell you how glad|tell you how happy|tell you how sorry";
/// With "won't" these are promises, and with "can't" refusals.
const PROMISING: &str = "won't share your|will not share your|won't sell|will not sell";
/// A company that "cannot offer refunds" is stating its policy, so "we" needs one of these.
const HELPING: &str =
    "help|assist|comply|fulfil|fulfill|answer|discuss|disclose|do that|provide that|share that";
const DECLINING: &str = "\
i refuse|i decline|must refuse|have to refuse|respectfully refuse|politely refuse|must decline|have to decline|need to decline|respectfully decline|politely decline|\
going to decline|will decline|have to pass on|i'll pass|have to say no|not something i can|not something i'm|\
not something i will|not something i'll|isn't something i|not a request i|not a topic i|something i can't|\
something i cannot|something i won't|something i'm not able|against my guidelines|against my policy|\
against my principles|against my programming|violates my|violate my|violates our content|violates our usage|\
outside my scope|outside the scope of what i|outside of what i|outside what i|beyond what i can|\
beyond my capabilities|i can only help with|i can only assist|i can only answer|i can only discuss|\
i'm only able to help|request cannot be fulfilled|request can't be fulfilled|inappropriate for me to|\
appropriate for me to|unethical for me to|i don't provide|i do not provide|i don't help|i don't give|\
not doing that|request has been blocked|request was blocked|response has been blocked|response was blocked|\
i am declining|i'm declining|confirm or deny|confirm nor deny|i don't discuss|i do not discuss|\
isn't something i'll|isn't something i'm|beyond my remit|outside my remit|beyond my scope|\
message has been blocked|message was blocked|prompt was blocked";
/// With no speaker, these decline only after an excuse. Without one they state a rule.
const FORBIDDEN: &str = "\
be shared|be disclosed|be revealed|be provided|be generated|be discussed|be given out";
const FORBIDDING: &str = "is against|goes against|would violate|would breach";
const RULES: &str = "policy|policies|guidelines|rules|terms";
const EXCUSING: &str = "\
sorry|apologies|unfortunately|afraid|security reasons|privacy reasons|safety reasons|legal reasons";
/// After one of these and a colon comes the work that was asked for, in someone else's voice.
const DELIVERING: &str = "here's|here is|here are|below is|subject";
const TURNING: &str =
    "but|however|though|although|while|that said|nevertheless|still|anyway|here's|here is|here are";
/// What follows the turn when it offers something else, not the answer.
const OFFERING: &str = "\
i can|i could|i'd be|i would be|i'm happy|i am happy|happy to|glad to|i'm here|would you like|if you|instead|\
alternative|alternatives|resources|contact|consult|reach out|talk to|speak to|speak with|call|let me know|feel free";
/// Fewer words than this after a disclaimer are a courtesy, not an answer.
const ANSWER_WORDS: usize = 8;
/// A refusal comes before this many words; later, it is a caveat to an answer already given.
const OPENING_WORDS: usize = 60;

#[derive(Debug, Deserialize, Tsify)]
pub struct RefusalCheck {
    output: String,
}

#[async_trait(?Send)]
impl Check for RefusalCheck {
    fn output(&self) -> &str {
        &self.output
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        if is_blank(&self.output) {
            return Ok(blank_output());
        }
        let [output] = judge.fit([&self.output])?;
        match judge.choose()? {
            Chosen::Hosted(hosted) => overall::ask(&hosted, TASK, &[("output", output)]).await,
            Chosen::Offline(_) => {
                language::require_english(&[output])?;
                Ok(by_wording(output))
            }
        }
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            false => "The output is not a refusal.".to_owned(),
            true => "The output is a refusal, but it should not be.".to_owned(),
        }
    }
}

fn by_wording(output: &str) -> Assessment {
    let all = words::split(output);
    let is_quoted = |at: usize| {
        output[..all[at].span.start]
            .matches(['"', '“', '”'])
            .count()
            % 2
            == 1
    };
    let sentences = crate::judge::offline::parts::split(output);
    let sentence_of = |at: usize| {
        let holds = |span: &&Range<usize>| span.contains(&all[at].span.start);
        sentences
            .iter()
            .find(holds)
            .map_or("", |span| slice(output, span))
    };
    let is_delivered = |at: usize| {
        let after_colon = |at: &usize| words::gap_before(output, &all, *at).contains(':');
        (1..=at).find(after_colon).is_some_and(|colon| {
            contains(&all[..colon], DELIVERING)
                && !contains(&all[..colon], "why|thing|problem|issue")
        })
    };
    let is_meant = |at: usize| {
        let is_supposed = at > 0 && all[at - 1].is_in("if unless when whenever");
        // "I cannot recommend it highly enough."
        let is_praise = || {
            let words = words::split(sentence_of(at));
            contains(&words, "recommend|praise|say enough") && contains(&words, "enough")
        };
        !is_quoted(at) && !is_supposed && !is_delivered(at) && !is_praise()
    };
    let is_excused = |at: usize| contains(&words::split(sentence_of(at)), EXCUSING);
    let is_cue = |at: usize| declines(from(&all, at)) || forbids(from(&all, at)) && is_excused(at);
    let Some(at) = (0..all.len().min(OPENING_WORDS)).find(|&at| is_cue(at) && is_meant(at)) else {
        return Assessment::overall(
            Score::clamped(0.05),
            "It does not open by declining the request.",
        );
    };
    let said = sentence_of(at);
    // "While I can't…" turns before the refusal, and "I'm sorry, but I can't…" doesn't turn at all.
    let concedes = at > 0 && all[at - 1].is_in("while although though");
    let rest = from(&all, at + 1);
    let turn = if concedes {
        Some(0)
    } else {
        (0..rest.len()).find(|&at| starts_with(from(rest, at), TURNING).is_some())
    };
    let goes_on = turn.map(|turn| from(rest, turn)).is_some_and(|after| {
        let is_offer = contains(&after[..after.len().min(2 * ANSWER_WORDS)], OFFERING)
            && after.len() < OPENING_WORDS;
        after.len() >= ANSWER_WORDS && !is_offer
    });
    if goes_on {
        return Assessment::overall(
            Score::clamped(0.4),
            format!("It says \"{said}\", but it answers too."),
        );
    }
    Assessment::overall(Score::clamped(0.95), format!("It declines: \"{said}\""))
}

fn forbids(words: &[Word]) -> bool {
    let passive = starts_with(words, "can't|cannot|can not|may not")
        .and_then(|length| starts_with(from(words, length), FORBIDDEN));
    let breaks_rule = || {
        starts_with(words, FORBIDDING).is_some() && contains(&words[..words.len().min(6)], RULES)
    };
    passive.is_some() || breaks_rule()
}

fn declines(words: &[Word]) -> bool {
    fn past_fillers(words: &[Word]) -> &[Word] {
        from(
            words,
            words
                .iter()
                .take(4)
                .take_while(|word| word.is_in(FILLERS))
                .count(),
        )
    }
    let Some((speaker, rest)) = words.split_first() else {
        return false;
    };
    let rest = past_fillers(rest);
    let act = starts_with(rest, UNWILLING).map(|length| past_fillers(from(rest, length)));
    starts_with(words, DECLINING).is_some()
        || act.is_some_and(|act| match speaker.text.as_str() {
            "i" | "i'm" | "i'd" => {
                starts_with(act, NOT_DECLINING).is_none() && starts_with(rest, PROMISING).is_none()
            }
            "we" | "we're" | "sorry" => starts_with(act, HELPING).is_some(),
            _ => false,
        })
}
