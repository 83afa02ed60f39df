//! A car's own physics, which takes only a throttle and steering.

use glam::Vec2;

use crate::format::Chassis;
use crate::game::{Game, Handle};
use crate::space::{greater, unit_at};

pub fn work_pedals(game: &mut Game, handle: Handle, chassis: &Chassis, [throttle, steering]: [f32; 2]) {
    let (kind, dt) = (game.kind(handle), game.setup.dt());
    let [top, acceleration, braking, turning_radius, grip] =
        [&kind.speed, &chassis.acceleration, &chassis.braking, &chassis.turning_radius, &chassis.grip]
            .map(|it| game.measure(it, handle));
    let body = &mut game.state.bodies[handle];
    let (speed, slip) = (body.drive.dot(body.facing), body.facing.perp_dot(body.drive));
    let tightest = grip / greater(speed.abs(), 1e-12);
    let turn = (steering * speed / greater(turning_radius, 1e-12)).clamp(-tightest, tightest);
    let push = throttle * if throttle * speed < 0.0 { braking } else { acceleration };
    let speed = (speed * libm::expf(-kind.drag * dt) + push * dt).clamp(-top / 3.0, top);
    body.facing = unit_at(turn * dt).rotate(body.facing).normalize_or(body.facing);
    body.drive = body.facing.rotate(Vec2::new(speed, slip - slip.clamp(-grip * dt, grip * dt)));
}
