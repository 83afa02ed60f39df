//! The running game. Every change to the sandbox is made here.

use std::collections::{BTreeMap, VecDeque};

use tropism_sandbox::{Arena, PlayerInput, Sandbox};

use super::library::sources;

const STEPS_PER_CHECKPOINT: usize = 60;
const MAX_CHECKPOINTS: usize = 20;

/// The game at some tick, and what the player did in each step after it.
struct Checkpoint {
    sandbox: Sandbox,
    inputs: Vec<PlayerInput>,
}

pub(super) struct Run {
    sandbox: Sandbox,
    /// None is older than the last reload or mute, so replaying from one repeats what happened.
    checkpoints: VecDeque<Checkpoint>,
    muted: BTreeMap<u64, Vec<String>>,
}

impl Run {
    pub fn new(arena: &Arena, seed: u64) -> Self {
        Self { sandbox: Sandbox::new(arena, seed), checkpoints: VecDeque::new(), muted: BTreeMap::new() }
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub fn step(&mut self, input: PlayerInput) {
        match self.checkpoints.back_mut().filter(|latest| latest.inputs.len() < STEPS_PER_CHECKPOINT) {
            Some(latest) => latest.inputs.push(input),
            None => self.checkpoints.push_back(Checkpoint { sandbox: self.sandbox.clone(), inputs: vec![input] }),
        }
        if self.checkpoints.len() > MAX_CHECKPOINTS {
            self.checkpoints.pop_front();
        }
        self.sandbox.step_in_parallel(&input);
    }

    pub fn can_step_back(&self) -> bool {
        !self.checkpoints.is_empty()
    }

    pub fn step_back(&mut self) {
        let Some(mut latest) = self.checkpoints.pop_back() else { return };
        latest.inputs.pop();
        self.sandbox = latest.sandbox.clone();
        latest.inputs.iter().for_each(|input| self.sandbox.step_in_parallel(input));
        if !latest.inputs.is_empty() {
            self.checkpoints.push_back(latest);
        }
    }

    /// Swaps in a newer version of the arena and its behaviours, between two steps. Returns the
    /// paths of the files that differ.
    pub fn reload(&mut self, arena: &Arena) -> Vec<String> {
        let running: BTreeMap<&str, &str> = sources(self.sandbox.arena()).collect();
        let saved: BTreeMap<&str, &str> = sources(arena).collect();
        let differing = saved.iter().filter(|&(path, text)| running.get(path) != Some(text));
        let changed: Vec<String> = differing.map(|(&path, _)| path.to_owned()).collect();
        let is_changed = |(path, _): (&str, &str)| changed.iter().any(|it| it == path);
        if arena.sources().any(is_changed) {
            self.sandbox.reload_arena(arena);
        } else {
            for behaviour in arena.behaviours().iter().filter(|it| it.sources().any(is_changed)) {
                self.sandbox.reload_behaviour(behaviour);
            }
        }
        if !changed.is_empty() {
            self.checkpoints.clear();
            for (id, terms) in self.muted.clone() {
                self.set_muted(id, terms);
            }
        }
        changed
    }

    pub fn muted(&self, id: u64) -> &[String] {
        self.muted.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Mutes these terms of one bot and no others. Names that it does not have are dropped.
    pub fn set_muted(&mut self, id: u64, mut terms: Vec<String>) {
        let world = self.sandbox.world_mut();
        for term in self.muted.remove(&id).unwrap_or_default() {
            // A reload may have removed the term, which leaves nothing to unmute.
            world.set_muted(id, &term, false).ok();
        }
        terms.retain(|term| world.set_muted(id, term, true).is_ok());
        self.muted.extend((!terms.is_empty()).then_some((id, terms)));
        self.checkpoints.clear();
    }
}
