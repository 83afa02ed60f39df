//! How a person has chosen to look at things. None of it affects the game.

use std::collections::BTreeMap;

use tropism::Place;
use tropism::trace::Sense;

use super::curves::Queries;
use super::level::Building;
use super::palette::Palette;
use super::panels::{PROBLEMS, TEXT};
use super::scene::{Camera, Scene};
use super::shell::dialogs::Dialog;
use super::shell::dock::Docking;
use super::shell::{Departure, settings::Settings};
use super::text::Text;
use crate::workbench::Workbench;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arrows {
    Off,
    #[default]
    Selected,
    All,
}

/// What a heatmap shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HeatSource {
    /// One of the selected bot's fields, whole or one term.
    Field {
        name: String,
        term: Option<String>,
    },
    Layer {
        name: String,
        team: Option<u16>,
    },
}

impl HeatSource {
    /// Every whole field and layer that there is now, the selected bot's own first.
    pub fn available(bench: &Workbench) -> Vec<Self> {
        let Some(sandbox) = bench.sandbox() else { return Vec::new() };
        let fields = bench.focus().behaviour(sandbox).into_iter().flat_map(|behaviour| behaviour.fields());
        let own_team = bench.focus().id().and_then(|id| sandbox.body(id)).map(|body| body.team());
        let mut layers: Vec<_> = sandbox.world().layers().collect();
        layers.sort_by_key(|layer| layer.team.is_some() && layer.team != own_team);
        let layers = layers.into_iter().map(|layer| Self::Layer { name: layer.name.to_owned(), team: layer.team });
        fields.map(|name| Self::Field { name: name.to_owned(), term: None }).chain(layers).collect()
    }

    pub fn whole(&self) -> Self {
        match self {
            Self::Field { name, .. } => Self::Field { name: name.clone(), term: None },
            layer => layer.clone(),
        }
    }

    /// Whether the sense scores its candidates by this field or layer.
    pub fn is_read_by(&self, sense: &Sense) -> bool {
        let (Self::Field { name, .. } | Self::Layer { name, .. }) = self;
        sense.terms.iter().any(|term| term.text.contains(&format!("{name}(")))
    }

    pub fn title(&self) -> String {
        match self {
            Self::Field { name, term: None } => name.clone(),
            Self::Field { name, term: Some(term) } => format!("{name} › {term}"),
            Self::Layer { name, team: None } => format!("{name} layer"),
            Self::Layer { name, team: Some(team) } => format!("{name} (team {team})"),
        }
    }
}

#[derive(Default)]
pub enum Heat {
    /// Whichever the bot is choosing by.
    #[default]
    Any,
    Off,
    Chosen(HeatSource),
}

/// The things that can be left out of the arena.
pub struct Shown {
    pub arrows: Arrows,
    pub senses: bool,
    pub names: bool,
    pub trail: bool,
    pub ground: bool,
}

impl Default for Shown {
    fn default() -> Self {
        Self { arrows: Arrows::default(), senses: true, names: true, trail: true, ground: false }
    }
}

#[derive(Default)]
pub struct View {
    pub shown: Shown,
    pub heat: Heat,
    /// What `heat` comes to for the selected bot.
    pub heat_shown: Option<HeatSource>,
    pub camera: Camera,
    pub palette: Palette,
    pub timeline: super::timeline::TimelineView,
    pub scene: Scene,
    pub text: Text,
    pub building: Building,
    pub queries: Queries,
    pub profile: super::profile::Profile,
    pub lab: super::lab::LabView,
    pub docking: Docking,
    pub settings: Settings,
    pub dialog: Option<Dialog>,
    pub departure: Option<Departure>,
    /// It happens only if this frame's commands leave nothing unsaved.
    pub departure_once_saved: Option<Departure>,
    /// Whether a change to something inherited goes to the parent that sets it.
    pub edits_parents: bool,
    /// The values that a person has added to the plot or taken off it.
    pub plotted: BTreeMap<String, bool>,
    pub is_help_open: bool,
    pub breakpoint_draft: super::breakpoints::Draft,
    /// How many stops on a breakpoint have been shown.
    stops: u64,
    /// The name under the pointer in this frame.
    pub pointed_at: Option<String>,
    /// The name to pick out. It is that of the last frame, since panels are drawn in any order.
    pub highlight: Option<String>,
    arena: Option<String>,
    reloads: Option<u64>,
    /// The number of the last file that the workbench asked to show.
    shown_file: u64,
    errors: Option<usize>,
    /// Whether an error opened the problems, in which case they close again once it is mended.
    opened_problems: bool,
}

