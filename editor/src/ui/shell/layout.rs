//! An arrangement of panels, in a form that can be saved and outlives changes to the list of them.

use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};

use crate::ui::panels::{Home, PANELS, Panel};
use crate::ui::settings::Layout;

impl Default for Layout {
    fn default() -> Self {
        let tabs = |home: Home| {
            let panels = PANELS.iter().filter(|panel| panel.home == home);
            let tabs =
                panels.map(|panel| Self::Panel { title: panel.title.to_owned(), is_open: panel.is_open_at_first });
            Self::Tabs { tabs: tabs.collect(), front: 0 }
        };
        let column = |upper, share: f32, lower| Self::Split {
            is_column: true,
            parts: vec![(share, tabs(upper)), (1.0 - share, tabs(lower))],
        };
        let parts = vec![
            (0.185, column(Home::UpperLeft, 0.42, Home::LowerLeft)),
            (0.585, column(Home::Middle, 0.58, Home::Drawer)),
            (0.23, tabs(Home::Right)),
        ];
        Self::Split { is_column: false, parts }
    }
}

impl Layout {
    /// Panels that it does not know join a neighbour from their home.
    pub fn to_tree(&self) -> Option<Tree<&'static str>> {
        let mut tiles = Tiles::default();
        let root = self.insert(&mut tiles)?;
        for panel in PANELS {
            if tiles.find_pane(&panel.title).is_none() {
                let mut neighbours = PANELS.iter().filter(|other| other.home == panel.home);
                let group = neighbours.find_map(|other| tiles.parent_of(tiles.find_pane(&other.title)?))?;
                let tile = tiles.insert_pane(panel.title);
                tiles.set_visible(tile, panel.is_open_at_first);
                let Tile::Container(group) = tiles.get_mut(group)? else { return None };
                group.add_child(tile);
            }
        }
        Some(Tree::new(egui::Id::unique("dock"), root, tiles))
    }

    fn insert(&self, tiles: &mut Tiles<&'static str>) -> Option<TileId> {
        match self {
            Self::Panel { title, is_open } => {
                let title = Panel::called(title).filter(|panel| tiles.find_pane(&panel.title).is_none())?.title;
                let tile = tiles.insert_pane(title);
                tiles.set_visible(tile, *is_open);
                Some(tile)
            }
            Self::Tabs { tabs, front } => {
                let mut tabs = Tabs::new(tabs.iter().filter_map(|tab| tab.insert(tiles)).collect());
                tabs.active = tabs.children.get(*front).copied().or(tabs.active);
                Some(tiles.insert_container(tabs))
            }
            Self::Split { is_column, parts } => {
                let mut split =
                    Linear::new(if *is_column { LinearDir::Vertical } else { LinearDir::Horizontal }, Vec::new());
                for (share, tile) in parts.iter().filter_map(|(share, part)| Some((share, part.insert(tiles)?))) {
                    split.add_child(tile);
                    split.shares.set_share(tile, share.clamp(0.01, 100.0));
                }
                Some(tiles.insert_container(split))
            }
        }
    }

    pub fn of(tiles: &Tiles<&'static str>, tile: TileId) -> Option<Self> {
        Some(match tiles.get(tile)? {
            Tile::Pane(title) => Self::Panel { title: (*title).to_owned(), is_open: tiles.is_visible(tile) },
            Tile::Container(Container::Linear(split)) => Self::Split {
                is_column: split.dir == LinearDir::Vertical,
                parts: split
                    .children
                    .iter()
                    .filter_map(|&part| Some((split.shares[part], Self::of(tiles, part)?)))
                    .collect(),
            },
            Tile::Container(group) => Self::Tabs {
                tabs: group.children().filter_map(|&tab| Self::of(tiles, tab)).collect(),
                front: group.children().position(|&tab| group.active_children(tiles).any(|it| it == tab)).unwrap_or(0),
            },
        })
    }
}
