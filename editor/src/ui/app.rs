//! One frame: take in saves and time, lay the panels out, then carry out what they asked for.

use std::path::PathBuf;
use std::time::Duration;

use egui::{CentralPanel, Context, Event, Frame, Key, Margin, Panel, RawInput, Theme, Ui, ViewportCommand};
use web_time::Instant;

use super::desk::{Dialog, Kept};
use super::dialogs::{self, Errand};
use super::scene::ArenaView;
use super::screenshot::Screenshot;
use super::settings::Settings;
use super::shell::dock::Dock;
use super::shell::{menus, unsaved};
use super::view::{Departure, PageErrand};
use super::{Desk, View, keys, theme, toolbar, transport_bar};
use crate::debugger::LiveWriter;
use crate::documents::{Tone, project_beside, write_starter};
use crate::platform::{IS_WEB, disk};
use crate::workbench::{Command, Workbench};

/// What a frame spends on long jobs, such as a what-if.
const WORK_PER_FRAME: Duration = Duration::from_millis(20);
/// How often a paused window looks for results from other threads.
const LAB_POLL: Duration = Duration::from_millis(150);

/// The editor's window, as an [`eframe::App`].
pub struct Editor {
    pub(super) bench: Workbench,
    pub(super) view: View,
    kept: Kept,
    dialog: Option<Dialog>,
    dock: Dock,
    screenshot: Option<Screenshot>,
    /// Where settings and copies of unsaved text are kept, and the settings as they are there.
    home: Option<(PathBuf, Settings)>,
    live: Option<LiveWriter>,
    pub(super) title: String,
    was_listening: bool,
}

impl Editor {
    pub fn new(ctx: &Context, bench: Workbench) -> Self {
        theme::install(ctx);
        let (view, dock) = (View::default(), Dock::new(None));
        let mut editor = Self {
            bench,
            view,
            kept: Kept::default(),
            dialog: None,
            dock,
            screenshot: None,
            home: None,
            live: None,
            title: String::new(),
            was_listening: false,
        };
        editor.settle_in(ctx);
        editor
    }

    /// Takes up the settings and the unsaved text that are kept in this folder, and keeps them there.
    pub fn with_home(mut self, ctx: &Context, home: Option<PathBuf>) -> Self {
        let Some(home) = home else { return self };
        let settings =
            Settings::load(&home).map_err(|newer| self.bench.session.log.say(Tone::Warning, newer)).unwrap_or_default();
        ctx.set_theme(if settings.is_light { Theme::Light } else { Theme::Dark });
        ctx.set_zoom_factor(settings.zoom.unwrap_or(1.0).clamp(0.5, 3.0));
        (self.dock, self.view.settings) = (Dock::new(settings.layout.as_ref()), settings.clone());
        (self.live, self.home) = ((!IS_WEB).then(|| LiveWriter::new(&home)), Some((home, settings)));
        self.settle_in(ctx);
        self
    }

    /// For a project that has just been opened.
    fn settle_in(&mut self, ctx: &Context) {
        let waker = ctx.clone();
        self.bench.on_file_change(move || waker.request_repaint());
        self.bench.documents.project().root().inspect(|root| self.view.settings.visit(root));
        self.home.iter().for_each(|(home, _)| self.bench.keep_drafts_in(&home.join("unsaved")));
    }

    #[cfg(not(target_family = "wasm"))]
    pub(super) fn with_screenshot(self, screenshot: Option<Screenshot>) -> Self {
        Self { screenshot, ..self }
    }

    pub fn workbench(&self) -> &Workbench {
        &self.bench
    }

    /// Where a point of the arena is in the window.
    pub fn on_screen(&self, point: [f32; 2]) -> egui::Pos2 {
        self.view.camera.to_screen(point)
    }

