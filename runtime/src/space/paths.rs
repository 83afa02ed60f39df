//! Measures along points joined by straight lines.

use glam::Vec2;

use super::geometry::{lines_cross, nearest_on_line};
use crate::graph::greater;

fn legs(path: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    path.windows(2).map(|pair| [pair[0], pair[1]])
}

pub(crate) fn length(path: &[Vec2]) -> f32 {
    legs(path).fold(0.0, |total, [from, to]| total + from.distance(to))
}

/// The last one if `index` is past the end.
pub(crate) fn corner(path: &[Vec2], index: usize) -> Vec2 {
    path.get(index).or(path.last()).copied().unwrap_or_default()
}

pub(crate) fn point_along(path: &[Vec2], distance: f32) -> Vec2 {
    let mut left = greater(0.0, distance);
    for [from, to] in legs(path) {
        let length = from.distance(to);
        if left < length {
            return from + (to - from) * (left / length);
        }
        left -= length;
    }
    corner(path, usize::MAX)
}

/// Where it comes nearest to a point, and how far along that is.
pub(crate) fn nearest(path: &[Vec2], point: Vec2) -> (Vec2, f32) {
    let (mut best, mut travelled) = ((corner(path, 0), 0.0), 0.0);
    for [from, to] in legs(path) {
        let found = nearest_on_line(point, from, to);
        if found.distance_squared(point) < best.0.distance_squared(point) {
            best = (found, travelled + from.distance(found));
        }
        travelled += from.distance(to);
    }
    best
}

pub(crate) fn nearest_corner(path: &[Vec2], point: Vec2) -> usize {
    let distance = |index: usize| path[index].distance_squared(point);
    (0..path.len()).reduce(|best, index| if distance(index) < distance(best) { index } else { best }).unwrap_or(0)
}

pub(crate) fn crosses(path: &[Vec2], line: [Vec2; 2]) -> bool {
    legs(path).any(|leg| lines_cross(leg, line))
}
