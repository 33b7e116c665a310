//! The words and spellings that tell English from other languages in the Latin script.

use crate::text::words::{self, Word};

/// English function words that are as common in another language, and so prove nothing.
const SHARED: &str = "a all also am an as at be by can do done down even for had has have he her i if in is \
    just me most my no of on once or over per so to us via was we will";
const ENGLISH_ENDINGS: [&str; 9] = [
    "ly", "ness", "ght", "ful", "ed", "ous", "ould", "ings", "ship",
];

/// Frequent in another language, and seldom enough in English to be a hint.
const HINTS: &str = "non com con son die pour hat met um im si ti ci dit nu par sin war man";

/// Frequent words that are not English too.
const FOREIGN: [&str; 10] = [
    // Spanish
    "el la los las un una del de que en es y por para su sus se lo al como pero muy más está están \
     este esta puede puedes tu mi le usted tiene tengo hola gracias buenos buenas días hoy favor \
     pedido dónde qué cómo sí ha sido fue cuando ser siento tres cuatro cinco hasta desde sobre ahora mañana",
    // French
    "le les une des du et est sont vous nous votre vos je il elle ne pas dans sur avec au aux ce \
     cette qui été être à très merci bonjour oui beaucoup suis mon avez peut sera ou jours \
     deux trois quatre cinq depuis demain aujourd'hui heures semaine mois chez aussi",
    // German
    "der das dem den ein eine einen einer und ist sind nicht ich sie wir ihr ihre mit von zu zum zur \
     für auf wird wurde werden kann können bitte danke vielen guten auch oder nach bei aus \
     haben wie sehr kein keine nein ja uns mir heute zwei drei vier fünf zehn tage tagen wochen \
     uhr morgen gestern noch nur schon jetzt über",
    // Portuguese
    "os uma da das dos não você seu sua é são foi em na ao obrigado obrigada olá muito bom pode \
     meu minha eu isso mais dias com",
    // Italian
    "di che è gli della dei nel sono tuo tua suo grazie buongiorno stato questo questa può puoi \
     molto anche alla giorni tre entro oggi domani",
    // Dutch
    "het een van niet ik zijn uw voor op dat wordt naar ook bij maar wij jij deze dit kunt heeft \
     bedankt geen binnen worden te aan hoe",
    // Indonesian and Malay
    "yang dan ini itu tidak anda saya kami untuk dengan dari akan sudah telah dalam adalah bisa \
     dapat terima kasih ke ada selamat pada atau apa sedang",
    // Turkish
    "bir ve bu için ile değil çok ama daha olarak içinde merhaba teşekkür teşekkürler ederim lütfen \
     evet hayır yok nasıl gün",
    // Polish and Czech
    "nie się jest że czy jak dla od po są jestem może twoje został zostało dziękuję dziękujemy proszę \
     dzień dobry tak oraz jsem jsou není byl byla vaše děkuji",
    // Nordic languages, Finnish, Romanian, Hungarian, Tagalog and Swahili
    "och att är inte jag det på har og ikke jeg er til av af kan din ditt tack takk ei ole että kiitos \
     și este nu pentru cu az egy nem hogy ang ng mga sa ako ay salamat kwa ya wa ni asante",
];

/// Listed words that are names or abbreviations when they have a capital.
pub const ALSO_NAMES: &str = "ada dan mon van yang din ole sera ang";
/// Written with a capital, but not names.
pub const POLITE_PRONOUNS: &str = "anda sie ihr ihre usted twoje";
const LOANS: &str = "de facto|de jure|de novo|en route|en masse|en suite|et al|et cetera|la carte|la mode|per se|bon voyage";
/// Everyday English words that are spelt oddly.
const NATURALISED: &str = "agenda alpha area audio auto beta camera chicken children data demo doppelgänger eighteen euro extra \
    fifteen forgotten formula fourteen hello idea info kitchen logo media memo menu meta metro photo pizza promo \
    quota radio ratio scenario schema sixteen studio taxi video visa wifi written zero";

pub const NAME_PARTICLES: &str =
    "al da das de del della den der des di dos du el et la las le les los te van von y zu";

/// French and Italian words that run into the next: "l'article", "dell'ordine".
const ELISIONS: [&str; 9] = ["l'", "d'", "j'", "n'", "c'", "s'", "qu'", "dell'", "all'"];
const FOREIGN_ENDINGS: &str = "ción ciones mente zione zioni ieren iert lich liche isch ische ungen keit heit \
    lijk nya kan ych owa ları leri";
/// Letters that English has not borrowed along with "café" and "jalapeño".
const FOREIGN_LETTERS: &str = "ßåäãõışğłąęśżźćńřěůőűășțđơư";
const ODD_LETTERS: &str = "ij aa ii uu sz cz rz kk zw jk ung cht tz oek aan ngg";

pub fn is_english(word: &Word) -> bool {
    let has_ending = word.text.len() > 4
        && ENGLISH_ENDINGS
            .iter()
            .any(|ending| word.text.ends_with(ending));
    (!word.is_content() && !word.is_in(SHARED))
        || (has_ending && word.text.is_ascii() && word.text != "usted")
}

pub fn is_shared(word: &Word) -> bool {
    word.is_in(SHARED)
}

pub fn is_foreign(word: &Word) -> bool {
    FOREIGN.iter().any(|list| word.is_in(list))
        || ELISIONS.iter().any(|start| word.text.starts_with(start))
        || (word.text.len() > 5
            && FOREIGN_ENDINGS
                .split(' ')
                .any(|ending| word.text.ends_with(ending)))
}

/// Whether the word at `at` is one that English has made its own.
pub fn is_loan(words: &[Word], at: usize) -> bool {
    let starts_loan = |at| words::starts_with(words::from(words, at), LOANS).is_some();
    starts_loan(at)
        || starts_loan(at.saturating_sub(1))
        || words.get(at).is_some_and(|word| word.is_in(NATURALISED))
}

pub fn has_foreign_letter(word: &Word) -> bool {
    word.text
        .contains(|letter| FOREIGN_LETTERS.contains(letter))
}

/// Accents, a final vowel other than "e", or letters that English seldom joins.
pub fn is_odd(word: &Word) -> bool {
    let text = &word.text;
    word.is_in(HINTS)
        || (text.len() > 6 && text.ends_with("en"))
        || text.contains(|letter| matches!(letter, 'ß'..='\u{24f}' | '\u{1e00}'..='\u{1eff}'))
        || (text.len() > 3 && word.is_content() && text.ends_with(['a', 'i', 'o', 'u']))
        || ODD_LETTERS.split(' ').any(|letters| text.contains(letters))
}
