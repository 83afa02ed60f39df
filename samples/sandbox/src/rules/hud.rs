//! A few lines on how the game stands.

use crate::format::{AttributeId, Setup};
use crate::game::{Game, Scope, State};

const MOST_TEAMS: usize = 8;

pub fn update_scoreboard(game: &mut Game) {
    let lines = game.setup.scoreboard.iter();
    game.state.totals.scoreboard = lines.map(|(_, formula)| game.number(formula, Scope::default())).collect();
}

pub fn hud(setup: &Setup, state: &State) -> Vec<String> {
    let mut lines = Vec::new();
    if setup.rounds.is_some() {
        let (number, seconds) = (state.round.number, state.round_time(setup) as u32);
        lines.push(match state.round.next_at {
            Some(_) => format!("Round {number} is over"),
            None => format!("Round {number}, {}:{:02}", seconds / 60, seconds % 60),
        });
    }
    if setup.waves.is_some() {
        let cleared = if state.wave.next_at.is_some() { " cleared" } else { "" };
        lines.push(format!("Wave {}{cleared}", state.wave.number));
    }
    let named = setup.scoreboard.iter().zip(&state.totals.scoreboard);
    lines.extend(named.map(|((name, _), &points)| format!("{name}: {}", tropism::Value::Number(points))));
    let teams = state.totals.score.iter().filter(|_| setup.scoreboard.is_empty());
    lines.extend(teams.take(MOST_TEAMS).map(|(team, points)| match team {
        0 => format!("Score: {points}"),
        _ => format!("Team {team}: {points}"),
    }));
    if setup.ball.is_some() && state.tick < state.ball.kick_off_at {
        lines.push("Kick-off".to_owned());
    }
    lines.extend(gauges(setup, state));
    lines
}

/// The player's attributes that have a `max_`. Its health is already a bar on its body.
fn gauges(setup: &Setup, state: &State) -> Vec<String> {
    let Some(player) = state.player.and_then(|id| state.bodies.find(id)) else { return Vec::new() };
    let body = &state.bodies[player];
    let gauges = body.attributes.iter().filter(|attribute| attribute.id != AttributeId::HP).filter_map(|attribute| {
        let most = body.value(setup.ceilings[attribute.id.index()]?)?;
        Some(format!("Your {}: {:.0} of {most:.0}", setup.attribute_name(attribute.id), attribute.value))
    });
    gauges.collect()
}
