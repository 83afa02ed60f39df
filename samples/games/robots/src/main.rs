//! Waves of zombies and robots close in on the player. With the feature `window` you play, with the
//! arrow keys. Without it, the player runs laps for a minute, with no display.

#[rustfmt::skip]
mod bots;
mod rules;
#[cfg(feature = "window")]
mod window;

use bevy::prelude::*;

#[cfg(feature = "window")]
fn main() -> AppExit {
    App::new().add_plugins((DefaultPlugins, rules::plugin, window::plugin)).run()
}

#[cfg(not(feature = "window"))]
fn main() -> Result {
    let mut app = headless()?;
    app.add_systems(FixedUpdate, run_laps);
    (0..60 * 64).for_each(|_| app.update());
    println!("{:?}", app.world().resource::<rules::Score>());
    Ok(())
}

/// Once its bundle has loaded. Each update is one tick.
#[cfg(any(test, not(feature = "window")))]
fn headless() -> Result<App> {
    use bevy::asset::LoadState;

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), rules::plugin));
    app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(0));
    loop {
        app.update();
        match app.world().resource::<AssetServer>().load_state(&app.world().resource::<rules::Behaviours>().0) {
            LoadState::Loaded => break,
            LoadState::Failed(error) => return Err(error.into()),
            _ => std::thread::yield_now(),
        }
    }
    app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1));
    Ok(app)
}

#[cfg(not(feature = "window"))]
fn run_laps(time: Res<Time>, mut velocity: Single<&mut bevy_tropism::Velocity, With<rules::Player>>) {
    velocity.0 = Vec2::from_angle(time.elapsed_secs() * 0.9) * rules::PLAYER_SPEED;
}

#[cfg(test)]
mod tests {
    use bevy_tropism::{Bot, Bots};

    use super::*;

    /// The mean distance between chasers, after they have run at a player who stands still.
    fn spread_of_the_pack(separation_weight: Option<f32>) -> f32 {
        let mut app = headless().unwrap();
        (0..2).for_each(|_| app.update());
        let mut world = app.world_mut().resource_mut::<Bots>();
        for name in [bots::behaviours::ZOMBIE, bots::behaviours::ROBOT] {
            let behaviour = world.find_behaviour(name).unwrap();
            separation_weight.inspect(|&it| world.set_param(behaviour, bots::params::SEPARATION_WEIGHT, it).unwrap());
        }
        (0..9 * 64).for_each(|_| app.update());
        assert_eq!(app.world().resource::<Bots>().check_inputs(), []);
        assert!(app.world().resource::<rules::Score>().seconds_touched > 0.0);

        let mut chasers = app.world_mut().query_filtered::<&Transform, With<Bot>>();
        let places: Vec<Vec3> = chasers.iter(app.world()).map(|transform| transform.translation).collect();
        let total: f32 = places.iter().flat_map(|one| places.iter().map(|other| one.distance(*other))).sum();
        total / (places.len() * (places.len() - 1)) as f32
    }

    #[test]
    fn the_pack_reaches_the_player_and_separation_spreads_it() {
        let (blob, ring) = (spread_of_the_pack(Some(0.0)), spread_of_the_pack(None));
        assert!(ring > 40.0 && ring > 2.0 * blob, "{blob} without separation, and {ring} with it");
    }
}
