//! The values that cross the boundary in both directions.

use std::ffi::{CString, c_char};

use rustc_hash::FxHashMap;
use tropism::Value;

use crate::pointers::many;
use crate::status::{Outcome, c_string, invalid};

/// A point or a direction on the ground plane.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TropismVec2 {
    pub x: f32,
    pub y: f32,
}

impl From<[f32; 2]> for TropismVec2 {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<TropismVec2> for [f32; 2] {
    fn from(vector: TropismVec2) -> Self {
        [vector.x, vector.y]
    }
}

/// Which field of a `TropismValue` counts. Treat a number that you do not know as no value.
pub type TropismType = u32;

/// No value. An attribute or a global that is set to it reads as its default.
pub const TROPISM_TYPE_NOTHING: TropismType = 0;
/// In `number`.
pub const TROPISM_TYPE_NUMBER: TropismType = 1;
/// In `number`, as 0 or 1.
pub const TROPISM_TYPE_BOOL: TropismType = 2;
/// In `vector`.
pub const TROPISM_TYPE_VECTOR: TropismType = 3;
/// In `entity`.
pub const TROPISM_TYPE_ENTITY: TropismType = 4;
/// In `text`. A game can read one, but not write one.
pub const TROPISM_TYPE_TEXT: TropismType = 5;
/// In `points` and `point_count`.
pub const TROPISM_TYPE_PATH: TropismType = 6;

/// An attribute, a global, a target, or a value that an action carries.
#[repr(C)]
pub struct TropismValue {
    pub kind: TropismType,
    pub number: f32,
    pub vector: TropismVec2,
    pub entity: u64,
    pub text: *const c_char,
    pub points: *const TropismVec2,
    pub point_count: usize,
}

impl TropismValue {
    pub(crate) unsafe fn read(&self) -> Outcome<Value> {
        Ok(match self.kind {
            TROPISM_TYPE_NOTHING => Value::Nothing,
            TROPISM_TYPE_NUMBER => Value::Number(self.number),
            TROPISM_TYPE_BOOL => Value::Bool(self.number != 0.0),
            TROPISM_TYPE_VECTOR => Value::Vector(self.vector.into()),
            TROPISM_TYPE_ENTITY => Value::Entity(self.entity),
            // The runtime refuses it, with advice.
            TROPISM_TYPE_TEXT => Value::Text(String::new()),
            TROPISM_TYPE_PATH => {
                let points = unsafe { many(self.points, self.point_count, "points") }?;
                Value::Path(points.iter().map(|&point| point.into()).collect())
            }
            kind => return invalid(format!("{kind} is not a kind of value")),
        })
    }

    /// A path's points go in `path`.
    pub(crate) fn of(value: Value, names: &mut Names, path: &mut Vec<TropismVec2>) -> Self {
        let (text, points, vector) = (std::ptr::null(), std::ptr::null(), TropismVec2::default());
        let blank = Self { kind: TROPISM_TYPE_NOTHING, number: 0.0, vector, entity: 0, text, points, point_count: 0 };
        match value {
            Value::Number(number) => Self { kind: TROPISM_TYPE_NUMBER, number, ..blank },
            Value::Bool(value) => Self { kind: TROPISM_TYPE_BOOL, number: value.into(), ..blank },
            Value::Vector(vector) => Self { kind: TROPISM_TYPE_VECTOR, vector: vector.into(), ..blank },
            Value::Entity(entity) => Self { kind: TROPISM_TYPE_ENTITY, entity, ..blank },
            Value::Text(text) => Self { kind: TROPISM_TYPE_TEXT, text: names.pointer(&text), ..blank },
            Value::Path(points) => {
                *path = points.into_iter().map(Into::into).collect();
                Self { kind: TROPISM_TYPE_PATH, points: path.as_ptr(), point_count: path.len(), ..blank }
            }
            _ => blank,
        }
    }
}

/// Each name has one address for the life of its world, so a binding can cache its own string by it.
#[derive(Default)]
pub(crate) struct Names(FxHashMap<String, CString>);

impl Names {
    pub fn pointer(&mut self, name: &str) -> *const c_char {
        match self.0.get(name) {
            Some(known) => known.as_ptr(),
            None => self.0.entry(name.to_owned()).or_insert(c_string(name)).as_ptr(),
        }
    }
}
