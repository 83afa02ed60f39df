use bevy::color::palettes::css::{GRAY, LIGHT_GREEN, ORANGE, WHITE};
use bevy::prelude::*;
use bevy_tropism::tropism::record::Options;
use bevy_tropism::{Body, Bot, Bots, ShowReasons, Velocity};

use crate::bots::behaviours;
use crate::rules::{HALF_SIZE, PLAYER_SPEED, Player, Score};

pub fn plugin(app: &mut App) {
    app.world_mut().spawn(Camera2d);
    let ring = Options { max_seconds: 30.0, max_bytes: 16 << 20, ..default() };
    app.world_mut().resource_mut::<Bots>().start_recording(ring);
    app.add_systems(Update, (steer, save_the_last_moments, show_reasons, draw, show_score));
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut velocity: Single<&mut Velocity, With<Player>>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let wish = Vec2::new(axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowDown, KeyCode::ArrowUp));
    velocity.0 = wish.normalize_or_zero() * PLAYER_SPEED;
}

fn save_the_last_moments(keys: Res<ButtonInput<KeyCode>>, mut bots: ResMut<Bots>) {
    if keys.just_pressed(KeyCode::KeyB) {
        match std::fs::write("robots.trec", bots.recording()) {
            Ok(()) => info!("saved the last 30 seconds as robots.trec"),
            Err(error) => error!("cannot write robots.trec: {error}"),
        }
    }
}

/// Of the first of each wave.
fn show_reasons(mut commands: Commands, new: Query<Entity, Added<Bot>>) {
    if let Some(first) = new.iter().next() {
        commands.entity(first).insert(ShowReasons { arrow_length: 60.0 });
    }
}

fn draw(bodies: Query<(&Transform, &Body, Option<&Bot>)>, mut gizmos: Gizmos) {
    gizmos.rect_2d(Vec2::ZERO, 2.0 * HALF_SIZE, GRAY);
    for (transform, body, bot) in &bodies {
        let colour = bot.map_or(WHITE, |bot| if bot.behaviour == behaviours::ROBOT { ORANGE } else { LIGHT_GREEN });
        gizmos.rect_2d(transform.translation.xy(), Vec2::splat(2.0 * body.radius), colour);
    }
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    window.title = format!("Robots: wave {}, touched for {:.1} s", score.wave, score.seconds_touched);
}
