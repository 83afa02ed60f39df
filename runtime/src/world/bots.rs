//! What can be done to one bot.

use std::fmt;

use super::World;
use super::behaviours::check_param;
use crate::clock::Moment;
use crate::crowd::Stance;
use crate::eval::{Batch, Outbox};
use crate::graph::{Column, PATH_WIDTH};
use crate::program::{BotSlots, SPAWNED, slot};
use crate::signature::Type;
use crate::store::{Binding, Group, Mind, Row, Seat};
use crate::world::recording::Command;
use crate::{Behaviour, BehaviourId, Error, Value};

/// A bot, found.
pub(crate) struct Bot<'w> {
    pub row: Row,
    pub behaviour_id: BehaviourId,
    pub behaviour: &'w Behaviour,
    pub(super) group: &'w Group,
    pub(super) index: usize,
}

impl<'w> Bot<'w> {
    #[inline]
    pub fn view(&self) -> BotSlots<'w> {
        self.group.view(self.index)
    }

    pub fn mind(&self) -> Mind {
        self.group.mind(self.index)
    }

    pub fn binding(&self) -> Binding {
        Binding { most_neighbours: self.most_neighbours(), ..self.group.binding.clone() }
    }

    pub fn most_neighbours(&self) -> usize {
        self.group.most_neighbours()
    }
}

impl World {
    /// Gives an entity another behaviour, or none. It starts afresh, as if just spawned.
    pub fn set_behaviour(&mut self, id: u64, behaviour: Option<BehaviourId>) -> Result<(), Error> {
        let row = self.shared.entities.row(id)?;
        behaviour.map(|behaviour| self.registered(behaviour)).transpose()?;
        self.unseat(row);
        self.bot_params.remove(&id);
        self.shared.answers.forget(id);
        self.shared.claims.release(row);
        self.shared.entities.set(Column::STATE, row, 0.0);
        behaviour.into_iter().for_each(|behaviour| self.awaken(row, behaviour));
        self.record(|| Command::Behaviour(id, behaviour));
        Ok(())
    }

    pub(super) fn awaken(&mut self, row: Row, behaviour: BehaviourId) {
        let mut mind = Mind::blank(&self.behaviours[behaviour.index()].behaviour.program().layout);
        mind.clocks[SPAWNED as usize] = self.now;
        for (column, slot) in [(Column::HEADING, slot::HEADING), (Column::FACING, slot::FACING)] {
            mind.slots[slot as usize..][..2].copy_from_slice(&self.shared.entities.pair(column, row));
        }
        self.seat(row, behaviour, &mind);
    }

    /// Overrides a param for one bot. This comes before [`World::set_param`].
    pub fn set_bot_param(&mut self, id: u64, name: &str, value: f32) -> Result<(), Error> {
        let Bot { row, behaviour, .. } = self.bot(id)?;
        check_param(behaviour, name, value)?;
        self.bot_params.entry(id).or_default().insert(name.to_owned(), value);
        self.write_params(row);
        self.record(|| Command::BotParam(id, name.to_owned(), Some(value)));
        Ok(())
    }

    /// Undoes [`World::set_bot_param`].
    pub fn clear_bot_param(&mut self, id: u64, name: &str) -> Result<(), Error> {
        let row = self.bot(id)?.row;
        self.bot_params.get_mut(&id).map(|params| params.remove(name));
        self.write_params(row);
        self.record(|| Command::BotParam(id, name.to_owned(), None));
        Ok(())
    }

    /// Makes a bot think only in one step of every `steps`, up to 3,600, as for one that is far from the
    /// player. Bots take turns by id, so the work is spread evenly. In between, its intent stands and it
    /// fires and hears nothing. Its timers still follow time, and `dt` covers the steps that it sat out.
    pub fn set_think_interval(&mut self, id: u64, steps: u32) -> Result<(), Error> {
        let row = self.bot(id)?.row;
        if !(1..=3600).contains(&steps) {
            return Err(Error::InvalidInput(format!("a think interval must be from 1 to 3600 steps, but is {steps}")));
        }
        self.set_slot(row, slot::RESTS, (steps - 1) as f32);
        self.record(|| Command::ThinkInterval(id, steps));
        Ok(())
    }

