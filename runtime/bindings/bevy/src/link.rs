//! The link to the editor. Needs the feature `link`.

use bevy::prelude::*;
use tropism_link::{Link, Status};

use crate::Bots;

/// Links the game to the editor. While the editor is paused, so is `Time<Virtual>`.
#[derive(Clone, Debug)]
pub struct LinkPlugin {
    /// What the editor calls the game.
    pub name: String,
    /// The one that the editor shows. Without it, the environment variable `TROPISM_LINK` is used, and
    /// without that the link is off.
    pub key: Option<String>,
    /// Whether to honour the editor's pause, step and breakpoints.
    pub may_pause: bool,
}

impl LinkPlugin {
    /// With its key from the environment.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), key: None, may_pause: true }
    }
}

#[derive(Resource)]
struct Linked {
    link: Link,
    may_pause: bool,
    /// Whether it was the link that paused time, rather than the game.
    has_paused: bool,
    status: Status,
}

impl Plugin for LinkPlugin {
    fn build(&self, app: &mut App) {
        match self.key.as_ref().map_or_else(|| Link::from_env(&self.name), |key| Link::new(&self.name, key)) {
            Ok(link) => {
                let linked = Linked { link, may_pause: self.may_pause, has_paused: false, status: Status::Off };
                app.insert_resource(linked).add_systems(PreUpdate, update.after(crate::asset::take_in));
            }
            Err(error) => error!("{error}"),
        }
    }
}

fn update(
    mut linked: ResMut<Linked>,
    mut bots: ResMut<Bots>,
    mut time: ResMut<Time<Virtual>>,
    fixed: Res<Time<Fixed>>,
) {
    let Linked { link, may_pause, has_paused, status } = &mut *linked;
    let runs = link.update(&mut bots);
    if std::mem::replace(status, link.status()) != *status {
        info!("{status}");
    }
    if *may_pause && link.is_paused() {
        *has_paused |= !time.is_paused();
        time.pause();
        if runs {
            time.advance_by(fixed.timestep());
        }
    } else if std::mem::take(has_paused) {
        time.unpause();
    }
}
