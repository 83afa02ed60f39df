//! A field or a layer as a picture on the floor, with contour lines.

use std::time::Duration;

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Context, Mesh, Pos2, Rect, Shape, TextureHandle, TextureOptions, pos2, vec2};
use tropism::{Bounds, Grid};
use tropism_sandbox::Scene;
use web_time::Instant;

use super::canvas::Canvas;
use super::heat_scale::HeatScale;
use super::level;
use crate::ui::camera::Camera;
use crate::ui::view::HeatSource;
use crate::workbench::Workbench;

/// A field is sampled about every this many points on screen, up to `MAX_SAMPLES` in all.
const SPACING: f32 = 7.0;
const MAX_SAMPLES: f32 = 9000.0;
/// While the game runs, sampling takes at most one part in this many of the time.
const REST: u32 = 4;

/// Scores at the centres of the cells that tile `area`.
struct Scores {
    area: Rect,
    columns: usize,
    values: Vec<f32>,
    /// A layer's cells are too coarse for contours.
    is_smooth: bool,
}

impl Scores {
    fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    fn of_field(bench: &Workbench, name: &str, term: Option<&str>, area: Rect, zoom: f32) -> Option<Self> {
        let spacing = (SPACING / zoom).max((area.area() / MAX_SAMPLES).sqrt());
        let [columns, rows] = [area.width(), area.height()].map(|side| (side / spacing).ceil().max(2.0) as usize);
        let mut scores = Self { area, columns, values: vec![0.0; columns * rows], is_smooth: true };
        let points: Vec<[f32; 2]> = (0..columns * rows).map(|cell| scores.centre(cell).into()).collect();
        let samples = bench.session.sample_field(name, &points)?;
        let of_term = samples.terms.into_iter().find(|(name, _)| Some(name.as_str()) == term);
        scores.values = of_term.map_or(samples.total, |(_, values)| values);
        Some(scores)
    }

    fn of_layer(grid: &Grid) -> Option<Self> {
        let columns = grid.columns as usize;
        let rows = grid.values.len().checked_div(columns).filter(|&rows| rows > 0)?;
        let area = Rect::from_min_size(grid.origin.into(), vec2(columns as f32, rows as f32) * grid.cell);
        Some(Self { area, columns, values: grid.values[..columns * rows].to_vec(), is_smooth: false })
    }

    fn centre(&self, cell: usize) -> Pos2 {
        let (column, row) = ((cell % self.columns) as f32, (cell / self.columns) as f32);
        self.area.lerp_inside(vec2((column + 0.5) / self.columns as f32, (row + 0.5) / self.rows() as f32))
    }

    /// Short lines where the scores cross `level`, by marching squares.
    fn contour(&self, level: f32, lines: &mut Vec<[Pos2; 2]>) {
        for cell in (0..self.values.len() - self.columns).filter(|cell| (cell + 1) % self.columns != 0) {
            let corners = [cell, cell + 1, cell + 1 + self.columns, cell + self.columns];
            let mut crossings = (0..4).filter_map(|side| {
                let (a, b) = (corners[side], corners[(side + 1) % 4]);
                let (from, to) = (self.values[a] - level, self.values[b] - level);
                ((from < 0.0) != (to < 0.0)).then(|| self.centre(a).lerp(self.centre(b), from / (from - to)))
            });
            while let Some((a, b)) = crossings.next().zip(crossings.next()) {
                lines.push([a, b]);
            }
        }
    }
}

struct Picture {
    area: Rect,
    scale: HeatScale,
    texture: TextureHandle,
    contours: Vec<[Pos2; 2]>,
}

#[derive(Default)]
pub struct Heatmap {
    source: Option<HeatSource>,
    picture: Option<Picture>,
    /// The revision and the part of the arena that the picture is of.
    made_for: Option<(u64, Rect)>,
    rests_until: Option<Instant>,
}

impl Heatmap {
    pub fn source(&self) -> Option<&HeatSource> {
        self.source.as_ref()
    }

    pub fn scale(&self) -> Option<HeatScale> {
        self.picture.as_ref().map(|picture| picture.scale)
    }

