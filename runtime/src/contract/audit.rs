//! Compares what a game has written with what its bots read.

use std::fmt;

use tropism_text::{closest, quoted, quoted_list};

use super::{Input, InputKind, ValueType};
use crate::sorted_map::SortedMap;
use crate::{Value, World};

/// A place where a game and its behaviours disagree. `Display` gives it as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// What is wrong.
    pub kind: MismatchKind,
    /// The kind of input.
    pub input: InputKind,
    /// Its name, as the behaviour spells it.
    pub name: String,
    sentence: String,
}

/// The kinds of [`Mismatch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MismatchKind {
    /// The game has not supplied it so far. For a tag or an event, it may yet.
    NeverSupplied,
    /// The game supplied a name much like it, which nothing reads.
    Misspelt,
    /// The game supplied another type of value, which reads as the default.
    WrongType,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}

/// Each name, with the types of value that it has been given.
type Supplied<'w> = SortedMap<(InputKind, &'w str), Vec<ValueType>>;

impl World {
    /// What the living bots read that the game has never supplied, has misspelt, or has given the
    /// wrong type of value. Call it once a level is under way. It is too slow to call every step.
    ///
    /// ```
    /// # use tropism::{Behaviour, Spawn, World};
    /// let mut world = World::new(0);
    /// let behaviour = Behaviour::parse("guard.ron", r#"Behaviour(reads: { "health": 100 })"#)?;
    /// let behaviour = Some(world.add_behaviour(&behaviour));
    /// world.spawn(1, Spawn { behaviour, ..Spawn::default() })?;
    /// let typo = world.attribute("helth");
    /// world.set_attribute(1, typo, 40.0)?;
    ///
    /// assert_eq!(
    ///     world.check_inputs()[0].to_string(),
    ///     "the game supplied the attribute `helth`, which nothing reads; did you mean `health`?"
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_inputs(&self) -> Vec<Mismatch> {
        let contracts: Vec<_> = self.behaviours().map(|(id, it)| (id, it.name(), it.contract())).collect();
        let mut supplied = self.supplied_so_far();
        let shouts = contracts.iter().flat_map(|(.., contract)| &contract.actions).filter_map(|it| it.shout.as_deref());
        supplied.extend(shouts.map(|shout| ((InputKind::Event, shout), Vec::new())));

        let inputs = || contracts.iter().flat_map(|(.., contract)| &contract.inputs);
        let mut unread = supplied.clone();
        inputs().for_each(|input| drop(unread.remove(&(input.kind, input.name.as_str()))));
        let unread: Vec<_> = unread.keys().copied().collect();

        let is_running = |id| self.intents().any(|intent| intent.behaviour() == id);
        let mut found: Vec<Mismatch> = Vec::new();
        for (_, reader, contract) in contracts.iter().filter(|(id, ..)| is_running(*id)) {
            for input in &contract.inputs {
                if !found.iter().any(|known| known.input == input.kind && known.name == input.name) {
                    found.extend(mismatch(reader, input, &supplied, &unread));
                }
            }
        }
        found
    }

    fn supplied_so_far(&self) -> Supplied<'_> {
        let shared = &self.shared;
        let noted = shared.written.0.iter().flat_map(|(kind, names)| names.keys().map(move |name| (*kind, &name[..])));
        let tags = shared.entities.tags_ever_used().map(|tag| (InputKind::Tag, tag));
        // A restored world has lists that were written before it was saved.
        let lists = shared.supplied.values().flat_map(SortedMap::keys).map(|list| (InputKind::List, &list[..]));
        let layers = self.layers().map(|layer| (InputKind::Layer, layer.name));
        let names = noted.chain(tags).chain(lists).chain(layers);
        let mut supplied = Supplied::default();
        supplied.extend(names.map(|key| (key, Vec::new())).chain(shared.attributes.ever_written()));
        supplied
    }
}

fn mismatch(reader: &str, input: &Input, supplied: &Supplied, unread: &[(InputKind, &str)]) -> Option<Mismatch> {
    let (kind, name, reader) = (input.kind, quoted(&input.name), quoted(reader));
    let unread = || unread.iter().filter(|(other, _)| *other == kind).map(|&(_, name)| name);
    let wanted = input.value_type.map(|wanted| if wanted == ValueType::Bool { ValueType::Number } else { wanted });
    let given = supplied.get(&(kind, input.name.as_str()));
    let wrong = given.into_iter().flatten().find(|&&given| given != ValueType::Nothing && Some(given) != wanted);

    let (problem, sentence) = if let Some(slip) = closest(&input.name, unread()) {
        let slip = quoted(slip);
        (
            MismatchKind::Misspelt,
            format!("the game supplied the {kind} {slip}, which nothing reads; did you mean {name}?"),
        )
    } else if let Some((wanted, wrong)) = input.value_type.zip(wrong) {
        let sentence = format!("{reader} reads the {kind} {name} as type {wanted}, but the game supplied type {wrong}");
        (MismatchKind::WrongType, sentence)
    } else if given.is_none() {
        let mut sentence = format!("{reader} reads the {kind} {name}, which the game has never supplied");
        if input.default != Value::Nothing {
            sentence += &format!(", so it is {}", input.default);
        }
        if let Some((other, _)) = supplied.keys().find(|(_, other)| *other == input.name) {
            sentence += &format!("; it did supply the {other} of that name");
        } else if unread().next().is_some() {
            sentence += &format!("; it did supply {}, which nothing reads", quoted_list(unread()));
        }
        (MismatchKind::NeverSupplied, sentence)
    } else {
        return None;
    };
    Some(Mismatch { kind: problem, input: kind, name: input.name.clone(), sentence })
}
