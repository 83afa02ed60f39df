use std::sync::Arc;

use crate::eval::{Batch, Outbox, ScratchSlot};
use crate::program::Program;
use crate::sorted_map::SortedMap;
use crate::store::{Binding, Mind};
use crate::{Error, Problems, Value, World};

/// Versions of behaviours that a query stays compiled for.
const MAX_COMPILED: usize = 64;

/// A formula to ask of bots, as for a breakpoint or a check.
///
/// It can use every name of the bot's behaviour, and any attribute or global that the game has set.
#[derive(Clone)]
pub struct Query {
    text: String,
    /// By the behaviour's fingerprint and that of the world's attributes.
    compiled: SortedMap<(u64, usize), Result<Arc<Program>, Problems>>,
    scratch: ScratchSlot,
}

impl Query {
    /// Mistakes show up in [`Query::evaluate`], as they depend on the behaviour.
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), compiled: SortedMap::default(), scratch: ScratchSlot::default() }
    }

    /// As it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its value for a bot as things stand: with the state, memories and held choices of the last
    /// step, and all else worked out from the world as it is now. `dt` is what `dt` gives in it.
    pub fn evaluate(&mut self, world: &World, id: u64, dt: f32) -> Result<Value, Error> {
        let (bot, moment, shared) = (world.bot(id)?, world.next_moment(dt)?, &world.shared);
        if self.compiled.keys().count() > MAX_COMPILED {
            self.compiled = SortedMap::default();
        }
        let key = (bot.behaviour.program().fingerprint, shared.entities.columns.len());
        let compile = || bot.behaviour.with_query(&self.text, &shared.attributes.kinds().collect::<Vec<_>>());
        let program = self.compiled.get_or_insert_with(key, compile).clone().map_err(Error::Formula)?;
        let binding = Binding { most_neighbours: bot.most_neighbours(), has_exceptions: true, ..shared.bind(&program) };
        let (own, mut mind) = (bot.mind(), Mind::blank(&program.layout));
        // The query is compiled last, so its layout starts with the behaviour's.
        mind.slots[..own.slots.len()].copy_from_slice(&own.slots);
        mind.clocks[..own.clocks.len()].copy_from_slice(&own.clocks);
        mind.forget_the_dead(&program.layout, &shared.entities);
        let Some((stage, kind)) = program.query else { return Ok(Value::Nothing) };
        let (rows, mut outbox) = ([bot.row], Outbox::default());

        let numbers = Batch::new(shared, &binding, moment, &rows, &mut mind, self.scratch.get(), &mut outbox)
            .ask(stage, 1 + kind.width());
        Ok(shared.decode(&program, kind, &numbers))
    }
}

impl std::fmt::Debug for Query {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Query").field(&self.text).finish()
    }
}
