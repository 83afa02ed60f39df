//! The Checks, Statistics, Experiments and Audit panels.

pub mod audit;
pub mod checks;
mod compare;
mod examples;
pub mod experiments;
mod form;
mod plot;
pub mod statistics;
mod sweep;
mod tournament;
mod tune;

use super::Desk;
use super::tabs::EXPERIMENTS;
use crate::lab::LabCommand;
use crate::workbench::Command;

#[derive(Default)]
struct HasShownASweep(bool);

/// Brings up a sweep that the editor was opened on.
pub fn follow(desk: &mut Desk<'_>) {
    if desk.bench.lab.table.is_some() && !std::mem::replace(&mut desk.kept.get::<HasShownASweep>().0, true) {
        desk.view.open_panel(EXPERIMENTS);
    }
}

fn ask(desk: &mut Desk<'_>, command: LabCommand) {
    desk.commands.push(Command::Lab(command));
}
