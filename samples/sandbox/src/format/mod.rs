//! Reads an arena file into a [`Setup`], in which every name has become an index.
//!
//! Readers report a mistake and carry on with a default, so that all mistakes come at once. A
//! `Setup` is only handed out if nothing was reported.

mod action_names;
mod effects;
mod formula;
mod kinds;
mod layout;
mod level;
mod lowering;
mod names;
mod player;
mod reader;
mod rules;
pub mod schema;
mod sensed_tags;
mod sizes;
mod spawns;
mod steps;
mod tuning;
mod unreachable;

use std::sync::Arc;

use tropism::{Behaviour, Files, Problems};
use tropism_text::{Document, DocumentKind, Report, SourceFile};

pub use effects::{Effect, Trigger};
pub use formula::{Formula, Inputs, Role};
pub use kinds::{Chassis, Kind, Loader, TEAM_COLOURS};
pub use layout::{Shrink, Zone};
pub use level::Level;
pub use lowering::{FUNCTIONS, PROPERTIES, WORDS};
pub use names::{AttributeId, KindSet};
pub use player::{Cue, Player, Selection};
pub use rules::{Ball, Eating, Rounds, Waves};
pub use sizes::usual_radius;
pub use spawns::{Place, Spawn};
pub use steps::{Deed, Errand, Launch, Modifier, Search, Side, Step, Who};

use crate::Route;
use crate::space::{Capsule, Edge, Floor};
use formula::Knows;
use names::Names;
use reader::Reader;

/// Spawning stops at this many bodies.
pub const MAX_BODIES: usize = 200_000;

/// Bodies past this many that are obstacles block nothing.
pub const MAX_OBSTACLES: usize = 10_000;

const ARENA: DocumentKind = DocumentKind { root: "Arena", format: 1 };

/// All that an arena file says.
pub struct Setup {
    pub sources: Vec<Arc<SourceFile>>,
    pub warnings: Problems,
    pub doc: String,
    pub seed: u64,
    pub tick_rate: u32,
    pub body_radius: f32,
    pub watch: Option<usize>,
    pub params: Vec<tropism::Param>,
    pub presets: Vec<tuning::Preset>,
    pub edge: Edge,
    pub shrink: Option<Shrink>,
    pub walls: Vec<Capsule>,
    pub level: Level,
    /// The pieces that are on only while a formula holds.
    pub switches: Vec<(String, Formula)>,
    pub floor: Floor,
    pub routes: Vec<Route>,
    pub zones: Vec<Zone>,
    pub globals: Vec<(String, Formula)>,
    pub scoreboard: Vec<(String, Formula)>,
    /// The kinds whose teams have a score from the start.
    pub scorers: KindSet,
    pub attributes: Vec<String>,
    /// For each attribute `x`, the attribute `max_x`.
    pub ceilings: Vec<Option<AttributeId>>,
    pub kinds: Vec<Kind>,
    pub spawns: Vec<Spawn>,
    pub player: Option<Player>,
    pub effects: Vec<Effect>,
    pub collision: Option<KindSet>,
    pub eating: Option<Eating>,
    pub waves: Option<Waves>,
    pub rounds: Option<Rounds>,
    pub ball: Option<Ball>,
}

impl Setup {
    pub fn dt(&self) -> f32 {
        1.0 / self.tick_rate as f32
    }

    /// The nearest whole number of ticks, and at least one for any time at all.
    pub fn ticks(&self, seconds: f32) -> u64 {
        let ticks = (seconds * self.tick_rate as f32 + 0.5) as u32;
        u64::from(ticks.max(u32::from(seconds > 0.0)))
    }

    pub fn spawn_called(&self, name: &str) -> Option<usize> {
        self.spawns.iter().position(|spawn| spawn.name == name)
    }

    pub fn attribute_name(&self, id: AttributeId) -> &str {
        &self.attributes[id.index()]
    }
}

