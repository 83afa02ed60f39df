//! The past of a sandbox run: a save now and then, and what the player did. The rest is simulated again.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use tropism_sandbox::{Arena, PlayerInput, Sandbox};
use web_time::Instant;

use super::packed::Packed;

/// The most stepping that a seek should have to do.
const SEEK_COST: Duration = Duration::from_millis(16);
/// Steps take at least this many times as long as the saves between them, however large the game.
const STEPS_PER_SAVE: u32 = 8;
const MAX_TICKS_APART: u64 = 600;
/// However slow the machine, saves take no more than this, so ten minutes fit under the default cap.
const BYTES_PER_TICK: u64 = 1100;
/// A game whose saves would have to be further apart for that gives up its past, rather than seek slowly.
const MAX_TICKS_TO_SPARE: u64 = 60;

/// The game as a step left it, before that tick's edits.
#[derive(Clone)]
struct Keyframe {
    tick: u64,
    arena: Arena,
    packed: Packed,
}

#[derive(Clone, Default)]
pub(super) struct RunLog {
    /// Never empty.
    keyframes: VecDeque<Keyframe>,
    /// Each holds until the next.
    inputs: BTreeMap<u64, PlayerInput>,
    spent_stepping: Duration,
    spent_saving: Duration,
    /// Inside the sandbox, over all new steps.
    pub simulating: Duration,
}

impl RunLog {
    pub fn new(sandbox: &Sandbox) -> Self {
        let mut log = Self::default();
        log.save(sandbox);
        log
    }

    pub fn start(&self) -> u64 {
        self.keyframes[0].tick
    }

    fn keyframe_for(&self, tick: u64) -> &Keyframe {
        &self.keyframes[self.keyframes.partition_point(|keyframe| keyframe.tick <= tick).saturating_sub(1)]
    }

    pub fn keyframe_before(&self, tick: u64) -> u64 {
        self.keyframe_for(tick).tick
    }

    /// The game at the last keyframe that is not after `tick`.
    pub fn restore(&self, tick: u64) -> Result<Sandbox, String> {
        let keyframe = self.keyframe_for(tick);
        let save =
            lz4_flex::block::decompress_size_prepended(keyframe.packed.bytes()).map_err(|error| error.to_string())?;
        Sandbox::restore(&keyframe.arena, &save).map_err(|error| error.to_string())
    }

    pub fn input_at(&self, tick: u64) -> PlayerInput {
        self.inputs.range(..=tick).next_back().map(|(_, input)| *input).unwrap_or_default()
    }

    /// Takes a step for the first time. Returns whether a keyframe followed.
    pub fn extend(&mut self, sandbox: &mut Sandbox, input: PlayerInput) -> bool {
        let (tick, started) = (sandbox.tick(), Instant::now());
        if input != self.input_at(tick) {
            self.inputs.insert(tick, input);
        }
        sandbox.step_in_parallel(&input);
        let spent = started.elapsed();
        (self.spent_stepping, self.simulating) = (self.spent_stepping + spent, self.simulating + spent);
        let last = self.keyframe_for(tick);
        let (ticks, paid_off_in) = (sandbox.tick() - last.tick, last.packed.len() as u64 / BYTES_PER_TICK);
        let is_affordable = ticks > paid_off_in || paid_off_in > MAX_TICKS_TO_SPARE;
        let is_slow = self.spent_stepping >= SEEK_COST.max(self.spent_saving * STEPS_PER_SAVE);
        let is_due = is_slow && is_affordable || ticks >= MAX_TICKS_APART;
        if is_due {
            self.save(sandbox);
        }
        is_due
    }

    /// Time that a seek through here will have to spend again.
    pub fn add_cost(&mut self, spent: Duration) {
        self.spent_stepping += spent;
    }

    fn save(&mut self, sandbox: &Sandbox) {
        let packed = Packed::new(sandbox, self.keyframes.back().map(|last| &last.packed));
        let cost = packed.cost();
        self.keyframes.push_back(Keyframe { tick: sandbox.tick(), arena: sandbox.arena().clone(), packed });
        // One save that the system interrupted must not hold off the next for long.
        let ceiling = if self.spent_saving.is_zero() { Duration::MAX } else { self.spent_saving * 5 / 4 };
        (self.spent_stepping, self.spent_saving) = (Duration::ZERO, cost.min(ceiling));
    }

    /// The inputs stay, for another future to use.
    pub fn forget_keyframes_after(&mut self, tick: u64) {
        self.keyframes.retain(|keyframe| keyframe.tick <= tick);
        self.spent_stepping = SEEK_COST;
    }

    pub fn forget_inputs_from(&mut self, tick: u64) {
        self.inputs.split_off(&tick);
    }

    /// Drops the oldest part, but nothing that is needed to reach `keep`.
    pub fn shrink_to(&mut self, max_bytes: usize, keep: u64) {
        let mut size = self.byte_len();
        while size > max_bytes && self.keyframes.get(1).is_some_and(|next| next.tick <= keep) {
            size -= self.keyframes.pop_front().map_or(0, |keyframe| keyframe.packed.len());
        }
        let (start, first) = (self.start(), self.input_at(self.start()));
        self.inputs = self.inputs.split_off(&start);
        self.inputs.insert(start, first);
    }

    pub fn byte_len(&self) -> usize {
        let saves: usize = self.keyframes.iter().map(|keyframe| keyframe.packed.len()).sum();
        // A map's nodes are about half full.
        saves + self.inputs.len() * 2 * size_of::<(u64, PlayerInput)>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_machine_saves_more_often_but_within_the_budget() {
        let text = r#"Arena(kinds: { "ant": (drift: 9) }, spawns: { "ants": (kind: "ant", count: 300) })"#;
        let files = BTreeMap::from([("ants.ron".to_owned(), text.to_owned())]);
        let mut sandbox = Sandbox::new(&Arena::load(&files, "ants.ron").unwrap(), 1);
        let mut log = RunLog::new(&sandbox);
        for _ in 0..200 {
            log.add_cost(Duration::from_secs(3600));
            log.extend(&mut sandbox, PlayerInput::default());
        }
        let (latest, budget) = (log.keyframe_for(200).packed.len() as u64, 200 * BYTES_PER_TICK);
        assert!(latest > 3 * BYTES_PER_TICK && (budget / 2..=budget + latest).contains(&(log.byte_len() as u64)));
    }
}
