//! Thousands of bodies as one mesh, which costs a small part of what a shape for each would.

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Context, Id, Mesh, TextureHandle, TextureOptions, pos2};
use tropism_sandbox::BodyView;

use super::canvas::Canvas;
use crate::ui::theme;

const DISC_PIXELS: usize = 32;
/// So many at full strength would drown the heatmap, the arrows and the labels.
const STRENGTH: f32 = 0.5;

pub fn paint(canvas: &Canvas<'_>, bodies: &[BodyView<'_>]) {
    let mut mesh = Mesh::with_texture(disc(canvas.painter.ctx()).id());
    mesh.reserve_vertices(4 * bodies.len());
    mesh.reserve_triangles(2 * bodies.len());
    let mut last = None;
    for body in bodies {
        let (centre, radius) = (canvas.at(body.position()), canvas.body_radius(body.radius()));
        let own = body.colour();
        let known = last.filter(|&(colour, _)| colour == own);
        let (_, color) = *last.insert(known.unwrap_or_else(|| (own, theme::rgb(own).gamma_multiply(STRENGTH))));
        let (left, right, top, bottom) = (centre.x - radius, centre.x + radius, centre.y - radius, centre.y + radius);
        let first = mesh.vertices.len() as u32;
        mesh.indices.extend_from_slice(&[first, first + 1, first + 2, first + 2, first + 1, first + 3]);
        mesh.vertices.extend_from_slice(&[
            Vertex { pos: pos2(left, top), uv: pos2(0.0, 0.0), color },
            Vertex { pos: pos2(right, top), uv: pos2(1.0, 0.0), color },
            Vertex { pos: pos2(left, bottom), uv: pos2(0.0, 1.0), color },
            Vertex { pos: pos2(right, bottom), uv: pos2(1.0, 1.0), color },
        ]);
    }
    canvas.painter.add(mesh);
}

/// A white disc with a soft edge.
fn disc(ctx: &Context) -> TextureHandle {
    let id = Id::unique("swarm disc");
    ctx.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let half = DISC_PIXELS as f32 / 2.0;
        let pixel = |at: usize| {
            let [x, y] = [at % DISC_PIXELS, at / DISC_PIXELS].map(|place| place as f32 + 0.5 - half);
            Color32::WHITE.gamma_multiply((half - x.hypot(y)).clamp(0.0, 1.0))
        };
        let image = ColorImage::new([DISC_PIXELS; 2], (0..DISC_PIXELS * DISC_PIXELS).map(pixel).collect());
        let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
        let texture = ctx.load_texture("swarm disc", image, options);
        ctx.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}