    /// Draws one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        theme::follow(ui.ctx());
        if ui.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.bench.look_for_saves();
        }
        if let Some(wait) = self.bench.poll_files() {
            ui.ctx().request_repaint_after(wait);
        }
        self.poll_link(ui.ctx());
        self.bench.advance(ui.input(|input| input.stable_dt));
        if self.bench.work(Instant::now() + WORK_PER_FRAME) {
            ui.ctx().request_repaint();
        } else if self.bench.lab.is_busy() {
            ui.ctx().request_repaint_after(LAB_POLL);
        }
        if self.view.begin_frame(&self.bench) {
            *self.kept.get() = super::level::Building::default();
        }

        let mut commands = Vec::new();
        let mut desk = Desk {
            bench: &self.bench,
            view: &mut self.view,
            kept: &mut self.kept,
            dialog: &mut self.dialog,
            commands: &mut commands,
        };
        super::lab::follow(&mut desk);
        keys::shortcuts(ui, &mut desk);
        menus::shortcuts(ui.ctx(), &mut desk);
        Self::panels(ui, &mut desk, &mut self.dock);
        dialogs::show(ui.ctx(), &mut desk);
        keys::help(ui.ctx(), &mut desk);

        self.bench.session.steer(keys::player_input(ui, &self.bench, self.kept.get::<ArenaView>().pointer()));
        commands.extend(end_of_drag(ui, &self.bench));
        let is_running = !self.bench.session.transport.is_paused() && self.bench.session.scene().is_some();
        if is_running || !commands.is_empty() || self.view.is_stale(&self.bench) {
            ui.ctx().request_repaint();
        }
        commands.into_iter().for_each(|command| self.bench.apply(command));
        self.follow_departures(ui.ctx());
        self.remember(ui.ctx());
        let wait = self.live.as_mut().and_then(|live| live.follow(&self.bench.session, &self.bench.documents));
        wait.into_iter().for_each(|wait| ui.ctx().request_repaint_after(wait));
        if let Some(screenshot) = &self.screenshot {
            screenshot.after_frame(ui.ctx());
        }
    }

    fn poll_link(&mut self, ctx: &Context) {
        let is_listening = self.bench.link.as_ref().is_some();
        if !std::mem::replace(&mut self.was_listening, is_listening) && is_listening {
            let waker = ctx.clone();
            self.bench.link.as_ref().inspect(|link| link.on_event(move || waker.request_repaint()));
            self.view.open_panel(super::link::TITLE);
        }
        let was_shown = self.bench.link.as_ref().is_some_and(|link| link.is_shown());
        self.bench.poll_link();
        if !was_shown && super::link::is_all_well(&self.bench) {
            self.view.close_panel(super::link::TITLE);
        }
    }

    fn panels(ui: &mut Ui, desk: &mut Desk<'_>, dock: &mut Dock) {
        let bar = Frame::new().fill(theme::bar()).inner_margin(Margin::symmetric(12, 0));
        Panel::top("toolbar").resizable(false).exact_size(42.0).frame(bar).show(ui, |ui| toolbar::show(ui, desk));
        let transport = Panel::bottom("transport").resizable(false).exact_size(42.0).frame(bar);
        transport.show(ui, |ui| transport_bar::show(ui, desk));
        super::timeline::show(ui, desk);
        unsaved::show(ui, desk);
        CentralPanel::no_frame().show(ui, |ui| dock.show(ui, desk));
    }

    /// Quits or opens another project, but asks first if there is unsaved text.
    fn follow_departures(&mut self, ctx: &Context) {
        let has_drafts = self.bench.documents.drafts().next().is_some();
        let dropped = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        let mut departure = self.view.departure.take().or(dropped.map(|path| Departure::Open(Some(path))));
        if has_drafts && ctx.input(|input| input.viewport().close_requested()) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            departure = Some(Departure::Quit);
        }
        let Some(departure) = departure.or(self.view.departure_once_saved.take().filter(|_| !has_drafts)) else {
            return;
        };
        ctx.request_repaint();
        if has_drafts && !matches!(departure, Departure::SaveAs(_)) {
            self.ask_about_unsaved_text(departure);
        } else if let Err(error) = self.depart(ctx, &departure) {
            let (errand, path) = match departure {
                _ if IS_WEB => return self.view.page_errand = Some(PageErrand::Apologise(error)),
                Departure::Open(Some(path)) => (Errand::Open, path),
                Departure::Start(path) => (Errand::Start, path),
                Departure::SaveAs(path) => (Errand::SaveAs, path),
                Departure::Open(None) | Departure::Quit => return,
            };
            self.dialog = Some(Box::new(dialogs::choose_folder(
                errand,
                path.display().to_string(),
                super::widgets::sentence(&error),
            )));
        }
    }

    fn ask_about_unsaved_text(&mut self, departure: Departure) {
        self.dialog = Some(Box::new(move |ui, desk| dialogs::leaving(ui, desk, &departure)));
    }

    fn depart(&mut self, ctx: &Context, departure: &Departure) -> Result<(), String> {
        self.bench = match departure {
            Departure::Quit => {
                ctx.send_viewport_cmd(ViewportCommand::Close);
                return Ok(());
            }
            Departure::Open(Some(map)) if disk::is_file(map) && tropism_maps::is_map(&map.to_string_lossy()) => {
                Workbench::open(Some(&project_beside(map)?))?
            }
            Departure::Open(path) => Workbench::open(path.as_deref())?,
            Departure::Start(folder) => write_starter(folder).and_then(|_| Workbench::open(Some(folder)))?,
            Departure::SaveAs(folder) => {
                self.bench.documents.save_as_project(folder)?;
                let mut copy = Workbench::open(Some(folder))?;
                let arena =
                    self.bench.documents.arena_path().filter(|path| copy.documents.library().file(path).is_some());
                arena.into_iter().for_each(|path| copy.apply(Command::Open(path.to_owned())));
                copy
            }
        };
        (self.view, self.kept, self.dialog) = (self.view.for_another_project(), Kept::default(), None);
        self.view.open_panel(super::tabs::ARENA);
        self.settle_in(ctx);
        Ok(())
    }

    fn remember(&mut self, ctx: &Context) {
        let project =
            self.bench.documents.project().root().and_then(|root| root.file_name()).map(|name| name.to_string_lossy());
        let unsaved = if self.bench.documents.drafts().next().is_some() { "*" } else { "" };
        let title = format!("{unsaved}{} - Tropism", project.unwrap_or("Samples".into()));
        if std::mem::replace(&mut self.title, title) != self.title && !IS_WEB {
            ctx.send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
        let Some((home, saved)) = self.home.as_mut().filter(|_| !ctx.input(|input| input.pointer.any_down())) else {
            return;
        };
        let settings = &mut self.view.settings;
        (settings.is_light, settings.zoom) = (ctx.theme() == Theme::Light, Some(ctx.zoom_factor()));
        settings.layout = self.dock.layout();
        if saved != settings {
            settings.save(home);
            *saved = settings.clone();
        }
    }
}

