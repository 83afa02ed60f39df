//! What the game says became of an action.

use super::World;
use crate::clock::NEVER;
use crate::program::{ActionGroupPlan, status};
use crate::store::Mind;
use crate::world::recording::Command;
use crate::{Behaviour, Error, Notice, NoticeKind};

/// One firing of an action that `takes_time`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempt<'w> {
    /// The action's name.
    pub action: &'w str,
    /// As [`FiredAction::attempt`](crate::FiredAction::attempt) gave it.
    pub number: u32,
}

/// An attempt goes by its tick. Never 0, which a game can take for none.
pub(super) fn attempt_number(tick: i64) -> u32 {
    (tick as u64 % u64::from(u32::MAX)) as u32 + 1
}

fn find_action<'b>(behaviour: &'b Behaviour, name: &str) -> Result<(&'b ActionGroupPlan, usize), Error> {
    let mut groups = behaviour.program().action_groups.iter();
    let found = groups.find_map(|group| Some((group, group.actions.iter().position(|plan| plan.name == name)?)));
    found.ok_or_else(|| Error::unknown("action", name, behaviour.actions()))
}

impl World {
    /// Says that the game did not carry out an action of the last step, so it costs no cooldown
    /// and `since()` does not count it. Any later, it only gets a notice.
    pub fn refuse(&mut self, id: u64, action: &str) -> Result<(), Error> {
        let (row, behaviour) = self.bot(id).map(|bot| (bot.row, bot.behaviour.clone()))?;
        let (group, index) = find_action(&behaviour, action)?;
        if self.bot(id)?.view().slot(group.fired) == index as f32 + 1.0 {
            self.edit_mind(row, |Mind { slots, clocks, .. }| {
                group.progress.iter().for_each(|progress| slots[progress.status as usize] = status::FAILED);
                clocks[group.ready as usize] = NEVER;
                let undo = group.undo.0 as usize;
                clocks.copy_within(undo..undo + 2, group.actions[index].fired.0 as usize);
            });
        } else {
            let subject = format!("action `{action}`").into();
            self.early_notices.push(Notice { bot: Some(id), kind: NoticeKind::LateRefusal, subject });
        }
        self.record(|| Command::Refuse(id, action.into()));
        Ok(())
    }

    /// Reports how an action that `takes_time` went. Returns false, and changes nothing, if that attempt is already over,
    /// as after a timeout or an interruption.
    pub fn finish(&mut self, id: u64, action: &str, attempt: u32, has_succeeded: bool) -> Result<bool, Error> {
        let bot = self.bot(id)?;
        let (row, (group, index), kept) = (bot.row, find_action(bot.behaviour, action)?, bot.view());
        let running = group.progress.filter(|it| {
            [kept.slot(it.status), kept.slot(it.member)] == [status::RUNNING, index as f32 + 1.0]
                && attempt_number(kept.clock(it.attempt)) == attempt
        });
        if let Some(progress) = running {
            self.set_slot(row, progress.status, if has_succeeded { status::SUCCEEDED } else { status::FAILED });
            self.record(|| Command::Finish(id, action.into(), attempt, has_succeeded));
        }
        Ok(running.is_some())
    }
}
