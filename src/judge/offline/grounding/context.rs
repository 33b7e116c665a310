//! The context, cut into units of evidence and indexed by word.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use adjudge_verdict::Result;

use super::forms::Forms;
use super::records::Records;
use super::statement::Statement;
use super::stretches::Stretch;
use crate::host::Role;
use crate::judge::offline::claims::as_sentence;
use crate::judge::offline::models::{Models, cosine};
use crate::pipeline::assessment::Evidence;
use crate::text::document::{self, Kind, under};
use crate::text::quantities::Quantity;
use crate::text::sentences;
use crate::text::words::{self, slice};

/// A transcript may have no full stops, and a model reads short premises best.
const MAX_UNIT_WORDS: usize = 60;
const KEPT_CONTEXTS: usize = 16;

pub struct Context<'a> {
    pub passages: Vec<&'a str>,
    /// Every claim of the reply that is being judged. Facts to cover are no reply.
    pub reply: Option<Rc<[Statement]>>,
    pub units: Vec<Unit>,
    pub records: Records,
    /// For each stem, the units that hold it, in order.
    places: HashMap<String, Vec<usize>>,
    /// The units that each holder has.
    held: HashMap<Holder, Vec<usize>>,
    pub forms: Forms,
    /// Cut when a claim that is not in English first needs them.
    pub stretches: OnceCell<Vec<Stretch>>,
}

/// A passage, and the byte at which a JSON object, array or string of prose starts in it.
type Holder = (usize, usize);

pub struct Unit {
    pub place: Evidence,
    /// Its text under its lead.
    pub statement: Statement,
    lead: String,
    pub text: String,
    /// What a premise says in place of its text.
    among: Option<String>,
    holder: Option<Holder>,
    stands_alone: bool,
    /// The next sentence, if it is about this whole one, as in "This applies to members."
    pub rider: Option<String>,
    pub is_datum: bool,
    /// Its embedding, once a claim has needed it.
    vector: OnceCell<Vec<f32>>,
}

/// The latest contexts, since the citations of one reply name the same passages again and again.
#[derive(Default)]
pub struct Contexts<'a>(RefCell<Vec<Rc<Context<'a>>>>);

