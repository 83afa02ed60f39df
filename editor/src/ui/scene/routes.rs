//! The ways that bots keep, and why a place cannot be reached.

use std::time::Duration;

use egui::{Context, Pos2, Stroke, Vec2};
use tropism::trace::Explanation;
use tropism_sandbox::Scene;

use super::canvas::Canvas;
use super::labels::{Label, Rank};
use crate::ui::theme;

/// Each answer takes a few searches, so they are not worked out for every frame.
const SECONDS_BETWEEN: f64 = 0.15;
const MAX_ROUTES: usize = 500;

/// The bot, the tick and the pointer.
type Question = (u64, u64, Option<[f32; 2]>);

/// What stands between the selected bot and its goals, and the pointer.
#[derive(Default)]
pub struct Reach {
    /// With the time.
    asked: Option<(Question, f64)>,
    /// By term.
    hindrances: Vec<(String, String)>,
    of_pointer: Option<String>,
}

impl Reach {
    pub fn update(&mut self, ctx: &Context, scene: &Scene, why: Option<&Explanation>, pointer: Option<[f32; 2]>) {
        let Some(why) = why else { return *self = Self::default() };
        let (question, now) = ((why.id, why.tick, pointer), ctx.input(|input| input.time));
        match self.asked {
            Some((asked, _)) if asked == question => return,
            Some((asked, then)) if asked.0 == why.id && now - then < SECONDS_BETWEEN => {
                return ctx.request_repaint_after(Duration::from_secs_f64(SECONDS_BETWEEN));
            }
            _ => self.asked = Some((question, now)),
        }
        let (ground, terms) = (scene.world().ground(), &why.steering.terms);
        let hindrances = terms.iter().filter(|term| term.falls_short).map(|term| {
            // A goal in something solid has already been moved out of it.
            let cause =
                term.goal.zip(term.clearance).and_then(|(goal, radius)| ground.hindrance(why.position, goal, radius));
            (term.formula.name.clone(), cause.map_or("as near as it can get".to_owned(), |cause| cause.to_string()))
        });
        self.hindrances = hindrances.collect();
        let radius = terms
            .iter()
            .find_map(|term| term.clearance)
            .or(scene.body(why.id).map(|body| body.radius()))
            .unwrap_or(0.0);
        self.of_pointer = pointer.and_then(|point| match ground.route(why.position, point, radius) {
            Some(route) => Some(format!("#{} can get here by a way {:.1} long.", why.id, route.length)),
            None => Some(format!(
                "#{} cannot get here, because {}.",
                why.id,
                ground.hindrance(why.position, point, radius)?
            )),
        });
    }

    pub fn of_pointer(&self) -> Option<&str> {
        self.of_pointer.as_deref()
    }

    /// Each term's goal, and its route as a corridor as wide as the room that it keeps.
    pub fn of_selected(&self, canvas: &mut Canvas<'_>, why: &Explanation) {
        for term in why.steering.terms.iter().filter(|term| !term.is_muted && term.vector.is_some()) {
            let (name, colour) = (&term.formula.name, canvas.colour(&term.formula.name));
            let corners = thinned(canvas.path(&term.route));
            let width = 2.0 * canvas.length(term.clearance.unwrap_or(0.0));
            canvas.painter.line(corners.clone(), Stroke::new(width, colour.gamma_multiply(0.14)));
            canvas.painter.line(corners.clone(), Stroke::new(1.6, colour.gamma_multiply(0.8)));
            let Some(goal) = term.goal.map(|goal| canvas.at(goal)) else { continue };
            canvas.painter.circle_stroke(goal, 3.5, (1.4, colour));
            if let Some((&end, (_, cause))) = corners.last().zip(self.hindrances.iter().find(|(term, _)| term == name))
            {
                canvas.dashed(&[end, goal], Stroke::new(1.2, theme::error()));
                canvas.painter.circle_filled(end, 3.0, theme::error());
                canvas.labels.add(
                    Label::new(Rank::Arrow, "falls short", theme::error(), end)
                        .and(cause, theme::text())
                        .beside(Vec2::DOWN, 10.0),
                );
            }
        }
    }
}

pub fn of_all(canvas: &Canvas<'_>, scene: &Scene) {
    for body in scene.bodies().filter(|body| body.is_bot()).take(MAX_ROUTES) {
        let Some(intent) = scene.world().intent(body.id()) else { continue };
        let corners = thinned([body.position()].into_iter().chain(intent.route()).map(|at| canvas.at(at)).collect());
        let colour = if intent.falls_short() { theme::error() } else { theme::accent() };
        canvas.painter.line(corners, Stroke::new(1.0, colour.gamma_multiply(0.25)));
    }
}

/// Points that nearly coincide on screen would make a wide line grow spikes.
fn thinned(mut corners: Vec<Pos2>) -> Vec<Pos2> {
    corners.dedup_by(|a, b| a.distance(*b) < 1.5);
    corners
}
