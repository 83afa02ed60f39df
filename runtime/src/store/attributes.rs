//! Named values that the game sets on entities. Each type of value has columns of its own.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::entities::{Entities, Row};
use crate::graph::Column;
use crate::hashing::text_code;
use crate::program::Channel;
use crate::signature::{InputKind, Type, ValueType};
use crate::{Error, Value};

const MAX_PATH_POINTS: usize = 4096;

/// An attribute's name, looked up once by [`World::attribute`](crate::World::attribute).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attribute(pub(crate) u32);

#[derive(Clone, Default)]
pub(crate) struct Attributes {
    entries: Vec<Entry>,
    by_name: FxHashMap<String, Attribute>,
    /// By row and the code of the attribute's name.
    paths: FxHashMap<(Row, u32), Arc<[Vec2]>>,
    /// References to ids that may yet be spawned before the next step.
    awaited: FxHashMap<(Row, u32), u64>,
    /// The same by id, so that a spawn need not look through them all. Some may have been written over since.
    awaiting: FxHashMap<u64, Vec<(Row, u32)>>,
}

#[derive(Clone)]
struct Entry {
    name: String,
    code: u32,
    /// Indexed by [`Channel`].
    columns: [Option<Column>; 5],
    /// On entities, then as a global: a bit for each [`ValueType`] that it has ever been given.
    written: [u8; 2],
}

impl Attributes {
    pub fn handle(&mut self, name: &str) -> Attribute {
        if let Some(&known) = self.by_name.get(name) {
            return known;
        }
        let handle = Attribute(self.entries.len() as u32);
        self.entries.push(Entry {
            name: name.to_owned(),
            code: text_code(name) as u32,
            columns: [None; 5],
            written: [0; 2],
        });
        self.by_name.insert(name.to_owned(), handle);
        handle
    }

    pub fn names(&self) -> impl Iterator<Item = (&str, Attribute)> {
        self.entries.iter().zip(0..).map(|(entry, index)| (entry.name.as_str(), Attribute(index)))
    }

    /// Each name that has been set, with the types of value that it was given.
    pub fn ever_written(&self) -> impl Iterator<Item = ((InputKind, &str), Vec<ValueType>)> {
        use ValueType::{Entity, Nothing, Number, Path, Vector};
        self.entries.iter().flat_map(|entry| {
            let uses = [InputKind::Attribute, InputKind::Global].into_iter().zip(entry.written);
            uses.filter(|&(_, bits)| bits != 0).map(|(kind, bits)| {
                let types = [Nothing, Number, Vector, Entity, Path].into_iter();
                ((kind, entry.name.as_str()), types.filter(|&it| bits & (1 << it as u8) != 0).collect())
            })
        })
    }

    pub fn column(&mut self, entities: &mut Entities, attribute: Attribute, channel: Channel) -> Column {
        *self.entries[attribute.0 as usize].columns[channel as usize].get_or_insert_with(|| entities.add_column())
    }

    pub fn find_column(&self, name: &str, channel: Channel) -> Option<Column> {
        self.entries[self.by_name.get(name)?.0 as usize].columns[channel as usize]
    }

    /// Each attribute that has been given or read, with a type that it has had.
    pub fn kinds(&self) -> impl Iterator<Item = (&str, Type)> {
        self.entries.iter().filter_map(|entry| {
            let kinds = [Type::Number, Type::Vector, Type::Vector, Type::Entity, Type::Path];
            Some((entry.name.as_str(), kinds[entry.columns.iter().position(Option::is_some)?]))
        })
    }

    pub fn path(&self, row: Row, code: u32) -> &[Vec2] {
        self.paths.get(&(row, code)).map_or(&[], |path| path)
    }

    #[inline]
    pub fn set(&mut self, entities: &mut Entities, row: Row, attribute: Attribute, value: &Value) -> Result<(), Error> {
        // What games do most: a number, for an attribute that has never been anything else.
        if let (&Value::Number(number), Some(entry)) = (value, self.entries.get_mut(attribute.0 as usize))
            && let [Some(column), None, None, None, None] = entry.columns
            && number.is_finite()
        {
            entry.written[usize::from(row == super::GLOBALS_ROW)] |= 1 << ValueType::Number as u8;
            entities.set(column, row, number);
            return Ok(());
        }
        self.set_any(entities, row, attribute, value)
    }

