//! How often each change of state has happened in a run.

use std::collections::BTreeMap;
use std::ops::Range;

use tropism::trace::Explanation;

use crate::session::Life;

/// A state, as the index of its level among [`Explanation::decisions`], and its own there.
pub type StateIndex = (usize, usize);

/// By the state that was left and the one beside it that was entered: each tick and bot, in order.
#[derive(Default)]
pub struct Transitions(pub BTreeMap<[StateIndex; 2], Vec<(u64, u64)>>);

impl Transitions {
    /// `why` is of any bot of their behaviour.
    pub fn of<'a>(why: &Explanation, lives: impl Iterator<Item = (u64, &'a Life)>) -> Self {
        let mut chains: BTreeMap<&str, Vec<StateIndex>> = BTreeMap::new();
        for (level, decision) in why.decisions().enumerate() {
            let outer = decision.inside.as_deref().and_then(|name| chains.get(name)).cloned().unwrap_or_default();
            for (index, state) in decision.states.iter().enumerate() {
                chains.insert(&state.name, [&outer[..], &[(level, index)]].concat());
            }
        }
        let states = |names: &str| Vec::from_iter(names.split(", ").filter_map(|it| chains.get(it)).flatten().copied());
        let mut found = Self::default();
        for (bot, life) in lives {
            found.count(bot, life.bands().map(|(ticks, state)| (ticks, states(state.unwrap_or_default()))));
            // The states around a track were counted above.
            let is_track = |state: &StateIndex| why.decisions().nth(state.0).is_some_and(|it| it.is_track);
            found.count(
                bot,
                life.asides().map(|(ticks, it)| (ticks, states(it).into_iter().filter(is_track).collect())),
            );
        }
        found.0.values_mut().for_each(|times| times.sort_unstable());
        found
    }

    fn count(&mut self, bot: u64, stretches: impl Iterator<Item = (Range<u64>, Vec<StateIndex>)>) {
        let mut before = (0..0, Vec::new());
        for (ticks, states) in stretches {
            for &to in states.iter().filter(|_| before.0.end == ticks.start) {
                let from = before.1.iter().find(|from: &&StateIndex| from.0 == to.0 && **from != to);
                from.into_iter().for_each(|&from| self.0.entry([from, to]).or_default().push((ticks.start, bot)));
            }
            before = (ticks, states);
        }
    }

    /// The last time before a tick, or failing that the last of all, so that asking again goes further back.
    pub fn last(&self, edge: [StateIndex; 2], before: u64) -> Option<(u64, u64)> {
        let times = self.0.get(&edge)?;
        times.iter().rfind(|time| time.0 < before).or(times.last()).copied()
    }
}
