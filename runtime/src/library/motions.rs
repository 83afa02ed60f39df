//! The kinds of motion.

use super::Body::Formula;
use super::Part::{Agility, Desired, Nose, Pedals};
use super::{Builtin, Family};

/// Turns `steer`, the combined terms, into a velocity. A vehicle also has `goal`, the destination, and `room`: the top speeds that
/// avoidance allows it forward and backward.
const fn motion(signature: &'static str, doc: &'static str, formula: &'static str) -> Builtin {
    Builtin::new(Family::Motion, signature, doc, Formula(formula))
}

#[rustfmt::skip]
pub(super) static MOTIONS: &[Builtin] = &[
    motion("Heading(speed = 10 * body_radius; turn = 1)", "Moves at `speed` the way the terms point. `turn` is how much of the new direction is blended into the old, such as `PerFrame(0.15)`; when the terms come to zero it stops and keeps its heading.",
        "let wanted = normalize(steer);
         let is_behind = cross(self.heading, wanted) == 0 and dot(self.heading, wanted) < 0 and turn < 1;
         let blend = self.heading * (1 - turn) + (if is_behind then wanted + perpendicular(wanted) * 0.001 else wanted) * turn;
         if length(blend) > 0 then normalize(blend) else self.heading")
        .with(&[(Desired, "normalize(steer) * speed"), (Agility, "if turn < 1 then 2 * speed * turn / dt")]),
    motion("Velocity(max_speed = 10 * body_radius; scale = max_speed; acceleration = nothing)", "The terms times `scale` are the velocity, up to `max_speed`. With `acceleration`, it changes by at most that much a second.",
        "let wanted = limit(steer * scale, max_speed); self.vel + limit(wanted - self.vel, acceleration * dt) ?? wanted")
        .with(&[(Desired, "limit(steer * scale, max_speed)"), (Agility, "acceleration")]),
    motion("Force(max_speed = 10 * body_radius; strength = body_radius / 10; drag = 0)", "The terms times `strength` accelerate it, up to `max_speed`. `drag` slows it by that share of its speed a second.",
        "limit(self.vel * clamp(1 - drag * dt) + steer * strength * dt, max_speed)")
        .with(&[
            (Desired, "limit(self.vel + steer * (if length(steer) > 0.99 then max_speed else strength / 8), max_speed)"),
            (Agility, "strength * max(1, length(steer))"),
        ]),
    motion("Still()", "Stands still.", "(0, 0)"),
    motion("Drive(max_speed = 10 * body_radius; acceleration = max_speed / 2; braking = 2 * acceleration; turning_radius = 4 * body_radius; grip = braking; reverse_speed = max_speed / 4; min_speed = 0)",
        "A vehicle, which goes the way that it faces and turns only as it moves. The terms give the direction, and the share of `max_speed`. `grip` is the most sideways acceleration, so it turns wider at speed. It backs up when that is the way to turn, unless `reverse_speed` is 0 or it has a `min_speed`.",
        "let speed = dot(self.vel, self.facing);
         let slip = cross(self.facing, self.vel);
         let next = speed + pedals.x * (if pedals.x * speed < 0 then braking else acceleration) * dt;
         nose * (if abs(next) < max_speed * 1e-4 then 0 else next) + perpendicular(nose) * approach(slip, 0, grip)")
        .with(&[
            (Desired, "limit(steer, 1) * max_speed"),
            (Agility, "braking"),
            (Nose, "let speed = dot(self.vel, self.facing);
                    let most = grip / max(abs(speed), 1e-12);
                    normalize(rotate(self.facing, clamp(pedals.y * speed / max(turning_radius, 1e-12), -most, most) * dt))"),
            // It cannot drive to a point inside its turning circle. Once it is backing, it keeps on until that is well outside.
            (Pedals, "let speed = dot(self.vel, self.facing);
                let wanted = min(length(steer), 1) * max_speed;
                let angle = if wanted > 0 then atan2(cross(self.facing, steer), dot(self.facing, steer)) else 0;
                let is_backing = speed < -0.001 * max_speed;
                let to = goal - self.pos;
                let bend = (if dot(normalize(to), normalize(steer)) > 0.9 then 2 * abs(cross(self.facing, to)) / dot(to, to)) ?? 0;
                let lock = bend * turning_radius;
                let is_inside = abs(angle) > 0.3 and bend * tightest_turn > (if is_backing or abs(angle) > pi / 2 then 0.8 else 1.05);
                let body = max(self.radius, body_radius / 10);
                let stop = body / 2 + abs(speed) * dt + speed * speed / max(1.6 * braking, 1e-12);
                let swing = stop / max(2 * turning_radius, 1e-12);
                let chord = rotate(self.facing, clamp(angle, -min(swing, 0.6), min(swing, 0.6)));
                let ahead = if exists(wall_distance(self, chord, stop, body * 0.9)) then 0 else room.x ?? max_speed;
                let is_shut = ahead < max_speed * 0.03 and abs(angle) > 0.3;
                let needed = if is_backing or is_shut then stop else stop + turning_radius / 2;
                let behind = if exists(wall_distance(self, -chord, needed, body * 0.9)) or room.y * room.y < 1.2 * braking * (needed - stop) then 0
                    else min(reverse_speed, room.y ?? max_speed);
                let backs = min_speed <= 0 and wanted > 0 and behind > max_speed * 0.02
                    and (is_inside or is_shut or (is_backing and abs(angle) > 0.5));
                let cornering = min(max(sqrt(grip * turning_radius), grip * 0.6 / max(abs(angle), 1e-6)), sqrt(grip * turning_radius / clamp(lock * 1.2, 1e-6, 1)));
                let aim = if backs then -min(behind, max(wanted, max_speed / 10)) else max(min(min_speed, max_speed), min(wanted, cornering, room.x ?? max_speed, if is_shut then 0 else max_speed));
                let push = if (aim - speed) * speed < 0 then braking else acceleration;
                let turn = max(lock, abs(angle) / max(0.3, dt) * turning_radius / max(abs(speed), max_speed * 0.01));
                (clamp((aim - speed) / max(push * (if aim == 0 then dt else max(dt, 0.15)), 1e-12), -1, 1),
                 min(turn, 1) * sign(angle) * (if is_backing then -1 else if is_inside and (min_speed > 0 or reverse_speed <= 0) then 0 else 1))"),
        ]),
];
