use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;

use crate::{Bots, Warnings};

/// A `.tropism` file. Once it loads, bots can run its behaviours. When Bevy reloads it they keep their
/// memory, and a damaged file changes nothing.
#[derive(Asset, TypePath, Debug, Deref)]
pub struct BotBundle(pub tropism::Bundle);

#[derive(TypePath)]
pub(crate) struct Loader;

impl AssetLoader for Loader {
    type Asset = BotBundle;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<BotBundle> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(BotBundle(tropism::Bundle::read(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["tropism"]
    }
}

pub(crate) fn take_in(
    mut events: MessageReader<AssetEvent<BotBundle>>,
    bundles: Res<Assets<BotBundle>>,
    mut bots: ResMut<Bots>,
    mut warnings: ResMut<Warnings>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event
            && let Some(bundle) = bundles.get(*id)
        {
            warnings.check(bots.load_bundle(bundle));
        }
    }
}

/// A `.level` file. Each one that loads or reloads becomes the bots' level, in place of any other.
#[derive(Asset, TypePath, Debug, Deref)]
pub struct BotLevel(pub tropism::level::Level);

#[derive(TypePath)]
pub(crate) struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = BotLevel;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<BotLevel> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(BotLevel(tropism::level::Level::read(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["level"]
    }
}

pub(crate) fn take_in_levels(
    mut events: MessageReader<AssetEvent<BotLevel>>,
    levels: Res<Assets<BotLevel>>,
    mut bots: ResMut<Bots>,
    mut warnings: ResMut<Warnings>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event
            && let Some(level) = levels.get(*id)
        {
            warnings.check(bots.set_level(level));
        }
    }
}
