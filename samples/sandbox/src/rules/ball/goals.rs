//! Goals, kick-offs, and a ball that has stopped going anywhere.

use glam::Vec2;

use super::{Match, handling, holder};
use crate::FlashShape;
use crate::game::{Game, Handle};
use crate::rules::spawning;

/// The ball is touching what it is this near to.
const TOUCH: f32 = 0.5;
/// A ball that stays within this many of its own radii is going nowhere.
const REST_RADII: f32 = 6.0;

/// Whether a goal was scored. A goal on the edge is a mouth that the ball must reach, and one
/// elsewhere is a circle that it must enter.
pub(super) fn referee(game: &mut Game, play: Match) -> bool {
    let (ball, edge) = (&game.state.bodies[play.ball], game.state.terrain.edge);
    let is_at_edge = edge.depth(ball.position) <= ball.radius + TOUCH;
    let is_in = |&goal: &Handle| {
        let goal = &game.state.bodies[goal];
        goal.position.distance(ball.position) < goal.radius && (is_at_edge || edge.depth(goal.position) > goal.radius)
    };
    if let Some(goal) = game.state.bodies.living(&play.rule.goals).into_iter().find(is_in) {
        score(game, play, goal);
        return true;
    }
    let mut walls = game.setup.walls.iter().filter(|wall| wall.from != wall.to);
    if let Some(throw) = game.state.ball.throw.as_mut().filter(|_| ball.met_wall) {
        throw.off_wall |=
            is_at_edge || walls.any(|wall| wall.widened(ball.radius + TOUCH).overlap(ball.position).is_some());
    }
    false
}

fn score(game: &mut Game, play: Match, goal: Handle) {
    let bodies = &game.state.bodies;
    let (defenders, center, radius) = (bodies[goal].team, bodies[goal].position.into(), bodies[goal].radius);
    let throw = game.state.ball.throw;
    let last_touch = holder(game).map(|holder| bodies[holder].team).or(throw.map(|throw| throw.team));
    let players = bodies.living(&play.rule.players);
    let opponents = players.iter().map(|&player| bodies[player].team).filter(|&team| team != defenders).min();
    if let Some(scorers) = last_touch.filter(|&team| team != defenders).or(opponents) {
        game.score(scorers, 1.0);
    }
    game.count("goals", 1);
    game.count("goals_carried_in", usize::from(game.state.ball.holder.is_some()));
    game.count("goals_off_wall", usize::from(throw.is_some_and(|throw| throw.off_wall)));
    game.count("own_goals", usize::from(last_touch == Some(defenders)));
    game.flash(goal, FlashShape::Ring { center, radius: 2.0 * radius });

    super::reset(game);
    for &player in &players {
        spawning::send_home(game, player);
        game.state.bodies[player].shove = None;
    }
    drop_at_start(game, play);
    let conceded = players.into_iter().filter(|&player| game.state.bodies[player].team == defenders);
    if let Some(taker) = game.nearest(game.state.bodies[play.ball].position, conceded) {
        handling::give(game, play, taker);
    }
}

fn drop_at_start(game: &mut Game, play: Match) {
    let ball = &mut game.state.bodies[play.ball];
    (ball.position, ball.drive, ball.velocity) = (game.state.terrain.edge.center(), Vec2::ZERO, Vec2::ZERO);
    game.state.ball.throw = None;
    spawning::send_home(game, play.ball);
}

/// A ball held on one spot is knocked toward the middle, and one that nobody fetches is put back.
pub(super) fn keep_moving(game: &mut Game, play: Match) {
    let (ball, (place, since), tick) = (&game.state.bodies[play.ball], game.state.ball.rest, game.state.tick);
    let position = ball.position;
    if position.distance(place) <= REST_RADII * ball.radius {
        if tick < since + game.setup.ticks(play.rule.stuck_after) {
            return;
        }
        game.count("ball_unstuck", 1);
        match holder(game) {
            Some(holder) => {
                let inward = (game.state.terrain.edge.center() - position).normalize_or(Vec2::Y);
                handling::release(game, play, holder, inward * play.rule.pass_speed / 2.0, false);
            }
            None => drop_at_start(game, play),
        }
    }
    game.state.ball.rest = (game.state.bodies[play.ball].position, tick);
}
