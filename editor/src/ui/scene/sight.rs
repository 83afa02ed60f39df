//! How far a bot sees before a wall is in the way.

use glam::Vec2;
use tropism::Wall;

/// Radians between rays.
const STEP: f32 = 0.012;

/// The far edge of what is seen from `eye`, across `angle` radians about `looking`.
pub fn rim(eye: [f32; 2], looking: [f32; 2], angle: f32, range: f32, walls: &[Wall]) -> Vec<[f32; 2]> {
    let eye = Vec2::from(eye);
    let near: Vec<&Wall> = walls.iter().filter(|wall| gap(eye, wall) < range).collect();
    let (rays, start) = ((angle / STEP).ceil().max(2.0) as usize, Vec2::from(looking).to_angle() - angle / 2.0);
    let end_of = |ray: usize| {
        let way = Vec2::from_angle(start + angle * ray as f32 / rays as f32);
        (eye + way * near.iter().filter_map(|wall| hit(eye, way, wall)).fold(range, f32::min)).into()
    };
    (0..=rays).map(end_of).collect()
}

fn gap(point: Vec2, wall: &Wall) -> f32 {
    let (from, span) = (Vec2::from(wall.from), Vec2::from(wall.to) - Vec2::from(wall.from));
    let along = ((point - from).dot(span) / span.length_squared().max(1e-12)).clamp(0.0, 1.0);
    point.distance(from + span * along) - wall.radius
}

/// The distance along a ray to a wall's two round ends or two sides.
fn hit(eye: Vec2, way: Vec2, wall: &Wall) -> Option<f32> {
    let (from, to) = (Vec2::from(wall.from), Vec2::from(wall.to));
    let ends = [from, to].map(|centre| {
        let (ahead, aside) = ((centre - eye).dot(way), (centre - eye).perp_dot(way));
        (aside.abs() <= wall.radius).then(|| ahead - (wall.radius.powi(2) - aside.powi(2)).sqrt())
    });
    let sides = [-wall.radius, wall.radius].map(|offset| {
        let (span, start) = (to - from, from + (to - from).normalize_or_zero().perp() * offset - eye);
        let along = start.perp_dot(way) / way.perp_dot(span);
        (0.0..=1.0).contains(&along).then(|| start.perp_dot(span) / way.perp_dot(span))
    });
    ends.into_iter().chain(sides).flatten().filter(|&distance| distance >= 0.0).reduce(f32::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_cuts_the_part_of_a_cone_that_it_stands_in() {
        let wall = Wall { from: [50.0, 0.0], to: [50.0, 200.0], radius: 5.0 };
        let rim = rim([0.0, 0.0], [1.0, 0.0], 1.0, 100.0, &[wall]);
        assert!((Vec2::from(rim[0]).length() - 100.0).abs() < 0.01, "{:?}", rim[0]);
        assert!(rim.iter().filter(|point| point[1] > 0.0).all(|point| (point[0] - 45.0).abs() < 0.01));
    }
}
