//! What happened in a run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Totals since the start of a run. Every map is in the order of its keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// Simulated time.
    pub seconds: f64,
    /// By behaviour name.
    pub behaviours: BTreeMap<String, BehaviourStats>,
    /// Points by team, for every team that can score.
    pub score: BTreeMap<u16, f64>,
    /// The arena's named scores, as they stand now.
    pub scoreboard: BTreeMap<String, f64>,
    /// How many times each effect was carried out.
    pub effects: BTreeMap<String, u64>,
    /// What the rules count, such as `goals` and `collision_checks_per_tick`.
    pub counters: BTreeMap<String, f64>,
}

impl Stats {
    /// A counter's value, which is 0 until something is counted.
    pub fn counter(&self, name: &str) -> f64 {
        self.counters.get(name).copied().unwrap_or(0.0)
    }
}

/// Totals over all the bots that run one behaviour.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BehaviourStats {
    /// How many were spawned.
    pub spawns: u64,
    /// How many died. The end of a round is not a death.
    pub deaths: u64,
    /// How many they killed or ate of those with a behaviour, a script or `hp`. A pellet is not a kill.
    pub kills: u64,
    /// Seconds lived by all of them together.
    pub seconds_alive: f64,
    /// Seconds lived for each spawn, unfinished lives included.
    pub mean_life: f64,
    /// Seconds spent in each state, at every level.
    pub seconds_in_state: BTreeMap<String, f64>,
    /// Changes from one state to another.
    pub switches: u64,
    /// Actions fired and not refused.
    pub actions: BTreeMap<String, u64>,
    /// Actions that could not be carried out.
    pub refused: BTreeMap<String, u64>,
    /// The `hp` that they and their projectiles took with `Damage`. What is beyond a victim's last does not count.
    #[serde(default, with = "beside_the_state")]
    pub damage_dealt: f64,
    /// Likewise, what they lost.
    #[serde(default, with = "beside_the_state")]
    pub damage_taken: f64,
}

/// A save has no room for these among the totals, and keeps them further on.
mod beside_the_state {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(total: &f64, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() { to.serialize_f64(*total) } else { to.serialize_unit() }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        if from.is_human_readable() { f64::deserialize(from) } else { Ok(0.0) }
    }
}

/// Adds to a named total without allocating once the name is known.
pub(crate) fn add<T: std::ops::AddAssign>(totals: &mut BTreeMap<String, T>, name: &str, amount: T) {
    match totals.get_mut(name) {
        Some(total) => *total += amount,
        None => drop(totals.insert(name.to_owned(), amount)),
    }
}
