//! What floats over the arena: its title and score, legends, the player's keys and messages.

use egui::text::LayoutJob;
use egui::{
    Align2, Color32, FontId, Mesh, Painter, Rect, RichText, Role, Sense, TextFormat, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use tropism::trace::Explanation;
use tropism_sandbox::Scene;

use super::heat::Heatmap;
use super::{bodies, senses, steering};
use crate::documents::file_name;
use crate::ui::view::{Arrows, View};
use crate::ui::widgets::{self, fitted, number, put};
use crate::ui::{Desk, palette, theme};
use crate::workbench::Workbench;

const INSET: f32 = 10.0;
const TOAST_SECONDS: f64 = 3.0;
const LEGEND: Vec2 = vec2(176.0, 48.0);
const MAX_LEGENDS: usize = 4;

/// The number of the message that is showing, and when it came.
#[derive(Default)]
pub struct Toast(u64, f64);

/// Returns the parts of the view that it covers.
pub fn show(ui: &Ui, view: Rect, desk: &Desk<'_>, scene: &Scene, heatmap: &Heatmap, toast: &mut Toast) -> Vec<Rect> {
    let (painter, inside) = (ui.painter_at(view), view.shrink(INSET));
    let mut covered = vec![title(ui, &painter, inside, scene)];
    let mut corner = inside.left_bottom();
    let mut add_legend = |title: &str, ends: [f32; 2], colour: &dyn Fn(f32) -> Color32| {
        let rect = Align2::LEFT_BOTTOM.anchor_size(corner, LEGEND);
        if covered.len() <= MAX_LEGENDS && inside.contains_rect(rect) {
            legend(ui, &painter, rect, title, ends, colour);
            covered.push(rect);
            corner.x = rect.right() + 6.0;
        }
    };
    if let Some((source, scale)) = heatmap.source().zip(heatmap.scale()) {
        let colour = |share: f32| scale.colour(egui::lerp(scale.low..=scale.high, share));
        add_legend(&source.title(), [scale.low, scale.high], &colour);
    }
    if let Some(why) = desk.bench.session.focus.explanation().filter(|_| desk.view.shown.senses) {
        for (range, names) in score_scales(desk.view, why) {
            let title = match names[..] {
                [name] => format!("{name} candidates"),
                _ => format!("{} and {} more", names[names.len() - 1], names.len() - 1),
            };
            add_legend(&title, range, &palette::of_score);
        }
    }
    if desk.view.shown.arrows != Arrows::Off
        && desk.bench.session.focus.explanation().is_some_and(|why| !why.steering.ring.is_empty())
    {
        covered.push(ring_key(ui, &painter, inside));
    }
    covered.extend(roster(ui, &painter, inside.with_min_x(covered[0].right() + 6.0), scene));
    let mut y = covered[0].bottom() + 6.0;
    for (text, colour) in banners(ui, desk.bench, scene, toast) {
        let job = LayoutJob::simple(text, theme::BODY, colour, inside.width() - 30.0);
        let rect = chip(ui, &painter, pos2(inside.center().x, y), Align2::CENTER_TOP, job, colour.gamma_multiply(0.45));
        y = rect.bottom() + 6.0;
        covered.push(rect);
    }
    covered
}

/// Each scale that candidates are coloured on, and the senses that share it.
fn score_scales<'a>(view: &View, why: &'a Explanation) -> Vec<([f32; 2], Vec<&'a str>)> {
    let mut scales: Vec<([f32; 2], Vec<&str>)> = Vec::new();
    for sense in senses::shown(view, why) {
        let Some(range) = senses::score_range(sense) else { continue };
        match scales.iter_mut().find(|scale| scale.0 == range) {
            Some(scale) => scale.1.push(&sense.name),
            None => scales.push((range, vec![&sense.name])),
        }
    }
    scales
}

fn ring_key(ui: &Ui, painter: &Painter, inside: Rect) -> Rect {
    let mut job = LayoutJob::simple_singleline("Context ring".to_owned(), theme::SMALL, theme::text());
    for (text, colour) in [("● interest", steering::INTEREST), ("● danger", theme::error())] {
        job.append(text, 10.0, TextFormat::simple(theme::SMALL, colour));
    }
    chip(ui, painter, inside.right_bottom(), Align2::RIGHT_BOTTOM, job, theme::line())
}

fn backing(painter: &Painter, rect: Rect, edge: Color32) {
    painter.rect(rect, 6.0, theme::bar().gamma_multiply(0.94), (1.0, edge), egui::StrokeKind::Inside);
}

