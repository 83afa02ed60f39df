//! What a game writes about the level as a whole.

use std::ffi::c_char;

use tropism::{Bounds, Event, Grid, Wall};

use crate::pointers::{many, one, text};
use crate::status::{TropismStatus, invalid};
use crate::types::{TropismValue, TropismVec2};
use crate::worlds::{TropismWorld, with};

/// A line with thickness that blocks walking, sight and shots. With both ends alike it is a round obstacle.
#[repr(C)]
pub struct TropismWall {
    pub from: TropismVec2,
    pub to: TropismVec2,
    /// Half its thickness.
    pub radius: f32,
}

/// Something that bots within range hear in the next step, and only then.
#[repr(C)]
pub struct TropismEvent {
    /// Who made it, if `has_source` is 1. A bot does not hear itself.
    pub source: u64,
    pub position: TropismVec2,
    /// A place that it tells of, if `has_place` is 1.
    pub place: TropismVec2,
    /// How far it carries.
    pub range: f32,
    /// Any number, such as loudness.
    pub value: f32,
    pub team: u16,
    pub has_source: u8,
    pub has_place: u8,
}

/// Where the square cells of a layer lie.
#[repr(C)]
pub struct TropismGrid {
    /// The corner with the lowest x and y.
    pub origin: TropismVec2,
    /// The side of a cell.
    pub cell: f32,
    /// Cells along x.
    pub columns: u32,
}

/// Makes the edge of the world a rectangle. Bots can sense it, but it stops nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_set_box_bounds(
    world: TropismWorld,
    min_x: f32,
    min_y: f32,
    max_x: f32,
    max_y: f32,
) -> TropismStatus {
    with(world, |it| Ok(it.world.set_bounds(Some(Bounds::Box { min: [min_x, min_y], max: [max_x, max_y] }))?))
}

/// Makes the edge of the world a circle.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_set_circle_bounds(world: TropismWorld, x: f32, y: f32, radius: f32) -> TropismStatus {
    with(world, |it| Ok(it.world.set_bounds(Some(Bounds::Circle { center: [x, y], radius }))?))
}

/// Gives the world no edge.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_clear_bounds(world: TropismWorld) -> TropismStatus {
    with(world, |it| Ok(it.world.set_bounds(None)?))
}

/// Replaces the walls and round obstacles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_walls(
    world: TropismWorld,
    walls: *const TropismWall,
    count: usize,
) -> TropismStatus {
    with(world, |it| {
        let convert = |wall: &TropismWall| Wall { from: wall.from.into(), to: wall.to.into(), radius: wall.radius };
        let walls: Vec<Wall> = unsafe { many(walls, count, "walls") }?.iter().map(convert).collect();
        Ok(it.world.set_walls(&walls)?)
    })
}

/// Sets something that behaviours list under `globals`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_global(
    world: TropismWorld,
    name: *const c_char,
    value: *const TropismValue,
) -> TropismStatus {
    with(world, |it| unsafe { Ok(it.world.set_global(text(name, "name")?, one(value, "value")?.read()?)?) })
}

/// Makes something heard in the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_emit(
    world: TropismWorld,
    name: *const c_char,
    event: *const TropismEvent,
) -> TropismStatus {
    with(world, |it| {
        let (name, event) = unsafe { (text(name, "name")?, one(event, "event")?) };
        Ok(it.world.emit(Event {
            name: name.to_owned(),
            position: event.position.into(),
            range: event.range,
            source: (event.has_source != 0).then_some(event.source),
            team: event.team,
            value: event.value,
            place: (event.has_place != 0).then(|| event.place.into()),
            ..Default::default()
        })?)
    })
}

/// Gives the cells of a `Supplied` layer, row after row from the lowest y, for one team or with -1 for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_layer(
    world: TropismWorld,
    name: *const c_char,
    team: i32,
    grid: *const TropismGrid,
    values: *const f32,
    count: usize,
) -> TropismStatus {
    with(world, |it| {
        let (name, grid, values) = unsafe { (text(name, "name")?, one(grid, "grid")?, many(values, count, "values")?) };
        let Ok(team) = (team != -1).then(|| u16::try_from(team)).transpose() else {
            return invalid(format!("a layer's team is from 0 to 65535, or -1 for all, but is {team}"));
        };
        let grid = Grid { origin: grid.origin.into(), cell: grid.cell, columns: grid.columns, values: values.to_vec() };
        Ok(it.world.set_layer(name, team, grid)?)
    })
}