impl View {
    pub fn begin_frame(&mut self, bench: &Workbench) {
        if std::mem::replace(&mut self.stops, bench.debugger().stops()) < self.stops {
            self.open_panel(super::why::TITLE);
        }
        self.highlight = self.pointed_at.take();
        self.heat_shown = self.heat_source(bench);
        self.follow_errors(bench);
        super::lab::follow(self, bench);
        if let Some(shown) = bench.shown().filter(|shown| shown.number != self.shown_file) {
            self.shown_file = shown.number;
            self.show_line(&shown.path, shown.line);
        }
        let arena = bench.sandbox().map(|sandbox| sandbox.arena());
        if self.arena.as_deref() != arena.map(|arena| arena.path()) {
            self.arena = arena.map(|arena| arena.path().to_owned());
            (self.camera, self.palette, self.reloads, self.building) = Default::default();
        }
        if self.reloads.replace(bench.log().reloads()) != Some(bench.log().reloads()) {
            for behaviour in arena.iter().flat_map(|arena| arena.behaviours()) {
                self.palette.learn(behaviour.states());
                self.palette.learn(behaviour.terms().chain(behaviour.states()));
            }
        }
        if let Some(behaviour) = bench.sandbox().and_then(|sandbox| bench.focus().behaviour(sandbox)) {
            // At another tick it may be another version.
            self.palette.learn(behaviour.states().chain(behaviour.actions()));
        }
        if let Some(why) = bench.focus().explanation() {
            let terms = why.steering.terms.iter().map(|term| term.formula.name.as_str());
            let senses = why.senses.iter().map(|sense| sense.name.as_str());
            self.palette.learn(terms.chain(senses).chain(why.memory.iter().map(|memory| memory.name.as_str())));
        }
    }

    pub fn for_another_project(&mut self) -> Self {
        Self { settings: std::mem::take(&mut self.settings), ..Self::default() }
    }

    /// Brings the panel of that title to the front.
    pub fn open_panel(&mut self, title: &'static str) {
        self.docking.set_open(title, true);
    }

    pub fn close_panel(&mut self, title: &'static str) {
        self.docking.set_open(title, false);
    }

    pub fn toggle_panel(&mut self, title: &'static str) {
        self.docking.set_open(title, !self.docking.is_in_front(title));
    }

    pub fn show_file(&mut self, path: &str) {
        self.show_line(path, None);
    }

    pub fn show_place(&mut self, place: &Place) {
        self.show_line(&place.file, Some(place.line));
    }

    fn show_line(&mut self, path: &str, line: Option<u32>) {
        self.text.go_to(path, line);
        self.open_panel(TEXT);
    }

    /// The text editor shows problems itself, and must not be covered while someone types.
    fn follow_errors(&mut self, bench: &Workbench) {
        let errors = bench.library().error_count();
        let is_open_broken =
            bench.arena_path().and_then(|path| bench.library().file(path)).is_none_or(|file| file.is_broken());
        // A file that was broken before the window opened is no news, unless it is needed now.
        let has_new_error = errors > self.errors.unwrap_or(if is_open_broken { 0 } else { errors });
        if has_new_error && !self.docking.is_in_front(TEXT) && !self.docking.is_in_front(PROBLEMS) {
            self.opened_problems = true;
            self.open_panel(PROBLEMS);
        } else if errors == 0 && std::mem::take(&mut self.opened_problems) {
            self.docking.set_open(PROBLEMS, false);
        }
        self.errors = Some(errors);
    }

    /// Whether a panel has changed something that another had already drawn.
    pub fn is_stale(&self, bench: &Workbench) -> bool {
        self.docking.has_requests() || self.highlight != self.pointed_at || self.heat_shown != self.heat_source(bench)
    }

    /// The heatmap to draw. A choice that this bot lacks gives way to one that it has.
    fn heat_source(&self, bench: &Workbench) -> Option<HeatSource> {
        let available = HeatSource::available(bench);
        match &self.heat {
            Heat::Off => None,
            Heat::Chosen(source) if available.contains(&source.whole()) => Some(source.clone()),
            _ => {
                let senses = bench.focus().explanation().map_or(&[][..], |why| &why.senses);
                let is_in_use = |source: &HeatSource| {
                    senses.iter().any(|it| it.is_active && !it.held.is_empty() && source.is_read_by(it))
                };
                available
                    .into_iter()
                    .min_by_key(|source| (!is_in_use(source), Some(source) != self.heat_shown.as_ref()))
            }
        }
    }

    /// Goes through each whole heatmap, and then none.
    pub fn next_heat(&mut self, bench: &Workbench) {
        let available = HeatSource::available(bench);
        let shown = self.heat_source(bench).and_then(|shown| available.iter().position(|it| *it == shown.whole()));
        self.heat = available.into_iter().nth(shown.map_or(0, |at| at + 1)).map_or(Heat::Off, Heat::Chosen);
    }
}
