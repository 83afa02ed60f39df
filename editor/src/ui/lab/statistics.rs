//! The totals of the run on the timeline, and a map of where its bots were.

use egui::text::LayoutJob;
use egui::{Color32, Label, Mesh, Rect, Sense, Stroke, TextFormat, Ui, vec2};
use tropism_sandbox::BehaviourStats;

use super::{ask, form};
use crate::lab::{LabCommand, Survey, rounded};
use crate::ui::{Desk, palette, theme, widgets};

#[derive(Default)]
pub struct Form {
    measures: String,
    /// The behaviour on the map, or empty for all.
    mapped: String,
    /// The edition of the past that was last asked about, and the last pass in which the panel showed.
    asked: Option<(u64, u64)>,
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    let Some(timeline) = bench.session.timeline() else { return widgets::note(ui, "Nothing is running.") };
    form::page(ui, "statistics", |ui| {
        let (edition, pass) = (timeline.edition().number, ui.ctx().cumulative_pass_nr());
        let asked = desk.kept.get::<Form>().asked.replace((edition, pass));
        let mut is_due = asked.is_none_or(|(of, shown)| of != edition || shown + 1 < pass);
        ui.horizontal(|ui| {
            form::lead(ui, "Measure");
            is_due |= form::text(ui, "Measure", &mut desk.kept.get::<Form>().measures, form::MEASURE_EXAMPLE, 280.0);
            is_due |= ui.button("Update").on_hover_text("Go through the whole timeline again").clicked();
            match (bench.lab.survey_progress(), &bench.lab.survey) {
                (Some(share), _) => form::quiet(ui, format!("Counting… {}", form::percent(share.into()))),
                (None, Some(Ok(survey))) => {
                    form::quiet(ui, format!("The first {} seconds", rounded(survey.stats.seconds)))
                }
                _ => {}
            }
        });
        if is_due {
            let measures = form::measures(&desk.kept.get::<Form>().measures);
            ask(desk, LabCommand::Survey(measures));
        }
        match &bench.lab.survey {
            Some(Ok(survey)) => {
                totals(ui, survey);
                form::grid(ui, "behaviours", |ui| behaviours(ui, desk, survey));
                ui.separator();
                map(ui, survey, &mut desk.kept.get::<Form>().mapped);
            }
            Some(Err(reason)) => form::complain(ui, reason),
            None => {}
        }
    });
}

fn totals(ui: &mut Ui, survey: &Survey) {
    let measured =
        survey.measured().map(|(name, value)| (name.to_owned(), value.map_or("no value".to_owned(), rounded)));
    let score = survey.stats.score.iter().map(|(team, points)| (format!("team {team} score"), rounded(*points)));
    let board = survey.stats.scoreboard.iter().map(|(name, points)| (name.clone(), rounded(*points)));
    let counters = survey.stats.counters.iter().filter(|(name, _)| !name.starts_with("collision"));
    let all = measured.chain(score).chain(board).chain(counters.map(|(name, count)| (name.clone(), rounded(*count))));
    let all: Vec<_> = all.collect();
    if all.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(20.0, 0.0);
        for (name, value) in all {
            let mut text = LayoutJob::default();
            text.append(&format!("{name} "), 0.0, TextFormat::simple(theme::BODY, theme::muted()));
            text.append(&value, 0.0, TextFormat::simple(theme::BODY, theme::bright()));
            ui.add(Label::new(text).extend());
        }
    });
}

fn behaviours(ui: &mut Ui, desk: &Desk<'_>, survey: &Survey) {
    form::heading_row(
        ui,
        ["behaviour", "spawns", "deaths", "kills", "mean life", "switches", "actions", "time in each state"],
    );
    for (name, own) in &survey.stats.behaviours {
        ui.label(name);
        let kills = if survey.is_of_game() { "–".to_owned() } else { own.kills.to_string() };
        for cell in [
            own.spawns.to_string(),
            own.deaths.to_string(),
            kills,
            format!("{:.1} s", own.mean_life),
            own.switches.to_string(),
        ] {
            ui.label(cell);
        }
        let fired = ui.label(own.actions.values().sum::<u64>().to_string());
        if !own.actions.is_empty() {
            fired.on_hover_text(
                own.actions.iter().map(|(name, count)| format!("{name}: {count}")).collect::<Vec<_>>().join("\n"),
            );
        }
        states(ui, desk, own);
        ui.end_row();
    }
}

