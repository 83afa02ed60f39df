//! The Checks, Statistics and Experiments panels.

pub mod checks;
mod compare;
pub mod experiments;
mod form;
mod plot;
pub mod statistics;
mod sweep;
mod tournament;
mod tune;

use super::panels::EXPERIMENTS;
use super::{Desk, View};
use crate::workbench::lab::LabCommand;
use crate::workbench::{Command, Workbench};

/// What a person has filled in.
#[derive(Default)]
pub struct LabView {
    checks: checks::Form,
    statistics: statistics::Form,
    experiments: experiments::Form,
    has_shown_a_sweep: bool,
}

/// Brings up a sweep that the editor was opened on.
pub fn follow(view: &mut View, bench: &Workbench) {
    if bench.lab().table.is_some() && !std::mem::replace(&mut view.lab.has_shown_a_sweep, true) {
        view.open_panel(EXPERIMENTS);
    }
}

fn ask(desk: &mut Desk<'_>, command: LabCommand) {
    desk.commands.push(Command::Lab(command));
}