impl<'a> Contexts<'a> {
    pub fn of(&self, passages: &[&'a str], reply: Option<&Rc<[Statement]>>) -> Rc<Context<'a>> {
        let mut kept = self.0.borrow_mut();
        let found = (kept.iter())
            .position(|it| it.passages == passages && it.reply.is_some() == reply.is_some());
        let context = match found {
            Some(at) => kept.remove(at),
            None => Rc::new(Context::new(passages, reply.cloned())),
        };
        kept.truncate(KEPT_CONTEXTS - 1);
        kept.insert(0, Rc::clone(&context));
        context
    }
}

impl<'a> Context<'a> {
    pub fn new(passages: &[&'a str], reply: Option<Rc<[Statement]>>) -> Self {
        let (mut units, mut records) = (Vec::new(), Records::default());
        for (index, passage) in passages.iter().enumerate() {
            for unit in document::units(passage) {
                records.add(&unit.record);
                units.extend(parts(index, &unit));
            }
        }
        for at in 1..units.len() {
            let Unit { text, place, .. } = &units[at];
            let is_rider = words::split(text)
                .first()
                .is_some_and(|word| word.is_in("this that"))
                && place.passage == units[at - 1].place.passage;
            units[at - 1].rider = is_rider.then(|| text.clone());
        }
        let mut places: HashMap<String, Vec<usize>> = HashMap::new();
        let (mut forms, mut held) = (Forms::default(), HashMap::<_, Vec<_>>::new());
        for (index, unit) in units.iter().enumerate() {
            let statement = &unit.statement;
            if let Some(holder) = unit.holder {
                held.entry(holder).or_default().push(index);
            }
            for stem in statement.stems() {
                let holders = places.entry(stem).or_default();
                if holders.last() != Some(&index) {
                    holders.push(index);
                }
            }
            forms.add(statement);
        }
        Context {
            passages: passages.to_vec(),
            reply,
            units,
            records,
            places,
            held,
            forms,
            stretches: OnceCell::new(),
        }
    }

    /// The units at `indices`, which are in order, as one text. Each lead is said once.
    pub fn premise(&self, indices: &[usize]) -> String {
        let (mut texts, mut groups) = (Vec::new(), HashSet::new());
        let (mut said, mut holder) = ("", None);
        for unit in indices.iter().filter_map(|&at| self.units.get(at)) {
            if unit.among.is_some() && !groups.insert((&unit.lead, &unit.among)) {
                continue;
            }
            let is_led = match unit.holder {
                Some(_) => unit.holder == holder,
                None => unit.lead == said && (unit.stands_alone || unit.is_datum),
            };
            let text = unit.among.as_ref().unwrap_or(&unit.text);
            texts.push(under(if is_led { "" } else { &unit.lead }, text));
            (said, holder) = (&unit.lead, unit.holder);
        }
        texts.join(" ")
    }

    /// All that is held with the unit at `index`. Outside JSON, that is nothing.
    pub fn fellows(&self, index: usize) -> &[usize] {
        let holder = self.units.get(index).and_then(|unit| unit.holder);
        let held = holder.and_then(|holder| self.held.get(&holder));
        held.map_or(&[], Vec::as_slice)
    }

    /// About how many words the unit at `index` adds to a premise.
    pub fn length(&self, index: usize) -> usize {
        self.units.get(index).map_or(0, |unit| match unit.holder {
            Some(_) if self.fellows(index)[0] != index => unit.text.split(' ').count(),
            _ => unit.statement.words.len(),
        })
    }

    /// The cosine of `text` with each unit at `indices`. A unit is embedded only once, so one
    /// context is always asked with one `role` and `layers`.
    pub async fn similarities(
        &self,
        models: &Models<'_>,
        (role, layers): (Role, Option<u32>),
        indices: &[usize],
        text: &str,
    ) -> Result<Vec<f64>> {
        let units = indices.iter().filter_map(|&at| self.units.get(at));
        let new = Vec::from_iter(units.clone().filter(|unit| unit.vector.get().is_none()));
        let texts = new.iter().map(|unit| unit.statement.text.as_str());
        let texts = Vec::from_iter(texts.chain([text]));
        let mut vectors = models.embed_as(role, layers, &texts).await?;
        let ours = vectors.pop().unwrap_or_default();
        for (unit, vector) in new.into_iter().zip(vectors) {
            unit.vector.get_or_init(|| vector);
        }
        let similarity = |unit: &Unit| unit.vector.get().map_or(0.0, |its| cosine(its, &ours));
        Ok(units.map(similarity).collect())
    }

    /// The unit that `claim` is over again.
    pub fn repeating(&self, claim: &Statement) -> Option<&Unit> {
        let is_claim = |text: &str| text.eq_ignore_ascii_case(&claim.text);
        self.units.iter().find(|unit| {
            is_claim(&unit.statement.text) || (unit.stands_alone && is_claim(&unit.text))
        })
    }

    /// The indices of the units that hold `stem`, in order.
    pub fn holding(&self, stem: &str) -> &[usize] {
        self.places.get(stem).map_or(&[], Vec::as_slice)
    }

    /// The indices of the units that support `quantity`, in order.
    pub fn supporting(&self, quantity: &Quantity) -> Vec<usize> {
        let supports = |unit: &Unit| {
            unit.statement
                .quantities
                .iter()
                .any(|known| known.supports(quantity))
        };
        self.units
            .iter()
            .enumerate()
            .filter(|(_, unit)| supports(unit))
            .map(|(index, _)| index)
            .collect()
    }

    /// Whether the context uses this stem, or a close form of it.
    pub fn knows(&self, stem: &str) -> bool {
        self.forms.has(stem)
    }
}

fn parts(passage: usize, unit: &document::Unit) -> impl Iterator<Item = Unit> {
    let spans = sentences::cut(&unit.text, &(0..unit.text.len()), MAX_UNIT_WORDS);
    let texts = spans
        .into_iter()
        .map(|span| as_sentence(slice(&unit.text, &span)));
    texts
        .filter(|text| text.contains(char::is_alphanumeric))
        .map(move |text| Unit {
            place: Evidence {
                passage,
                span: unit.span.clone(),
            },
            statement: Statement::new(under(&unit.lead, &text)),
            stands_alone: unit.kind == Kind::Sentence,
            is_datum: unit.kind == Kind::Datum,
            lead: unit.lead.clone(),
            among: unit.among.as_deref().map(as_sentence),
            holder: unit.holder.map(|start| (passage, start)),
            rider: None,
            vector: OnceCell::new(),
            text,
        })
}
