//! How many decisions a change would turn.

use serde::Serialize;
use tropism::{Behaviour, World};

/// Each decision is made again from where it stood, so one that turns does not upset the count of those after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Sway {
    pub decisions: u64,
    pub changed: u64,
}

impl Sway {
    /// Counts those of the world's next step.
    pub(in crate::lab) fn observe(&mut self, world: &World, dt: f32, changed: &[Behaviour]) {
        let new_for = |old: &Behaviour| changed.iter().find(|new| new.path() == old.path());
        let reloads = Vec::from_iter(world.behaviours().filter_map(|(id, old)| Some((id, new_for(old)?))));
        let mut before = world.clone();
        before.step(dt).ok();
        let is_reached = |id| reloads.iter().any(|(reloaded, _)| *reloaded == id);
        let deciders = Vec::from_iter(before.intents().filter(|it| it.decided() && is_reached(it.behaviour())));
        if deciders.is_empty() {
            return;
        }
        let mut after = world.clone();
        reloads.iter().for_each(|(id, new)| _ = after.reload(*id, new));
        after.step(dt).ok();
        for was in deciders {
            self.decisions += 1;
            self.changed += u64::from(after.intent(was.id()).is_none_or(|now| now.states().ne(was.states())));
        }
    }
}