/// Whichever panel began a drag, it ends here, so that none can be left hanging.
fn end_of_drag(ui: &Ui, bench: &Workbench) -> Option<Command> {
    let (is_cancelled, is_held) = ui.input(|input| (input.key_pressed(Key::Escape), input.pointer.any_down()));
    let end = if is_cancelled { Command::CancelDrag } else { Command::Release };
    (bench.documents.drag().is_some() && (is_cancelled || !is_held)).then_some(end)
}

impl eframe::App for Editor {
    /// While the window is minimised or covered, this is all that is called.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        let viewport = ctx.input(|input| input.viewport().clone());
        if viewport.minimized != Some(true) && viewport.occluded != Some(true) {
            return;
        }
        self.bench.poll_files().into_iter().for_each(|wait| ctx.request_repaint_after(wait));
        self.poll_link(ctx);
        if viewport.close_requested() && self.bench.documents.drafts().next().is_some() {
            self.ask_about_unsaved_text(Departure::Quit);
            for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus] {
                ctx.send_viewport_cmd(command);
            }
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn raw_input_hook(&mut self, _: &Context, input: &mut RawInput) {
        // Wherever the pointer happens to rest, its tooltip does not belong in the picture.
        if self.screenshot.is_some() {
            input.events.retain(|event| !matches!(event, Event::PointerMoved(_)));
        }
    }
}
