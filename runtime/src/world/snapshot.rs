//! A whole world as bytes. It holds sources rather than tapes, ids rather than rows, and memory by
//! name, so a later release can read it.

use serde::{Deserialize, Serialize};

use super::World;
use super::saved_level::SavedLevel;
use crate::clock::Nanos;
use crate::graph::Column;
use crate::hashing::{checksum, is_intact};
use crate::program::slot;
use crate::sorted_map::SortedMap;
use crate::store::{GLOBALS_ROW, Layers, Mind, Row};
use crate::{Behaviour, BehaviourId, Bounds, Error, Event, Spawn, Value, Wall};

const MAGIC: &[u8; 8] = b"TROPSNAP";
const VERSION: u8 = 3;

/// All of format 1. From format 2, a [`SavedLevel`] follows it, from 3 the game's answers, and last the preset if there is one.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    seed: u64,
    now: Nanos,
    tick: u64,
    behaviours: Vec<SavedBehaviour>,
    /// In the order of their handles.
    attribute_names: Vec<String>,
    globals: Vec<(u32, Value)>,
    entities: Vec<SavedEntity>,
    bounds: Option<Bounds>,
    walls: Vec<Wall>,
    events: Vec<Event>,
    supplied: SortedMap<u64, SortedMap<String, Vec<u64>>>,
    layers: Layers,
}

#[derive(Serialize, Deserialize)]
struct SavedBehaviour {
    /// The path and text of its file, then of those that it extends.
    sources: Vec<(String, String)>,
    params: SortedMap<String, f32>,
    slot_names: Vec<String>,
    clock_names: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedEntity {
    id: u64,
    tags: Vec<String>,
    team: u16,
    radius: f32,
    /// Position, velocity, heading and facing.
    vectors: [[f32; 2]; 4],
    attributes: Vec<(u32, Value)>,
    bot: Option<SavedBot>,
}

#[derive(Serialize, Deserialize)]
struct SavedBot {
    behaviour: BehaviourId,
    params: SortedMap<String, f32>,
    slots: Vec<f32>,
    clocks: Vec<Nanos>,
    /// The slots that hold an entity, each with its id, or `None` for the holder of the globals.
    references: Vec<(u32, Option<u64>)>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Damaged(format!("the snapshot cannot be read: {cause}"))
}

impl World {
    /// Everything that later steps depend on, behaviours included.
    pub fn snapshot(&self) -> Vec<u8> {
        let behaviours = self.behaviours.iter().map(|registered| SavedBehaviour {
            sources: registered.behaviour.owned_sources(),
            params: registered.params.clone(),
            slot_names: registered.behaviour.program().layout.slots.clone(),
            clock_names: registered.behaviour.program().layout.clocks.clone(),
        });
        let shared = &self.shared;
        let snapshot = Snapshot {
            seed: shared.seed,
            now: self.now,
            tick: self.tick,
            behaviours: behaviours.collect(),
            attribute_names: shared.attributes.names().map(|(name, _)| name.to_owned()).collect(),
            globals: self.saved_attributes(GLOBALS_ROW),
            entities: shared.entities.tagged(&[]).into_iter().map(|row| self.saved_entity(row)).collect(),
            bounds: shared.level.rim.0,
            walls: shared.level.fixed.walls.clone(),
            events: self.events().cloned().collect(),
            supplied: shared.supplied.clone(),
            layers: shared.layers.clone(),
        };
        let mut bytes =
            postcard::to_extend(&(snapshot, self.saved_level(), &shared.answers), [&MAGIC[..], &[VERSION]].concat())
                .unwrap_or_default();
        bytes.extend(self.preset.iter().flat_map(|preset| preset.bytes()));
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// The world that [`World::snapshot`] saved. It goes on exactly as that one would have. Behaviours and levels that
    /// another world still holds are not built again.
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_snapshot_reusing(bytes, &mut Vec::new())
    }

    /// The same. Those of its behaviours that are `known` are not compiled again.
    pub fn from_snapshot_knowing(bytes: &[u8], known: &[Behaviour]) -> Result<Self, Error> {
        Self::from_snapshot_reusing(bytes, &mut known.to_vec())
    }

    /// Takes behaviours from `compiled` where their sources match, and adds the others to it.
    pub(crate) fn from_snapshot_reusing(bytes: &[u8], compiled: &mut Vec<Behaviour>) -> Result<Self, Error> {
        let (checked, sum) = bytes.split_last_chunk::<8>().ok_or_else(|| damaged("it is too short"))?;
        let (version, body) = match checked.strip_prefix(MAGIC) {
            Some([version @ 1..=VERSION, body @ ..]) => (*version, body),
            Some([version, ..]) => {
                return Err(damaged(format_args!("it {}", tropism_text::unknown_format(*version, VERSION))));
            }
            _ => return Err(damaged("it is some other kind of data")),
        };
        if !is_intact(sum, checksum(checked)) {
            return Err(damaged("it is cut short or has been changed"));
        }
        let (snapshot, rest) = postcard::take_from_bytes(body).map_err(damaged)?;
        let (level, rest) =
            if version < 2 { Default::default() } else { postcard::take_from_bytes(rest).map_err(damaged)? };
        let (answers, preset) =
            if version < 3 { (Default::default(), rest) } else { postcard::take_from_bytes(rest).map_err(damaged)? };
        let preset = (!preset.is_empty()).then(|| String::from_utf8_lossy(preset).into_owned());
        let mut world = Self::restore(snapshot, level, preset, compiled).map_err(damaged)?;
        world.shared.answers = answers;
        Ok(world)
    }

