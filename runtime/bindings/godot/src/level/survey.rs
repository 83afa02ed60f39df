//! The pieces under one node, kept up to date.
//!
//! Routes are quickest round pieces that never change, and changing one of those builds the level again. So in a scene with
//! many bodies, each is taken to be fixed until it is seen to change.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::{NavigationLink2D, NavigationRegion2D, StaticBody2D, TileMapLayer};
use godot::prelude::*;
use tropism::level::{Blocks, Piece};

use super::{shapes, tiles};

/// With no more bodies than this, none is taken to be fixed.
const FEW: usize = 64;
/// How many are looked at in one tick: of those that are fixed, and of the others.
const GLANCES: usize = 16;

#[derive(Clone, Copy)]
pub struct Masks {
    /// The physics layers that block walking, sight and shots.
    pub layers: [u32; 3],
    pub has_floors: bool,
}

impl Masks {
    pub fn blocks(&self, layer: u32) -> Blocks {
        let each = [Blocks::WALKING, Blocks::SIGHT, Blocks::SHOTS].into_iter().zip(self.layers);
        each.filter(|(_, mask)| mask & layer != 0).fold(Blocks::NOTHING, |all, (blocks, _)| all | blocks)
    }
}

pub struct Survey {
    root: Gd<Node>,
    masks: Masks,
    /// Those that are fixed, then those that are not.
    parts: [Vec<Part>; 2],
    /// Set when a node that could be a part enters or leaves the tree.
    is_stale: Rc<Cell<bool>>,
    listener: Callable,
    turn: usize,
    names: usize,
}

struct Part {
    node: Gd<Node>,
    kind: Kind,
    look: Look,
    /// What its pieces are called, if they can change.
    name: Option<usize>,
    pieces: Vec<Piece>,
}

#[derive(Clone)]
enum Kind {
    Body(Gd<StaticBody2D>),
    Link(Gd<NavigationLink2D>),
    Tiles(Gd<TileMapLayer>),
    Region(Gd<NavigationRegion2D>),
}

/// What is quick to ask of a node, and differs when its pieces do.
type Look = (Transform2D, u32, Vec<bool>, Vec<Rect2>);

impl Kind {
    fn of(node: Gd<Node>) -> Option<Self> {
        let kind = node.try_cast().map(Self::Body).or_else(|it| it.try_cast().map(Self::Link));
        kind.or_else(|it| it.try_cast().map(Self::Tiles)).or_else(|it| it.try_cast().map(Self::Region)).ok()
    }

    fn look(&self) -> Look {
        match self {
            Self::Body(body) => {
                let owners = body.get_shape_owners();
                let is_off = owners.as_slice().iter().map(|&owner| shapes::is_off(body, owner as u32));
                let bounds = owners.as_slice().iter().filter_map(|&owner| shapes::bounds(body, owner as u32));
                (body.get_global_transform(), body.get_collision_layer(), is_off.collect(), bounds.collect())
            }
            Self::Link(link) => {
                (link.get_global_transform(), 0, vec![link.is_enabled(), link.is_bidirectional()], Vec::new())
            }
            Self::Tiles(layer) => {
                (layer.get_global_transform(), 0, vec![layer.is_enabled(), layer.is_collision_enabled()], Vec::new())
            }
            Self::Region(region) => (region.get_global_transform(), 0, vec![region.is_enabled()], Vec::new()),
        }
    }

    fn pieces(&self, masks: Masks) -> Vec<Piece> {
        match self {
            Self::Body(body) => shapes::of_body(body, masks),
            Self::Link(link) => vec![shapes::of_link(link)],
            Self::Tiles(layer) => tiles::of_layer(layer, masks),
            Self::Region(region) => shapes::of_region(region, masks),
        }
    }
}

