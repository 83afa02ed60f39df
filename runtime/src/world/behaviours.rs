//! Adding, reloading and tuning behaviours.

use super::World;
use crate::graph::Column;
use crate::program::slot;
use crate::sorted_map::SortedMap;
use crate::store::{Group, Row};
use crate::world::recording::Command;
use crate::{Behaviour, BehaviourId, Error, Notice, NoticeKind};

#[derive(Clone)]
pub(super) struct Registered {
    pub behaviour: Behaviour,
    pub group: usize,
    pub params: SortedMap<String, f32>,
}

pub(crate) fn check_param(behaviour: &Behaviour, name: &str, value: f32) -> Result<(), Error> {
    let names = || behaviour.params().iter().map(|param| param.name.as_str());
    if !names().any(|known| known == name) {
        return Err(Error::unknown("param", name, names()));
    }
    Error::check_finite(&format!("the param `{name}`"), [&value])
}

impl World {
    /// Makes a behaviour available to [`Spawn`](crate::Spawn).
    pub fn add_behaviour(&mut self, behaviour: &Behaviour) -> BehaviourId {
        let group = self.group_for(behaviour);
        self.behaviours.push(Registered { behaviour: behaviour.clone(), group, params: SortedMap::default() });
        self.record(|| Command::AddBehaviour(behaviour.owned_sources()));
        BehaviourId(self.behaviours.len() as u32 - 1)
    }

    /// The version that is running.
    pub fn behaviour(&self, id: BehaviourId) -> Option<&Behaviour> {
        self.behaviours.get(id.index()).map(|registered| &registered.behaviour)
    }

    /// Every behaviour, in the order they were added.
    pub fn behaviours(&self) -> impl Iterator<Item = (BehaviourId, &Behaviour)> {
        (0..).map(BehaviourId).zip(self.behaviours.iter().map(|registered| &registered.behaviour))
    }

    pub(super) fn registered(&self, id: BehaviourId) -> Result<&Registered, Error> {
        self.behaviours.get(id.index()).ok_or(Error::ForeignHandle)
    }

    /// Swaps in another version. Its bots keep their memory, timers, targets and states by name,
    /// and params that were set here stay set.
    pub fn reload(&mut self, id: BehaviourId, behaviour: &Behaviour) -> Result<(), Error> {
        let old = self.registered(id)?.behaviour.program().clone();
        let (rows, group) = (self.rows_running(id), self.group_for(behaviour));
        let registered = &mut self.behaviours[id.index()];
        (registered.behaviour, registered.group) = (behaviour.clone(), group);
        for row in rows {
            let Some(mind) = self.unseat(row) else { continue };
            let (migrated, lost_its_state) =
                mind.migrate([&old.layout.slots, &old.layout.clocks, &old.layout.journeys], behaviour.program());
            if lost_its_state {
                let state = &old.states[mind.slots[slot::STATE as usize] as usize - 1].name;
                let (bot, subject) = (Some(self.shared.entities.ids[row as usize]), format!("state `{state}`").into());
                self.early_notices.push(Notice { bot, kind: NoticeKind::StateRemoved, subject });
            }
            self.shared.entities.set(Column::STATE, row, migrated.slots[slot::STATE_CODE as usize]);
            self.seat(row, id, &migrated);
        }
        self.list_claims();
        self.record(|| Command::Reload(id, behaviour.owned_sources()));
        Ok(())
    }

    /// Overrides a param for every bot of a behaviour, present and future.
    pub fn set_param(&mut self, id: BehaviourId, name: &str, value: f32) -> Result<(), Error> {
        check_param(&self.registered(id)?.behaviour, name, value)?;
        self.behaviours[id.index()].params.insert(name.to_owned(), value);
        self.rows_running(id).into_iter().for_each(|row| self.write_params(row));
        self.record(|| Command::Param(id, name.to_owned(), Some(value)));
        Ok(())
    }

    /// Undoes [`World::set_param`].
    pub fn clear_param(&mut self, id: BehaviourId, name: &str) -> Result<(), Error> {
        self.behaviours.get_mut(id.index()).ok_or(Error::ForeignHandle)?.params.remove(name);
        self.rows_running(id).into_iter().for_each(|row| self.write_params(row));
        self.record(|| Command::Param(id, name.to_owned(), None));
        Ok(())
    }

    /// Gives every behaviour, present and future, the params of its preset of this name, or with `None`, those of its file. One
    /// that lacks the preset has its file's. [`World::set_param`] comes before either.
    pub fn set_preset(&mut self, name: Option<&str>) -> Result<(), Error> {
        let known = || self.behaviours().flat_map(|(_, behaviour)| behaviour.presets());
        if let Some(name) = name.filter(|&name| known().all(|other| other != name)) {
            let mut known = Vec::from_iter(known());
            crate::sorting::sort(&mut known);
            known.dedup();
            return Err(Error::unknown("preset", name, known));
        }
        self.preset = name.map(str::to_owned);
        let rows: Vec<Row> = self.groups.iter().flat_map(|group| group.rows.iter().copied()).collect();
        rows.into_iter().for_each(|row| self.write_params(row));
        self.record(|| Command::Preset(name.map(str::to_owned)));
        Ok(())
    }

    /// The one that was last set.
    pub fn preset(&self) -> Option<&str> {
        self.preset.as_deref()
    }

    fn rows_running(&self, id: BehaviourId) -> Vec<Row> {
        let group = &self.groups[self.behaviours[id.index()].group];
        group.rows.iter().zip(&group.behaviours).filter(|&(_, &other)| other == id).map(|(&row, _)| row).collect()
    }

    fn group_for(&mut self, behaviour: &Behaviour) -> usize {
        let program = behaviour.program();
        if let Some(alike) = self.groups.iter().position(|group| group.program().fingerprint == program.fingerprint) {
            return alike;
        }
        let shared = &mut self.shared;
        shared.state_names.extend(behaviour.states().map(|name| (name.to_owned(), ())));
        for state in &program.states {
            let outer = program.levels[state.level].owner.map(|owner| program.states[owner].code as u32);
            shared.outer_states.extend(outer.map(|outer| (state.code as u32, outer)));
        }
        for (name, channel) in &program.attributes {
            let attribute = shared.attributes.handle(name);
            shared.attributes.column(&mut shared.entities, attribute, *channel);
        }
        let group = Group::new(shared.bind(program));
        // Reloads leave groups behind.
        let mut is_used = vec![false; self.groups.len()];
        self.behaviours.iter().for_each(|registered| is_used[registered.group] = true);
        if let Some(unused) = is_used.iter().position(|is_used| !is_used) {
            self.groups[unused] = group;
            return unused;
        }
        self.groups.push(group);
        self.groups.len() - 1
    }
}
