//! The lane of edits, bookmarks, faults and breakpoints.

use std::collections::BTreeSet;

use egui::{Color32, Painter, Pos2, Rangef, Shape, Stroke, pos2};

use super::axis::Axis;
use super::clock;
use crate::session::{Marker, MarkerKind, TimeCommand, Timeline};
use crate::ui::theme;

/// A pointer this many points from a marker is on it.
const REACH: f32 = 5.0;
const MOST_DESCRIBED: usize = 5;

fn colour(kind: MarkerKind) -> Color32 {
    match kind {
        MarkerKind::Fault | MarkerKind::Difference => theme::warning(),
        MarkerKind::Mismatch | MarkerKind::Breakpoint => theme::error(),
        MarkerKind::Edit => theme::builtin(),
        MarkerKind::Bookmark => theme::accent(),
    }
}

/// Each kind has its own outline, so that colour is not the only clue.
fn outline(kind: MarkerKind) -> &'static [(f32, f32)] {
    match kind {
        MarkerKind::Fault => &[(0.0, -4.5), (5.0, 4.0), (-5.0, 4.0)],
        MarkerKind::Mismatch => &[(-1.5, -5.0), (1.5, -5.0), (1.5, 5.0), (-1.5, 5.0)],
        MarkerKind::Edit => &[(-3.5, -3.5), (3.5, -3.5), (3.5, 3.5), (-3.5, 3.5)],
        MarkerKind::Breakpoint => {
            &[(-1.8, -4.3), (1.8, -4.3), (4.3, -1.8), (4.3, 1.8), (1.8, 4.3), (-1.8, 4.3), (-4.3, 1.8), (-4.3, -1.8)]
        }
        MarkerKind::Bookmark => &[(-4.0, -5.0), (4.0, -5.0), (4.0, 1.5), (0.0, 5.5), (-4.0, 1.5)],
        MarkerKind::Difference => &[(0.0, -6.0), (6.0, 0.0), (0.0, 6.0), (-6.0, 0.0)],
    }
}

/// Faults and breakpoints of other bots than the `selected` one are dimmed. Returns those under the
/// pointer, the one on top first.
pub fn paint<'a>(
    painter: &Painter,
    axis: &Axis,
    rows: Rangef,
    markers: &'a [Marker],
    selected: Option<u64>,
    pointer: Option<Pos2>,
) -> Vec<&'a Marker> {
    let is_lit =
        |marker: &Marker| marker.kind == MarkerKind::Difference || marker.bot.is_none() || marker.bot == selected;
    let mut shown: Vec<_> = markers.iter().filter_map(|marker| Some((marker, axis.span(&marker.ticks)?))).collect();
    shown.sort_by_key(|(marker, _)| (is_lit(marker), marker.kind));
    let (mut pointed, mut taken, y) = (Vec::new(), BTreeSet::new(), rows.center());
    for (marker, span) in shown {
        let gap = pointer.filter(|at| rows.expand(2.0).contains(at.y)).map(|at| (at.x - span.clamp(at.x)).abs());
        pointed.extend(
            gap.filter(|&gap| gap < REACH).map(|_| (marker, pointer.is_some_and(|at| at.x > span.min + REACH))),
        );
        if !taken.insert((is_lit(marker), marker.kind, (span.min / 3.0) as i32, (span.max / 3.0) as i32)) {
            continue;
        }
        let ink =
            if is_lit(marker) { colour(marker.kind) } else { theme::raised().lerp_to_gamma(colour(marker.kind), 0.35) };
        if span.span() > REACH {
            painter.hline(span, y + 3.0, (2.0, ink));
        }
        let corners = outline(marker.kind).iter().map(|&(right, down)| pos2(span.min + right, y + down)).collect();
        painter.add(Shape::convex_polygon(corners, ink, Stroke::new(0.5, theme::void())));
    }
    // A marker's head comes before another's tail.
    pointed.reverse();
    pointed.sort_by_key(|&(_, is_on_tail)| is_on_tail);
    pointed.into_iter().map(|(marker, _)| marker).collect()
}

pub fn describe(timeline: &Timeline, markers: &[&Marker]) -> Vec<String> {
    let line = |marker: &&Marker| format!("{}  {}", clock(timeline, marker.ticks.start), marker.label);
    let more = (markers.len() > MOST_DESCRIBED).then(|| format!("and {} more", markers.len() - MOST_DESCRIBED));
    markers.iter().take(MOST_DESCRIBED).map(line).chain(more).collect()
}

pub fn visit(marker: &Marker) -> TimeCommand {
    let tick = marker.ticks.start;
    marker.bot.map_or(TimeCommand::Seek(tick), |bot| TimeCommand::Visit { tick, bot })
}
