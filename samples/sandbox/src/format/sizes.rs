//! The unit of length. Lengths and speeds that an arena leaves out suit the bodies that its behaviours are written for.

use tropism::Behaviour;
use tropism_text::schema::{Shape, Unit};
use tropism_text::{Fields, Report, quoted};

use super::Setup;
use super::kinds::Lineage;
use super::reader::Reader;

/// What the defaults are written for.
pub const STOCK_RADIUS: f32 = 10.0;
/// A body this many times too large or too small is more likely in another unit than a giant or a gnat.
const FAR_OFF: f32 = 6.0;

/// The middle one, so that a lone giant does not set the scale.
pub fn usual_radius<'b>(behaviours: impl Iterator<Item = &'b Behaviour>) -> f32 {
    let mut radii = Vec::from_iter(behaviours.map(Behaviour::body_radius));
    radii.sort_by(f32::total_cmp);
    radii.get(radii.len().saturating_sub(1) / 2).copied().unwrap_or(STOCK_RADIUS)
}

impl Reader<'_> {
    pub fn scaled(&self, length: f32) -> f32 {
        length * (self.body_radius / STOCK_RADIUS)
    }

    pub fn default(&self, fields: &Fields, name: &str) -> f32 {
        let default = fields.default(name).unwrap_or_default();
        match fields.shape(name) {
            Some(Shape::Formula(Unit::Length | Unit::Speed) | Shape::Number(Unit::Length | Unit::Speed, ..)) => {
                self.scaled(default)
            }
            _ => default,
        }
    }

    /// A plain length or speed.
    pub fn length(&self, fields: &Fields, name: &str) -> f32 {
        if fields.get(name).is_some() { fields.measure(name) } else { self.default(fields, name) }
    }
}

pub fn check(setup: &Setup, lineages: &[Lineage], behaviours: &[Behaviour], report: &Report) {
    let (min, max) = setup.edge.extent();
    let (span, mut warned_of) = ((max - min).max_element(), Vec::new());
    for (kind, lineage) in setup.kinds.iter().zip(lineages) {
        let Some(index) = kind.behaviour else { continue };
        let (name, meant) = (quoted(behaviours[index].name()), behaviours[index].body_radius());
        let Some(radius) = kind.radius.typical(&setup.params).filter(|&it| it > 0.0) else { continue };
        let (subject, is_far_off) = (quoted(&kind.name), radius > meant * FAR_OFF || radius < meant / FAR_OFF);
        let (node, message, hint) = match (lineage.get("radius"), lineage.get("behaviour")) {
            (Some(node), _) if is_far_off => (
                node,
                format!("{subject} has a radius of {radius}, but {name} is written for bodies of {meant}"),
                format!("write `body_radius: {radius}` in {name}, so that its stock lengths and speeds suit"),
            ),
            (None, Some(node)) if meant == STOCK_RADIUS && span < 8.0 * radius => (
                node,
                format!("{subject} has the stock radius of {radius}, in an arena only {span} across"),
                format!("give {name} a `body_radius` in the arena's unit, such as 0.4 for metres"),
            ),
            _ => continue,
        };
        if !warned_of.contains(&index) {
            report.warning(&node.span, message, hint);
            warned_of.push(index);
        }
    }
}
