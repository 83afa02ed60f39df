//! What a behaviour wants from a game and gives back, and whether the game keeps its side.

mod audit;

pub use audit::{Mismatch, MismatchKind};

pub use crate::signature::{Input, InputKind, ValueType};
use crate::{Behaviour, sorting};

/// The names that a behaviour and a game must agree on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contract {
    /// What it reads, by kind and then by name.
    pub inputs: Vec<Input>,
    /// What it can fire, in written order.
    pub actions: Vec<Action>,
    /// The senses that [`Intent::target`](crate::Intent::target) can be asked for.
    pub targets: Vec<(String, ValueType)>,
    /// What it can be told with [`World::order`](crate::World::order), each with its values.
    pub orders: Vec<(String, Vec<(String, ValueType)>)>,
}

/// Something that a bot can ask the game to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// Its name.
    pub name: String,
    /// The values under its `with`.
    pub payload: Vec<(String, ValueType)>,
    /// The event that other bots hear when it fires. The game need not emit that one.
    pub shout: Option<String>,
    /// Whether the game is to report its outcome with [`World::finish`](crate::World::finish).
    pub takes_time: bool,
}

impl Behaviour {
    /// The names of the senses that [`Intent::target`](crate::Intent::target) can be asked for.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        self.program().senses.iter().filter(|sense| sense.cell.is_some()).map(|sense| sense.name.as_str())
    }

    /// What it reads from a game, and what it gives back.
    pub fn contract(&self) -> Contract {
        let program = self.program();
        let tags = program.tag_sets.iter().flatten().map(|tag| Input::named(InputKind::Tag, tag));
        let supplied = program.layers.iter().filter(|layer| layer.settings.is_none());
        let layers = supplied.map(|layer| Input::named(InputKind::Layer, &layer.name));
        let mut inputs: Vec<Input> = program.inputs.iter().cloned().chain(tags).chain(layers).collect();
        sorting::sort_by(&mut inputs, |one, other| (one.kind, &one.name).cmp(&(other.kind, &other.name)));
        inputs.dedup();
        let actions =
            program.action_groups.iter().flat_map(|group| group.actions.iter().map(move |plan| (group, plan)));
        let actions = actions.map(|(group, plan)| Action {
            takes_time: group.takes_time && plan.order.is_none(),
            name: plan.name.clone(),
            payload: plan.payload.iter().map(|(note, _)| (note.name.clone(), note.value.kind.public())).collect(),
            shout: plan.shout.as_ref().map(|(event, _)| event.clone()),
        });
        let picking = program.senses.iter().filter(|sense| sense.cell.is_some());
        let targets = picking.map(|sense| (sense.name.clone(), sense.record.kind.public())).collect();
        let orders = program.orders.iter().flat_map(|plan| &plan.kinds);
        let orders = orders.map(|it| {
            (it.name.clone(), it.values.iter().map(|(name, kind, _)| (name.clone(), kind.public())).collect())
        });
        Contract { inputs, actions: actions.collect(), targets, orders: orders.collect() }
    }
}
