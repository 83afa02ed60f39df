//! A sweep's outcome. Each plot gives the settings and the seed of the run that was clicked.

use egui::{Align2, Color32, CursorIcon, Rect, Response, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use egui_plot::{Line, Plot, PlotPoint, Points};

use crate::lab::{Cell, rounded};
use crate::ui::{palette, theme, widgets};

type Run = (Vec<f32>, u64);

/// Beyond this many, single runs are not drawn.
const MOST_DOTS: usize = 4000;

fn height(ui: &Ui) -> f32 {
    (ui.clip_rect().bottom() - ui.cursor().top() - 14.0).max(220.0)
}

pub fn curve(ui: &mut Ui, cells: &[Cell], params: &[String], statistic: &str) -> Option<Run> {
    let x = |cell: &Cell| f64::from(cell.settings[0]);
    let plot =
        Plot::new("sweep").height(height(ui)).x_axis_label(&params[0]).y_axis_label(statistic).y_axis_min_width(36.0);
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    let shown = plot.show_x(false).show_y(false).grid_color(theme::wall().gamma_multiply(0.6)).show(ui, |plot| {
        let runs: Vec<_> = cells.iter().flat_map(|cell| cell.runs.iter().map(|&(_, value)| [x(cell), value])).collect();
        if runs.len() <= MOST_DOTS {
            plot.points(Points::new("", runs).radius(1.8).color(theme::muted().gamma_multiply(0.45)));
        }
        for (cell, [low, high]) in cells.iter().filter_map(|cell| Some((cell, cell.estimate.interval?))) {
            plot.line(
                Line::new("", vec![[x(cell), low], [x(cell), high]])
                    .width(7.0)
                    .color(theme::accent().gamma_multiply(0.4)),
            );
        }
        let means: Vec<_> = cells.iter().map(|cell| [x(cell), cell.estimate.mean]).collect();
        plot.line(Line::new("", means.clone()).width(2.0).color(theme::accent()));
        plot.points(Points::new("", means).radius(4.0).color(theme::accent()));
    });
    describe(&shown.response, "Plot", params, statistic);
    let pointed = shown.transform.value_from_position(shown.response.hover_pos()?);
    let cell = cells.iter().min_by(|a, b| (x(a) - pointed.x).abs().total_cmp(&(x(b) - pointed.x).abs()))?;
    let (seed, value) = cell.run_nearest(pointed.y);
    let dot = shown.transform.position_from_point(&PlotPoint::new(x(cell), value));
    ui.painter().circle_stroke(dot, 5.0, Stroke::new(1.5, theme::bright()));
    offer(shown.response, cell, params, statistic, (seed, value))
}

pub fn heatmap(ui: &mut Ui, cells: &[Cell], params: &[String], statistic: &str) -> Option<Run> {
    let [columns, rows] = [0, 1].map(|axis| {
        let mut values: Vec<f32> = cells.iter().map(|cell| cell.settings[axis]).collect();
        values.sort_by(f32::total_cmp);
        values.dedup();
        values
    });
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), height(ui)), Sense::click());
    describe(&response, "Heatmap", params, statistic);
    let area = Rect::from_min_max(response.rect.min + vec2(48.0, 20.0), response.rect.max - vec2(76.0, 38.0));
    let size = area.size() / vec2(columns.len().max(1) as f32, rows.len().max(1) as f32);
    let means = || cells.iter().map(|cell| cell.estimate.mean);
    let (least, most) = (means().reduce(f64::min)?, means().reduce(f64::max)?);
    let label = |at, anchor, text: &str| painter.text(at, anchor, text, theme::SMALL, theme::muted());
    let mut pointed = None;
    for cell in cells {
        let [column, row] = [(&columns, 0), (&rows, 1)]
            .map(|(values, axis)| values.partition_point(|&it| it < cell.settings[axis]) as f32);
        let tile = Rect::from_min_size(area.left_bottom() + vec2(column, -row - 1.0) * size, size);
        let shade = if most > least { ((cell.estimate.mean - least) / (most - least)) as f32 } else { 0.5 };
        painter.rect_filled(tile.shrink(0.5), 0.0, palette::of_score(shade));
        if size.x > 38.0 && size.y > 15.0 {
            let ink = if shade > 0.55 { Color32::BLACK } else { Color32::WHITE };
            painter.text(tile.center(), Align2::CENTER_CENTER, rounded(cell.estimate.mean), theme::BODY, ink);
        }
        pointed = pointed.or(response.hover_pos().filter(|&at| tile.contains(at)).map(|_| (cell, tile)));
    }
    for (index, &value) in columns.iter().enumerate().step_by((44.0 / size.x).ceil().max(1.0) as usize) {
        label(
            area.left_bottom() + vec2((index as f32 + 0.5) * size.x, 4.0),
            Align2::CENTER_TOP,
            &widgets::number(value),
        );
    }
    for (index, &value) in rows.iter().enumerate().step_by((16.0 / size.y).ceil().max(1.0) as usize) {
        label(
            area.left_bottom() - vec2(6.0, (index as f32 + 0.5) * size.y),
            Align2::RIGHT_CENTER,
            &widgets::number(value),
        );
    }
    label(area.center_bottom() + vec2(0.0, 21.0), Align2::CENTER_TOP, &params[0]);
    label(response.rect.left_top(), Align2::LEFT_TOP, &params[1]);
    label(response.rect.right_top(), Align2::RIGHT_TOP, statistic);
    for step in 0..32 {
        let (share, left) = (step as f32 / 32.0, area.right() + 14.0);
        let band =
            Rect::from_min_size(pos2(left, area.top() + share * area.height()), vec2(12.0, area.height() / 32.0 + 0.5));
        painter.rect_filled(band, 0.0, palette::of_score(1.0 - share));
    }
    label(area.right_top() + vec2(32.0, 0.0), Align2::LEFT_TOP, &rounded(most));
    label(area.right_bottom() + vec2(32.0, 0.0), Align2::LEFT_BOTTOM, &rounded(least));
    let (cell, tile) = pointed?;
    painter.rect_stroke(tile, 0.0, Stroke::new(2.0, Color32::WHITE), StrokeKind::Inside);
    offer(response, cell, params, statistic, cell.run_nearest(cell.estimate.mean))
}

fn describe(response: &Response, what: &str, params: &[String], statistic: &str) {
    let name = || format!("{what} of {statistic} against {}", params.join(" and "));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name()));
}

fn offer(
    response: Response,
    cell: &Cell,
    params: &[String],
    statistic: &str,
    (seed, value): (u64, f64),
) -> Option<Run> {
    let settings =
        params.iter().zip(&cell.settings).map(|(name, &value)| format!("{name} {}\n", widgets::number(value)));
    let (settings, estimate) = (settings.collect::<String>(), cell.estimate);
    let tip = format!(
        "{settings}{statistic} {estimate} over {} seeds\nClick to play seed {seed}, which gave {}",
        estimate.runs,
        rounded(value)
    );
    let response = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(tip);
    response.clicked().then(|| (cell.settings.clone(), seed))
}
