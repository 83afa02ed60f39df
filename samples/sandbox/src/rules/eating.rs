//! A body swallows a lighter one whose centre it covers, and gains its mass.

use crate::format::AttributeId;
use crate::game::Game;

pub fn feed(game: &mut Game) {
    let Some(rule) = &game.setup.eating else { return };
    for eater in game.state.bodies.living(&rule.eaters) {
        let body = &game.state.bodies[eater];
        let (mouth, radius) = (body.position, body.radius);
        if body.is_dead {
            continue;
        }
        for meal in game.centred_within(rule.food.iter(), mouth, radius) {
            let (body, food) = (&game.state.bodies[eater], &game.state.bodies[meal]);
            let [own, other] = [body, food].map(|body| body.value(AttributeId::MASS).unwrap_or(0.0));
            let is_heavier = own > other && own >= other * rule.ratio;
            if is_heavier && !body.is_friend_of(food) && !food.is(AttributeId::INVULNERABLE) {
                let gain = food.base(AttributeId::MASS).unwrap_or(0.0) * rule.gain;
                game.change_attribute(eater, AttributeId::MASS, gain, None);
                game.kill(meal, Some(eater));
                game.count("meals", 1);
            }
        }
    }
}
