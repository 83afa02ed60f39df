//! The names and functions of formulas. A param with no kind is a number.

use super::Body::{self, Formula, Special};
use super::{Builtin, Family, Shape};
use crate::graph::{Binary, Native, Unary, Uniform};
use crate::signature::Type;
use crate::terrain::Blocks;

const fn constant(name: &'static str, doc: &'static str, body: Body) -> Builtin {
    Builtin::new(Family::Constant, name, doc, body)
}

const fn function(signature: &'static str, doc: &'static str, body: Body) -> Builtin {
    Builtin::new(Family::Function, signature, doc, body)
}

const fn native(native: Native, kind: Type, first: usize) -> Body {
    Body::Native(native, Shape { kind, first, is_optional: false })
}

const fn optional(native: Native, kind: Type, first: usize) -> Body {
    Body::Native(native, Shape { kind, first, is_optional: true })
}

#[rustfmt::skip]
pub(super) static FUNCTIONS: &[Builtin] = &[
    constant("self", "The bot itself.", Special),
    constant("time", "Seconds since the world began.", Body::Uniform(Uniform::Time)),
    constant("dt", "Seconds since the bot last thought: usually the length of a step.", Special),
    constant("age", "Seconds since the bot spawned.", Special),
    constant("state", "The name of the bot's state, the innermost in full. `state == 'fight'` also holds in any state inside `fight`, and can name a track's state.", Special),
    constant("state_time", "Seconds since it entered that state. In a state's own `when`, `weight`, `until` and `fails_when`, it is of that level.", Special),
    constant("order", "The name of the order that it is to carry out now, as in `order == 'go'`. Its values follow a dot: `order.place`.", Special),
    constant("route_left", "The length that was left of its `Travel` or `FollowPath` route when it last moved; nothing if it had none.", Special),
    constant("falls_short", "Whether that route ends short of its goal, which cannot be reached.", Special),
    constant("has_settled", "Whether, when it last moved, it had come to rest short of its destination because others are there. In a `Formation`, whether all had come to rest at its end.", Special),
    constant("body_radius", "The behaviour's `body_radius`.", Special),
    constant("route_ahead", "", Special),
    constant("pi", "Half a turn, in radians.", Formula("3.14159265")),
    constant("bounds_min", "The lowest corner of the bounds; nothing if there are none.", Formula("if bounded then (min_x, min_y)")),
    constant("bounds_max", "The highest corner of the bounds.", Formula("if bounded then (max_x, max_y)")),
    constant("bounds_center", "The middle of the bounds.", Formula("(bounds_min + bounds_max) / 2")),
    constant("bounded", "", Formula("is_box + is_circle > 0")),
    constant("is_box", "", Body::Uniform(Uniform::IsBox)),
    constant("is_circle", "", Body::Uniform(Uniform::IsCircle)),
    constant("min_x", "", Body::Uniform(Uniform::MinX)),
    constant("min_y", "", Body::Uniform(Uniform::MinY)),
    constant("max_x", "", Body::Uniform(Uniform::MaxX)),
    constant("max_y", "", Body::Uniform(Uniform::MaxY)),

    function("min(a; b)", "The lowest of two or more numbers.", Body::Binary(Binary::Min)),
    function("max(a; b)", "The highest of two or more numbers.", Body::Binary(Binary::Max)),
    function("clamp(x; low = 0; high = 1)", "`x`, kept between `low` and `high`.", Formula("min(max(x, low), high)")),
    function("abs(x)", "`x` without its sign.", Body::Unary(Unary::Abs)),
    function("sign(x)", "-1, 0 or 1.", Formula("if x > 0 then 1 else if x < 0 then -1 else 0")),
    function("floor(x)", "Rounds down.", Body::Unary(Unary::Floor)),
    function("ceil(x)", "Rounds up.", Formula("-floor(-x)")),
    function("round(x)", "Rounds to the nearest whole number, halves upward.", Formula("floor(x + 0.5)")),
    function("sqrt(x)", "The square root.", Body::Unary(Unary::Sqrt)),
    function("exp(x)", "e to the power `x`.", Body::Unary(Unary::Exp)),
    function("log(x)", "The natural logarithm.", Body::Unary(Unary::Log)),
    function("sin(angle)", "The sine of an angle in radians.", Body::Unary(Unary::Sin)),
    function("cos(angle)", "The cosine of an angle in radians.", Body::Unary(Unary::Cos)),
    function("atan2(y; x)", "The angle of (x, y) in radians.", Body::Binary(Binary::Atan2)),
    function("radians(degrees)", "Degrees as radians.", Formula("degrees * (pi / 180)")),
    function("lerp(from: Amount; to: Amount; share)", "The number or vector that is `share` of the way from one to the other.", Formula("from + (to - from) * share")),
    function("progress(x; from; to)", "0 when `x` is at `from`, rising to 1 at `to`, and flat outside them.",
        Formula("if from == to then (if x < to then 0 else 1) else clamp((x - from) / (to - from))")),
    function("smoothstep(x; from; to)", "Like `progress`, but eased at both ends.", Formula("let t = progress(x, from, to); t * t * (3 - 2 * t)")),
    function("exists(x: Any)", "Whether `x` is something rather than nothing.", Special),

    function("ramp(seconds)", "0 at spawn, rising to 1 after that many seconds of life.", Formula("if age < seconds then age / seconds else 1")),
    function("approach(value; goal; rate)", "`value`, moved toward `goal` at `rate` a second. For memories that build and fade.",
        Formula("value + clamp(goal - value, -rate * dt, rate * dt)")),
    function("per_frame(share)", "A chance or blend for one 60 Hz frame, converted for this step.", Formula("1 - (1 - clamp(share)) ^ (dt * 60)")),
    function("per_second(share)", "A chance or blend for one second, converted for this step.", Formula("1 - (1 - clamp(share)) ^ dt")),
    function("since(name: Any)", "Seconds since a memory was set or an action fired; a billion if it never was.", Special),
    function("prev(memory: Any)", "What a memory held before this step. It breaks a cycle.", Special),

    function("random(low = 0; high = 1)", "A number between the two, all equally likely.", Formula("low + (high - low) * draw()")),
    function("chance(share)", "True that share of the time.", Formula("roll() < share")),
    function("random_direction()", "A unit vector, all ways equally likely.", Formula("from_angle(2 * pi * draw())")),
    function("noise(x)", "A number from -1 to 1 that drifts smoothly as `x` grows, about one swing for each 1. Each bot has its own.",
        Formula("let i = floor(x); 2 * lerp(lattice(i), lattice(i + 1), smoothstep(x - i, 0, 1)) - 1")),
    function("draw()", "", Special),
    function("roll()", "", Special),
    function("lattice(i)", "", Special),

    function("length(v: Any)", "The length of a vector or a path.", Special),
    function("normalize(v: Vector)", "The same direction with length 1. Zero stays zero.", Special),
    function("limit(v: Vector; most)", "The vector, shortened if it is longer than `most`.",
        Formula("if length(v) > most then normalize(v) * max(most, 0) else v")),
    function("dot(a: Vector; b: Vector)", "How far two vectors agree: for unit vectors, 1 if alike and -1 if opposite.", Formula("a.x * b.x + a.y * b.y")),
    function("cross(a: Vector; b: Vector)", "Positive if `b` is turned from `a` the way angles grow.", Formula("a.x * b.y - a.y * b.x")),
    function("perpendicular(v: Vector)", "The vector turned a quarter turn.", Formula("(-v.y, v.x)")),
    function("rotate(v: Vector; angle)", "The vector turned by an angle in radians.", Formula("v * cos(angle) + perpendicular(v) * sin(angle)")),
    function("angle(v: Vector)", "Its angle in radians, growing from +x toward +y.", Formula("atan2(v.y, v.x)")),
    function("angle_between(a: Vector; b: Vector)", "The angle between two vectors, from 0 to pi.", Formula("abs(atan2(cross(a, b), dot(a, b)))")),
    function("turn_toward(from: Vector; to: Vector; rate)", "`from`, turned toward `to` at `rate` degrees a second. For a `facing` that does not snap.",
        Formula("let most = radians(rate) * dt; if length(to) > 0 then rotate(from, clamp(atan2(cross(from, to), dot(from, to)), -most, most)) else from")),
    function("from_angle(angle)", "The unit vector at an angle in radians.", Formula("(cos(angle), sin(angle))")),
    function("distance(a: Any; b: Any)", "The distance between two points or entities, or from one to a path.", Special),
    function("direction(from: Point; to: Point)", "The unit vector from one to the other; zero if they coincide.", Formula("normalize(to - from)")),
    function("away(from: Thing)", "The unit vector from it to the bot. If they coincide, a direction fixed for the pair.", Special),
    function("line_distance(point: Point; a: Point; b: Point)", "The distance from a point to the stretch between `a` and `b`.",
        Formula("let ab = b - a; distance(point, a + ab * clamp(dot(point - a, ab) / max(dot(ab, ab), 1e-12)))")),
    function("mirror(point: Point; on: Point; normal: Vector)", "The point reflected in a wall. Aim there to hit the point off the wall.",
        Formula("point - normal * (2 * dot(point - on, normal))")),
    function("intercept(target: Entity; speed; from: Point = self)", "Where to aim a shot of that speed so that it meets the target, if that keeps its velocity; nothing if it is too slow to.",
        Formula("let offset = target.pos - from;
                 let ahead = dot(offset, target.vel);
                 let square = ahead * ahead + (speed * speed - dot(target.vel, target.vel)) * dot(offset, offset);
                 let closing = sqrt(max(square, 0)) - ahead;
                 if length(offset) == 0 then target.pos else if square >= 0 and closing > 0 then target.pos + target.vel * (dot(offset, offset) / closing)")),
    function("has_tag(entity: Entity; tag: Name)", "Whether an entity has a tag.", Special),

    function("edge_distance(point: Point)", "How far inside the bounds a point is: negative outside, and nothing if there are none.",
        Formula("if is_box > 0 then min(point.x - min_x, max_x - point.x, point.y - min_y, max_y - point.y)
                 else (max_x - min_x) / 2 - distance(bounds_center, point)")),
    function("line_of_sight(from: Point; to: Point; margin = 0)", "Whether nothing that blocks sight lies between, or within `margin` of the line.", native(Native::Clear(Blocks::SIGHT), Type::Bool, 0)),
    function("line_of_fire(from: Point; to: Point; margin = 0)", "The same for what blocks shots.", native(Native::Clear(Blocks::SHOTS), Type::Bool, 0)),
    function("can_walk(from: Point; to: Point; margin = self.radius)", "The same for what blocks walking.", native(Native::Clear(Blocks::WALKING), Type::Bool, 0)),
    function("wall_gap(point: Point)", "", optional(Native::WallGap, Type::Number, 1)),
    function("reachable(to: Point; clearance = self.radius)", "Whether the bot can get there round the walls, inside the bounds.",
        Formula("exists(travel_distance(self, to, clearance))")),
    function("open_place(point: Point; clearance = self.radius)", "The point, or if it is in a wall or out of bounds, the nearest place that is `clearance` from them all.",
        native(Native::OpenPlace, Type::Vector, 0)),
    function("travel_distance(from: Point; to: Point; clearance = self.radius)", "The length of the way round the walls; nothing if there is none. It searches each time, where `route_left` is free.",
        optional(Native::Route, Type::Number, 3)),
    function("next_step(from: Point; to: Point; clearance = self.radius)", "The first corner of that way, or `to` if it is straight.",
        optional(Native::Route, Type::Vector, 1)),
    function("wall_distance(from: Point; direction: Vector; length; margin = 0)", "How far it is to a wall that way; nothing if there is none within `length`.",
        optional(Native::Cast, Type::Number, 1)),
    function("wall_normal(from: Point; direction: Vector; length; margin = 0)", "The unit vector straight out of that wall, where it would be met.",
        optional(Native::Cast, Type::Vector, 2)),

    function("path(a: Point; b: Point)", "A path through two to five points.", Special),
    function("bounce(from: Point; direction: Vector; length; bounces = 1; radius = 0; tag: Name = nothing)",
        "The path of a ball of that radius, off the bounds, the walls and entities with the tag. It ends at `length`, or at the hit after its last bounce (up to 3).", Special),
    function("point_along(path: Path; distance)", "The point that far along a path, or its end.", native(Native::PathPoint, Type::Vector, 0)),
    function("distance_along(path: Path; point: Point)", "How far along a path it comes nearest to a point.", native(Native::PathNearest, Type::Number, 2)),
    function("nearest_point(path: Path; point: Point)", "Where a path comes nearest to a point.", native(Native::PathNearest, Type::Vector, 0)),
    function("corner(path: Path; index)", "One of a path's points, counted from 0.", native(Native::PathCorner, Type::Vector, 0)),
    function("crosses(path: Path; a: Point; b: Point)", "Whether a path crosses the stretch between `a` and `b`.", native(Native::PathCrosses, Type::Bool, 0)),
    function("nearest_corner(path: Path; point: Point)", "", native(Native::PathNearest, Type::Number, 3)),
    function("place_along(path: Path; place; distance; repeat: Bool)", "", native(Native::PathOnward, Type::Number, 0)),
    function("spot_along(path: Path; place; distance; repeat: Bool)", "", native(Native::PathOnward, Type::Vector, 1)),
    function("path_left(path: Path; place)", "", Formula("path.length - distance_along(path, spot_along(path, place, 0, false))")),
    function("beside_path(path: Path; place; repeat: Bool; side; span)", "", Formula(
        "spot_along(path, place, 0, repeat)
            + (if side == 0 then (0, 0) else perpendicular(direction(spot_along(path, place, -span, repeat), spot_along(path, place, span, repeat))) * side)")),
    function("foresight(look_ahead: Any)", "", Formula("look_ahead ?? (if motion_is('Drive') then 0.6 else 0)")),
    constant("tightest_turn", "", Formula("max(motion_setting('turning_radius'), motion_setting('min_speed') * motion_setting('min_speed') / max(motion_setting('grip'), 1e-12))")),
    function("turning_span(reach)", "", Formula("max(reach, tightest_turn * 1.5 ?? 0)")),
    function("lead_length(look_ahead: Any; reach)", "", Formula("max(turning_span(reach), self.speed * foresight(look_ahead))")),
    // The share of its top speed from which it can still brake for each bend. `place` is `lead` ahead of the bot.
    function("bend_share(path: Path; place; repeat: Bool; lead; span)", "", Formula(
        "let far = top_speed * top_speed / (2 * agility) + span;
         let safe = min(along in numbers(0, far, clamp(3 * far / span, 2, 48) ?? 0):
             let here = spot_along(path, place, along - lead, repeat);
             let before = direction(spot_along(path, place, along - lead - span, repeat), here);
             let after = direction(here, spot_along(path, place, along - lead + span, repeat));
             if length(before) * length(after) > 0 then
                 sqrt((motion_setting('grip') ?? agility) * 0.9 * span / max(length(after - before), 1e-6) + 1.6 * agility * max(0, along - span / 2)));
         min(1, safe / max(top_speed, 1e-12)) ?? 1")),

    constant("top_speed", "", Formula("motion_setting('max_speed') ?? motion_setting('speed') ?? 0")),
    constant("agility", "", Formula("motion_setting('braking') ?? motion_setting('acceleration') ?? motion_setting('strength')")),
    function("motion_is(kind: Name)", "", Special),
    function("motion_setting(name: Name)", "", Special),
    // What a term gives so that the bot comes to rest `left` away. `pull` is the share of its top speed that it wants.
    function("arriving(pull: Vector; left)", "", Formula(
        "let strength = motion_setting('strength');
         let wanted = limit(pull * motion_setting('max_speed'), min(sqrt(strength * left), left * 2));
         if motion_is('Force') then limit((wanted - self.vel + self.vel * motion_setting('drag') * 0.125) / max(strength * max(0.125, dt), 1e-12), 1)
         else if motion_is('Heading') then (if left * 1.9 > motion_setting('speed') * dt then pull else (0, 0))
         else if motion_is('Drive') then limit(pull, sqrt(agility * left) / max(top_speed, 1e-12))
         else limit(pull, sqrt(motion_setting('acceleration') * left) / max(motion_setting('scale'), 1e-12)) ?? pull")),
    function("toward_place(offset: Vector; slow_within)", "", Formula("arriving(limit(offset / slow_within, 1), length(offset))")),
    function("lead(target: Entity; look_ahead)", "",
        Formula("let closing = max(self.speed, target.speed) + max(0, dot(target.vel, direction(target, self)));
                 target.pos + target.vel * min(look_ahead, target.distance / max(closing, 1e-12))")),

    function("running(outcome_of: Any)", "Whether an action that `takes_time` has fired and is not yet over.", Special),
    function("succeeded(outcome_of: Any)", "Whether an action or a state last ended well. It is false again once that starts anew.", Special),
    function("failed(outcome_of: Any)", "Whether it last failed, or was refused, cancelled, timed out or interrupted.", Special),
    function("holds(claim: Any)", "Whether the bot holds a claim.", Special),
    function("claimed(claim: Any)", "What it holds the claim on, or nothing.", Special),
    function("holders(claim: Any; on: Thing = nothing)", "How many other bots hold a claim on something: by default, on what its `on` gives now.", Special),
];
