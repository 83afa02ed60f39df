//! What each behaviour, sense and term costs. It is measured only while the panel is drawn.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{RichText, Ui};
use tropism::trace::Cost;
use tropism_sandbox::Scene;
use web_time::Instant;

use super::widgets::{self, Row};
use super::{Desk, theme};
use crate::documents::file_name;

/// The figures are the mean of this many steps.
const SAMPLES: usize = 40;
/// The figures change once in this many samples, so that they can be read and clicked.
const REFRESH_EVERY: usize = 10;
/// Between samples it rests this many times as long as one took, and at least `LEAST_REST`.
const REST: u32 = 9;
const LEAST_REST: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Profile {
    /// The arena and the count of reloads that the samples are of.
    made_for: (String, u64),
    samples: VecDeque<Vec<Cost>>,
    taken: usize,
    rests_until: Option<Instant>,
    /// Most costly first.
    tables: Vec<Table>,
}

/// One behaviour's mean costs, most costly first.
struct Table {
    name: String,
    bots: usize,
    seconds: f64,
    parts: Vec<Cost>,
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let mut profile = std::mem::take(desk.kept.get::<Profile>());
    profile.update(ui, desk);
    widgets::panel_body(ui, "profile", |ui| profile.list(ui, desk));
    *desk.kept.get::<Profile>() = profile;
}

impl Profile {
    fn update(&mut self, ui: &Ui, desk: &Desk<'_>) {
        let Some(scene) = desk.bench.session.scene() else { return *self = Self::default() };
        let made_for = (scene.arena().path().to_owned(), desk.bench.session.log.reloads());
        if made_for != self.made_for {
            *self = Self { made_for, ..Self::default() };
        }
        let (is_paused, started) = (desk.bench.session.transport.is_paused(), Instant::now());
        if is_paused && self.samples.len() == SAMPLES || !is_paused && self.rests_until.is_some_and(|end| started < end)
        {
            return;
        }
        let costs = scene.world().profile(scene.dt(), &mut || started.elapsed().as_secs_f64());
        self.samples.push_front(costs.unwrap_or_default());
        self.samples.truncate(SAMPLES);
        self.taken += 1;
        if self.taken == 1 || self.taken.is_multiple_of(REFRESH_EVERY) {
            self.tables = tables(scene, means(&self.samples));
        }
        self.rests_until = Some(Instant::now() + (started.elapsed() * REST).max(LEAST_REST));
        ui.ctx().request_repaint();
    }

    fn list(&self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let total: f64 = self.tables.iter().map(|table| table.seconds).sum();
        let Some(scene) = desk.bench.session.scene().filter(|_| !self.tables.is_empty()) else {
            return widgets::note(ui, "Once bots are running, this shows what each line of their behaviours costs.");
        };
        let share = 100.0 * total / f64::from(scene.dt());
        let summary =
            format!("Thinking takes {} a step on one thread, or {share:.1}% of the time between steps.", time(total));
        widgets::note(ui, &summary);
        let largest = self.tables.iter().map(|table| table.parts[0].seconds).fold(f64::MIN_POSITIVE, f64::max);
        for table in &self.tables {
            let bots = if table.bots == 1 { "1 bot".to_owned() } else { format!("{} bots", table.bots) };
            widgets::section(ui, &table.name, &format!("{bots}, {}", time(table.seconds)), |ui| {
                table.parts.iter().for_each(|cost| row(ui, desk, cost, table, largest));
            });
        }
    }
}

fn row(ui: &mut Ui, desk: &mut Desk<'_>, cost: &Cost, table: &Table, largest: f64) {
    let (name, share) = (cost.subject.replace('`', ""), cost.seconds / table.seconds.max(f64::MIN_POSITIVE));
    let value = format!("{} {:3.0}%", time(cost.seconds), 100.0 * share);
    let row = Row { name: &name, value, is_dim: share < 0.02, ..Row::default() }.show(ui);
    // Under the text, as a bar beside it would leave no room for a long name.
    let track = row.rect.shrink2(egui::vec2(5.0, 0.0)).with_min_y(row.rect.bottom() - 2.0);
    widgets::paint_bar(ui.painter(), track, [0.0, (cost.seconds / largest) as f32], theme::accent());
    if let Some(place) = cost.place.as_ref().filter(|_| row.clicked()) {
        desk.view.show_place(place);
    }
    row.on_hover_ui(|ui| {
        ui.label(widgets::prose(&cost.subject, theme::text()));
        ui.weak(format!("{} a step for each bot.", time(cost.seconds / table.bots.max(1) as f64)));
        if let Some(place) = &cost.place {
            let text = format!("{}, line {}. Click to see it.", file_name(&place.file), place.line);
            ui.label(RichText::new(text).font(theme::SMALL).color(theme::faint()));
        }
    });
}

/// A part that did not run in a step cost nothing then. Each part's worst step is left out, as
/// that is where the system's interruptions land.
fn means(samples: &VecDeque<Vec<Cost>>) -> Vec<Cost> {
    let mut parts: Vec<(Cost, f64)> = Vec::new();
    for cost in samples.iter().flatten() {
        let is_same =
            |it: &Cost| it.behaviour == cost.behaviour && it.subject == cost.subject && it.place == cost.place;
        match parts.iter_mut().find(|(sum, _)| is_same(sum)) {
            Some((sum, worst)) => (sum.seconds, *worst) = (sum.seconds + cost.seconds, worst.max(cost.seconds)),
            None => parts.push((cost.clone(), cost.seconds)),
        }
    }
    let mean = |(mut cost, worst): (Cost, f64)| {
        // A part that ran only once has nothing to be compared with.
        let dropped = usize::from(cost.seconds > worst);
        cost.seconds = (cost.seconds - worst * dropped as f64) / (samples.len() - dropped) as f64;
        cost
    };
    parts.into_iter().map(mean).collect()
}

fn tables(scene: &Scene, mut costs: Vec<Cost>) -> Vec<Table> {
    costs.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    let mut tables: Vec<Table> = Vec::new();
    for (id, behaviour) in scene.world().behaviours() {
        let parts: Vec<Cost> = costs.iter().filter(|cost| cost.behaviour == id).cloned().collect();
        if !parts.is_empty() {
            let bots = scene.bodies().filter(|body| body.behaviour() == Some(id)).count();
            let seconds = parts.iter().map(|cost| cost.seconds).sum();
            tables.push(Table { name: behaviour.name().to_owned(), bots, seconds, parts });
        }
    }
    tables.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    tables
}

fn time(seconds: f64) -> String {
    let (number, unit) = match seconds {
        ..1e-6 => (seconds * 1e9, "ns"),
        ..1e-3 => (seconds * 1e6, "µs"),
        _ => (seconds * 1e3, "ms"),
    };
    format!("{number:.decimals$} {unit}", decimals = usize::from(number < 9.95 && unit != "ns"))
}