    fn saved_attributes(&self, row: Row) -> Vec<(u32, Value)> {
        self.attributes_at(row).map(|(_, attribute, value)| (attribute.0, value)).collect()
    }

    fn saved_entity(&self, row: Row) -> SavedEntity {
        let (entities, entity) = (&self.shared.entities, self.entity_at(row));
        let bot = self.bot_at(row).map(|bot| {
            let Mind { mut slots, clocks, .. } = bot.mind();
            let mut references = Vec::new();
            for &slot in &bot.behaviour.program().layout.entity_slots {
                let held = std::mem::take(&mut slots[slot as usize]);
                let id = entities.id_of(held);
                references.extend((id.is_some() || held == GLOBALS_ROW as f32).then_some((slot, id)));
            }
            let params = self.bot_params.get(&entity.id).cloned().unwrap_or_default();
            SavedBot { behaviour: bot.behaviour_id, params, slots, clocks, references }
        });
        SavedEntity {
            id: entity.id,
            tags: entity.tags.to_vec(),
            team: entity.team,
            radius: entity.radius,
            vectors: [entity.position, entity.velocity, entities.pair(Column::HEADING, row), entity.facing],
            attributes: self.saved_attributes(row),
            bot,
        }
    }

    fn restore(
        saved: Snapshot,
        level: SavedLevel,
        preset: Option<String>,
        compiled: &mut Vec<Behaviour>,
    ) -> Result<Self, Error> {
        let mut world = Self { now: saved.now, tick: saved.tick, preset, ..Self::new(saved.seed) };
        for name in &saved.attribute_names {
            world.attribute(name);
        }
        for behaviour in &saved.behaviours {
            let id = world.add_behaviour(&Behaviour::from_sources(&behaviour.sources, compiled)?);
            Error::check_finite("a param", behaviour.params.values())?;
            world.behaviours[id.index()].params = behaviour.params.clone();
        }
        for entity in &saved.entities {
            let ([position, velocity, heading, facing], team, radius) = (entity.vectors, entity.team, entity.radius);
            let tags: Vec<&str> = entity.tags.iter().map(String::as_str).collect();
            world.spawn(
                entity.id,
                Spawn { tags: &tags, team, position, velocity, heading, radius, behaviour: None, ..Default::default() },
            )?;
            world.set_facing(entity.id, facing)?;
        }
        world.restore_attributes(GLOBALS_ROW, &saved.globals)?;
        for entity in saved.entities {
            let row = world.shared.entities.row(entity.id)?;
            world.restore_attributes(row, &entity.attributes)?;
            if let Some(bot) = entity.bot {
                let names = saved.behaviours.get(bot.behaviour.index()).ok_or(Error::ForeignHandle)?;
                world.restore_bot(row, bot, names)?;
            }
        }
        world.restore_level(saved.bounds, saved.walls, level)?;
        saved.events.into_iter().try_for_each(|event| world.emit(event))?;
        saved.layers.iter().try_for_each(|(_, layer)| layer.check())?;
        (world.shared.supplied, world.shared.layers) = (saved.supplied, saved.layers);
        world.list_claims();
        Ok(world)
    }

    fn restore_attributes(&mut self, row: Row, values: &[(u32, Value)]) -> Result<(), Error> {
        let shared = &mut self.shared;
        values.iter().try_for_each(|(index, value)| {
            shared.attributes.set(&mut shared.entities, row, crate::Attribute(*index), value)
        })
    }

    fn restore_bot(&mut self, row: Row, bot: SavedBot, names: &SavedBehaviour) -> Result<(), Error> {
        Error::check_finite("a bot's memory", bot.slots.iter().chain(bot.params.values()))?;
        let mut mind = Mind { slots: bot.slots, clocks: bot.clocks, journeys: Vec::new(), stride: 1 };
        for (slot, id) in bot.references {
            let held = id.map_or(Ok(GLOBALS_ROW), |id| self.shared.entities.row(id))?;
            *mind.slots.get_mut(slot as usize).ok_or(Error::ForeignHandle)? = held as f32;
        }
        let program = self.registered(bot.behaviour)?.behaviour.program();
        let (mind, _) = mind.migrate([&names.slot_names, &names.clock_names, &[]], program);
        if !bot.params.is_empty() {
            self.bot_params.insert(self.shared.entities.ids[row as usize], bot.params);
        }
        self.shared.entities.set(Column::STATE, row, mind.slots[slot::STATE_CODE as usize]);
        self.seat(row, bot.behaviour, &mind);
        Ok(())
    }
}
