//! A run's totals as one list of named numbers, the same list for every run of an arena.

use std::collections::BTreeSet;

use tropism_sandbox::{Arena, BehaviourStats, Stats};
use tropism_text::{closest, quoted};

use super::Measure;

/// A value is `None` where there was nothing to measure, such as the mean life of nobody.
pub type Values = Vec<Option<f64>>;

pub(super) fn named(arena: &Arena, stats: &Stats, measures: &[Measure]) -> Vec<(String, Option<f64>)> {
    let mut list: Vec<_> = measures.iter().map(|measure| (measure.name.clone(), measure.value())).collect();
    let blank = arena.blank_stats();
    let score = |team: u16| stats.score.get(&team).copied().unwrap_or(0.0);
    let win = |team: u16| {
        let rivals = blank.score.keys().filter(|&&other| other != team);
        let best = rivals.map(|&other| score(other)).reduce(f64::max)?;
        Some(win_share(score(team), best))
    };
    for &team in blank.score.keys() {
        list.push((format!("score.{team}"), Some(score(team))));
        list.extend(win(team).map(|share| (format!("win.{team}"), Some(share))));
    }
    let shown = |name: &String| (format!("scoreboard.{name}"), stats.scoreboard.get(name).copied());
    list.extend(blank.scoreboard.keys().map(shown));
    for behaviour in arena.behaviours() {
        let name = arena.name_in_stats(behaviour);
        let kinds = arena.bot_kinds().filter(|kind| kind.behaviour.path() == behaviour.path());
        let teams: BTreeSet<_> = kinds.map(|kind| kind.team).collect();
        if let Some(team) = teams.first().copied().flatten().filter(|_| teams.len() == 1) {
            list.push((format!("{name}.score"), Some(score(team))));
            list.extend(win(team).map(|share| (format!("{name}.win"), Some(share))));
        }
        let (none, nobody) = (&blank.behaviours[name], BehaviourStats::default());
        let own = of_behaviour(none, stats.behaviours.get(name).unwrap_or(&nobody));
        list.extend(own.into_iter().map(|(statistic, value)| (format!("{name}.{statistic}"), value)));
    }
    list.extend(blank.counters.keys().map(|name| (name.clone(), Some(stats.counter(name)))));
    let times = |effect: &String| Some(stats.effects.get(effect).copied().unwrap_or(0) as f64);
    list.extend(blank.effects.keys().map(|effect| (format!("effect.{effect}"), times(effect))));
    list
}

/// A draw counts half.
pub(super) fn win_share(ours: f64, theirs: f64) -> f64 {
    if ours == theirs { 0.5 } else { u8::from(ours > theirs).into() }
}

fn of_behaviour(blank: &BehaviourStats, own: &BehaviourStats) -> Vec<(String, Option<f64>)> {
    let has_lived = own.seconds_alive > 0.0;
    let counts = [("kills", own.kills), ("deaths", own.deaths), ("spawns", own.spawns)];
    let mut list = vec![("mean_life".to_owned(), has_lived.then_some(own.mean_life))];
    list.extend(counts.map(|(name, count)| (name.to_owned(), Some(count as f64))));
    if !blank.seconds_in_state.is_empty() {
        list.push(("switches".to_owned(), Some(own.switches as f64)));
    }
    for state in blank.seconds_in_state.keys() {
        let seconds = own.seconds_in_state.get(state).copied().unwrap_or(0.0);
        list.push((format!("state.{state}"), has_lived.then(|| seconds / own.seconds_alive)));
    }
    let fired = |action: &String| Some(own.actions.get(action).copied().unwrap_or(0) as f64);
    list.extend(blank.actions.keys().map(|action| (format!("action.{action}"), fired(action))));
    list.extend(
        [("damage_dealt", own.damage_dealt), ("damage_taken", own.damage_taken)]
            .map(|(name, hp)| (name.to_owned(), Some(hp))),
    );
    list
}

/// The error is a message and a hint.
pub(super) fn find(names: &[String], name: &str) -> Result<usize, (String, String)> {
    names.iter().position(|known| known == name).ok_or_else(|| {
        let qualified = names.iter().map(String::as_str).find(|known| known.ends_with(&format!(".{name}")));
        let hint = match qualified.or(closest(name, names.iter().map(String::as_str))) {
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => "`tropism stats` on the arena lists them".to_owned(),
        };
        (format!("there is no statistic called {}", quoted(name)), hint)
    })
}
