//! What blocks and what costs: the fixed pieces of a level, and its doors and links.

use egui::{Color32, ColorImage, Context, Pos2, Rect, Stroke, TextureHandle, TextureOptions, Vec2, pos2};
use tropism::Wall;
use tropism::level::{Blocks, Piece, Shape, Tiles};
use tropism_sandbox::Scene;

use super::canvas::{Canvas, Triangles};
use super::labels::{Label, Rank};
use super::level;
use crate::ui::theme;

/// A name is written beside a piece that is at least this many points across.
const LABELLED_FROM: f32 = 36.0;

/// The fixed pieces, ready to draw.
#[derive(Default)]
pub struct Pieces {
    /// Where the pieces that these were made from lie, which changes when they do.
    source: (usize, usize),
    /// Each with the index of its piece, from back to front.
    figures: Vec<(usize, Figure)>,
}

enum Figure {
    Area(Triangles),
    Picture(Rect, TextureHandle),
    Wall(Wall),
}

pub fn has_pieces(scene: &Scene) -> bool {
    !scene.world().level().pieces.is_empty() || scene.named_pieces().next().is_some()
}

impl Pieces {
    pub fn update(&mut self, ctx: &Context, scene: &Scene) {
        let pieces = scene.world().level().pieces;
        let source = (pieces.as_ptr().addr(), pieces.len());
        if std::mem::replace(&mut self.source, source) != source {
            let figures =
                |(index, piece): (usize, &Piece)| Figure::of(ctx, &piece.shape).into_iter().map(move |it| (index, it));
            self.figures = pieces.iter().enumerate().flat_map(figures).collect();
            let depth = |piece: &Piece| {
                (!matches!(piece.shape, Shape::Floor(_)), piece.blocks != Blocks::NOTHING, piece.blocks == Blocks::ALL)
            };
            self.figures.sort_by_key(|&(index, _)| depth(&pieces[index]));
        }
    }

    pub fn paint(&self, canvas: &Canvas<'_>, scene: &Scene) {
        let pieces = scene.world().level().pieces;
        if let Some(floor) =
            self.figures.first().map(|it| &pieces[it.0]).filter(|it| matches!(it.shape, Shape::Floor(_)))
        {
            let outline = level::outline(canvas, scene.bounds());
            canvas.painter.add(egui::Shape::convex_polygon(outline, colour_of(floor.blocks, 1.0), Stroke::NONE));
        }
        for (index, figure) in &self.figures {
            let piece = &pieces[*index];
            let is_floor = matches!(piece.shape, Shape::Floor(_));
            let colour = if is_floor {
                theme::floor().blend(colour_of(Blocks::NOTHING, piece.cost))
            } else {
                colour_of(piece.blocks, piece.cost)
            };
            figure.paint(canvas, colour);
        }
    }
}

impl Figure {
    fn of(ctx: &Context, shape: &Shape) -> Vec<Self> {
        match shape {
            Shape::Wall(wall) => vec![Self::Wall(*wall)],
            Shape::Polygon(rings) | Shape::Floor(rings) => vec![Self::Area(Triangles::of(rings))],
            Shape::Tiles(tiles) => Self::of_tiles(ctx, tiles),
            _ => Vec::new(),
        }
    }

    /// A pixel for each tile, in as many pictures as that takes.
    fn of_tiles(ctx: &Context, tiles: &Tiles) -> Vec<Self> {
        let (side, columns) = (ctx.input(|input| input.max_texture_side), tiles.columns as usize);
        let rows = tiles.filled.len() / columns;
        let place =
            |x: usize, y: usize| Pos2::from(tiles.origin) + Vec2::new(x as f32, y as f32) * Vec2::from(tiles.size);
        let picture = |(left, top): (usize, usize)| {
            let (right, bottom) = (columns.min(left + side), rows.min(top + side));
            let filled = (top..bottom).flat_map(|y| &tiles.filled[y * columns..][left..right]);
            let pixels =
                filled.map(|&is_filled| if is_filled { Color32::WHITE } else { Color32::TRANSPARENT }).collect();
            let options = TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
            let texture = ctx.load_texture("tiles", ColorImage::new([right - left, bottom - top], pixels), options);
            Self::Picture(Rect::from_min_max(place(left, top), place(right, bottom)), texture)
        };
        (0..rows)
            .step_by(side)
            .flat_map(|top| (0..columns).step_by(side).map(move |left| (left, top)))
            .map(picture)
            .collect()
    }

