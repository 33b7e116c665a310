//! Recognises the phrases of a reply that state no fact about the world.
//!
//! A phrase is small talk only if all its words are, or if it opens in a way
//! that asserts nothing and holds no figure or promise. Anything else stays a
//! claim.

use super::words::{self, Word};

/// Words that courtesy is made of. None names a product, a price or a policy.
const COURTESY: &str = "absolutely additional additionally advance afraid afternoon ahead \
    alright amazing answer answers anytime apologies apologise apologize appreciate ask asking \
    assist assistance assistant away awesome best brief briefly bye care certainly cheers choice \
    clarification clarify clear clears completely concern concerns conclusion confusion contact \
    contacting course day definitely delighted details enjoy evening excellent explain fantastic \
    feedback finally first fortunately forward found frustrating frustration furthermore glad \
    good goodbye gotcha great happy hear hearing hello help helped helpful helping helps \
    hesitate hey hi hope hopefully idea important inconvenience info information instead kind \
    kindly know lastly like look lovely luck meantime message moment moreover morning need \
    needed news next nice note oh ok okay overall overview patience perfect please pleased \
    pleasure point problem query question questions quick reach reaching really regards reply \
    request sadly say second shopping short sincerely soon sorry sum summary sure tell thank \
    thanks thing things third today totally touch trouble truly try understand understanding \
    understood unfortunately walk want warm weekend welcome wishes wonderful worries worry yes";
/// Openings after which a phrase only expresses a feeling or makes an offer.
const SOCIAL: &str = "thanks for|thank you|thanks so much|thanks again|sorry for|sorry about|\
    sorry to hear|apologize for|apologise for|apologies for|hope|hopefully|understand how|\
    understand your|appreciate|look forward|let me know|let us know|happy to help|glad to help|\
    here to help|glad to hear|can help you with|have a great|have a nice|have a good|\
    have a wonderful|good luck|enjoy your meal|if you have any|if you need any|\
    if you have further|if you need further|if you need more|if you have more|\
    if there's anything|if there is anything|feel free to ask|feel free to reach|\
    feel free to contact|feel free to let|feel free to get|don't hesitate|do not hesitate|\
    let me check|let me look|as an ai|sorry the|sorry you|sorry you're|sorry your|sorry it|\
    sorry this|welcome to|welcome back|value your|can help with|happy to assist|glad you|\
    have a fantastic|have a lovely|provide your|share your|confirm your|tell me";
/// Words that may come before such an opening.
const SOFTENERS: &str = "i i'm i'd i'll we we're we'd am are be would so very really truly \
    sincerely completely totally please just and also do";
const GREETINGS: &str = "hi|hello|hey|dear|good morning|good afternoon|good evening";
const UNKNOWN: &str = "i don't know|i do not know|not sure|not certain|i'm unsure|i am unsure|\
    i don't have|i do not have|i don't see|unable to answer|unable to provide|\
    unable to determine|cannot be determined|cannot be answered|cannot answer|\
    not possible to determine|not possible to answer|not possible to provide|\
    not enough information|without further information|without more information|\
    without additional|no information|no mention|not specified|not mentioned|it is unclear|\
    it's unclear|it is not clear|have no idea|doesn't say|does not say|doesn't mention|\
    does not mention|doesn't specify|does not specify";
/// "I can't" abstains only before one of `KNOWING`: "I can't refund it" states a policy.
const UNABLE: &str = "i can't|i cannot|i couldn't|i could not|i'm unable|i am unable|i'm not able|\
    i am not able|i was unable|i wasn't able";
const KNOWING: &str = "advise answer assist comment confirm determine find give help know \
    locate provide say see speak sure tell verify";
/// Not giving one of these is a policy too.
const REMEDIES: &str =
    "refund refunds discount discounts replacement replacements credit compensation";
/// Words that promise the reader something, in whatever kind of phrase they stand.
const PROMISES: &str = "free complimentary lifetime prepaid unlimited guaranteed discounted";
/// What a reply calls the context that it was given.
pub const SOURCES: &str = "passage passages context document documents documentation docs text \
    texts source sources article articles information excerpt excerpts";
/// What a source does.
pub const TELLING: &str = "mention mentions mentioned provide provides provided specify specifies \
    say says said state states stated contain contains include includes give gives given explain \
    explains describe describes described discuss discusses address addresses cover covers indicate \
    indicates suggest suggests note notes noted list lists listed outlined highlights offer offers";

