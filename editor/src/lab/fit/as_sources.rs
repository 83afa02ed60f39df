//! Behaviours go from a worker to the window as their texts.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};
use tropism::Behaviour;

use crate::documents::Texts;

pub fn serialize<S: Serializer>(behaviours: &[Behaviour], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(behaviours.iter().map(|it| (it.path(), Vec::from_iter(it.sources()))))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Behaviour>, D::Error> {
    let sent = Vec::<(String, Vec<(String, String)>)>::deserialize(deserializer)?;
    let load = |(path, texts): (String, Vec<_>)| Behaviour::load_from(&Texts::from_iter(texts), &path);
    sent.into_iter().map(load).collect::<Result<_, _>>().map_err(D::Error::custom)
}