    fn paint(&self, canvas: &Canvas<'_>, colour: Color32) {
        match self {
            Self::Area(triangles) => canvas.fill(triangles, colour),
            Self::Wall(wall) => canvas.wall(*wall, 0.0, colour),
            Self::Picture(rect, texture) => {
                let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                canvas.painter.image(texture.id(), canvas.camera.rect_to_screen(*rect), whole, colour);
            }
        }
    }
}

/// Grey is solid, blue is what can be seen across, and violet hides without stopping. Brown is dear, and green cheap.
fn colour_of(blocks: Blocks, cost: f32) -> Color32 {
    match (blocks.intersects(Blocks::WALKING), blocks.intersects(Blocks::SIGHT)) {
        (true, true) => theme::wall(),
        (true, false) => theme::floor().lerp_to_gamma(theme::rgb([0x3C, 0x7F, 0xC4]), 0.5),
        _ if blocks != Blocks::NOTHING => theme::rgb([0xA8, 0x86, 0xD8]).gamma_multiply(0.35),
        _ => theme::rgb(if cost > 1.0 { [0xC2, 0x84, 0x3A] } else { [0x4F, 0xB8, 0x7A] })
            .gamma_multiply((cost.ln().abs() * 0.35).min(0.6)),
    }
}

/// They are drawn over any artwork, which cannot show whether they are on.
pub fn named(canvas: &mut Canvas<'_>, scene: &Scene) {
    let widest_door = level::extent(scene.full_bounds()).size().max_elem() / 2.0;
    for piece in scene.named_pieces() {
        let span =
            |ring: &[[f32; 2]]| ring.iter().map(|&at| Pos2::from(at).distance(ring[0].into())).fold(0.0, f32::max);
        let is_landscape = matches!(&piece.shape, Shape::Polygon(rings) if span(&rings[0]) > widest_door);
        let is_door = piece.blocks.intersects(Blocks::WALKING) && !is_landscape;
        let colour = if is_door { theme::rgb([0xD9, 0x8E, 0x48]) } else { colour_of(piece.blocks, piece.cost) };
        let (corners, colour) = match &piece.shape {
            Shape::Link { from, to, both_ways } => {
                (link(canvas, [*from, *to], *both_ways, piece.is_on), theme::accent())
            }
            Shape::Polygon(rings) => {
                let mut corners = canvas.path(&rings[0]);
                corners.extend(corners.first().copied());
                if !Rect::from_points(&corners).intersects(canvas.camera.viewport()) {
                    continue;
                } else if piece.is_on {
                    canvas.fill(&Triangles::of(rings), colour);
                } else {
                    canvas.dashed(&corners, Stroke::new(1.0, colour.gamma_multiply(0.6)));
                }
                (corners, colour)
            }
            shape => {
                let colour = colour.gamma_multiply(if piece.is_on { 1.0 } else { 0.2 });
                Figure::of(canvas.painter.ctx(), shape).iter().for_each(|figure| figure.paint(canvas, colour));
                continue;
            }
        };
        let extent = Rect::from_points(&corners);
        if canvas.view.shown.ground && canvas.view.shown.names && extent.size().max_elem() >= LABELLED_FROM {
            let label =
                Label::new(Rank::Detail, &piece.name, colour.to_opaque(), extent.center()).beside(Vec2::UP, 8.0);
            canvas.labels.add(if piece.is_on { label } else { label.and("off", theme::muted()) });
        }
    }
}

fn link(canvas: &Canvas<'_>, ends: [[f32; 2]; 2], both_ways: bool, is_on: bool) -> Vec<Pos2> {
    let (ends, colour) = (canvas.path(&ends), theme::accent().gamma_multiply(if is_on { 0.9 } else { 0.3 }));
    let along = (ends[1] - ends[0]).normalized() * 12.0_f32.min(ends[0].distance(ends[1]) / 2.0);
    canvas.dashed(&ends, Stroke::new(1.0, colour.gamma_multiply(0.6)));
    canvas.arrow(ends[1] - along, ends[1], 1.5, colour);
    if both_ways {
        canvas.arrow(ends[0] + along, ends[0], 1.5, colour);
    } else {
        canvas.painter.circle_filled(ends[0], 3.0, colour);
    }
    ends
}