/// Whether the phrase is a greeting, thanks, an apology, an offer of help or a
/// request for details.
pub fn is_small_talk(phrase: &[Word]) -> bool {
    let after_greeting = words::from(phrase, words::starts_with(phrase, GREETINGS).unwrap_or(0));
    let greets = after_greeting.len() < phrase.len()
        && after_greeting.len() <= 3
        && !words::contains(after_greeting, "is|are|we");
    let softeners = after_greeting
        .iter()
        .take_while(|word| word.is_in(SOFTENERS))
        .count();
    let opening = words::from(after_greeting, softeners);
    let is_social = words::starts_with(opening, SOCIAL).is_some()
        && !words::contains(opening, "that our|that we|that all")
        && !commits(opening);
    let is_courteous = |word: &Word| !word.is_content() || word.is_in(COURTESY);
    greets || is_social || phrase.iter().all(is_courteous)
}

/// "If you have any damaged items we will replace them" opens like an offer of help.
fn commits(phrase: &[Word]) -> bool {
    let deed = (0..phrase.len()).find_map(|at| {
        let length =
            words::starts_with(words::from(phrase, at), "we will|we'll|we can|i will|i'll")?;
        words::from(phrase, at + length)
            .iter()
            .find(|word| word.is_content())
    });
    words::starts_with(phrase, "if you").is_some()
        && deed.is_some_and(|word| {
            !word.is_in(COURTESY)
                && !word.is_in(KNOWING)
                && !word.is_in("check discuss gladly happily")
        })
}

/// The words of the phrase that promise something, such as "free".
pub fn promises(phrase: &[Word]) -> impl Iterator<Item = &Word> {
    phrase.iter().enumerate().filter_map(|(at, word)| {
        let is_idiom = words::starts_with(words::from(phrase, at), "free to").is_some();
        (word.is_in(PROMISES) && !is_idiom).then_some(word)
    })
}

/// Whether the phrase says that the writer, or the context, has no answer.
pub fn is_abstention(phrase: &[Word]) -> bool {
    let denies = |word: &Word| word.is_in("not no none neither") || word.text.ends_with("n't");
    let silent_source = phrase.iter().enumerate().any(|(at, word)| {
        let near = || phrase.iter().skip(at.saturating_sub(7)).take(14);
        let names_source = word.is_in(SOURCES) && !word.is_in("information text source documents");
        names_source && near().any(denies) && near().any(|word| word.is_in(TELLING))
    });
    let cannot_tell = (0..phrase.len()).any(|at| {
        words::starts_with(words::from(phrase, at), UNABLE).is_some_and(|length| {
            let next = |count, list| {
                words::from(phrase, at + length)
                    .iter()
                    .take(count)
                    .any(|word| word.is_in(list))
            };
            next(3, KNOWING)
                && !(next(1, "give provide")
                    && next(4, REMEDIES)
                    && !next(5, "information details advice"))
        })
    });
    silent_source || cannot_tell || words::contains(phrase, UNKNOWN)
}

/// Whether the phrase only says where the answer comes from.
pub fn is_attribution(phrase: &[Word]) -> bool {
    let cites = words::starts_with(phrase, "according to|based on|as per|per|as|from|in").is_some();
    let is_source = |word: &Word| {
        word.is_in(SOURCES) || word.is_in("policy handbook guide manual records faq page")
    };
    let is_label = |word: &Word| word.is_in("ref see from and") || word.text.parse::<u8>().is_ok();
    let only_cites = phrase
        .iter()
        .all(|word| word.is_in(SOURCES) || is_label(word))
        && phrase
            .iter()
            .any(|word| word.is_in(SOURCES) || word.text == "ref");
    only_cites
        || cites
            && phrase.len() <= 10
            && phrase.iter().rev().take(5).any(is_source)
            && (phrase.len() <= 5
                || phrase
                    .first()
                    .is_some_and(|word| word.is_in("according based as")))
}

/// The length of an opening that only hands over to the fact: "Please note
/// that", "Passage 2 says that", "Did you know".
pub fn preamble_length(phrase: &[Word]) -> usize {
    let is_filler = |word: &Word| {
        !word.is_content()
            || word.is_in(COURTESY)
            || word.is_in(SOURCES)
            || word.is_in(TELLING)
            || word.is_in("aware mind keep remember worth noting confirm inform afraid 1 2 3 4 5")
    };
    let opening = phrase.iter().take_while(|word| is_filler(word));
    let that = opening
        .take(10)
        .position(|word| word.text == "that")
        .filter(|at| *at > 0);
    that.map(|at| at + 1)
        .or_else(|| words::starts_with(phrase, "did you know|but|and|so"))
        .unwrap_or(0)
}
