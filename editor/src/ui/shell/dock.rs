//! The panels, laid out where a person has dragged them.

use egui::{Color32, RichText, Stroke, Ui, Visuals, WidgetText};
use egui_tiles::{
    Behavior, Container, Linear, LinearDir, ResizeState, SimplificationOptions, TabState, Tabs, Tile, TileId, Tiles,
    Tree, UiResponse,
};

use crate::ui::panels::{Home, PANELS, Panel};
use crate::ui::settings::Layout;
use crate::ui::tabs::{ARENA, TEXT};
use crate::ui::{Desk, theme};

type Title = &'static str;

/// The share of its column that the drawer grows to when the text is opened.
const ROOM_FOR_TEXT: f32 = 0.66;

pub struct Dock {
    usual: Tree<Title>,
    for_text: Tree<Title>,
}

impl Dock {
    pub fn new(saved: Option<&Layout>) -> Self {
        let tree = saved.and_then(Layout::to_tree).or_else(|| Layout::default().to_tree());
        let mut tiles = Tiles::default();
        let pair = [TEXT, ARENA].map(|title| tiles.insert_pane(title));
        let root = tiles.insert_container(Linear::new_binary(LinearDir::Horizontal, pair, 0.68));
        Self {
            usual: tree.expect("the default layout has every panel"),
            for_text: Tree::new(egui::Id::unique("dock for text"), root, tiles),
        }
    }

    pub fn layout(&self) -> Option<Layout> {
        Layout::of(&self.usual.tiles, self.usual.root?)
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let docking = &mut desk.view.docking;
        if std::mem::take(&mut docking.wants_reset) {
            (*self, docking.is_text_enlarged) = (Self::new(None), false);
        }
        if std::mem::take(&mut docking.wants_drawer_closed) {
            PANELS
                .iter()
                .filter(|panel| panel.home == Home::Drawer)
                .for_each(|panel| docking.set_open(panel.title, false));
        }
        let tree = &mut self.usual;
        for (title, is_open) in docking.requests.drain(..) {
            let Some(tile) = tree.tiles.find_pane(&title) else { continue };
            docking.is_text_enlarged &= is_open == (title == TEXT);
            if title == TEXT && is_open && !tree.is_visible(tile) {
                make_room(&mut tree.tiles, tile);
            }
            tree.set_visible(tile, is_open);
            tree.make_active(|other, _| is_open && other == tile);
        }
        let titles = |tree: &Tree<Title>, tiles: Vec<TileId>| {
            tiles.iter().filter_map(|tile| tree.tiles.get_pane(tile).copied()).collect()
        };
        docking.open = titles(tree, tree.tiles.tile_ids().filter(|&tile| tree.is_visible(tile)).collect());
        let tree = if docking.is_text_enlarged { &mut self.for_text } else { tree };
        docking.in_front = titles(tree, tree.active_tiles());
        let arena = tree.tiles.find_pane(&ARENA);
        let closed = tree.tiles.tile_ids().filter(|&tile| !tree.is_visible(tile)).collect();
        tree.ui(&mut Looks { desk, arena, closed }, ui);
    }
}

/// Grows the row of tabs that a panel is in, if it shares a column with one other.
fn make_room(tiles: &mut Tiles<Title>, panel: TileId) -> Option<()> {
    let tabs = tiles.parent_of(panel)?;
    let Tile::Container(Container::Linear(column)) = tiles.get_mut(tiles.parent_of(tabs)?)? else { return None };
    let total: f32 = column.children.iter().map(|&part| column.shares[part]).sum();
    let is_cramped =
        column.dir == LinearDir::Vertical && column.children.len() == 2 && column.shares[tabs] < ROOM_FOR_TEXT * total;
    for &part in column.children.iter().filter(|_| is_cramped) {
        column.shares.set_share(part, total * if part == tabs { ROOM_FOR_TEXT } else { 1.0 - ROOM_FOR_TEXT });
    }
    Some(())
}

fn titles_in(tiles: &Tiles<Title>, tile: TileId) -> Vec<Title> {
    match tiles.get(tile) {
        Some(Tile::Pane(title)) => vec![title],
        Some(Tile::Container(group)) => {
            group.children().filter(|&&it| tiles.is_visible(it)).flat_map(|&it| titles_in(tiles, it)).collect()
        }
        None => Vec::new(),
    }
}

struct Looks<'a, 'b> {
    desk: &'a mut Desk<'b>,
    arena: Option<TileId>,
    closed: Vec<TileId>,
}

impl Behavior<Title> for Looks<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, title: &mut Title) -> UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::panel());
        ui.shrink_clip_rect(ui.max_rect());
        Panel::called(title).inspect(|panel| (panel.show)(ui, self.desk));
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, title: &Title) -> WidgetText {
        RichText::new(*title).size(12.0).into()
    }

    /// A group of panels is named after those in it that are open.
    fn tab_title_for_tile(&mut self, tiles: &Tiles<Title>, tile: TileId) -> WidgetText {
        RichText::new(titles_in(tiles, tile).join(" + ")).size(12.0).into()
    }

    /// The usual panels do without the button, and are closed from the View menu.
    fn is_tab_closable(&self, tiles: &Tiles<Title>, tile: TileId) -> bool {
        matches!(tiles.get(tile), Some(Tile::Pane(title)) if Panel::called(title).is_some_and(|it| !it.is_open_at_first))
    }

    /// It is hidden rather than removed, so that it comes back where it was.
    fn on_tab_close(&mut self, tiles: &mut Tiles<Title>, tile: TileId) -> bool {
        tiles.get_pane(&tile).inspect(|title| self.desk.view.docking.set_open(title, false));
        false
    }

    fn is_tab_bar_visible(&self, _: TileId, tabs: &Tabs) -> bool {
        tabs.children.iter().any(|tab| Some(*tab) != self.arena && !self.closed.contains(tab))
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn min_size(&self) -> f32 {
        90.0
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        27.0
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        11.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        theme::bar()
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Title>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Title>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::bright() } else { theme::faint() }
    }

    fn resize_stroke(&self, _: &egui::Style, state: ResizeState) -> Stroke {
        Stroke::new(1.0, if state == ResizeState::Idle { theme::line() } else { theme::accent() })
    }
}
