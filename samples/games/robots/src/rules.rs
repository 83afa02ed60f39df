use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_tropism::{Body, Bot, BotBundle, Intent, TropismPlugin, TropismSystems, Velocity};

use crate::bots::{behaviours, tags};

pub const PLAYER_SPEED: f32 = 200.0;
pub const HALF_SIZE: Vec2 = Vec2::new(480.0, 320.0);
const RADIUS: f32 = 14.0;
const WAVE_SECONDS: f32 = 10.0;

#[derive(Component)]
pub struct Player;

/// Holding the handle keeps the bundle loaded, and hot reload working.
#[derive(Resource)]
#[cfg_attr(feature = "window", allow(dead_code))]
pub struct Behaviours(pub Handle<BotBundle>);

#[derive(Resource, Debug, Default)]
pub struct Score {
    pub wave: u32,
    pub seconds_touched: f32,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(TropismPlugin::default())
        .init_resource::<Score>()
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, (send_waves, walk, touch).chain().after(TropismSystems::Step));
    #[cfg(feature = "link")]
    app.add_plugins(bevy_tropism::LinkPlugin::new("Robots"));
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(Behaviours(assets.load("bots.tropism")));
    commands.spawn((Player, Body { radius: RADIUS, ..Body::tagged(tags::PLAYER) }));
}

fn send_waves(mut commands: Commands, time: Res<Time>, mut score: ResMut<Score>, old: Query<Entity, With<Bot>>) {
    if time.elapsed_secs() < score.wave as f32 * WAVE_SECONDS {
        return;
    }
    score.wave += 1;
    old.iter().for_each(|chaser| commands.entity(chaser).despawn());
    let count = (3 + score.wave).min(10);
    for index in 0..count {
        commands.spawn((
            Bot::new(if index % 3 == 2 { behaviours::ROBOT } else { behaviours::ZOMBIE }),
            Body { radius: RADIUS, ..Body::tagged(tags::CHASER) },
            Transform::from_translation((Vec2::from_angle(TAU * index as f32 / count as f32) * HALF_SIZE).extend(0.0)),
        ));
    }
}

fn walk(time: Res<Time>, mut bodies: Query<(&mut Transform, &mut Velocity, Option<&Intent>)>) {
    for (mut transform, mut velocity, intent) in &mut bodies {
        velocity.0 = intent.map_or(velocity.0, |intent| intent.velocity);
        let moved = transform.translation.xy() + velocity.0 * time.delta_secs();
        transform.translation = moved.clamp(-HALF_SIZE, HALF_SIZE).extend(0.0);
    }
}

fn touch(
    time: Res<Time>,
    player: Single<&Transform, With<Player>>,
    chasers: Query<&Transform, With<Bot>>,
    mut score: ResMut<Score>,
) {
    if chasers.iter().any(|chaser| (chaser.translation - player.translation).abs().max_element() < 2.0 * RADIUS) {
        score.seconds_touched += time.delta_secs();
    }
}
