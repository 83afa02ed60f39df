//! What is written in RON with a capital: terms, curves, sources, shapes and rates.

use super::Body::{Formula, Special};
use super::Part::{Every, Goal, Onward, Remember, RouteTo, Seen};
use super::{Builtin, Family};

/// If its formula mentions `it`, it is summed over each thing in `target`.
const fn steering(signature: &'static str, doc: &'static str, formula: &'static str) -> Builtin {
    Builtin::new(Family::Steering, signature, doc, Formula(formula))
}

const fn score(signature: &'static str, doc: &'static str, formula: &'static str) -> Builtin {
    Builtin::new(Family::Score, signature, doc, Formula(formula))
}

/// Its input is `x`.
const fn curve(signature: &'static str, doc: &'static str, formula: &'static str) -> Builtin {
    Builtin::new(Family::Curve, signature, doc, Formula(formula))
}

/// The compiler opens the loop, and a formula, if there is one, turns the index `i` into the item.
const fn source(signature: &'static str, doc: &'static str, item: &'static str) -> Builtin {
    Builtin::new(Family::Source, signature, doc, if item.is_empty() { Special } else { Formula(item) })
}

/// Gives the place of member `i` of `count`, in spacings, with x forward. With `led`, which is 0 or 1, the first is the leader's.
const fn shape(signature: &'static str, doc: &'static str, formula: &'static str) -> Builtin {
    Builtin::new(Family::Shape, signature, doc, Formula(formula))
}

/// A second ahead, and not less than a few bodies.
const ONWARD: &str = "max(self.speed, self.radius * 10, body_radius / 10)";

