//! The parts that any behaviour can use.

use std::io;

use tropism_text::Files;

const PARTS: [(&str, &str); 9] = [
    ("tropism:attack", include_str!("parts/attack.ron")),
    ("tropism:flee_when_hurt", include_str!("parts/flee_when_hurt.ron")),
    ("tropism:go_to", include_str!("parts/go_to.ron")),
    ("tropism:keep_range", include_str!("parts/keep_range.ron")),
    ("tropism:orders", include_str!("parts/orders.ron")),
    ("tropism:patrol", include_str!("parts/patrol.ron")),
    ("tropism:search", include_str!("parts/search.ron")),
    ("tropism:stun", include_str!("parts/stun.ron")),
    ("tropism:take_cover", include_str!("parts/take_cover.ron")),
];

/// The path and text of each part of the library.
pub fn parts() -> impl Iterator<Item = (&'static str, &'static str)> {
    PARTS.into_iter()
}

/// The text of the part with a path such as `tropism:stun`.
pub fn part(path: &str) -> Option<&'static str> {
    parts().find(|part| part.0 == path).map(|(_, text)| text)
}

pub(crate) struct Parts;

impl Files for Parts {
    fn read(&self, path: &str) -> io::Result<String> {
        part(path).map(str::to_owned).ok_or(io::ErrorKind::NotFound.into())
    }
}
