//! Who can take part in an arena, and what can be counted there, before anything has run.

use std::collections::BTreeSet;

use tropism::Behaviour;

use crate::format::AttributeId;
use crate::{Arena, BehaviourStats, Stats};

const BALL_COUNTERS: [&str; 12] = [
    "passes",
    "passes_completed",
    "passes_to_humans",
    "passes_to_bots",
    "passes_intercepted",
    "shots",
    "tackles",
    "goals",
    "goals_off_wall",
    "goals_carried_in",
    "own_goals",
    "ball_unstuck",
];

/// A kind that runs a behaviour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BotKind<'a> {
    /// Its name in the arena file.
    pub name: &'a str,
    /// What behaviours sense it by.
    pub tags: &'a [String],
    /// The team that its kind and all its spawns agree on, unless that is none.
    pub team: Option<u16>,
    /// What it runs.
    pub behaviour: &'a Behaviour,
}

impl Arena {
    /// The name of every kind, in the order written.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.setup.kinds.iter().map(|kind| kind.name.as_str())
    }

    /// In the order written.
    pub fn bot_kinds(&self) -> impl Iterator<Item = BotKind<'_>> {
        self.setup.kinds.iter().enumerate().filter_map(|(index, kind)| {
            let spawns = self.setup.spawns.iter().filter(|spawn| spawn.kinds.contains(&index));
            let teams: BTreeSet<_> = spawns.map(|spawn| spawn.team.or(kind.team)).collect();
            let team = if teams.len() > 1 { None } else { teams.first().copied().unwrap_or(kind.team) };
            let (team, behaviour) = (team.filter(|&team| team != 0), &self.behaviours()[kind.behaviour?]);
            Some(BotKind { name: &kind.name, tags: &kind.tags, team, behaviour })
        })
    }

    /// What a behaviour is called in [`Stats`]: its name, or its path if another has that name.
    pub fn name_in_stats<'a>(&self, behaviour: &'a Behaviour) -> &'a str {
        let namesakes = self.behaviours().iter().filter(|other| other.name() == behaviour.name()).count();
        if namesakes > 1 { behaviour.path() } else { behaviour.name() }
    }

    /// Every total that a run can have, at zero. The counters of trouble and of cost are left out.
    pub fn blank_stats(&self) -> Stats {
        let (setup, mut stats) = (&self.setup, Stats::default());
        for behaviour in self.behaviours() {
            let seconds_in_state = behaviour.states().map(|state| (state.to_owned(), 0.0)).collect();
            let actions = behaviour.actions().map(|action| (action.to_owned(), 0)).collect();
            let blank = BehaviourStats { seconds_in_state, actions, ..BehaviourStats::default() };
            stats.behaviours.insert(self.name_in_stats(behaviour).to_owned(), blank);
        }
        let teams = setup.kinds.iter().map(|kind| kind.team).chain(setup.spawns.iter().map(|spawn| spawn.team));
        stats.score = teams.flatten().map(|team| (team, 0.0)).collect();
        if stats.score.is_empty() {
            stats.score.insert(0, 0.0);
        }
        stats.scoreboard = setup.scoreboard.iter().map(|(name, _)| (name.clone(), 0.0)).collect();
        stats.effects = setup.effects.iter().map(|effect| (effect.name.clone(), 0)).collect();
        let by_rule: [(bool, &[&str]); 5] = [
            (
                setup.kinds.iter().flat_map(|kind| &kind.attributes).any(|(id, _)| *id == AttributeId::INVULNERABLE),
                &["hits_avoided"],
            ),
            (setup.eating.is_some(), &["meals"]),
            (setup.waves.is_some(), &["waves_cleared"]),
            (setup.rounds.is_some(), &["rounds_finished"]),
            (setup.ball.is_some(), &BALL_COUNTERS),
        ];
        let counters = by_rule.into_iter().filter(|(is_on, _)| *is_on).flat_map(|(_, names)| names);
        stats.counters = counters.map(|&name| (name.to_owned(), 0.0)).collect();
        stats
    }
}
