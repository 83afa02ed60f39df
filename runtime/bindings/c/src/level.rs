//! The pieces of a level, and bots' ways through it.

use std::ffi::c_char;

use tropism::Wall;
use tropism::level::{Blocks, Level, Piece, Shape};

use crate::deciding::intent_of;
use crate::pointers::{lend, many, optional_text, output, text};
use crate::status::{Outcome, TropismStatus, invalid};
use crate::types::TropismVec2;
use crate::worlds::{Hosted, TropismWorld, with};

/// What the points of a `TropismPiece` are.
pub type TropismShape = u32;

/// The corners of something solid.
pub const TROPISM_SHAPE_POLYGON: TropismShape = 0;
/// The corners of ground to walk on, as in a navigation mesh. It has no name, and blocks what is beyond all floors.
pub const TROPISM_SHAPE_FLOOR: TropismShape = 1;
/// The two ends of a line with thickness.
pub const TROPISM_SHAPE_WALL: TropismShape = 2;
/// Where a link starts and ends.
pub const TROPISM_SHAPE_LINK: TropismShape = 3;
/// The same for one that also leads back.
pub const TROPISM_SHAPE_TWO_WAY_LINK: TropismShape = 4;

/// What a piece stops. Add them together.
pub type TropismBlocks = u32;

pub const TROPISM_BLOCKS_WALKING: TropismBlocks = 1;
pub const TROPISM_BLOCKS_SIGHT: TropismBlocks = 2;
pub const TROPISM_BLOCKS_SHOTS: TropismBlocks = 4;
pub const TROPISM_BLOCKS_ALL: TropismBlocks = 7;

/// One part of a level.
#[repr(C)]
pub struct TropismPiece {
    /// Null for what never changes. A link needs one.
    pub name: *const c_char,
    pub points: *const TropismVec2,
    pub point_count: usize,
    pub shape: TropismShape,
    pub blocks: TropismBlocks,
    /// How many times its length a way across it counts as. It is 1 for ordinary ground, and for any wall.
    pub cost: f32,
    /// Half the thickness of a wall.
    pub radius: f32,
}

/// A link that a bot is taking. It says so in every step until the game has put it at `to`.
#[repr(C)]
pub struct TropismCrossing {
    /// The bot.
    pub id: u64,
    pub from: TropismVec2,
    pub to: TropismVec2,
    pub link: *const c_char,
}

impl TropismPiece {
    unsafe fn read(&self) -> Outcome<Piece> {
        let (name, points) =
            unsafe { (optional_text(self.name, "name")?, many(self.points, self.point_count, "points")?) };
        let points: Vec<[f32; 2]> = points.iter().map(|&point| point.into()).collect();
        let shape = match (self.shape, &points[..]) {
            (TROPISM_SHAPE_POLYGON, _) => Shape::Polygon(vec![points]),
            (TROPISM_SHAPE_FLOOR, _) => Shape::Floor(vec![points]),
            (TROPISM_SHAPE_WALL, &[from, to]) => Shape::Wall(Wall { from, to, radius: self.radius }),
            (TROPISM_SHAPE_LINK | TROPISM_SHAPE_TWO_WAY_LINK, &[from, to]) => {
                Shape::Link { from, to, both_ways: self.shape == TROPISM_SHAPE_TWO_WAY_LINK }
            }
            (..=TROPISM_SHAPE_TWO_WAY_LINK, _) => {
                return invalid(format!("a wall or a link has 2 points, not {}", points.len()));
            }
            (shape, _) => return invalid(format!("{shape} is not a shape")),
        };
        if self.blocks > TROPISM_BLOCKS_ALL {
            return invalid(format!("`blocks` is from 0 to {TROPISM_BLOCKS_ALL}, but is {}", self.blocks));
        }
        let kinds = [
            (TROPISM_BLOCKS_WALKING, Blocks::WALKING),
            (TROPISM_BLOCKS_SIGHT, Blocks::SIGHT),
            (TROPISM_BLOCKS_SHOTS, Blocks::SHOTS),
        ];
        let blocks = kinds
            .into_iter()
            .filter(|(bit, _)| self.blocks & bit != 0)
            .fold(Blocks::NOTHING, |all, (_, kind)| all | kind);
        Ok(Piece { name: name.unwrap_or_default().to_owned(), shape, blocks, cost: self.cost, ..Piece::default() })
    }
}

unsafe fn read_all(pieces: *const TropismPiece, count: usize) -> Outcome<Vec<Piece>> {
    unsafe { many(pieces, count, "pieces")?.iter().map(|piece| piece.read()).collect() }
}

/// Replaces the bounds and all the pieces with those of a `.level` file that `tropism export` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_load_level(world: TropismWorld, bytes: *const u8, length: usize) -> TropismStatus {
    with(world, |it| Ok(it.world.set_level(&Level::read(unsafe { many(bytes, length, "bytes") }?)?)?))
}

/// Replaces all the pieces. The bounds and the walls stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_level(
    world: TropismWorld,
    pieces: *const TropismPiece,
    count: usize,
) -> TropismStatus {
    with(world, |it| {
        let (bounds, pieces) = (it.world.level().bounds, unsafe { read_all(pieces, count) }?);
        Ok(it.world.set_level(&Level { bounds, pieces, ..Level::default() })?)
    })
}

/// Adds pieces that have names, each in place of any with the same name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_pieces(
    world: TropismWorld,
    pieces: *const TropismPiece,
    count: usize,
) -> TropismStatus {
    with(world, |it| Ok(it.world.set_pieces(&unsafe { read_all(pieces, count) }?)?))
}

/// Takes a piece out of the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_remove_piece(world: TropismWorld, name: *const c_char) -> TropismStatus {
    with(world, |it| Ok(it.world.remove_pieces(&[unsafe { text(name, "name") }?])?))
}

/// Turns a piece on with 1, as when a door shuts, or off with 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_switch_piece(world: TropismWorld, name: *const c_char, is_on: u32) -> TropismStatus {
    with(world, |it| Ok(it.world.switch_piece(unsafe { text(name, "name") }?, is_on != 0)?))
}

/// How much planning one step may do, in counted work. It is 30,000 unless it is set, and at least 1,000.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_set_planning_budget(world: TropismWorld, work: u32) -> TropismStatus {
    with(world, |it| Ok(it.world.set_planning_budget(work)?))
}

/// Lends the points that are left of a bot's route. `falls_short` becomes 1 if it cannot reach its goal, and else 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_route(
    world: TropismWorld,
    id: u64,
    falls_short: *mut u32,
    out: *mut *const TropismVec2,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, route, .. }| unsafe {
        let (intent, falls_short) = (intent_of(world, id)?, output(falls_short, "falls_short")?);
        lend(route, (out, count), |route| {
            route.extend(intent.route().map(TropismVec2::from));
            falls_short.write(intent.falls_short().into());
            Ok(())
        })
    })
}

/// Lends the links that bots are taking, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_crossings(
    world: TropismWorld,
    out: *mut *const TropismCrossing,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, names, crossings, .. }| unsafe {
        lend(crossings, (out, count), |crossings| {
            let crossing = crate::deciding::in_order_of_id(world, |intent| intent.crossing().is_some());
            for (id, it) in crossing.filter_map(|intent| Some((intent.id(), intent.crossing()?))) {
                crossings.push(TropismCrossing {
                    id,
                    from: it.from.into(),
                    to: it.to.into(),
                    link: names.pointer(it.link),
                });
            }
            Ok(())
        })
    })
}
