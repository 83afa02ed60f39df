//! A member that has no room for its place follows its own route, in file with the others.

use glam::Vec2;

use super::Member;
use crate::graph::{greater, lesser};
use crate::program::marching::{HAS_POST, LEFT, OFFSET, ONWARD, PACE, POST, SPACING, TOP_SPEED};
use crate::space::Level;
use crate::terrain::Blocks;

/// How quickly a gap in the file is closed, for each second.
const CLOSING: f32 = 2.0;

/// One that starts far from the band, which has `lead` left to go, does better to meet it on the way.
pub(super) fn is_worth_joining(member: &Member, anchor: Vec2, lead: f32) -> bool {
    let (distance, left, slack) = (member.at.distance(anchor), member.get(LEFT), 1.0 + 0.5 * member.get(HAS_POST));
    distance < member.pair(OFFSET).length() + 3.0 * slack * member.get(SPACING)
        || distance + lead - left < 0.2 * slack * left
}

/// Whether it can get to its place, and walk on from there for up to `onward`. It takes more to leave the file than to stay out of it.
pub(super) fn has_room(level: &Level, member: &Member, anchor: Vec2, post: Vec2, onward: Vec2) -> bool {
    let (margin, spacings) = if member.get(HAS_POST) > 0.0 { (0.8, 1.5) } else { (0.95, 2.5) };
    let (margin, ahead) = (margin * member.radius, post + onward.clamp_length_max(spacings * member.get(SPACING)));
    level.rim.is_inside(post, margin)
        && level.rim.is_inside(ahead, margin)
        && [(post, ahead, margin), (member.at, post, margin), (anchor, post, 0.0)]
            .into_iter()
            .all(|(from, to, margin)| level.is_clear(Blocks::WALKING, from, to, margin))
}

/// Keeps each one in the file behind the front of the band, which has `lead` left to go, and behind those just ahead of it.
pub(super) fn keep_distance(members: &mut [Member], first: usize, pace: f32, lead: f32) {
    for index in first..members.len() {
        let own = &members[index];
        if own.get(HAS_POST) > 0.0 {
            continue;
        }
        let (gap, left) = (greater(0.8 * own.get(SPACING), 2.2 * own.radius), own.get(LEFT));
        let mut slack = left - lead - gap;
        for other in members.iter().filter(|other| other.id != own.id) {
            let is_ahead = match other.get(HAS_POST) > 0.0 {
                true => other.get(LEFT) < left && (other.pair(POST) - own.at).dot(own.pair(ONWARD)) > 0.0,
                false => (other.get(LEFT), other.id) < (left, own.id),
            };
            if is_ahead {
                slack = lesser(slack, other.at.distance(own.at) - gap);
            }
        }
        let (speed, top) = (pace + slack * CLOSING, own.get(TOP_SPEED));
        members[index].set(PACE, if speed > 0.05 * top { lesser(speed, top) } else { 0.0 });
    }
}