    /// Makes every steering term with this label count for nothing in one bot, or count again.
    pub fn set_muted(&mut self, id: u64, term: &str, is_muted: bool) -> Result<(), Error> {
        let Bot { row, behaviour, .. } = self.bot(id)?;
        let mute = behaviour.program().mutes.iter().find(|(label, _)| label == term);
        let &(_, slot) = mute.ok_or_else(|| Error::unknown("steering term", term, behaviour.terms()))?;
        self.edit_mind(row, |mind| mind.slots[slot as usize] = is_muted.into());
        self.record(|| Command::Mute(id, term.to_owned(), is_muted));
        Ok(())
    }

    /// The labels of a bot's muted terms.
    pub fn muted(&self, id: u64) -> impl Iterator<Item = &str> {
        self.bot(id).into_iter().flat_map(|bot| {
            let mind = bot.view();
            let muted = bot.behaviour.program().mutes.iter().filter(move |&&(_, slot)| mind.slot(slot) != 0.0);
            muted.map(|(label, _)| label.as_str())
        })
    }

    /// For testing: in its next step the bot enters this state and those around it, whatever their conditions, cooldowns and
    /// claims. It stays until the state ends or is interrupted. `None` lets it decide again.
    pub fn force_state(&mut self, id: u64, state: Option<&str>) -> Result<(), Error> {
        let bot = self.bot(id)?;
        let (row, behaviour) = (bot.row, bot.behaviour.clone());
        let program = behaviour.program();
        let find = |name| {
            let found = program.states.iter().find(|it| it.name == name);
            found.ok_or_else(|| Error::unknown("state", name, behaviour.states()))
        };
        let mut next = state.map(find).transpose()?;
        for level in program.levels.iter().filter(|_| state.is_none()) {
            self.set_slot(row, level.forced, 0.0);
        }
        while let Some(plan) = next {
            let level = &program.levels[plan.level];
            self.set_slot(row, level.forced, plan.code);
            next = level.owner.map(|owner| &program.states[owner]);
        }
        self.record(|| Command::Force(id, state.map(str::to_owned)));
        Ok(())
    }

    /// Writes one of a bot's memories, as its own rule would.
    pub fn set_memory(&mut self, id: u64, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let (bot, value) = (self.bot(id)?, value.into());
        let (row, binding) = (bot.row, bot.binding());
        let declared = || binding.program.memories.iter().enumerate().filter(|(_, memory)| memory.is_declared);
        let unknown = || Error::unknown("memory", name, declared().map(|(_, memory)| memory.name.as_str()));
        let (index, memory) = declared().find(|(_, memory)| memory.name == name).ok_or_else(unknown)?;
        let mut stored = self.encode(format_args!("the memory `{name}`"), memory.store.shape.kind, &value)?.to_vec();
        stored.resize(memory.store.width, 0.0);
        let (mut mind, rows, mut outbox) = (bot.mind(), [row], Outbox::default());
        let moment = Moment { now: self.now, tick: self.tick, dt: 0.0 };

        Batch::new(&self.shared, &binding, moment, &rows, &mut mind, self.scratch.get(), &mut outbox)
            .overwrite_memory(index, &stored);
        self.edit_mind(row, |Mind { slots, clocks, .. }| {
            let store = memory.store.slot as usize..memory.store.slot as usize + memory.store.width;
            slots[store.clone()].copy_from_slice(&mind.slots[store]);
            memory.start.iter().for_each(|&(_, started)| slots[started as usize] = 1.0);
            for clock in
                [memory.store.set.0, memory.store.set.0 + 1].into_iter().chain(memory.lifetime.map(|(_, clock)| clock))
            {
                clocks[clock as usize] = mind.clocks[clock as usize];
            }
        });
        self.record(|| Command::Memory(id, name.to_owned(), value));
        Ok(())
    }

