//! Turns the numbers that stand for a value back into the value.

use glam::Vec2;

use crate::Value;
use crate::graph::MAX_PATH_POINTS;
use crate::hashing::text_code;
use crate::program::Program;
use crate::signature::Type;
use crate::store::{Row, Shared};
use crate::tape::row_of;

impl Shared {
    /// `numbers` starts with whether it is present, then has its parts.
    pub(crate) fn decode(&self, program: &Program, kind: Type, numbers: &[f32]) -> Value {
        let parts = &numbers[1..][..kind.width()];
        if numbers[0] == 0.0 {
            return Value::Nothing;
        }
        match kind {
            Type::Number => Value::Number(parts[0]),
            Type::Bool => Value::Bool(parts[0] != 0.0),
            Type::Vector => Value::Vector([parts[0], parts[1]]),
            Type::Entity => self.entities.id_of(parts[0]).map_or(Value::Nothing, Value::Entity),
            Type::Text => {
                let states = program.states.iter().map(|state| &state.name);
                let mut known = program.texts.iter().chain(states).chain(self.state_names.keys());
                known.find(|text| text_code(text) == parts[0]).cloned().map_or(Value::Nothing, Value::Text)
            }
            Type::Path => Value::Path(
                self.path(parts, &mut [Vec2::ZERO; MAX_PATH_POINTS]).iter().map(|&point| point.into()).collect(),
            ),
            Type::Nothing | Type::Invalid => Value::Nothing,
        }
    }

    /// The points of a path: the game's, or those in `parts` themselves, copied to `buffer`.
    pub(super) fn path<'a>(&'a self, parts: &[f32], buffer: &'a mut [Vec2; MAX_PATH_POINTS]) -> &'a [Vec2] {
        if parts[1] != 0.0 {
            return self.attributes.path(row_of(parts[0]) as Row, parts[1] as u32);
        }
        *buffer = std::array::from_fn(|index| Vec2::new(parts[3 + 2 * index], parts[4 + 2 * index]));
        &buffer[..(parts[2] as usize).min(MAX_PATH_POINTS)]
    }
}