/// One bar, with a stretch for each state.
fn states(ui: &mut Ui, desk: &Desk<'_>, own: &BehaviourStats) {
    if own.seconds_in_state.is_empty() {
        return form::quiet(ui, "no states");
    }
    let (bar, response) = ui.allocate_exact_size(vec2(260.0, 16.0), Sense::hover());
    let (mut left, mut lines) = (bar.left(), Vec::new());
    for (state, seconds) in &own.seconds_in_state {
        let (share, colour) = (seconds / own.seconds_alive, desk.view.palette.colour(state));
        let stretch = Rect::from_x_y_ranges(left..=left + share as f32 * bar.width(), bar.y_range());
        ui.painter().rect_filled(stretch.shrink2(vec2(0.5, 0.0)), 2.0, colour.gamma_multiply(0.45));
        let line = format!("{state} {}", form::percent(share));
        let labels =
            [&line, state].map(|text| ui.painter().layout_no_wrap(text.clone(), theme::SMALL, theme::bright()));
        if let Some(label) = labels.into_iter().find(|label| label.size().x + 4.0 < stretch.width()) {
            widgets::put(ui.painter(), stretch.center(), egui::Align2::CENTER_CENTER, label);
        }
        left = stretch.right();
        lines.push(line);
    }
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, lines.join(", ")));
    response.on_hover_text(lines.join("\n"));
}

fn map(ui: &mut Ui, survey: &Survey, mapped: &mut String) {
    if !survey.footprints.contains_key(mapped) {
        mapped.clear();
    }
    ui.horizontal(|ui| {
        form::lead(ui, "Map of");
        let mut choices = form::plainly(survey.footprints.keys().map(String::as_str));
        choices.insert(0, (String::new(), "every bot".to_owned()));
        form::choose(ui, "Map of", mapped, &choices);
        form::quiet(ui, "Brighter is more time there. A cross is a death.");
    });
    let (map, grid) = (survey.map(Some(mapped.as_str()).filter(|name| !name.is_empty())), survey.grid);
    let cells = vec2(grid.size[0] as f32, grid.size[1] as f32);
    let room = vec2(ui.available_width(), (ui.clip_rect().bottom() - ui.cursor().top() - 14.0).max(240.0));
    let side = (room / cells).min_elem();
    let (response, painter) = ui.allocate_painter(cells * side, Sense::hover());
    let (corner, scale) = (response.rect.min, side / grid.cell);
    let at = |[x, y]: [f32; 2]| corner + vec2(x - grid.corner.x, y - grid.corner.y) * scale;
    let mut mesh = Mesh::default();
    for (index, shade) in map.shades().into_iter().enumerate() {
        let place = vec2((index % grid.size[0]) as f32, (index / grid.size[0]) as f32);
        mesh.add_colored_rect(Rect::from_min_size(corner + place * side, vec2(side, side)), palette::of_amount(shade));
    }
    painter.add(mesh);
    for wall in &survey.walls {
        let radius = (wall.radius * scale).max(1.0);
        painter.line_segment([at(wall.from), at(wall.to)], Stroke::new(2.0 * radius, Color32::GRAY));
        painter.circle_filled(at(wall.from), radius, Color32::GRAY);
    }
    for (death, arm) in
        map.deaths.iter().flat_map(|&death| [vec2(3.5, 3.5), vec2(3.5, -3.5)].map(|arm| (at(death), arm)))
    {
        painter.line_segment([death - arm, death + arm], Stroke::new(1.6, Color32::WHITE));
    }
}
