//! What a game or a tool can read back, besides intents.

use super::World;
use crate::graph::Column;
use crate::store::{Attribute, GLOBALS_ROW, Row};
use crate::trace::{Entity, Layer, Level};
use crate::{Event, Notice, Value};

impl World {
    /// How many steps have been taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The time of the next step, in seconds.
    pub fn time(&self) -> f64 {
        self.now as f64 * 1e-9
    }

    /// What went wrong in the last step.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// An entity as it was last written.
    pub fn entity(&self, id: u64) -> Option<Entity<'_>> {
        self.shared.entities.find(id).map(|row| self.entity_at(row))
    }

    /// Every entity, by id.
    pub fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        self.shared.entities.tagged(&[]).into_iter().map(|row| self.entity_at(row))
    }

    /// The attributes that are set on an entity, or with `None`, the globals. A boolean reads as 0 or 1.
    pub fn attributes(&self, id: Option<u64>) -> impl Iterator<Item = (&str, Value)> {
        let row = id.map_or(Some(GLOBALS_ROW), |id| self.shared.entities.find(id));
        row.into_iter().flat_map(|row| self.attributes_at(row)).map(|(name, _, value)| (name, value))
    }

    pub(super) fn attributes_at(&self, row: Row) -> impl Iterator<Item = (&str, Attribute, Value)> {
        let shared = &self.shared;
        let read = move |(name, attribute)| (name, attribute, shared.attributes.get(&shared.entities, row, attribute));
        shared.attributes.names().map(read).filter(|(.., value)| *value != Value::Nothing)
    }

    /// The bounds, the walls and the pieces.
    pub fn level(&self) -> Level<'_> {
        let level = &self.shared.level;
        Level {
            bounds: level.rim.0,
            walls: &level.fixed.walls,
            pieces: &level.fixed.pieces,
            named: &level.named.pieces,
        }
    }

    /// What bots will hear in the next step: the game's events, and the shouts of the last step.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.shared.events.iter().map(|(_, event)| event)
    }

    /// Every influence layer that has been marked or supplied.
    pub fn layers(&self) -> impl Iterator<Item = Layer<'_>> {
        self.shared.layers.iter().map(|(team, layer)| Layer { name: &layer.name, team, grid: &layer.grid })
    }

    pub(super) fn entity_at(&self, row: Row) -> Entity<'_> {
        let entities = &self.shared.entities;
        Entity {
            id: entities.ids[row as usize],
            tags: entities.tags(row),
            team: entities.team(row),
            position: entities.position(row).to_array(),
            velocity: entities.velocity(row).to_array(),
            facing: entities.pair(Column::FACING, row),
            radius: entities.get(Column::RADIUS, row),
        }
    }
}
