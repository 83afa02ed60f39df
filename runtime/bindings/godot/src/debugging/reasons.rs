//! Draws bots' reasons over the running game.

use std::collections::{BTreeSet, HashMap};

use godot::classes::base_material_3d::{BillboardMode, Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::label_3d::DrawFlags;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{ImmediateMesh, Label3D, MeshInstance3D, RenderingServer, StandardMaterial3D, ThemeDb};
use godot::prelude::*;
use tropism::World;
use tropism::trace::Explanation;

use crate::body::{Body, at_height};
use crate::stage::{Actor, Roster};

/// With the project's switch on, the bot of each behaviour that is nearest to the pointer is drawn, up to so many.
const MOST_SHOWN: usize = 6;
/// Of the longest arrow, in radii.
const ARROW: f32 = 6.0;
const FONT_SIZE: i32 = 14;

#[derive(Default)]
pub struct Reasons {
    /// By the bot's node. Each is a hidden child of that.
    drawings: HashMap<InstanceId, Gd<Node>>,
}

/// The reasons of a 2D bot.
#[derive(GodotClass)]
#[class(init, internal, base = Node2D)]
struct TropismReasons2D {
    base: Base<Node2D>,
    picture: Picture,
}

#[derive(Default)]
struct Picture {
    lines: Vec<(Vector2, Vector2, Color)>,
    /// The state, and the name of each arrow at its tip.
    labels: Vec<(Vector2, String, Color)>,
}

impl Picture {
    fn of(why: &Explanation, radius: f32) -> Self {
        let (mut picture, at) = (Self::default(), Vector2::from_array(why.position));
        for line in why.debug_lines(ARROW * radius) {
            let ([from, to], [red, green, blue, alpha]) = ([line.from, line.to].map(Vector2::from_array), line.colour);
            let colour = Color::from_rgba8(red, green, blue, alpha);
            picture.lines.push((from, to, colour));
            let is_term = why.steering.terms.iter().any(|term| term.formula.name == line.name);
            let is_new = picture.labels.iter().all(|(_, name, _)| name != line.name);
            if is_term && is_new && from == at && to.distance_to(at) > 1.5 * radius {
                picture.labels.push((to + (to - at).normalized() * radius, line.name.to_owned(), colour));
            }
        }
        let state = why.innermost().and_then(|decision| decision.state());
        picture.labels.extend(state.map(|state| (at + Vector2::UP * 1.8 * radius, state.name.clone(), Color::WHITE)));
        picture
    }
}

#[godot_api]
impl INode2D for TropismReasons2D {
    fn draw(&mut self) {
        let (Picture { lines, labels }, mut canvas) =
            (std::mem::take(&mut self.picture), self.to_gd().upcast::<Node2D>());
        let mut base = self.base_mut();
        let pixel = 1.0 / canvas.get_global_transform_with_canvas().a.length();
        lines.iter().for_each(|&(from, to, colour)| {
            base.draw_line_ex(from, to, colour).width(1.5 * pixel).antialiased(pixel <= 1.0).done()
        });
        let Some(font) = ThemeDb::singleton().get_fallback_font() else { return };
        for (at, text, colour) in &labels {
            let corner = font.get_string_size_ex(text).font_size(FONT_SIZE).done() * Vector2::new(-0.5, 0.2);
            canvas.draw_set_transform_ex(*at).scale(Vector2::splat(pixel)).done();
            canvas
                .draw_string_outline_ex(&font, corner, text)
                .font_size(FONT_SIZE)
                .size(4)
                .modulate(Color::BLACK)
                .done();
            canvas.draw_string_ex(&font, corner, text).font_size(FONT_SIZE).modulate(*colour).done();
        }
        drop(base);
        self.picture = Picture { lines, labels };
    }
}

impl Reasons {
    pub fn draw(&mut self, world: &World, actors: &[Actor], roster: &Roster, dt: f32, shows_all: bool) {
        let candidate = |actor: &Actor| {
            let role = actor.role().borrow();
            let (id, member) =
                role.id.filter(|_| shows_all || role.shows_reasons).and_then(|id| Some((id, roster.member(id)?)))?;
            Some((if role.shows_reasons { -1.0 } else { distance_from_pointer(&member.body)? }, actor.node.clone(), id))
        };
        let mut shown = Vec::from_iter(actors.iter().filter_map(candidate));
        shown.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut met = BTreeSet::new();
        shown.retain(|&(distance, _, id)| met.insert(world.intent(id).map(|it| it.behaviour())) || distance < 0.0);
        shown.truncate(shown.partition_point(|it| it.0 < 0.0).max(MOST_SHOWN));
        let mut old = std::mem::take(&mut self.drawings);
        for (_, mut node, id) in shown {
            let (Ok(why), Some(member), Some(entity)) = (world.explain(id, dt), roster.member(id), world.entity(id))
            else {
                continue;
            };
            let drawing = old.remove(&node.instance_id()).unwrap_or_else(|| {
                let drawing = if member.body.is_solid() { new_solid() } else { new_flat() };
                node.add_child_ex(&drawing).internal(InternalMode::BACK).done();
                drawing
            });
            let picture = Picture::of(&why, entity.radius);
            match drawing.clone().try_cast::<TropismReasons2D>() {
                Ok(mut flat) => {
                    flat.bind_mut().picture = picture;
                    flat.queue_redraw();
                }
                Err(solid) => draw_solid(solid.cast(), &picture, member.height, entity.radius),
            }
            self.drawings.insert(node.instance_id(), drawing);
        }
        old.into_values().filter(Gd::is_instance_valid).for_each(|mut drawing| drawing.queue_free());
    }
}

/// In pixels.
fn distance_from_pointer(body: &Body) -> Option<f32> {
    let (viewport, seen_at) = match body {
        Body::Flat(node, _) => (node.get_viewport()?, node.get_global_transform_with_canvas().origin),
        Body::Solid(node, _) => {
            let camera =
                node.get_viewport()?.get_camera_3d().filter(|it| !it.is_position_behind(node.get_global_position()))?;
            (node.get_viewport()?, camera.unproject_position(node.get_global_position()))
        }
    };
    viewport.get_visible_rect().contains_point(seen_at).then(|| seen_at.distance_to(viewport.get_mouse_position()))
}

/// Under a plain node, it is in the coordinates of the world.
fn new_flat() -> Gd<Node> {
    let mut drawing = TropismReasons2D::new_alloc();
    drawing.set_z_index(RenderingServer::CANVAS_ITEM_Z_MAX);
    drawing.upcast()
}

fn new_solid() -> Gd<Node> {
    let (mut drawing, mut material) = (MeshInstance3D::new_alloc(), StandardMaterial3D::new_gd());
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    [Flags::ALBEDO_FROM_VERTEX_COLOR, Flags::SRGB_VERTEX_COLOR, Flags::DISABLE_DEPTH_TEST]
        .into_iter()
        .for_each(|flag| material.set_flag(flag, true));
    drawing.set_material_override(&material);
    drawing.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    drawing.set_mesh(&ImmediateMesh::new_gd());
    let mut label = Label3D::new_alloc();
    label.set_billboard_mode(BillboardMode::ENABLED);
    [DrawFlags::DISABLE_DEPTH_TEST, DrawFlags::FIXED_SIZE].into_iter().for_each(|flag| label.set_draw_flag(flag, true));
    label.set_pixel_size(0.0008);
    drawing.add_child(&label);
    drawing.upcast()
}

/// All of it is at the bot's own height, as bots know no other.
fn draw_solid(drawing: Gd<MeshInstance3D>, picture: &Picture, height: f32, radius: f32) {
    let Some(mut mesh) = drawing.get_mesh().map(Gd::cast::<ImmediateMesh>) else { return };
    mesh.clear_surfaces();
    if !picture.lines.is_empty() {
        mesh.surface_begin(PrimitiveType::LINES);
        for &(from, to, colour) in &picture.lines {
            mesh.surface_set_color(colour);
            [from, to].into_iter().for_each(|end| mesh.surface_add_vertex(at_height(end, height + 0.25 * radius)));
        }
        mesh.surface_end();
    }
    let state = picture.labels.last().filter(|(.., colour)| *colour == Color::WHITE);
    if let Some(mut label) = drawing.get_child(0).map(Gd::cast::<Label3D>) {
        label.set_text(state.map_or("", |(_, text, _)| text));
        label.set_position(at_height(
            state.map_or(Vector2::ZERO, |it| it.0 - Vector2::UP * 1.8 * radius),
            height + 5.5 * radius,
        ));
    }
}
