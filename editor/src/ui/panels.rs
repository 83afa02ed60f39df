//! Every dockable panel. A line here puts one in the layout and in the View menu.

use egui::Ui;

use super::tabs::{ARENA, AUDIT, CHECKS, EXPERIMENTS, LEVEL, PROBLEMS, STATISTICS, TEXT, WHY};
use super::{
    Desk, breakpoints, compare, curves, faults, files, graph, inspector, lab, level, outline, params, poking, problems,
    profile, scene, text, why,
};

/// In the order of their tabs.
pub const PANELS: &[Panel] = &[
    panel("Files", Home::UpperLeft, files::show).open_at_first(),
    panel(LEVEL, Home::UpperLeft, level::show).open_at_first(),
    panel("Params", Home::LowerLeft, params::show).open_at_first(),
    panel("Curves", Home::LowerLeft, curves::show).open_at_first(),
    panel("Outline", Home::LowerLeft, outline::show).open_at_first(),
    panel(ARENA, Home::Middle, scene::show).open_at_first(),
    panel("Graph", Home::Middle, graph::show).open_at_first(),
    panel(STATISTICS, Home::Middle, lab::statistics::show).open_at_first(),
    panel(EXPERIMENTS, Home::Middle, lab::experiments::show).open_at_first(),
    panel("Inspector", Home::Right, inspector::show).open_at_first(),
    panel(WHY, Home::Right, why::show).open_at_first(),
    panel("Poke", Home::Right, poking::show).open_at_first(),
    panel("Profile", Home::Right, profile::show),
    panel(TEXT, Home::Drawer, text::show),
    panel("Compare", Home::Drawer, compare::show),
    panel(PROBLEMS, Home::Drawer, problems::show),
    panel(CHECKS, Home::Drawer, lab::checks::show),
    panel(AUDIT, Home::Drawer, lab::audit::show),
    panel(faults::TITLE, Home::Drawer, faults::show),
    panel(breakpoints::TITLE, Home::Drawer, breakpoints::show),
    #[cfg(not(target_family = "wasm"))]
    panel(super::link::TITLE, Home::Drawer, super::link::show),
];

/// Where a panel is until someone moves it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    UpperLeft,
    LowerLeft,
    Middle,
    /// Under the arena. It takes no room while all its panels are closed.
    Drawer,
    Right,
}

pub struct Panel {
    pub title: &'static str,
    pub home: Home,
    pub show: fn(&mut Ui, &mut Desk<'_>),
    pub is_open_at_first: bool,
}

const fn panel(title: &'static str, home: Home, show: fn(&mut Ui, &mut Desk<'_>)) -> Panel {
    Panel { title, home, show, is_open_at_first: false }
}

impl Panel {
    const fn open_at_first(self) -> Self {
        Self { is_open_at_first: true, ..self }
    }

    pub fn called(title: &str) -> Option<&'static Self> {
        PANELS.iter().find(|panel| panel.title == title)
    }
}
