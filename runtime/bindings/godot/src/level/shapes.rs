//! Static bodies, links and navigation regions as pieces.

use godot::classes::collision_object_2d::DisableMode;
use godot::classes::node::ProcessMode;
use godot::classes::*;
use godot::prelude::*;
use tropism::Wall;
use tropism::level::{Blocks, Piece, Shape};

use super::Masks;

/// How far an endless boundary is taken to reach.
const FAR: f32 = 50_000.0;

pub fn ring(transform: Transform2D, points: &[Vector2]) -> Vec<Vec<[f32; 2]>> {
    vec![points.iter().map(|&point| (transform * point).to_array()).collect()]
}

fn is_disabled(node: Gd<Node>) -> bool {
    let mut modes = std::iter::successors(Some(node), |it| it.get_parent()).map(|it| it.get_process_mode());
    modes.find(|&mode| mode != ProcessMode::INHERIT) == Some(ProcessMode::DISABLED)
}

/// A shape that lets bodies through one way is left out too.
pub fn is_off(body: &Gd<StaticBody2D>, owner: u32) -> bool {
    let is_removed =
        !body.can_process() && body.get_disable_mode() == DisableMode::REMOVE && is_disabled(body.clone().upcast());
    is_removed || body.is_shape_owner_disabled(owner) || body.is_shape_owner_one_way_collision_enabled(owner)
}

pub fn bounds(body: &Gd<StaticBody2D>, owner: u32) -> Option<Rect2> {
    let shapes =
        (0..body.shape_owner_get_shape_count(owner)).filter_map(|index| body.shape_owner_get_shape(owner, index));
    Some(body.shape_owner_get_transform(owner) * shapes.map(|it| it.get_rect()).reduce(Rect2::merge)?)
}

pub fn of_body(body: &Gd<StaticBody2D>, masks: Masks) -> Vec<Piece> {
    let (blocks, mut pieces) = (masks.blocks(body.get_collision_layer()), Vec::new());
    for &owner in body.get_shape_owners().as_slice() {
        let owner = owner as u32;
        let transform = body.get_global_transform() * body.shape_owner_get_transform(owner);
        let is_on = blocks != Blocks::NOTHING && !is_off(body, owner);
        let shapes =
            (0..body.shape_owner_get_shape_count(owner)).filter_map(|index| body.shape_owner_get_shape(owner, index));
        pieces.extend(shapes.flat_map(|it| outlines(it, transform)).map(|shape| Piece {
            shape,
            blocks,
            is_on,
            ..Piece::default()
        }));
    }
    pieces
}

fn outlines(shape: Gd<Shape2D>, transform: Transform2D) -> Vec<Shape> {
    let wall = |from: Vector2, to: Vector2, radius: f32| {
        let [from, to] = [from, to].map(|end| (transform * end).to_array());
        Shape::Wall(Wall { from, to, radius: radius * transform.a.length() })
    };
    let polygon =
        |points: &[Vector2]| Vec::from_iter((points.len() >= 3).then(|| Shape::Polygon(ring(transform, points))));
    match_class! { shape,
        it @ RectangleShape2D => polygon(&[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| Vector2::new(x, y) * it.get_size())),
        it @ ConvexPolygonShape2D => polygon(it.get_points().as_slice()),
        it @ CircleShape2D => vec![wall(Vector2::ZERO, Vector2::ZERO, it.get_radius())],
        it @ CapsuleShape2D => {
            let end = Vector2::DOWN * (it.get_height() / 2.0 - it.get_radius());
            vec![wall(-end, end, it.get_radius())]
        },
        it @ SegmentShape2D => vec![wall(it.get_a(), it.get_b(), 0.0)],
        it @ ConcavePolygonShape2D => it.get_segments().as_slice().as_chunks().0.iter().map(|&[from, to]| wall(from, to, 0.0)).collect(),
        it @ WorldBoundaryShape2D => {
            let (middle, along) = (it.get_normal() * it.get_distance(), it.get_normal().orthogonal() * FAR);
            vec![wall(middle - along, middle + along, 0.0)]
        },
        _ => Vec::new(),
    }
}

pub fn of_link(link: &Gd<NavigationLink2D>) -> Piece {
    let [from, to] = [link.get_global_start_position(), link.get_global_end_position()].map(|end| end.to_array());
    let shape = Shape::Link { from, to, both_ways: link.is_bidirectional() };
    Piece { shape, cost: link.get_travel_cost(), is_on: link.is_enabled(), ..Piece::default() }
}

pub fn of_region(region: &Gd<NavigationRegion2D>, masks: Masks) -> Vec<Piece> {
    let Some(mesh) = region.get_navigation_polygon().filter(|_| region.is_enabled()) else { return Vec::new() };
    let (rings, cost) = (polygons(mesh), region.get_travel_cost());
    let rings = || rings.iter().map(|points| ring(region.get_global_transform(), points));
    let floors = rings().filter(|_| masks.has_floors).map(floor);
    floors.chain(rings().filter(|_| cost != 1.0 && cost > 0.0).map(|ring| ground(Shape::Polygon(ring), cost))).collect()
}

pub fn polygons(mesh: Gd<NavigationPolygon>) -> Vec<Vec<Vector2>> {
    let corners = mesh.get_vertices();
    let polygon =
        |index| Vec::from_iter(mesh.get_polygon(index).as_slice().iter().filter_map(|&it| corners.get(it as usize)));
    (0..mesh.get_polygon_count()).map(polygon).filter(|points| points.len() >= 3).collect()
}

/// What lies beyond it may be a pit, so it hides nothing.
pub fn floor(rings: Vec<Vec<[f32; 2]>>) -> Piece {
    Piece { shape: Shape::Floor(rings), blocks: Blocks::WALKING, ..Piece::default() }
}

pub fn ground(shape: Shape, cost: f32) -> Piece {
    Piece { shape, blocks: Blocks::NOTHING, cost, ..Piece::default() }
}
