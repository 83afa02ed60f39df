//! What the game writes. Each call checks its input first, and a refused one changes nothing.

use glam::Vec2;

use super::World;
use crate::graph::Column;
use crate::signature::InputKind;
use crate::store::{Attribute, Entities, GLOBALS_ROW, Shared};
use crate::world::recording::Command;
use crate::{Error, Event, Grid, Spawn, Value};

/// One that is already a unit vector keeps its bits, so that an intent's heading can be written back.
fn unit(what: &str, direction: [f32; 2]) -> Result<Option<[f32; 2]>, Error> {
    Error::check_finite(what, &direction)?;
    let vector = Vec2::from(direction);
    Ok(if (vector.length_squared() - 1.0).abs() < 1e-5 {
        Some(direction)
    } else {
        vector.try_normalize().map(Into::into)
    })
}

impl World {
    /// Adds an entity under the game's own id. An id that is used again inherits nothing.
    pub fn spawn(&mut self, id: u64, spawn: Spawn) -> Result<(), Error> {
        Error::check_finite("a position", &spawn.position)?;
        Error::check_finite("a velocity", &spawn.velocity)?;
        Error::check_size("a radius", spawn.radius)?;
        let heading = unit("a heading", spawn.heading)?.unwrap_or([1.0, 0.0]);
        spawn.behaviour.map(|behaviour| self.registered(behaviour)).transpose()?;
        let Shared { entities, attributes, .. } = &mut self.shared;
        let row = entities.add(id, &spawn, heading)?;
        attributes.welcome(entities, id, row);
        self.seats.resize(entities.ids.len(), None);
        spawn.behaviour.into_iter().for_each(|behaviour| self.awaken(row, behaviour));
        self.record(|| Command::spawn(id, &spawn));
        Ok(())
    }

    /// Removes an entity. Its claims are freed, and every reference to it now reads as nothing.
    pub fn despawn(&mut self, id: u64) -> Result<(), Error> {
        let row = self.shared.entities.row(id)?;
        self.unseat(row);
        self.bot_params.remove(&id);
        self.shared.answers.forget(id);
        let Shared { entities, claims, supplied, events, .. } = &mut self.shared;
        entities.remove(row);
        claims.release(row);
        supplied.remove(&id);
        supplied.values_mut().flat_map(|lists| lists.values_mut()).for_each(|list| list.retain(|&other| other != id));
        if events.iter().any(|(_, event)| event.source == Some(id)) {
            let orphans: Vec<_> = events.extract_if(.., |(_, event)| event.source == Some(id)).collect();
            orphans.into_iter().for_each(|(_, event)| self.shared.add_event(Event { source: None, ..event }));
        }
        self.record(|| Command::Despawn(id));
        Ok(())
    }

    /// Where an entity is, and its velocity in units per second.
    #[inline]
    pub fn set_motion(&mut self, id: u64, position: [f32; 2], velocity: [f32; 2]) -> Result<(), Error> {
        let row = self.shared.entities.row(id)?;
        if !Entities::are_near([position, velocity].as_flattened()) {
            Error::check_finite("a position", &position)?;
            Error::check_finite("a velocity", &velocity)?;
        }
        self.shared.entities.set_motion(row, position, velocity);
        self.record_motion(id, position, velocity);
        Ok(())
    }

    /// The way that an entity travels. A bot's follows its intent unless it is set. Zero is ignored.
    pub fn set_heading(&mut self, id: u64, heading: [f32; 2]) -> Result<(), Error> {
        self.set_direction(id, Column::HEADING, unit("a heading", heading)?)?;
        self.record(|| Command::Heading(id, heading));
        Ok(())
    }

    /// The way that an entity looks. A bot's follows its intent unless it is set. Zero is ignored.
    pub fn set_facing(&mut self, id: u64, facing: [f32; 2]) -> Result<(), Error> {
        self.set_direction(id, Column::FACING, unit("a facing", facing)?)?;
        self.record(|| Command::Facing(id, facing));
        Ok(())
    }

