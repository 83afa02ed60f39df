//! A map's own pictures.

use std::sync::Arc;

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Context, Mesh, Pos2, Rect, TextureHandle, TextureOptions, pos2};
use tropism_maps::{Image, Map, Sprite};
use tropism_sandbox::Scene;

use super::canvas::Canvas;
use crate::documents::Project;

/// With more than this in view each is a few points wide, and the pieces show the level better.
const MAX_SHOWN: usize = 60_000;
/// It is dimmed, so that bots and arrows stand out.
const BRIGHTNESS: u8 = 175;

#[derive(Default)]
pub struct Art {
    map: Option<Arc<Map>>,
    /// `None` for a picture that cannot be read.
    textures: Vec<Option<TextureHandle>>,
}

impl Art {
    pub fn update(&mut self, ctx: &Context, project: &Project, scene: &Scene) {
        let map = scene.arena().map();
        if map.map(Arc::as_ptr) != self.map.as_ref().map(Arc::as_ptr) {
            self.textures = map.iter().flat_map(|map| &map.images).map(|image| load(ctx, project, image)).collect();
            self.map = map.cloned();
        }
    }

    /// Whether there was any to draw. With a picture missing there is none, since it may be that of the walls.
    pub fn paint(&self, canvas: &Canvas<'_>) -> bool {
        let Some(map) = self.map.as_ref().filter(|map| !map.art.is_empty()) else { return false };
        let visible = canvas.camera.visible();
        let is_in_view =
            |sprite: &&Sprite| Rect::from_points(&sprite.corners.map(|it| pos2(it.x, it.y))).intersects(visible);
        let sprites = map.art.iter().filter(|_| self.textures.iter().all(Option::is_some));
        let shown: Vec<&Sprite> = sprites.filter(is_in_view).take(MAX_SHOWN).collect();
        if shown.is_empty() || shown.len() == MAX_SHOWN {
            return false;
        }
        for run in shown.chunk_by(|a, b| a.image == b.image) {
            let Some(texture) = &self.textures[run[0].image as usize] else { continue };
            let mut mesh = Mesh::with_texture(texture.id());
            for sprite in run {
                let [x, y, width, height] = sprite.source.map(|part| part as f32);
                // Without this, the tile beside it in the picture shows at the seams.
                let source = Rect::from_min_size(pos2(x, y), [width, height].into()).shrink(0.02);
                let sources = [source.left_top(), source.right_top(), source.right_bottom(), source.left_bottom()];
                let (first, color) =
                    (mesh.vertices.len() as u32, Color32::from_gray(BRIGHTNESS).gamma_multiply(sprite.opacity));
                let uv = |source: Pos2| (source.to_vec2() / texture.size_vec2()).to_pos2();
                let corners = sprite.corners.into_iter().zip(sources);
                mesh.vertices.extend(corners.map(|(at, source)| Vertex {
                    pos: canvas.at(at.into()),
                    uv: uv(source),
                    color,
                }));
                mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
            }
            canvas.painter.add(mesh);
        }
        true
    }
}

fn load(ctx: &Context, project: &Project, image: &Image) -> Option<TextureHandle> {
    let mut pixels = image::load_from_memory(&project.read_bytes(&image.path).ok()?).ok()?.into_rgba8();
    pixels.pixels_mut().filter(|it| image.transparent.is_some_and(|key| it.0[..3] == key)).for_each(|it| it.0[3] = 0);
    let size = [pixels.width(), pixels.height()].map(|side| side as usize);
    let fits = size.iter().all(|&side| side <= ctx.input(|input| input.max_texture_side));
    fits.then(|| {
        ctx.load_texture(&image.path, ColorImage::from_rgba_unmultiplied(size, &pixels), TextureOptions::NEAREST)
    })
}
