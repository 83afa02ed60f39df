//! Measures along points joined by straight lines.

use glam::Vec2;

use super::geometry::{lines_cross, nearest_on_line};
use crate::graph::{greater, lesser};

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

/// Goes a distance, forward or back, from a place: the index of a leg, and a share of it. Gives the new place and its point.
pub(crate) fn onward(path: &[Vec2], place: f32, distance: f32, is_loop: bool) -> (f32, Vec2) {
    let count = if is_loop { path.len() } else { path.len().saturating_sub(1) };
    let Some(last) = count.checked_sub(1) else { return (0.0, corner(path, 0)) };
    let ends = |leg: usize| [path[leg], path[(leg + 1) % path.len()]];
    let length = |leg: usize| ends(leg)[0].distance(ends(leg)[1]);
    let mut leg = (place as usize).min(last);
    let mut along = lesser(1.0, greater(0.0, place - leg as f32)) * length(leg) + distance;
    for _ in 0..count {
        if along < 0.0 && (is_loop || leg > 0) {
            leg = (leg + last) % count;
            along += length(leg);
        } else if along >= length(leg) && (is_loop || leg < last) {
            (along, leg) = (along - length(leg), (leg + 1) % count);
        } else {
            break;
        }
    }
    let ([from, to], share) = (ends(leg), greater(0.0, lesser(1.0, along / length(leg))));
    (leg as f32 + share, from + (to - from) * share)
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