pub fn read(files: &dyn Files, path: &str, load: Loader) -> Result<(Setup, Vec<Behaviour>), Problems> {
    let report = Report::default();
    let read =
        Document::load(files, path, ARENA, &report).map(|document| read_document(files, load, document, &report));
    match read {
        Some((setup, behaviours)) if !report.has_errors() => {
            Ok((Setup { warnings: report.into_problems(), ..setup }, behaviours))
        }
        _ => Err(report.into_problems()),
    }
}

fn read_document(files: &dyn Files, load: Loader, document: Document, report: &Report) -> (Setup, Vec<Behaviour>) {
    let root = document.root.fields(&schema::ARENA, report);
    let mut reader =
        Reader { report, names: Names::default(), body_radius: sizes::STOCK_RADIUS, actions: Default::default() };
    let level = reader.level(files, &root);
    let (routes, zones) = level.with_own(reader.routes(&root), reader.zones(&root));
    let lineages = kinds::lineages(&reader, &root);
    let spawn_entries = reader.entries(&root, "spawns", spawns::MAX_SPAWNS);
    reader.names = Names::new(&lineages, &level, &routes, &zones, spawn_entries, report);
    reader.names.params = reader.params(&root);

    let mut library = kinds::Library::new(files, load);
    let run = Vec::from_iter(lineages.iter().map(|kind| library.load(kind.get("behaviour")?, report)));
    let (behaviours, mentions) = library.into_behaviours();
    reader.body_radius = root.number("body_radius").unwrap_or_else(|| usual_radius(behaviours.iter()));

    let effects = reader.effects(&root);
    let kinds = lineages
        .iter()
        .enumerate()
        .map(|(at, kind)| reader.kind(at, kind, &routes, &effects, run[at].map(|it| (it, &behaviours[it]))));
    let kinds: Vec<Kind> = kinds.collect();
    let formulas = |section, limit| {
        let entries = reader.entries(&root, section, limit).iter();
        entries.map(|entry| (entry.name.clone(), reader.formula(&entry.value, Knows::Arena))).collect()
    };
    let mut spawns = spawn_entries.iter().map(|entry| reader.spawn(entry, &kinds, &routes)).collect();
    reader.add_map_spawns(&mut spawns, &kinds);
    let (edge, walls) = (reader.edge(root.get("bounds"), &level), reader.walls(&root));
    let setup = Setup {
        sources: document.sources().into_iter().chain(level.map.iter().flat_map(|map| map.sources.clone())).collect(),
        warnings: Problems::default(),
        doc: root.text("doc").unwrap_or_default().to_owned(),
        seed: root.whole_number("seed").unwrap_or_default(),
        tick_rate: root.whole_number("tick_rate").unwrap_or_default() as u32,
        body_radius: reader.body_radius,
        watch: root.get("watch").and_then(|node| reader.kind_index(node)),
        params: reader.names.params.clone(),
        presets: reader.presets(&root),
        floor: reader.floor(&root, (edge, &walls, &level), &spawns, &routes),
        switches: reader.switches(&root),
        edge,
        shrink: root.get("shrink").map(|node| reader.shrink(node)),
        walls,
        level,
        globals: formulas("globals", 64),
        scoreboard: formulas("scoreboard", 16),
        scorers: effects.iter().flat_map(Effect::scorers).collect(),
        attributes: reader.names.attributes.clone(),
        ceilings: reader.names.ceilings(),
        spawns,
        player: root.get("player").and_then(|node| reader.player(node)),
        collision: root.get("collision").map(|node| reader.collision(node)),
        eating: root.get("eating").map(|node| reader.eating(node, &kinds)),
        waves: root.get("waves").map(|node| reader.waves(node)),
        rounds: root.get("rounds").map(|node| reader.rounds(node)),
        ball: root.get("ball").and_then(|node| reader.ball(node)),
        routes,
        zones,
        kinds,
        effects,
    };
    if !report.has_errors() {
        reader.actions.borrow().check(&setup, &behaviours, report);
        unreachable::check(&setup, &root, report);
        sizes::check(&setup, &lineages, &behaviours, report);
        sensed_tags::check(&setup.kinds, &behaviours, &mentions, report);
    }
    (setup, behaviours)
}
