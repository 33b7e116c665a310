//! The few words that are known without a model.
//!
//! The lists only spare a download or overrule the tagger, so none needs to be complete. A word
//! that is also a common name (Will, May, Mark) is in none of them.

use crate::pii::cue::is_in;

/// Words that open sentences, headings and labels.
const EVERYDAY: &str = "\
    a about above absolutely accept access according account across active add additional \
    additionally address after afternoon again against agent alarm all allow almost already \
    alright also alternatively although always am amount an and another answer any anyone \
    anything anyway apologies apologize app apply appointment approve are aren around arrive as \
    ask assistant at attach available avoid await back balance base be because been before below \
    besides best between billing book bot both bring business but buy by call cancel cannot cant \
    card certainly change charge check cheers choose city click client close code come complete \
    confirm congratulations consider contact continue correct cost could couldn country create \
    credit current customer data date dear december default definitely delete deliver delivery \
    description desk despite detail did didn didnt discount do does doesn done dont download due \
    during each edit eight either else email enable enjoy ensure enter error estimate even \
    evening every everyone everything exactly example excellent exchange expect fail false fax \
    february fee feel few file final find fine first five follow for found four free friday from \
    full further get gift give glad go good goodbye got great greetings guest had happy has have \
    haven havent he hello help her here hey hi him his hmm hold home hopefully how however id if \
    im important in include info information input instead invoice is isn issue it item its ive \
    january july just keep kind kindly last later learn leave let like list ll log login look \
    luckily madam make manager many march maybe me meanwhile member message might missing mobile \
    model monday more morning most much must my name need neither never new next nice nine no \
    none nor not note nothing november now null number october of off offer office oh ok okay on \
    once one only oops open option or order other otherwise our out output over overall package \
    password pay payment pending people per perfect perhaps phone plan please pls plus policy \
    possible premium press price privacy process product provide purchase question quick rather \
    re read ready reason receipt receive refund regard remember remove reply report request \
    require reset response rest restart result return review right sadly same saturday save say \
    second see select send sent september service set setting seven several shall she ship \
    shipment should sign simply since sincerely sir six so some someone something sometimes \
    sorry sound staff standard start status step still stop store subject submit subscription \
    success such summary sunday support sure system take tap team tel tell ten term text than \
    thank that the their them then there therefore these they thing third this those though \
    three through thursday thus thx ticket time tip title to today tomorrow tonight too total \
    track true try tuesday turn two type under understand understood unfortunately unknown \
    unless until up update upgrade upon us use user usually valued ve verify very via view visit \
    wait want warm warning warranty was wasn we wednesday welcome well were what whatever when \
    where whether which while who whose why wish with within without wonderful wont work world \
    would wow write wrong yeah yes yesterday yet you your";

/// Assistants and brands, which the tagger takes for people when they are the subject.
const BRANDS: &str = "\
    adidas adobe airbnb alexa amazon android anthropic apple asana audi bing bixby bluetooth \
    bosch canva chatgpt chrome cisco copilot cortana costco dropbox etsy expedia facebook fedex \
    figma firefox gemini github gmail google gpt grafana grok heroku huawei hulu ikea instagram \
    jira kafka kindle klarna kubernetes lenovo linkedin linux llama lyft maestro mastercard \
    microsoft mistral netflix nike nintendo nokia okta openai outlook paypal postgres python \
    redis revolut roku safari salesforce samsung shopify siri skype slack sony spotify starbucks \
    stripe tiktok toyota trello twilio uber venmo verizon visa vodafone walmart whatsapp windows \
    xbox youtube zelle zendesk zoom";

/// Given names that are no English word, and so stand out even without a capital.
pub const GIVEN_NAMES: &str = "\
    aaron abdul adam ahmed aisha alan albert alex alexander ali alice amanda amy ana andrea \
    andrew angela ann anna anne anthony antonio ashley barbara ben benjamin betty bob brandon \
    brian carlos carol catherine charles chris christine christopher cynthia dan daniel dave \
    david deborah dennis diana diego donald donna dorothy edward elena elizabeth emily emma eric \
    eva fatima francesco gary george greg hannah hans harry hassan helen henry ian isabella ivan \
    jacob james jane janet jason jeff jeffrey jennifer jessica jim joan joe john jonathan jorge \
    jose joseph josh joshua juan julia julie justin karen kate katherine kathleen kelly kenneth \
    kevin kim kimberly larry laura lauren liam linda lisa lucas lucy luis margaret maria marie \
    martha martin mary matt matthew megan melissa michael michelle miguel mike mohamed mohammed \
    muhammad nancy natalia nathan nicholas nicole noah olga oliver olivia omar pamela patricia \
    patrick paul pedro peter pierre priya rachel rahul raj rebecca richard robert ronald ruth \
    ryan sam samantha samuel sandra sara sarah scott sean sergei sharon sofia sophia sophie \
    stephanie stephen steve steven susan thomas tim timothy tom tony tyler wei william yuki";

/// Endings that only ordinary words have.
const ENDINGS: [&str; 9] = [
    "tion", "tions", "ately", "ously", "ently", "ically", "fully", "ness", "ments",
];

/// Whether `word` is an ordinary word, an inflection of one, or a well-known brand.
pub fn is_everyday(word: &[u8]) -> bool {
    let word = word.to_ascii_lowercase();
    let is_inflected = |ending: &str| {
        // A short stem would make words of Anders and Ines.
        let stem = word
            .strip_suffix(ending.as_bytes())
            .filter(|stem| stem.len() > 3);
        stem.is_some_and(|stem| {
            let undoubled = stem
                .split_last()
                .filter(|(last, rest)| rest.last() == Some(last));
            is_in(EVERYDAY, stem)
                || is_in(EVERYDAY, &[stem, b"e"].concat())
                || undoubled.is_some_and(|(_, rest)| is_in(EVERYDAY, rest))
        })
    };
    is_in(EVERYDAY, &word)
        || is_in(BRANDS, &word)
        || word.len() > 7
            && ENDINGS
                .iter()
                .any(|ending| word.ends_with(ending.as_bytes()))
        || ["s", "ed", "ing", "ly"].into_iter().any(is_inflected)
}