    pub fn update(&mut self, ctx: &Context, bench: &Workbench, source: Option<HeatSource>, camera: &Camera) {
        let Some(scene) = bench.session.scene() else { return };
        let area = level::extent(scene.bounds()).intersect(camera.visible().expand(24.0 / camera.zoom()));
        let started = Instant::now();
        let is_resting = !bench.session.transport.is_paused() && self.rests_until.is_some_and(|end| started < end);
        if source == self.source && (is_resting || self.made_for == Some((bench.session.revision, area))) {
            return;
        }
        let scores = source.as_ref().filter(|_| area.is_positive()).and_then(|source| match source {
            HeatSource::Field { name, term } => Scores::of_field(bench, name, term.as_deref(), area, camera.zoom()),
            HeatSource::Layer { name, team } => Scores::of_layer(layer(scene, name, *team)?),
        });
        let old = self.picture.take().map(|picture| picture.texture);
        self.picture = scores.and_then(|scores| Picture::new(ctx, &scores, scene.bounds(), old));
        (self.source, self.made_for) = (source, Some((bench.session.revision, area)));
        self.rests_until = Some(started + (started.elapsed() * REST).min(Duration::from_secs(1)));
    }

    pub fn paint(&self, canvas: &Canvas<'_>, bounds: Bounds) {
        let Some(picture) = &self.picture else { return };
        let rect = canvas.camera.rect_to_screen(picture.area);
        let painter = canvas.painter.with_clip_rect(rect);
        let mut mesh = Mesh::with_texture(picture.texture.id());
        for pos in level::outline(canvas, bounds) {
            let uv = (pos - rect.min) / rect.size();
            mesh.vertices.push(Vertex { pos, uv: pos2(uv.x, uv.y), color: Color32::WHITE });
        }
        (2..mesh.vertices.len() as u32).for_each(|corner| mesh.add_triangle(0, corner - 1, corner));
        painter.add(mesh);
        let inside = picture.contours.iter().filter(|line| level::contains(bounds, line[0].into()));
        let stroke = (1.0, crate::ui::theme::bright().gamma_multiply(0.055));
        painter.extend(inside.map(|line| Shape::line_segment(line.map(|end| canvas.at(end.into())), stroke)));
    }
}

impl Picture {
    fn new(ctx: &Context, scores: &Scores, bounds: Bounds, old: Option<TextureHandle>) -> Option<Self> {
        let size = [scores.columns, scores.rows()];
        if size.iter().any(|&side| side > ctx.input(|input| input.max_texture_side)) {
            return None;
        }
        let inside = (0..scores.values.len()).filter(|&cell| level::contains(bounds, scores.centre(cell).into()));
        let scale = HeatScale::covering(inside.map(|cell| scores.values[cell]));
        let image = ColorImage::new(size, scores.values.iter().map(|&score| scale.colour(score)).collect());
        let texture = match old {
            Some(mut texture) => {
                texture.set(image, TextureOptions::LINEAR);
                texture
            }
            None => ctx.load_texture("heatmap", image, TextureOptions::LINEAR),
        };
        let mut contours = Vec::new();
        scale.contours().filter(|_| scores.is_smooth).for_each(|level| scores.contour(level, &mut contours));
        Some(Self { area: scores.area, scale, texture, contours })
    }
}

fn layer<'a>(scene: &'a Scene, name: &str, team: Option<u16>) -> Option<&'a Grid> {
    scene.world().layers().find(|layer| layer.name == name && layer.team == team).map(|layer| layer.grid)
}

/// The value of the layer's cell that a point is in.
pub fn layer_at(scene: &Scene, name: &str, team: Option<u16>, point: [f32; 2]) -> Option<f32> {
    let grid = layer(scene, name, team)?;
    let cell = (Pos2::from(point) - Pos2::from(grid.origin)) / grid.cell;
    let is_inside = cell.min_elem() >= 0.0 && cell.x < grid.columns as f32;
    grid.values.get(cell.y as usize * grid.columns as usize + cell.x as usize).copied().filter(|_| is_inside)
}
