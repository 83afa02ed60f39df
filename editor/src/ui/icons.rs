//! Small pictures, drawn rather than taken from a font.

use egui::{Color32, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

use super::theme;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Play,
    Pause,
    StepForward,
    StepBack,
    Restart,
    Dice,
    Close,
    Plus,
    Pencil,
    Folded,
    Unfolded,
    Logo,
}

impl Icon {
    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let points = |offsets: &[(f32, f32)]| offsets.iter().map(|&(x, y)| centre + vec2(x, y)).collect::<Vec<_>>();
        let solid =
            |offsets: &[(f32, f32)]| _ = painter.add(Shape::convex_polygon(points(offsets), colour, Stroke::NONE));
        let line = |offsets: &[(f32, f32)], width: f32| _ = painter.line(points(offsets), Stroke::new(width, colour));
        match self {
            Self::Play => solid(&[(-4.0, -6.0), (6.0, 0.0), (-4.0, 6.0)]),
            Self::Pause => [-3.0, 3.0].into_iter().for_each(|x| line(&[(x, -5.5), (x, 5.5)], 3.0)),
            Self::StepForward | Self::StepBack => {
                let way = if self == Self::StepForward { 1.0 } else { -1.0 };
                solid(&[(-5.0 * way, -5.0 * way), (2.5 * way, 0.0), (-5.0 * way, 5.0 * way)]);
                line(&[(4.0 * way, -5.0), (4.0 * way, 5.0)], 2.0);
            }
            Self::Restart => {
                let arc = (0..=20).map(|at| centre + Vec2::angled(-2.3 + at as f32 * 0.26) * 5.2).collect();
                painter.line(arc, Stroke::new(1.6, colour));
                solid(&[(-6.2, -7.0), (-1.0, -1.8), (-6.2, -1.8)]);
            }
            Self::Dice => {
                let face = Rect::from_center_size(centre, Vec2::splat(13.0));
                painter.rect_stroke(face, 3.0, Stroke::new(1.3, colour), egui::StrokeKind::Inside);
                for along in [-2.6, 0.0, 2.6] {
                    painter.circle_filled(centre + Vec2::splat(along), 1.1, colour);
                }
            }
            Self::Close => [-4.0, 4.0].into_iter().for_each(|y| line(&[(-4.0, y), (4.0, -y)], 1.4)),
            Self::Plus => [(4.5, 0.0), (0.0, 4.5)].into_iter().for_each(|(x, y)| line(&[(-x, -y), (x, y)], 1.4)),
            Self::Pencil => {
                line(&[(-1.8, 1.8), (4.2, -4.2)], 3.0);
                solid(&[(-5.0, 5.0), (-3.8, 1.4), (-1.4, 3.8)]);
            }
            Self::Folded => line(&[(-1.5, -3.5), (2.0, 0.0), (-1.5, 3.5)], 1.3),
            Self::Unfolded => line(&[(-3.5, -1.5), (0.0, 2.0), (3.5, -1.5)], 1.3),
            Self::Logo => {
                line(&[(-6.0, 8.0), (-6.0, 4.0), (-5.0, 0.8), (-3.0, -1.8), (0.0, -3.6)], 2.4);
                painter.circle_filled(centre + vec2(5.5, -5.5), 3.2, theme::warning());
            }
        }
    }

    /// One that fits in a row of a list.
    pub fn small_button(self, ui: &mut Ui, name: &str) -> Response {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(19.0), Sense::click());
        let is_lit = response.hovered() || response.has_focus();
        if is_lit {
            ui.painter().rect_filled(rect, 4.0, theme::hover());
        }
        self.paint(ui.painter(), rect.center(), if is_lit { theme::bright() } else { theme::faint() });
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
        response.on_hover_text(name)
    }

    /// `name` is for screen readers and the tooltip, which also gives the `key`.
    pub fn button(self, ui: &mut Ui, name: &str, key: &str) -> Response {
        let is_main = matches!(self, Self::Play | Self::Pause);
        let (rect, response) = ui.allocate_exact_size(vec2(if is_main { 38.0 } else { 26.0 }, 26.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
        let is_lit = response.hovered() || response.has_focus();
        let (fill, ink) = match (is_main, is_lit) {
            (true, true) => (theme::bright(), theme::void()),
            (true, false) => (theme::accent(), theme::void()),
            (false, true) => (theme::hover(), theme::bright()),
            (false, false) => (Color32::TRANSPARENT, theme::text()),
        };
        ui.painter().rect_filled(rect, 5.0, fill);
        self.paint(ui.painter(), rect.center(), ink);
        response.on_hover_text(if key.is_empty() { name.to_owned() } else { format!("{name}  ({key})") })
    }
}