    /// Whether it is present, then its parts, then zeros. `what` is for the message.
    pub(super) fn encode(
        &self,
        what: fmt::Arguments,
        kind: Type,
        value: &Value,
    ) -> Result<[f32; 1 + PATH_WIDTH], Error> {
        let mut stored = [0.0; 1 + PATH_WIDTH];
        stored[..3].copy_from_slice(&match (kind, value) {
            (_, Value::Nothing) => [0.0; 3],
            (Type::Number, &Value::Number(number)) => [1.0, number, 0.0],
            (Type::Bool, &Value::Bool(value)) => [1.0, value.into(), 0.0],
            (Type::Vector, &Value::Vector([x, y])) => [1.0, x, y],
            (Type::Entity, &Value::Entity(id)) => [1.0, self.shared.entities.row(id)? as f32, 0.0],
            (Type::Text, Value::Text(text)) => [1.0, crate::hashing::text_code(text), 0.0],
            _ => return Err(Error::InvalidInput(format!("{what} holds {}, not {value}", kind.noun()))),
        });
        if !stored.iter().all(|number| number.is_finite()) {
            Error::check_finite(&what.to_string(), &stored)?;
        }
        Ok(stored)
    }

    pub(super) fn set_slot(&mut self, row: Row, slot: crate::graph::Slot, value: f32) {
        if let Some(seat) = self.seats[row as usize] {
            self.groups[seat.group as usize].set_slot(seat.index as usize, slot, value);
        }
    }

    pub(crate) fn bot(&self, id: u64) -> Result<Bot<'_>, Error> {
        self.bot_at(self.shared.entities.row(id)?).ok_or(Error::NotABot(id))
    }

    #[inline]
    pub(super) fn bot_at(&self, row: Row) -> Option<Bot<'_>> {
        let seat = (*self.seats.get(row as usize)?)?;
        Some(self.bot_in(&self.groups[seat.group as usize], seat.index as usize))
    }

    #[inline]
    pub(super) fn bot_in<'w>(&'w self, group: &'w Group, index: usize) -> Bot<'w> {
        let behaviour_id = group.behaviours[index];
        Bot {
            row: group.rows[index],
            behaviour_id,
            behaviour: &self.behaviours[behaviour_id.index()].behaviour,
            group,
            index,
        }
    }

    pub(super) fn edit_mind(&mut self, row: Row, edit: impl FnOnce(&mut Mind)) {
        let Some(seat) = self.seats[row as usize] else { return };
        let group = &mut self.groups[seat.group as usize];
        let mind = &mut self.spare_mind.0;
        group.copy_mind(seat.index as usize, mind);
        edit(mind);
        group.set_mind(seat.index as usize, mind);
    }

    pub(super) fn seat(&mut self, row: Row, behaviour: BehaviourId, mind: &Mind) {
        let group = self.behaviours[behaviour.index()].group;
        let index = self.groups[group].push(row, behaviour, mind);
        self.seats[row as usize] = Some(Seat { group: group as u32, index: index as u32 });
        self.shared.travellers += usize::from(!mind.journeys.is_empty());
        if let Some(first) = self.groups[group].program().avoidance {
            self.shared.entities.stances[row as usize] = Stance::read(mind.view(0).slots(first));
        }
        self.write_params(row);
    }

    pub(super) fn unseat(&mut self, row: Row) -> Option<Mind> {
        let seat = self.seats[row as usize].take()?;
        let group = &mut self.groups[seat.group as usize];
        let mind = group.mind(seat.index as usize);
        self.shared.entities.stances[row as usize] = Stance::default();
        self.shared.travellers -= usize::from(!mind.journeys.is_empty());
        if let Some(moved) = group.remove(seat.index as usize) {
            self.seats[moved as usize] = Some(seat);
        }
        Some(mind)
    }

    pub(super) fn write_params(&mut self, row: Row) {
        let Some(seat) = self.seats[row as usize] else { return };
        let group = &mut self.groups[seat.group as usize];
        let registered = &self.behaviours[group.behaviours[seat.index as usize].index()];
        let own = self.bot_params.get(&self.shared.entities.ids[row as usize]);

        let program = registered.behaviour.program();
        let preset = self.preset.as_ref().map_or(&[][..], |name| registered.behaviour.params_of_preset(name));
        for (index, (param, &slot)) in registered.behaviour.params().iter().zip(&program.params).enumerate() {
            let overridden = own.and_then(|own| own.get(&param.name)).or(registered.params.get(&param.name));
            let value = overridden.or(preset.iter().find(|it| it.0 == index).map(|it| &it.1));
            group.set_slot(seat.index as usize, slot, value.copied().unwrap_or(param.value));
        }
    }
}