    fn set_any(&mut self, entities: &mut Entities, row: Row, attribute: Attribute, value: &Value) -> Result<(), Error> {
        let entry = self.entries.get_mut(attribute.0 as usize).ok_or(Error::ForeignHandle)?;
        check(&entry.name, value)?;
        entry.written[usize::from(row == super::GLOBALS_ROW)] |= 1 << stored_type(value) as u8;
        for &column in entry.columns.iter().flatten() {
            entities.set(column, row, f32::NAN);
        }
        let code = entry.code;
        if entry.columns[Channel::Path as usize].is_some() {
            self.paths.remove(&(row, code));
        }
        if entry.columns[Channel::Entity as usize].is_some() {
            self.awaited.remove(&(row, attribute.0));
        }
        let numbers: &[(Channel, f32)] = match value {
            Value::Number(number) => &[(Channel::Number, *number)],
            Value::Bool(value) => &[(Channel::Number, f32::from(*value))],
            Value::Vector([x, y]) => &[(Channel::X, *x), (Channel::Y, *y)],
            Value::Entity(id) => {
                if entities.find(*id).is_none() {
                    self.awaited.insert((row, attribute.0), *id);
                    self.awaiting.entry(*id).or_default().push((row, attribute.0));
                }
                &[(Channel::Entity, entities.entity_of(Some(*id)))]
            }
            Value::Path(points) if !points.is_empty() => {
                self.paths.insert((row, code), points.iter().map(|&point| point.into()).collect());
                &[(Channel::Path, points.len() as f32)]
            }
            _ => &[],
        };
        for &(channel, number) in numbers {
            let column = self.column(entities, attribute, channel);
            entities.set(column, row, number);
        }
        Ok(())
    }

    pub fn get(&self, entities: &Entities, row: Row, attribute: Attribute) -> Value {
        let Some(entry) = self.entries.get(attribute.0 as usize) else { return Value::Nothing };
        let [number, x, y, entity, path] = entry
            .columns
            .map(|column| column.map(|column| entities.get(column, row)).filter(|number| !number.is_nan()));
        let id = self.awaited.get(&(row, attribute.0)).copied().or_else(|| entities.id_of(entity?));
        let path = path.map(|_| Value::Path(self.path(row, entry.code).iter().map(|&point| point.into()).collect()));
        let vector = x.zip(y).map(|(x, y)| Value::Vector([x, y]));
        number.map(Value::Number).or(vector).or(id.map(Value::Entity)).or(path).unwrap_or_default()
    }

    /// Completes the references that were written before this entity was spawned.
    pub fn welcome(&mut self, entities: &mut Entities, id: u64, row: Row) {
        for (holder, attribute) in self.awaiting.remove(&id).unwrap_or_default() {
            if self.awaited.get(&(holder, attribute)) != Some(&id) {
                continue;
            }
            self.awaited.remove(&(holder, attribute));
            if let Some(column) = self.entries[attribute as usize].columns[Channel::Entity as usize] {
                entities.set(column, holder, row as f32);
            }
        }
    }

    /// Follows entities to their new rows. `moved` does so for one as a tape holds it.
    pub fn follow(&mut self, entities: &mut Entities, new_rows: &[Row], moved: impl Fn(&mut f32)) {
        self.paths = self.paths.drain().map(|((row, code), path)| ((new_rows[row as usize], code), path)).collect();
        for column in self.entries.iter().filter_map(|entry| entry.columns[Channel::Entity as usize]) {
            entities.columns[column.0 as usize].iter_mut().for_each(&moved);
        }
    }

    /// Clears what the dead held and every reference to them, before their rows are used again.
    pub fn forget_the_dead(&mut self, entities: &mut Entities) {
        self.awaited.clear();
        self.awaiting.clear();
        if entities.dead.is_empty() {
            return;
        }
        self.paths.retain(|&(row, _), _| row == super::GLOBALS_ROW || entities.is_alive(row));
        for column in self.entries.iter().filter_map(|entry| entry.columns[Channel::Entity as usize]) {
            for row in 0..entities.ids.len() as Row {
                if entities.id_of(entities.get(column, row)).is_none() {
                    entities.set(column, row, f32::NAN);
                }
            }
        }
    }
}

fn stored_type(value: &Value) -> ValueType {
    match value {
        Value::Number(_) | Value::Bool(_) => ValueType::Number,
        Value::Vector(_) => ValueType::Vector,
        Value::Entity(_) => ValueType::Entity,
        Value::Path(_) => ValueType::Path,
        Value::Nothing | Value::Text(_) => ValueType::Nothing,
    }
}

fn check(name: &str, value: &Value) -> Result<(), Error> {
    let numbers = match value {
        Value::Number(number) => std::slice::from_ref(number),
        Value::Vector(vector) => vector,
        Value::Path(points) if points.len() > MAX_PATH_POINTS => {
            return Err(Error::InvalidInput(format!("the path `{name}` has more than {MAX_PATH_POINTS} points")));
        }
        Value::Path(points) => points.as_flattened(),
        Value::Text(_) => return Err(Error::InvalidInput(format!("`{name}` cannot be text; give each case a number"))),
        _ => &[],
    };
    if numbers.iter().all(|number| number.is_finite()) {
        Ok(())
    } else {
        Error::check_finite(&format!("`{name}`"), numbers)
    }
}