impl Part {
    fn read(&mut self, masks: Masks) {
        (self.look, self.pieces) = (self.kind.look(), self.kind.pieces(masks));
        match self.name {
            Some(name) => (self.pieces.iter_mut().zip(0..))
                .for_each(|(piece, index)| piece.name = format!("{} {name}.{index}", short_name(&self.node))),
            None => self.pieces.retain(|piece| piece.is_on),
        }
    }
}

/// A piece's name has a limit.
fn short_name(node: &Gd<Node>) -> String {
    node.get_name().to_string().chars().take(32).collect()
}

impl Survey {
    pub fn new(root: Gd<Node>, masks: Masks) -> Self {
        let is_stale = Rc::new(Cell::new(true));
        let flag = is_stale.clone();
        let listener = Callable::from_fn("TropismLevel2D", move |arguments| {
            flag.set(flag.get() || arguments[0].try_to().ok().and_then(Kind::of).is_some());
        });
        for signal in ["node_added", "node_removed"] {
            root.get_tree().connect(signal, &listener);
        }
        Self { root, masks, parts: Default::default(), is_stale, listener, turn: 0, names: 0 }
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.parts.iter().flatten().flat_map(|part| &part.pieces)
    }

    pub fn node_of(&self, piece: &str) -> Option<Gd<Node>> {
        self.parts[1].iter().find(|part| part.pieces.iter().any(|it| it.name == piece)).map(|part| part.node.clone())
    }

    /// Lists the pieces that have changed. False if that does not cover it, and the whole must be sent again.
    pub fn update(&mut self, changed: &mut Vec<Piece>) -> bool {
        if self.is_stale.take() {
            self.find_parts();
            return false;
        }
        self.turn += 1;
        let mut is_covered = true;
        for parts in &mut self.parts {
            let turns = parts.len().div_ceil(GLANCES).max(1);
            for part in parts.chunks_mut(GLANCES).nth(self.turn % turns).unwrap_or_default() {
                if part.kind.look() != part.look {
                    let before = Vec::from_iter(part.pieces.iter().map(|piece| piece.name.clone()));
                    let is_named = part.name.is_some();
                    if !is_named && matches!(part.kind, Kind::Body(_)) {
                        (part.name, self.names) = (Some(self.names), self.names + 1);
                    }
                    part.read(self.masks);
                    is_covered &= is_named && part.pieces.iter().map(|piece| &piece.name).eq(&before);
                    changed.extend(part.pieces.iter().cloned());
                }
            }
        }
        let [fixed, others] = &mut self.parts;
        others.extend(fixed.extract_if(.., |part| !is_covered && part.name.is_some()));
        is_covered
    }

    /// Those that it has already are not read again.
    fn find_parts(&mut self) {
        let (mut found, mut pending) = (Vec::new(), vec![self.root.clone()]);
        while let Some(node) = pending.pop() {
            // The layers of a `TileMap`, which is what Tiled exports, are internal.
            pending.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            found.extend(Kind::of(node.clone()).map(|kind| (node, kind)));
        }
        let is_first = self.parts.iter().all(Vec::is_empty);
        let is_fixed = is_first && found.len() > FEW;
        let old = std::mem::take(&mut self.parts).into_iter().flatten();
        let mut old =
            std::collections::HashMap::<_, _>::from_iter(old.map(|part| (part.node.instance_id_unchecked(), part)));
        for (node, kind) in found {
            let part = old.remove(&node.instance_id()).unwrap_or_else(|| {
                let can_change = matches!(kind, Kind::Link(_)) || (matches!(kind, Kind::Body(_)) && !is_fixed);
                self.names += 1;
                let name = can_change.then_some(self.names - 1);
                let mut part = Part { node, kind, look: Look::default(), name, pieces: Vec::new() };
                part.read(self.masks);
                part
            });
            self.parts[usize::from(part.name.is_some())].push(part);
        }
    }
}

impl Drop for Survey {
    fn drop(&mut self) {
        for signal in ["node_added", "node_removed"] {
            crate::stage::tree().iter_mut().for_each(|tree| tree.disconnect(signal, &self.listener));
        }
    }
}
