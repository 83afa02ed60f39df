//! What a change to the level means for routes that were planned before it.

use std::cmp::Ordering;

use crate::space::{Capsule, Extent, Level, Sheet, WALKING, extent_of};
use crate::terrain::{Blocks, Shape};

/// If more walls than this differ, it is quicker to plan every route again than to check them.
const MAX_CHANGED_WALLS: usize = 64;

pub(crate) enum Change {
    /// These now stop a body.
    Blocked(Extent, Vec<Capsule>),
    /// A way through here may now be shorter or cheaper.
    Opened(Extent),
    /// A way through here may now cost more.
    Dearer(Extent),
    LinkGone(String),
    Everything,
}

impl Change {
    /// Of a named piece coming or going.
    pub fn of_piece(sheet: &Sheet, index: usize, is_coming: bool, changes: &mut Vec<Self>) {
        let piece = &sheet.pieces[index];
        let extent = extent_of(&piece.shape);
        if matches!(piece.shape, Shape::Link { .. }) {
            return changes.push(if is_coming {
                Self::Opened(Extent::ALL)
            } else {
                Self::LinkGone(piece.name.clone())
            });
        }
        if piece.blocks.intersects(Blocks::WALKING) {
            let own = sheet.edges[sheet.edges.partition_point(|edge| (edge.piece as usize) < index)..].iter();
            let own = own.take_while(|edge| edge.piece as usize == index).filter(|edge| edge.marks & WALKING != 0);
            changes.push(if is_coming {
                Self::Blocked(extent, own.map(|edge| edge.capsule).collect())
            } else {
                Self::Opened(extent)
            });
        }
        if piece.cost != 1.0 {
            // What it covers may cost more or less than it does.
            changes.extend([Self::Opened(extent), Self::Dearer(extent)]);
        }
    }

    pub fn between(old: &Level, new: &Level) -> Vec<Self> {
        let mut changes = Vec::new();
        if old.rim != new.rim {
            changes.push(if new.rim.surrounds(old.rim) { Self::Opened(Extent::ALL) } else { Self::Everything });
        }
        if !std::sync::Arc::ptr_eq(&old.fixed, &new.fixed) {
            Self::between_fixed(&old.fixed, &new.fixed, &mut changes);
        }
        if !std::sync::Arc::ptr_eq(&old.named, &new.named) {
            Self::between_named(&old.named, &new.named, &mut changes);
        }
        changes
    }

    fn between_fixed(old: &Sheet, new: &Sheet, changes: &mut Vec<Self>) {
        let differing =
            (0..old.walls.len().max(new.walls.len())).filter(|&index| old.walls.get(index) != new.walls.get(index));
        if old.pieces != new.pieces || differing.clone().nth(MAX_CHANGED_WALLS).is_some() {
            return changes.push(Self::Everything);
        }
        for index in differing {
            changes.extend(old.walls.get(index).map(|&wall| Self::Opened(extent_of(&Shape::Wall(wall)))));
            changes.extend(
                new.walls.get(index).map(|wall| Self::Blocked(extent_of(&Shape::Wall(*wall)), vec![wall.into()])),
            );
        }
    }

    fn between_named(old: &Sheet, new: &Sheet, changes: &mut Vec<Self>) {
        let (mut before, mut after) = (0, 0);
        loop {
            let (was, is) = (old.pieces.get(before), new.pieces.get(after));
            let order = match (was, is) {
                (Some(was), Some(is)) => was.name.cmp(&is.name),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return,
            };
            if was != is && order.is_le() && old.pieces[before].is_on {
                Self::of_piece(old, before, false, changes);
            }
            if was != is && order.is_ge() && new.pieces[after].is_on {
                Self::of_piece(new, after, true, changes);
            }
            (before, after) = (before + usize::from(order.is_le()), after + usize::from(order.is_ge()));
        }
    }
}