#[rustfmt::skip]
pub(super) static STOCK: &[Builtin] = &[
    source("Near(tag: Name; within = nothing; around: Point = self)", "Entities with a tag, other than the bot.", ""),
    source("Disc(radius; count; around: Point = self)", "Pseudo-random points spread evenly over a disc, new at each choice.",
        "around + from_angle(2.39996323 * i + 2 * pi * spin) * (radius * sqrt((i + draw()) / count))"),
    source("Ring(radius; count; around: Point = self; jitter = 0)", "Points evenly round a circle. A `jitter` of 1 moves each at random within its share of it.",
        "around + from_angle(2 * pi * (i + jitter * (draw() - 0.5)) / count) * radius"),
    source("Grid(spacing; size; around: Point = self)", "A square of `size` by `size` points.",
        "let row = floor((i + 0.5) / floor(size)); around + ((i - row * floor(size), row) - (floor(size) - 1, floor(size) - 1) / 2) * spacing"),
    source("Line(from: Point; to: Point; count)", "Points evenly along a line, both ends included.",
        "lerp(from, to, if count < 2 then 0.5 else i / (floor(count) - 1))"),
    source("Slices(path: Path; count)", "Points evenly along a path, up to its end. Each has `.along`, its distance from the start.", ""),
    source("Corners(path: Path)", "A path's own points.", "corner(path, i)"),
    source("Directions(count; spread = 360; ahead: Vector = self.facing)", "Unit vectors fanned over `spread` degrees.",
        "rotate(normalize(ahead), radians(spread) * ((i + 0.5) / floor(count) - 0.5))"),
    source("Numbers(from; to; count)", "Evenly spaced numbers, both ends included.", "lerp(from, to, if count < 2 then 0.5 else i / (floor(count) - 1))"),
    source("Edges(within = nothing; around: Point = self)", "The nearest point of each side of the bounds. Each has `.normal`, pointing inward, and `.gap`, negative outside.", ""),
    source("Walls(within = nothing; around: Point = self)", "The nearest point of each wall and obstacle, with `.normal` and `.gap` likewise.", ""),
    source("Heard(event: Name)", "Where each event of that name that reaches the bot happened, for one step. Each has `.source`, `.team`, `.value` and `.place`.", ""),
    source("Supplied(list: Name)", "The entities that the game lists for this bot under that name.", ""),

    steering("Seek(target: List)", "Straight toward the target.", "direction(self, it)").with(&[(Goal, "it.pos")]),
    steering("Flee(target: List)", "Straight away from the target.", "away(it)").with(&[(Onward, ONWARD)]),
    steering("Arrive(target: List; slow_within = 6 * body_radius; stop_within = slow_within / 50)", "Toward the target, slowing to a stop.",
        "arriving(direction(self, it) * (if it.distance > stop_within then progress(it.distance, 0, slow_within) else 0), it.distance)").with(&[(Goal, "it.pos")]),
    steering("Pursue(target: List; look_ahead = 0.5)", "Toward where the target will be in `look_ahead` seconds, or when the two could meet if that is sooner.",
        "direction(self, lead(it, look_ahead))").with(&[(Goal, "lead(it, look_ahead)")]),
    steering("Evade(target: List; look_ahead = 0.5)", "Away from the stretch that the target will cover in `look_ahead` seconds; sideways if the bot is on it.",
        "let reach = it.vel * look_ahead;
         let nearest = it.pos + reach * clamp(dot(self.pos - it.pos, reach) / max(dot(reach, reach), 1e-12));
         if it.distance == 0 then away(it)
         else if distance(nearest, self) < it.distance * 0.001 then perpendicular(away(it))
         else direction(nearest, self)").with(&[(Onward, ONWARD)]),
    steering("Wander(every = random(0.5, 1.5))", "A random direction, held for `every` seconds.", "held")
        .with(&[(Remember, "random_direction()"), (Every, "every")]),
    steering("Meander(turn_time = 2)", "A direction that drifts smoothly, with a new bend about every `turn_time` seconds.",
        "from_angle(2 * pi * lattice(0) + 2 * noise(age / turn_time) + 5 * noise(age / turn_time / 5))"),
    steering("Separate(target: List; range = target.range)", "Away from each neighbour, fading to nothing at `range`.",
        "away(it) * (max(0, 1 - it.distance / range) ?? 1)"),
    steering("Align(target: List)", "The way that the neighbours are moving, shorter the more they disagree.", "mean(other in target: normalize(other.vel))"),
    steering("Cohere(target: List; range = target.range)", "Toward the middle of the neighbours, at full length from `range` away.",
        "let offset = mean(other in target: other.pos - self.pos); limit(offset / range, 1) ?? normalize(offset)"),
    steering("KeepInside(margin = 6 * body_radius; target: List = edges(margin))", "Inward from each side of the bounds nearer than `margin`, harder the nearer it is.",
        "it.normal * clamp(1 - it.gap / margin)"),
    steering("AvoidWalls(margin = 3 * body_radius; look_ahead = 0.5)", "Out from walls and obstacles nearer than `margin`, and aside from one that it would reach in `look_ahead` seconds, toward the more open side. It never holds the bot back from its route.",
        "let reach = length(self.vel) * look_ahead + margin;
         let open = sum(wall in walls(reach + self.radius): wall.normal * clamp(1 - (wall.gap - self.radius) / reach));
         let aside = perpendicular(self.heading) * (if cross(self.heading, open) < 0 then -1 else 1);
         let urgency = 1 - wall_distance(self, self.heading, reach, self.radius) / reach;
         let push = sum(wall in walls(margin + self.radius): wall.normal * clamp(1 - (wall.gap - self.radius) / margin));
         let swerve = normalize(aside - self.heading * 0.3) * urgency ?? (0, 0);
         let onward = normalize(route_ahead);
         let wanted = limit(push + swerve * clamp(2 - 2 * dot(self.heading, onward)), 1);
         (wanted - onward * min(0, dot(wanted, onward))) * length(route_ahead) ?? limit(push + swerve, 1)"),
    steering("Avoid(target: List; look_ahead = 1; margin = self.radius)", "Sidesteps entities, moving or still, that it would pass within `margin` of in the next `look_ahead` seconds. Head on, both keep to the same hand.",
        "let closing = self.vel - it.vel;
         let soon = clamp(dot(it.offset, closing) / max(dot(closing, closing), 1e-12), 0, look_ahead);
         let miss = closing * soon - it.offset;
         let room = self.radius + it.radius + margin;
         let aside = if length(miss) > room * 0.01 then normalize(miss) else perpendicular(away(it));
         aside * (if length(miss) < room then sqrt(1 - length(miss) / room) * (1 - progress(soon, 0, look_ahead) ^ 2) else 0)"),
    steering("Travel(target: List; clearance = self.radius; slow_within = 2 * body_radius; cost: Curve = nothing; replan_every = 1)",
        "To the target by the cheapest way through the level, slowing to a stop. If it cannot get there, as near as it can. Where the field or layer `cost` is 1, a way counts as twice as long, and so on; it is then weighed again every `replan_every` seconds.",
        "let to_corner = distance(self, route_step) + motion_setting('turning_radius') * motion_setting('grip') / agility / 2;
         arriving(direction(self, route_step) * (if route_length > slow_within / 50 then progress(route_length, 0, slow_within) else 0),
                  if motion_is('Drive') then min(route_length, to_corner) else route_length)")
        .with(&[(RouteTo, "it.pos"), (Goal, "route_place")]),
    // `held` is the index of the point that it makes for. One that looks ahead makes for a place between two, which it pushes along.
    steering("FollowPath(path: Path; reach = 2 * body_radius; repeat: Bool = true; clearance = self.radius; from_start: Bool = false; look_ahead = nothing; side = 0)",
        "From point to point of a path, and round any walls in between. It starts at the nearest point, or with `from_start` at the first. It goes as near as it can to a point that it cannot reach, and carries on. Given another path, it starts afresh. With `look_ahead`, which a vehicle has unless it is 0, it aims that many seconds along the path and `side` to one side of it, and brakes for bends.",
        "let is_open_ended = repeat or held < path.count - 1;
         if foresight(look_ahead) > 0 then
             arriving(direction(self, route_step) * bend_share(path, held, repeat, lead_length(look_ahead, reach), turning_span(reach))
                 * (if is_open_ended or route_length > reach / 2 then 1 else 0), if repeat then 1e9 else route_length + path_left(path, held))
         else if is_open_ended then arriving(direction(self, route_step), 1e9)
         else arriving(direction(self, route_step) * progress(route_length, reach / 4, reach), route_length)")
        .with(&[
            (RouteTo, "if foresight(look_ahead) > 0 then beside_path(path, held, repeat, side, turning_span(reach)) else corner(path, held)"),
            (Goal, "route_place"),
            (Seen, "corner(path, 0) + perpendicular(corner(path, held)) * 0.7"),
            (Remember,
            "let is_new = (distance(seen, corner(path, 0) + perpendicular(corner(path, held)) * 0.7) > max(reach, clearance)) ?? false;
             let first = if from_start then 0 else nearest_corner(path, self);
             let i = min((if not is_new then held) ?? first, path.count - 1);
             let goal = corner(path, i);
             let is_missed = (distance(route_missed, goal) <= reach and route_length <= reach) ?? false;
             let is_there = distance(self, goal) <= max(reach, (1.5 * (clearance - max(0, wall_gap(goal)))) ?? 0) or is_missed;
             let place = (if not is_new then held) ?? (if from_start then 0 else place_along(path, 0, distance_along(path, self), false));
             let lead = lead_length(look_ahead, reach);
             let short = lead - distance(self, beside_path(path, place, repeat, side, turning_span(reach)));
             let further = place_along(path, place, max(short, (if exists(route_missed) and route_length <= lead then lead / 4) ?? 0), repeat);
             if foresight(look_ahead) > 0 then (if short > lead / 2 or exists(route_missed) or can_walk(self, beside_path(path, further, repeat, side, turning_span(reach)), clearance * 0.9) then further else place)
             else if not is_there then i else if i < path.count - 1 then i + 1 else if repeat then 0 else i"),
        ]),
    steering("Formation(target: List; shape: Shape; spacing = self.radius * 3.5; group = 0; clearance = self.radius)",
        "Keeps a place in a formation with all of its team that have the same `target` and `group`. They march to a point, or form on an entity. Where the level leaves no room, they go in file.",
        "let top = motion_setting('scale') ?? top_speed;
         let gap = distance(self, post);
         let closing = min(gap * min(2.5, 0.5 / dt), sqrt(agility * gap) ?? 1e30);
         let keeping = post_velocity + direction(self, post) * (if gap > self.radius / 20 then closing else 0);
         let onward = direction(self, route_step);
         let push = sum(wall in walls(berth): wall.normal * clamp(1 - wall.gap / berth)) * 1.5;
         let walking = normalize(onward + limit(push - onward * dot(push, onward), 1)) * pace;
         arriving(limit((keeping ?? walking) / max(top, 1e-12), 1), (if motion_is('Heading') then gap) ?? 1e9)")
        .with(&[(RouteTo, "it.pos"), (Goal, "post ?? route_place")]),
    steering("FollowLeader(target: List; offset: Vector = (-4 * body_radius, 0); slow_within = 6 * body_radius)", "To a place beside the leader. The x of `offset` is along the leader's heading.",
        "toward_place(it.pos + it.heading * offset.x + perpendicular(it.heading) * offset.y - self.pos, slow_within)")
        .with(&[(Goal, "it.pos + it.heading * offset.x + perpendicular(it.heading) * offset.y")]),
    steering("Interpose(target: List; protect: Point; share = 0.5; slow_within = 4 * body_radius)", "To the place that is `share` of the way from what it protects to the target.",
        "toward_place(lerp(protect, it.pos, share) - self.pos, slow_within)").with(&[(Goal, "lerp(protect, it.pos, share)")]),
    steering("Hide(from: Point; behind: List; gap = self.radius * 2; slow_within = 4 * body_radius)", "To the nearest place that puts one of the `behind` entities between the bot and the threat.",
        "let best = min(cover in behind: distance(self, cover.pos + direction(from, cover) * (cover.radius + gap)));
         toward_place(mean(cover in behind: let spot = cover.pos + direction(from, cover) * (cover.radius + gap);
                                     if distance(self, spot) == best then spot - self.pos), slow_within)").with(&[(Onward, ONWARD)]),
    steering("Orbit(target: List; radius; clockwise: Bool = true)", "Round the target at a distance. Clockwise is as seen with y pointing down.",
        "normalize(perpendicular(away(it)) * (if clockwise then 1 else -1) + away(it) * clamp(4 * (1 - it.distance / max(radius, 1e-6)), -4, 4))").with(&[(Onward, ONWARD)]),
    steering("Climb(field: Curve; step = body_radius)", "Up the slope of a field or a layer, measured `step` to each side, slowing to a stop at the top. Give it a negative weight to go down.",
        "let here = field(self.pos);
         let ahead = (field(self.pos + (step, 0)) - here, field(self.pos + (0, step)) - here);
         let behind = (here - field(self.pos - (step, 0)), here - field(self.pos - (0, step)));
         let steepness = length((abs(ahead.x) + abs(behind.x), abs(ahead.y) + abs(behind.y)));
         if steepness > 0 then (ahead + behind) / steepness else (0, 0)").with(&[(Onward, ONWARD)]),
    steering("Push(vector: Vector)", "Any vector, for when a formula needs a `weight`, a `when` or `danger`.", "vector"),
    steering("Each(target: List; vector: Vector)", "A formula of `it`, summed over each thing in the target.", "if exists(it) then vector"),

    score("Around(target: List; curve: Curve; weight = 1; at: Point = it)", "The curve of the distance to each thing in the target, summed.",
        "weight * sum(thing in target: curve(distance(at, thing)))"),
    score("FromNearest(target: List; curve: Curve; weight = 1; at: Point = it)", "The curve of the distance to the nearest thing in the target.",
        "weight * curve(min(thing in target: distance(at, thing)))"),
    score("FromEdge(curve: Curve; weight = 1; at: Point = it)", "The curve of the distance inside the bounds.", "weight * curve(edge_distance(at))"),
    score("FromWalls(curve: Curve; weight = 1; at: Point = it)", "The curve of the distance to the nearest wall or obstacle.",
        "weight * curve(wall_gap(at))"),
    score("Along(from: Point; to: Point; curve: Curve; weight = 1; at: Point = it)", "The curve of the progress from one place (0) to another (1).",
        "weight * curve(dot(at - from, to - from) / max(dot(to - from, to - from), 1e-12))"),
    score("Response(value; curve: Curve; weight = 1)", "The curve of any number.", "weight * curve(value)"),

    curve("Linear(from = 0; to = 1)", "0 at `from`, straight to 1 at `to`. Swap them to make it fall.", "progress(x, from, to)"),
    curve("Power(exponent; from = 0; to = 1)", "Like `Linear`, raised to a power: above 1 it starts slowly.", "progress(x, from, to) ^ exponent"),
    curve("Logistic(middle; width)", "An S from 0 to 1 that does most of its rising over `width`. A negative width falls.", "1 / (1 + exp((middle - x) * 6 / width))"),
    curve("Bell(middle; width)", "1 at `middle`, and a half at `width` to either side.", "exp(-0.69314718 * ((x - middle) / width) ^ 2)"),
    curve("Step(at; below = 0; above = 1)", "One value below `at`, and another from there on.", "if x < at then below else above"),

    shape("Line()", "Side by side.", "(0, ceil(i / 2) * (if i % 2 == 0 then -1 else 1))"),
    shape("Column(abreast = 1)", "One behind another, in ranks of `abreast`.",
        "let across = max(1, floor(abreast)); (-floor((i + 0.5) / across), (i - across * floor((i + 0.5) / across)) - (across - 1) / 2 * (1 - led))"),
    shape("Wedge(spread = 90)", "A V with its point forward, and `spread` degrees between its arms.",
        "from_angle(pi + radians(spread) / 2 * (if i % 2 == 0 then -1 else 1)) * ceil(i / 2)"),
    shape("Ring(radius = nothing)", "A circle round the target, as small as fits unless `radius` is given.",
        "let others = max(1, count - led); from_angle(2 * pi * (i - led) / others) * (radius / spacing ?? (if others < 2 then led else max(led, 0.5 / sin(pi / others))))"),

    Builtin::new(Family::Rate, "PerFrame(share)", "A chance or blend for one 60 Hz frame.", Formula("per_frame(share)")),
    Builtin::new(Family::Rate, "PerSecond(share)", "A chance or blend for one second.", Formula("per_second(share)")),
];
