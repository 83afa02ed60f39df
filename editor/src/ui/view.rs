//! How a person has chosen to look at things. None of it affects the game.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tropism::Place;
use tropism::trace::Sense;

use super::camera::Camera;
use super::docking::Docking;
use super::palette::Palette;
use super::settings::Settings;
use super::tabs::{PROBLEMS, TEXT, WHY};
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
        let Some(scene) = bench.session.scene() else { return Vec::new() };
        let fields = bench.session.focus.behaviour(scene).into_iter().flat_map(|behaviour| behaviour.fields());
        let own_team = bench.session.focus.id().and_then(|id| scene.body(id)).map(|body| body.team());
        let mut layers: Vec<_> = scene.world().layers().collect();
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

/// Something that ends the time with the open project.
#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    /// `None` is the samples.
    Open(Option<PathBuf>),
    /// Writes the starter project there, and opens it.
    Start(PathBuf),
    /// Writes this project there, and opens that.
    SaveAs(PathBuf),
    Quit,
}

/// In a browser, what the editor leaves to the page around it. Their names are in `web/src/host.ts`.
#[derive(Clone, Debug, PartialEq)]
pub enum PageErrand {
    Open,
    Start,
    SaveAs,
    Zip,
    Link,
    Manual,
    /// Tell a person why a departure failed.
    Apologise(String),
}

#[derive(Default)]
pub struct View {
    pub page_errand: Option<PageErrand>,
    pub shown: Shown,
    pub heat: Heat,
    /// What `heat` comes to for the selected bot.
    pub heat_shown: Option<HeatSource>,
    pub camera: Camera,
    pub palette: Palette,
    pub docking: Docking,
    pub settings: Settings,
    pub departure: Option<Departure>,
    /// It happens only if this frame's commands leave nothing unsaved.
    pub departure_once_saved: Option<Departure>,
    /// Whether a change to something inherited goes to the parent that sets it.
    pub edits_parents: bool,
    /// The values that a person has added to the plot or taken off it.
    pub plotted: BTreeMap<String, bool>,
    /// A file for the text editor to go to, and perhaps a line of it.
    pub line_to_show: Option<(String, Option<u32>)>,
    pub is_help_open: bool,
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
    /// Returns whether another arena is shown than before.
    pub fn begin_frame(&mut self, bench: &Workbench) -> bool {
        if std::mem::replace(&mut self.stops, bench.debugger.stops()) < self.stops {
            self.open_panel(WHY);
        }
        self.highlight = self.pointed_at.take();
        self.heat_shown = self.heat_source(bench);
        self.follow_errors(bench);
        if let Some(shown) = bench.shown.as_ref().filter(|shown| shown.number != self.shown_file) {
            self.shown_file = shown.number;
            self.show_line(&shown.path, shown.line);
        }
        let arena = bench.session.scene().map(|scene| scene.arena());
        let is_new_arena = self.arena.as_deref() != arena.map(|arena| arena.path());
        if is_new_arena {
            self.arena = arena.map(|arena| arena.path().to_owned());
            (self.camera, self.palette, self.reloads) = Default::default();
        }
        if self.reloads.replace(bench.session.log.reloads()) != Some(bench.session.log.reloads()) {
            for behaviour in arena.iter().flat_map(|arena| arena.behaviours()) {
                self.palette.learn(behaviour.states());
                self.palette.learn(behaviour.terms().chain(behaviour.states()));
            }
        }
        if let Some(behaviour) = bench.session.scene().and_then(|scene| bench.session.focus.behaviour(scene)) {
            // At another tick it may be another version.
            self.palette.learn(behaviour.states().chain(behaviour.actions()));
        }
        if let Some(why) = bench.session.focus.explanation() {
            let terms = why.steering.terms.iter().map(|term| term.formula.name.as_str());
            let senses = why.senses.iter().map(|sense| sense.name.as_str());
            self.palette.learn(terms.chain(senses).chain(why.memory.iter().map(|memory| memory.name.as_str())));
        }
        is_new_arena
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
        self.line_to_show = Some((path.to_owned(), line));
        self.open_panel(TEXT);
    }

    /// The text editor shows problems itself, and must not be covered while someone types.
    fn follow_errors(&mut self, bench: &Workbench) {
        let errors = bench.documents.library().error_count();
        let is_open_broken = bench
            .documents
            .arena_path()
            .and_then(|path| bench.documents.library().file(path))
            .is_none_or(|file| file.is_broken());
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
                let senses = bench.session.focus.explanation().map_or(&[][..], |why| &why.senses);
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