/// Painted text is invisible to screen readers unless it is announced.
fn announce(ui: &Ui, rect: Rect, text: &str) {
    let response =
        ui.interact(rect, ui.scope_id().with(("announced", rect.min.x as i32, rect.min.y as i32)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
}

fn chip(ui: &Ui, painter: &Painter, at: egui::Pos2, anchor: Align2, job: LayoutJob, edge: Color32) -> Rect {
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(at, galley.size() + vec2(20.0, 12.0));
    backing(painter, rect, edge);
    announce(ui, rect, galley.text());
    painter.galley(rect.min + vec2(10.0, 6.0), galley, theme::text());
    rect
}

fn title(ui: &Ui, painter: &Painter, inside: Rect, scene: &Scene) -> Rect {
    let mut job = LayoutJob::default();
    job.wrap.max_width = inside.width() - 20.0;
    job.append(
        scene.arena().name(),
        0.0,
        TextFormat::simple(theme::strong(ui.ctx(), theme::BODY.size), theme::bright()),
    );
    for line in scene.hud() {
        job.append(&line, 14.0, TextFormat::simple(theme::BODY, theme::muted()));
    }
    chip(ui, painter, inside.left_top(), Align2::LEFT_TOP, job, theme::line())
}

fn roster(ui: &Ui, painter: &Painter, room: Rect, scene: &Scene) -> Option<Rect> {
    let wrap = egui::text::TextWrapping::truncate_at_width(room.width() - 20.0);
    let mut job = LayoutJob { wrap, ..LayoutJob::default() };
    for (kind, colour, count) in bodies::roster(scene) {
        job.append("●", if job.is_empty() { 0.0 } else { 12.0 }, TextFormat::simple(theme::BODY, colour));
        job.append(kind, 4.0, TextFormat::simple(theme::BODY, theme::text()));
        job.append(&count.to_string(), 4.0, TextFormat::simple(theme::BODY, theme::muted()));
    }
    (!job.is_empty() && room.width() > 80.0)
        .then(|| chip(ui, painter, room.right_top(), Align2::RIGHT_TOP, job, theme::line()))
}

fn legend(ui: &Ui, painter: &Painter, rect: Rect, title: &str, [low, high]: [f32; 2], colour: &dyn Fn(f32) -> Color32) {
    const STEPS: u32 = 32;
    backing(painter, rect, theme::line());
    announce(ui, rect, &format!("Legend: {title}"));
    let inside = rect.shrink2(vec2(10.0, 5.0));
    put(
        painter,
        inside.left_top(),
        Align2::LEFT_TOP,
        fitted(painter, title, theme::SMALL, theme::text(), inside.width()),
    );
    let bar = Rect::from_min_size(inside.min + vec2(0.0, 17.0), vec2(inside.width(), 8.0));
    let mut mesh = Mesh::default();
    for step in 0..=STEPS {
        let share = step as f32 / STEPS as f32;
        [0.0, 1.0].into_iter().for_each(|down| mesh.colored_vertex(bar.lerp_inside(vec2(share, down)), colour(share)));
    }
    (0..2 * STEPS).for_each(|at| mesh.add_triangle(at, at + 1, at + 2));
    painter.add(mesh);
    painter.rect_stroke(bar, 0.0, (1.0, theme::line()), egui::StrokeKind::Outside);
    let tick = |share: f32, anchor, score: f32| {
        let at = bar.lerp_inside(vec2(share, 1.0)) + vec2(0.0, 3.0);
        painter.text(at, anchor, number(score), FontId::monospace(9.0), theme::muted());
    };
    tick(0.0, Align2::LEFT_TOP, low);
    tick(1.0, Align2::RIGHT_TOP, high);
    let zero = -low / (high - low);
    if zero > 0.0 && zero < 1.0 {
        painter.vline(bar.lerp_inside(vec2(zero, 0.0)).x, bar.y_range().expand(1.0), (1.0, theme::muted()));
    }
    if (0.3..0.76).contains(&zero) {
        tick(zero, Align2::CENTER_TOP, 0.0);
    }
}

fn banners(ui: &Ui, bench: &Workbench, scene: &Scene, toast: &mut Toast) -> Vec<(String, Color32)> {
    let mut banners = Vec::new();
    let open = bench.documents.library().file(scene.arena().path());
    if let Some(problem) =
        open.iter().flat_map(|file| file.problems.iter()).find(|it| it.severity == tropism::Severity::Error)
    {
        let file = file_name(&problem.place.file);
        banners.push((format!("{file} has an error. Its last good version is running."), theme::error()));
    }
    if bench.session.is_playing() {
        let controls = scene.arena().controls().iter().map(|it| {
            format!("{}: {}", it.key.replace("MouseLeft", "Click").replace("MouseRight", "Right-click"), it.label)
        });
        let keys: Vec<String> =
            ["WASD: Move".to_owned()].into_iter().chain(controls).chain(["Esc: Stop".to_owned()]).collect();
        banners.push((keys.join("  ·  "), theme::text()));
    }
    if let Some(message) = bench.session.log.latest() {
        let now = ui.input(|input| input.time);
        if toast.0 != message.number {
            // What happened before the window opened is no news.
            *toast = Toast(message.number, if ui.ctx().cumulative_frame_nr() == 0 { f64::NEG_INFINITY } else { now });
        }
        let left = toast.1 + TOAST_SECONDS - now;
        if left > 0.0 {
            ui.ctx().request_repaint_after_secs(left as f32);
            banners.push((message.text.clone(), theme::of_tone(message.tone)));
        }
    }
    banners
}

pub fn nothing_running(ui: &mut Ui, view: Rect, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    let (heading, advice) = match bench.documents.arena_path() {
        Some(_) => ("This cannot run yet", "Mend the errors and save, and it will start by itself."),
        None => (
            "No arenas or behaviours here",
            "Start from a small working game, or save a .ron file in this folder and it will open.",
        ),
    };
    let area = Rect::from_center_size(view.center(), vec2(380.0, 110.0));
    ui.scope_builder(egui::UiBuilder::new().max_rect(area), |ui| {
        widgets::card().inner_margin(18).show(ui, |ui| {
            ui.label(RichText::new(heading).font(theme::strong(ui.ctx(), 15.0)).color(theme::bright()));
            ui.weak(advice);
            if let Some(root) = bench.documents.project().root().filter(|_| bench.documents.arena_path().is_none())
                && ui.button("Start a project here").clicked()
            {
                desk.view.departure = Some(crate::ui::view::Departure::Start(root.to_owned()));
            }
        });
    });
}