    fn set_direction(&mut self, id: u64, column: Column, direction: Option<[f32; 2]>) -> Result<(), Error> {
        let row = self.shared.entities.row(id)?;
        if let Some(direction) = direction {
            self.shared.entities.set_pair(column, row, direction);
        }
        Ok(())
    }

    /// The size of an entity's body.
    pub fn set_radius(&mut self, id: u64, radius: f32) -> Result<(), Error> {
        Error::check_size("a radius", radius)?;
        self.shared.entities.set_radius(self.shared.entities.row(id)?, radius);
        self.record(|| Command::Radius(id, radius));
        Ok(())
    }

    /// An entity's side.
    pub fn set_team(&mut self, id: u64, team: u16) -> Result<(), Error> {
        self.shared.entities.set(Column::TEAM, self.shared.entities.row(id)?, team.into());
        self.record(|| Command::Team(id, team));
        Ok(())
    }

    /// Replaces an entity's tags.
    pub fn set_tags(&mut self, id: u64, tags: &[&str]) -> Result<(), Error> {
        self.shared.entities.retag(self.shared.entities.row(id)?, tags);
        self.record(|| Command::tags(id, tags));
        Ok(())
    }

    /// The handle for an attribute's name. It stays valid across reloads and snapshots.
    pub fn attribute(&mut self, name: &str) -> Attribute {
        self.shared.attributes.handle(name)
    }

    /// Sets something that behaviours list under `reads`. [`Value::Nothing`], or a value of another
    /// type than a behaviour expects, reads as that behaviour's default.
    #[inline]
    pub fn set_attribute(&mut self, id: u64, attribute: Attribute, value: impl Into<Value>) -> Result<(), Error> {
        let Shared { entities, attributes, .. } = &mut self.shared;
        let value = value.into();
        attributes.set(entities, entities.row(id)?, attribute, &value)?;
        self.record_attribute(id, attribute, value);
        Ok(())
    }

    /// Sets something that behaviours list under `globals`.
    pub fn set_global(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let Shared { entities, attributes, .. } = &mut self.shared;
        let (attribute, value) = (attributes.handle(name), value.into());
        attributes.set(entities, GLOBALS_ROW, attribute, &value)?;
        self.record(|| Command::Global(name.into(), value));
        Ok(())
    }

    /// Makes something heard in the next step.
    pub fn emit(&mut self, event: Event) -> Result<(), Error> {
        Error::check_finite(
            "an event",
            event.position.iter().chain(event.place.iter().flatten()).chain([&event.value]),
        )?;
        Error::check_size("an event's range", event.range)?;
        self.shared.written.note(InputKind::Event, &event.name);
        let copy = self.is_recording().then(|| event.clone());
        self.shared.add_event(event);
        self.record(|| Command::Emit(copy.unwrap_or_default()));
        Ok(())
    }

    /// Gives one bot a list of entities, such as those that it can see, for `Supplied(list: …)`. It
    /// stands until it is supplied again.
    pub fn supply(&mut self, id: u64, list: &str, entities: &[u64]) -> Result<(), Error> {
        self.shared.entities.row(id)?;
        self.shared.written.note(InputKind::List, list);
        let lists = self.shared.supplied.get_or_insert_with(id, Default::default);
        if lists.get(list).is_none() {
            lists.insert(list.to_owned(), Vec::new());
        }
        if let Some(sorted) = lists.get_mut(list) {
            entities.clone_into(sorted);
            sorted.sort_unstable();
            sorted.dedup();
        }
        self.record(|| Command::Supply(id, list.into(), entities.iter().copied().collect()));
        Ok(())
    }

    /// Gives the cells of a layer that behaviours declare as `Supplied`, for one team or for all.
    pub fn set_layer(&mut self, name: &str, team: Option<u16>, grid: Grid) -> Result<(), Error> {
        grid.check()?;
        let copy = self.is_recording().then(|| grid.clone());
        self.shared.layers.supply(name, team, grid);
        self.record(|| Command::Layer(name.to_owned(), team, copy.unwrap_or_default()));
        Ok(())
    }
}
