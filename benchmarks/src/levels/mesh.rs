//! Polyanya's mesh of a map, made as its documentation advises for speed: triangulated, merged and baked.

use std::collections::BTreeMap;

use glam_of_polyanya::Vec2;
use polyanya::{Mesh, Triangulation};

use super::tiles::Tiles;

pub struct Peer(Mesh);

impl Peer {
    pub fn new(tiles: &Tiles, radius: f32) -> Self {
        let mut rings = outlines(tiles);
        let mut triangulation = Triangulation::from_outer_edges(&rings.remove(0));
        triangulation.add_obstacles(rings);
        if radius > 0.0 {
            triangulation.set_agent_radius(radius);
            triangulation.set_agent_radius_segments(24);
            triangulation.agent_radius_on_outer_edge(true);
        }
        let mut mesh = triangulation.as_navmesh();
        while mesh.merge_polygons() {}
        mesh.bake();
        Self(mesh)
    }

    pub fn length(&self, [from, to]: [glam::Vec2; 2]) -> Option<f32> {
        Some(self.0.path(Vec2::new(from.x, from.y), Vec2::new(to.x, to.y))?.length)
    }
}

/// The outer one comes first. Where two tiles meet only at a corner, there is no way between them.
fn outlines(tiles: &Tiles) -> Vec<Vec<Vec2>> {
    const WAYS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
    const STARTS: [[i32; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];
    let is_side =
        |[x, y]: [i32; 2], way: usize| tiles.is_floor(x, y) && !tiles.is_floor(x + WAYS[way][1], y - WAYS[way][0]);
    let all = (0..tiles.size[1] as i32)
        .flat_map(|y| (0..tiles.size[0] as i32).flat_map(move |x| (0..4).map(move |way| ([x, y], way))));
    let mut sides: BTreeMap<_, _> = all.filter(|&(tile, way)| is_side(tile, way)).map(|side| (side, ())).collect();
    let mut rings = Vec::new();
    while let Some((&(mut tile, mut way), ())) = sides.first_key_value() {
        let mut ring = Vec::new();
        while sides.remove(&(tile, way)).is_some() {
            let (right, left, ahead) = ((way + 1) % 4, (way + 3) % 4, [tile[0] + WAYS[way][0], tile[1] + WAYS[way][1]]);
            let across = [ahead[0] + WAYS[left][0], ahead[1] + WAYS[left][1]];
            let corner = Vec2::new((tile[0] + STARTS[right][0]) as f32, (tile[1] + STARTS[right][1]) as f32);
            if is_side(tile, right) {
                // Drawn in a little where outlines would touch, which the triangulation does not allow.
                let inward = Vec2::new((WAYS[right][0] - WAYS[way][0]) as f32, (WAYS[right][1] - WAYS[way][1]) as f32);
                ring.push(corner + inward * if tiles.is_floor(across[0], across[1]) { 0.01 } else { 0.0 });
                way = right;
            } else if is_side(ahead, way) {
                tile = ahead;
            } else {
                ring.push(corner);
                (tile, way) = (across, left);
            }
        }
        rings.push(ring);
    }
    rings
}
