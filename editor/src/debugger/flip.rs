//! The search for the nearest value of one param at which a decision goes the other way.

use std::fmt;

use tropism::Param;

/// How far from the present value to look, in spans of the param. Near steps are fine, because a
/// decision can flip and flip back.
const RUNGS: [f32; 16] = [0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 2.0, 4.0, 16.0, 100.0];
const HALVINGS: usize = 24;

/// A change to one param that has been evaluated, and has the effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Flip {
    pub param: Param,
    /// The value that the bot has.
    pub from: f32,
    pub to: f32,
    /// What then happens, as in "`flee` wins".
    pub effect: String,
}

impl Flip {
    /// As a share of the param's range, or of its value if it has no range.
    pub fn size(&self) -> f32 {
        (self.to - self.from).abs() / span(&self.param, self.from)
    }

    pub fn is_out_of_range(&self) -> bool {
        self.param.range.is_some_and(|[low, high]| !(low..=high).contains(&self.to))
    }

    /// Whether the game sets this param for the bot, so that editing the file would not reach it.
    pub fn is_overridden(&self) -> bool {
        self.from != self.param.value
    }
}

impl fmt::Display for Flip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { param: Param { name, is_switch, .. }, from, to, effect } = self;
        match (is_switch, to > from) {
            (true, is_on) => write!(f, "{effect} if `{name}` is {is_on}"),
            (false, true) => write!(f, "{effect} if `{name}` rises from {from} to {to}"),
            (false, false) => write!(f, "{effect} if `{name}` falls from {from} to {to}"),
        }
    }
}

fn span(param: &Param, from: f32) -> f32 {
    let range = param.range.map(|[low, high]| high - low);
    range.into_iter().chain([from.abs()]).find(|&span| span > 0.0).unwrap_or(1.0)
}

/// The value nearest to `from`, to three digits, for which `works` said yes.
pub(super) fn nearest(param: &Param, from: f32, mut works: impl FnMut(f32) -> bool) -> Option<f32> {
    if param.is_switch {
        return Some(f32::from(from == 0.0)).filter(|&other| works(other));
    }
    // A negative speed or range may well flip a decision, but nobody would want it.
    let may_be_negative = from < 0.0 || param.range.is_some_and(|[low, _]| low < 0.0);
    let (floor, span) = (if may_be_negative { f32::MIN } else { 0.0 }, span(param, from));
    let found = [1.0, -1.0].into_iter().filter_map(|way: f32| {
        let mut fails = from;
        for value in RUNGS.map(|rung| (from + way * rung * span).clamp(floor, f32::MAX)) {
            if value != fails && works(value) {
                return Some(narrow(fails, value, span, &mut works));
            }
            fails = value;
        }
        None
    });
    found.min_by(|a, b| (a - from).abs().total_cmp(&(b - from).abs()))
}

fn narrow(mut fails: f32, mut passes: f32, span: f32, works: &mut impl FnMut(f32) -> bool) -> f32 {
    let way = f64::from(passes - fails).signum();
    let grain = |value: f32| 10f64.powf(f64::from(value.abs().max(span / 100.0)).log10().floor() - 2.0);
    for _ in 0..HALVINGS {
        if f64::from((passes - fails).abs()) < grain(passes) / 2.0 {
            break;
        }
        let middle = fails.midpoint(passes);
        *(if works(middle) { &mut passes } else { &mut fails }) = middle;
    }
    let grain = grain(passes);
    let notch = (f64::from(passes) / grain).round();
    // Adding 0 turns -0 into 0.
    let mut round = [-way, 0.0, way].into_iter().map(|step| ((notch + step) * grain) as f32 + 0.0);
    round.find(|&value| f64::from(value - fails) * way > 0.0 && works(value)).unwrap_or(passes)
}
