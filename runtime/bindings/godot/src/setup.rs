//! What is wrong with the way that a bot is set up, for the warning beside it in the scene tree.

use godot::classes::CharacterBody2D;
use godot::classes::character_body_2d::MotionMode;
use godot::prelude::*;
use tropism::{Behaviour, Severity};

use crate::body::Body;
use crate::output;
use crate::stage::Role;

pub fn misplacement(parent: Option<Gd<Node>>) -> Option<&'static str> {
    let is_shape =
        ["CollisionShape2D", "CollisionShape3D"].iter().any(|&it| parent.iter().any(|node| node.is_class(it)));
    match parent.and_then(Body::of) {
        None => Some("Put it under a 2D or 3D node, such as a CharacterBody2D."),
        Some(_) => is_shape.then_some("Put it under the body itself, and not under its collision shape."),
    }
}

pub fn mistakes(role: &Role, parent: Option<Gd<Node>>, behaviour: Option<Behaviour>) -> Vec<String> {
    let mut warnings: Vec<String> = Vec::new();
    let is_in_tree = parent.as_ref().is_some_and(|parent| parent.is_inside_tree());
    let body = parent.clone().and_then(Body::of);
    warnings.extend(misplacement(parent.clone()).map(str::to_owned));
    let walker = parent.and_then(|parent| parent.try_cast::<CharacterBody2D>().ok());
    if role.moves && walker.is_some_and(|body| body.get_motion_mode() == MotionMode::GROUNDED) {
        warnings.push("Bots are seen from above: set the parent's Motion Mode to Floating.".to_owned());
    }
    match role.resource.as_ref().map(Gd::bind) {
        None => warnings.push("Choose a behaviour: a .ron file, or a .tropism bundle.".to_owned()),
        Some(it) if behaviour.is_none() && it.contents.problems.is_empty() => {
            warnings.push("Choose which behaviour of the bundle, under Behaviour Name.".to_owned());
        }
        Some(it) => {
            let errors = it.contents.problems.iter().filter(|problem| problem.severity == Severity::Error);
            warnings.extend(errors.take(3).map(output::sentence));
        }
    }
    if let Some(behaviour) = behaviour {
        let unknown = role.params.keys().filter(|name| behaviour.params().iter().all(|it| it.name != **name));
        warnings.extend(unknown.map(|name| format!("The behaviour has no param `{name}`. Revert it to remove it.")));
        let (written, real) = (behaviour.body_radius(), body.filter(|_| is_in_tree).and_then(|it| it.radius()));
        if let Some(real) = real.filter(|real| !(written / 6.0..written * 6.0).contains(real)) {
            warnings.push(format!("The behaviour is for a radius of {written}. Write `body_radius: {real}` in it."));
        }
    }
    warnings
}
