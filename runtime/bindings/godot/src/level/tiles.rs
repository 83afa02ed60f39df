//! A `TileMapLayer` as pieces. Whole square tiles make grids, and any others are polygons.

use std::collections::HashMap;

use godot::classes::tile_set::TileShape;
use godot::classes::{TileData, TileMapLayer, TileSet};
use godot::prelude::*;
use tropism::level::{Piece, Shape, Tiles};

use super::{Masks, shapes};

const COST: &str = "cost";
/// Past this many cells, a layer that is mostly empty is better as polygons.
const LARGEST_GRID: i64 = 4096 * 4096;

/// Some polygon of a kind of tile, round the tile's middle.
struct Patch {
    /// It has no shape yet.
    piece: Piece,
    points: Vec<Vector2>,
    is_floor: bool,
    is_whole: bool,
}

pub fn of_layer(layer: &Gd<TileMapLayer>, masks: Masks) -> Vec<Piece> {
    let Some(set) = layer.get_tile_set().filter(|_| layer.is_enabled()) else { return Vec::new() };
    let (transform, area, size) =
        (layer.get_global_transform(), layer.get_used_rect(), set.get_tile_size().to_vector2());
    let is_upright = transform.a.y == 0.0 && transform.b.x == 0.0 && transform.a.x > 0.0 && transform.b.y > 0.0;
    let cells = i64::from(area.size.x) * i64::from(area.size.y);
    let is_grid = is_upright && set.get_tile_shape() == TileShape::SQUARE && cells <= LARGEST_GRID;
    let (mut kinds, mut pieces, mut grids) = (HashMap::new(), Vec::new(), Vec::<(Piece, Vec<bool>)>::new());
    let mut used = Vec::from_iter(layer.get_used_cells().iter_shared());
    used.sort_unstable_by_key(|cell| (cell.y, cell.x));
    for cell in used {
        let kind =
            (layer.get_cell_source_id(cell), layer.get_cell_atlas_coords(cell), layer.get_cell_alternative_tile(cell));
        for patch in kinds.entry(kind).or_insert_with(|| patches(layer, &set, cell, masks)) {
            if patch.is_whole && is_grid && !patch.is_floor {
                let place = grids.iter().position(|(piece, _)| *piece == patch.piece).unwrap_or(grids.len());
                grids.extend((place == grids.len()).then(|| (patch.piece.clone(), vec![false; cells as usize])));
                grids[place].1[((cell.y - area.position.y) * area.size.x + cell.x - area.position.x) as usize] = true;
            } else {
                let ring = shapes::ring(transform.translated_local(layer.map_to_local(cell)), &patch.points);
                pieces.push(if patch.is_floor {
                    shapes::floor(ring)
                } else {
                    Piece { shape: Shape::Polygon(ring), ..patch.piece.clone() }
                });
            }
        }
    }
    let origin = (transform * (area.position.to_vector2() * size)).to_array();
    let size = transform.basis_xform(size).to_array();
    let grid = |(piece, filled)| Piece {
        shape: Shape::Tiles(Tiles { origin, size, columns: area.size.x as u32, filled }),
        ..piece
    };
    grids.into_iter().map(grid).chain(pieces).collect()
}

fn patches(layer: &Gd<TileMapLayer>, set: &Gd<TileSet>, cell: Vector2i, masks: Masks) -> Vec<Patch> {
    let Some(tile) = layer.get_cell_tile_data(cell) else { return Vec::new() };
    let half = set.get_tile_size().to_vector2() / 2.0;
    let flip = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
    let signs = Vector2::new(flip(layer.is_cell_flipped_h(cell)), flip(layer.is_cell_flipped_v(cell)));
    let is_transposed = layer.is_cell_transposed(cell);
    let patch = |piece: Piece, points: &[Vector2], is_floor: bool| {
        let turned = |point: &Vector2| (if is_transposed { Vector2::new(point.y, point.x) } else { *point }) * signs;
        let points = Vec::from_iter(points.iter().map(turned));
        let is_whole = points.len() == 4 && corners(half).iter().all(|corner| points.contains(corner));
        Patch { piece, points, is_floor, is_whole }
    };
    let mut patches = Vec::new();
    for physics in (0..set.get_physics_layers_count()).filter(|_| layer.is_collision_enabled()) {
        let piece = Piece { blocks: masks.blocks(set.get_physics_layer_collision_layer(physics)), ..Piece::default() };
        let solid = (0..tile.get_collision_polygons_count(physics))
            .filter(|&it| !tile.is_collision_polygon_one_way(physics, it));
        let outlines = solid.map(|index| tile.get_collision_polygon_points(physics, index));
        let outlines = outlines.filter(|points| points.len() >= 3 && piece.blocks != tropism::level::Blocks::NOTHING);
        patches.extend(outlines.map(|points| patch(piece.clone(), points.as_slice(), false)));
    }
    for navigation in
        (0..set.get_navigation_layers_count()).filter(|_| masks.has_floors && layer.is_navigation_enabled())
    {
        let polygons = tile.get_navigation_polygon(navigation).into_iter().flat_map(shapes::polygons);
        patches.extend(polygons.map(|points| patch(Piece::default(), &points, true)));
    }
    if let Some(cost) = cost(&tile) {
        let diamond = [Vector2::UP, Vector2::RIGHT, Vector2::DOWN, Vector2::LEFT].map(|way| way * half);
        let points = if set.get_tile_shape() == TileShape::ISOMETRIC { diamond } else { corners(half) }.to_vec();
        patches.push(Patch {
            piece: shapes::ground(Piece::default().shape, cost),
            points,
            is_floor: false,
            is_whole: true,
        });
    }
    patches
}

fn corners(half: Vector2) -> [Vector2; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| Vector2::new(x, y) * half)
}

/// A tile that has not been given one has 0.
fn cost(tile: &Gd<TileData>) -> Option<f32> {
    let cost = tile.has_custom_data(COST).then(|| tile.get_custom_data(COST))?;
    crate::params::number(&cost).filter(|&cost| cost > 0.0 && cost != 1.0)
}
