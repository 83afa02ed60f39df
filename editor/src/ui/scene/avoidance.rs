//! The velocity that a bot wants and the one that it is allowed, and who is in its way.

use egui::{Color32, Stroke, Vec2};
use tropism::trace::Explanation;
use tropism_sandbox::Scene;

use super::canvas::Canvas;
use super::labels::{Label, Rank};
use crate::ui::theme;

/// Of the longer arrow, in points. They reach past the terms', so that they show when all point one way.
const LENGTH: f32 = 124.0;
const ALLOWED: Color32 = Color32::from_rgb(0x9A, 0xD8, 0xB0);

pub fn show(canvas: &mut Canvas<'_>, scene: &Scene, why: &Explanation) {
    let Some(avoidance) = why.avoidance.as_ref().filter(|it| it.is_held_by_wall || !it.in_the_way.is_empty()) else {
        return;
    };
    let (centre, radius) = (canvas.at(why.position), canvas.radius_of(scene, Some(why.id)) + 5.0);
    for (place, body) in avoidance.in_the_way.iter().filter_map(|&id| scene.body(id)).enumerate() {
        let (at, radius) = (canvas.at(body.position()), canvas.body_radius(body.radius()) + 3.0);
        canvas.painter.circle_stroke(at, radius, (1.6, theme::warning()));
        if place == 0 {
            canvas
                .labels
                .add(Label::new(Rank::Target, "in the way", theme::warning(), at).beside(Vec2::DOWN, radius + 8.0));
        }
    }
    let [wanted, allowed] = [avoidance.wanted, why.velocity].map(Vec2::from);
    let scale = LENGTH / wanted.length().max(allowed.length());
    for (name, vector, colour) in [("wanted", wanted, theme::warning()), ("allowed", allowed, ALLOWED)] {
        let way = vector.normalized();
        let (from, to) = (centre + way * radius, centre + way * radius + vector * scale);
        if from.distance(to) > 4.0 {
            if name == "wanted" {
                canvas.dashed(&[from, to], Stroke::new(1.4, colour));
            }
            canvas.arrow(if name == "wanted" { to - way * 9.0 } else { from }, to, 2.0, colour);
            canvas.labels.add(Label::new(Rank::Arrow, name, colour, to).beside(way, 7.0));
        }
    }
}
