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
