//! Answers bots' questions from Godot's 3D physics and navigation.

use std::collections::HashMap;

use godot::classes::{
    CharacterBody3D, NavigationServer3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, RigidBody3D, World3D,
};
use godot::prelude::*;
use tropism::World;
use tropism::questions::{Answer, Question, Topic};

use crate::body::{at_height, on_ground};
use crate::output;
use crate::stage::Roster;

/// A ray that passes through more bodies than this is taken to be clear.
const MOST_BODIES: usize = 16;

pub struct Answering {
    pub world: Gd<World3D>,
    pub sight_mask: u32,
    pub shots_mask: u32,
    pub navigation_layers: u32,
    pub eye_height: f32,
    /// Of lines and of ways.
    pub budget: [u32; 2],
}

/// One end of a question, in three dimensions.
struct End {
    at: Vector3,
    /// The entity that is there.
    node: Option<InstanceId>,
}

impl Answering {
    pub fn answer(&self, world: &mut World, roster: &Roster) {
        let (map, mut navigation) = (self.world.get_navigation_map(), NavigationServer3D::singleton());
        let Some(mut space) = self.world.get_direct_space_state().filter(|_| !world.questions().is_empty()) else {
            return;
        };
        let is_baked = |region| navigation.region_get_bounds(region).has_surface();
        let has_floors =
            navigation.map_get_iteration_id(map) > 0 && navigation.map_get_regions(map).iter_shared().any(is_baked);
        let mut standing = HashMap::<_, Vec<u64>>::new();
        roster
            .members()
            .for_each(|(id, it)| standing.entry(it.position.to_array().map(f32::to_bits)).or_default().push(id));

        for question @ Question { bot, topic, from, to, clearance, .. } in world.questions().to_vec() {
            let Some(asker) = roster.member(bot) else { continue };
            // Two on different floors may stand on one point. A question is likelier to be from the asker than to it.
            let [from, to] = [(from, true), (to, false)].map(|(point, is_from)| {
                let ids = standing.get(&point.map(f32::to_bits)).into_iter().flatten();
                let level = at_height(Vector2::from_array(point), asker.height);
                match ids.max_by_key(|&&id| (id == bot) == is_from).and_then(|&id| roster.member(id)) {
                    Some(it) => {
                        End { at: Vector3 { y: it.height, ..level }, node: Some(it.node.instance_id_unchecked()) }
                    }
                    None if has_floors => {
                        End { at: Vector3 { y: navigation.map_get_closest_point(map, level).y, ..level }, node: None }
                    }
                    None => End { at: level, node: None },
                }
            });
            let answered = match topic {
                Topic::Sight | Topic::Shot => {
                    let mask = if topic == Topic::Sight { self.sight_mask } else { self.shots_mask };
                    world.answer(
                        question,
                        Answer {
                            is_open: self.is_clear(&mut space, [&from, &to], clearance, mask),
                            ..Answer::default()
                        },
                    )
                }
                _ if !has_floors => world.answer(question, Answer { is_open: true, ..Answer::default() }),
                _ => {
                    let path = navigation
                        .map_get_path_ex(map, from.at, to.at, true)
                        .navigation_layers(self.navigation_layers)
                        .done();
                    self.answer_way(world, question, path.as_slice(), to.at)
                }
            };
            output::checked(answered);
        }
    }

    fn is_clear(&self, space: &mut Gd<PhysicsDirectSpaceState3D>, ends: [&End; 2], clearance: f32, mask: u32) -> bool {
        let [from, to] = ends.map(|end| end.at + Vector3::UP * self.eye_height);
        let aside = (to - from).cross(Vector3::UP).normalized_or_zero() * clearance;
        [Vector3::ZERO, aside, -aside].into_iter().take(if clearance > 0.0 { 3 } else { 1 }).all(|shift| {
            let Some(mut ray) = PhysicsRayQueryParameters3D::create(from + shift, to + shift) else { return false };
            ray.set_collision_mask(mask);
            ray.set_hit_from_inside(true);
            let mut passed = Array::<Rid>::new();
            for _ in 0..MOST_BODIES {
                let hit = space.intersect_ray(&ray);
                let Some((collider, rid)) = hit.get("collider").zip(hit.get("rid")) else { break };
                let is_an_end = ends.iter().any(|end| end.node.is_some() && end.node == collider.object_id());
                if !(is_an_end
                    || collider.try_to::<Gd<CharacterBody3D>>().is_ok()
                    || collider.try_to::<Gd<RigidBody3D>>().is_ok())
                {
                    return false;
                }
                passed.push(rid.to::<Rid>());
                ray.set_exclude(&passed);
            }
            true
        })
    }

    fn answer_way(
        &self,
        world: &mut World,
        question: Question,
        path: &[Vector3],
        goal: Vector3,
    ) -> Result<(), tropism::Error> {
        // The floor stops an agent's radius short of walls, and a node's origin may be at its feet or in its middle.
        let reach = 2.0 * question.clearance.max(0.25 * self.eye_height);
        let is_there = |end: &Vector3| {
            on_ground(*end - goal).length() <= reach && (end.y - goal.y).abs() <= self.eye_height + reach
        };
        let corners = Vec::from_iter(path.iter().skip(1).map(|&corner| on_ground(corner).to_array()));
        let length = path.windows(2).map(|leg| leg[0].distance_to(leg[1])).sum::<f32>();
        let on_plan = path.windows(2).map(|leg| on_ground(leg[0] - leg[1]).length()).sum::<f32>();
        let is_straight = on_plan <= 1.01 * Vector2::from_array(question.from).distance_to(on_ground(goal));
        let is_open = path.last().is_some_and(is_there) && (question.topic != Topic::Walk || is_straight);
        world.answer(question, Answer { is_open, corners: &corners, length, ..Answer::default() })
    }
}
