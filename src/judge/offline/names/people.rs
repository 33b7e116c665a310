//! Decides which of the tagger's entities are people, and how sure that is.

use std::collections::HashSet;
use std::ops::Range;

use super::cues::PARTICLES;
use super::words::{self, Word};
use crate::host::Entity;

/// Before these, a name belongs to a place, a firm or an event.
const THINGS: &str = "day street avenue road boulevard square park bridge airport station hall \
    center centre university college school hospital museum library hotel stadium foundation \
    award prize act law inc ltd llc gmbh corp co company group bank plan edition collection";

const NOT_NAMES: &str = "mr mrs ms mx dr prof s";

const MACHINES: &str = "assistant bot chatbot ai virtual automated digital";

/// A name, by word index, with the probability that it is one.
pub struct Person {
    pub words: Range<usize>,
    pub probability: f64,
}

/// `announced` holds the places where the text itself says that a name follows, in order.
pub fn find(words: &[Word], entities: &[Entity], announced: &[Range<usize>]) -> Vec<Person> {
    let mut people: Vec<Person> = Vec::new();
    let pieces = entities
        .iter()
        .flat_map(|entity| lines(words, entity).map(move |line| (entity, line)));
    for (entity, tagged) in pieces {
        let cue = announced.get(announced.partition_point(|name| name.end <= tagged.start));
        let cue = cue.filter(|name| name.start < tagged.end);
        let confidence = f64::from(entity.confidence);
        let is_person = entity.label == "PER";
        let range = match cue {
            Some(name) if is_person => name.start..name.end.max(tagged.end),
            Some(name) => name.clone(),
            None if is_person => tagged,
            None => continue,
        };
        let Some(range) = whole_name(words, range) else {
            continue;
        };
        // The tagger is often confident, and wrong, about one unfamiliar word.
        let probability = match (cue, range.len()) {
            (Some(_), _) if is_person => confidence.max(0.9),
            // A firm can be greeted and can sign a letter, as a town cannot.
            (Some(_), _) if entity.label == "ORG" => 1.0 - confidence.powi(2),
            (Some(_), _) => 0.6,
            (None, 1) => confidence.powi(4),
            (None, _) => confidence.powi(2),
        };
        match people
            .last_mut()
            .filter(|last| range.start < last.words.end)
        {
            Some(last) => {
                last.words.end = last.words.end.max(range.end);
                last.probability = last.probability.max(probability);
            }
            None => people.push(Person {
                words: range,
                probability,
            }),
        }
    }
    without_bots(words, people)
}

/// The entity's words on each line, since the tagger doesn't see line breaks.
fn lines(words: &[Word], entity: &Entity) -> impl Iterator<Item = Range<usize>> {
    let tagged = words::within(words, &(entity.start..entity.end));
    let mut end = tagged.start;
    let lines = words
        .get(tagged)
        .unwrap_or_default()
        .chunk_by(|_, next| !next.gap.contains(&b'\n'));
    lines.map(move |line| {
        end += line.len();
        end - line.len()..end
    })
}

/// Drops the ordinary words that the tagger swept up, and adds the surname that it left out.
fn whole_name(words: &[Word], tagged: Range<usize>) -> Option<Range<usize>> {
    let is_name = |index: &usize| {
        words
            .get(*index)
            .is_some_and(|w| w.is_unfamiliar() && !w.is(NOT_NAMES))
    };
    let start = tagged.clone().find(is_name)?;
    let mut end = tagged.clone().rfind(is_name)? + 1;
    let following = words.iter().enumerate().skip(end).take(4);
    for (index, word) in following.take_while(|(_, word)| word.is_adjacent()) {
        // "Ann Good" ends in an ordinary word, which the tagger has vouched for.
        let vouched = index < tagged.end && word.is_capitalised();
        if vouched || word.looks_like_name() || word.is_capitalised() && word.is(THINGS) {
            end = index + 1;
        } else if !word.is(PARTICLES) {
            break;
        }
    }
    // Park, Hall and Day are also surnames, so one word in front of them is still a person.
    let last = words.get(end - 1)?;
    let is_thing = last.is(THINGS) && (end - start > 2 || !last.is("day park hall law"));
    (!is_thing).then_some(start..end)
}

/// Drops every mention of a name that is introduced as a bot's: "I'm Nova, your AI assistant".
fn without_bots(words: &[Word], mut people: Vec<Person>) -> Vec<Person> {
    let name = |person: &Person| {
        words
            .get(person.words.start)
            .filter(|_| person.words.len() == 1)
    };
    let bots = people
        .iter()
        .filter(|person| is_bot(words, &person.words))
        .filter_map(name);
    let bots: HashSet<_> = bots.map(|word| word.text).collect();
    people.retain(|person| !name(person).is_some_and(|word| bots.contains(word.text)));
    people
}

fn is_bot(words: &[Word], name: &Range<usize>) -> bool {
    let before = words.get(..name.start).unwrap_or_default();
    let after = words.iter().skip(name.end).take(7);
    let mut sentence =
        after.take_while(|word| !word.gap.iter().any(|mark| b".!?\n".contains(mark)));
    match before {
        [.., kind, noun] if kind.is(MACHINES) && noun.is("assistant agent") => true,
        [.., noun] if noun.is("bot chatbot") => {
            words.get(name.start).is_some_and(Word::is_adjacent)
        }
        [.., verb] if verb.is("m am is with meet") => sentence.any(|word| word.is(MACHINES)),
        _ => false,
    }
}
