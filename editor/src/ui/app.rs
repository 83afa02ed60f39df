//! One frame: take in saves and time, lay the panels out, then carry out what they asked for.

use std::time::{Duration, Instant};

use egui::{CentralPanel, Context, Event, Frame, Margin, Panel, RawInput, Ui};

use super::scene::Scene;
use super::screenshot::Screenshot;
use super::{Desk, View, drawer, files, inspector, keys, params, theme, toolbar, transport_bar};
use crate::workbench::Workbench;

/// What a frame spends on long jobs, such as a what-if.
const WORK_PER_FRAME: Duration = Duration::from_millis(20);

/// The editor's window, as an [`eframe::App`].
pub struct Editor {
    bench: Workbench,
    view: View,
    scene: Scene,
    screenshot: Option<Screenshot>,
}

impl Editor {
    pub fn new(ctx: &Context, mut bench: Workbench) -> Self {
        theme::install(ctx);
        let waker = ctx.clone();
        bench.on_file_change(move || waker.request_repaint());
        Self { bench, view: View::default(), scene: Scene::default(), screenshot: None }
    }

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
        if let Some(wait) = self.bench.poll_files() {
            ui.ctx().request_repaint_after(wait);
        }
        self.bench.advance(ui.input(|input| input.stable_dt));
        if self.bench.work(Instant::now() + WORK_PER_FRAME) {
            ui.ctx().request_repaint();
        }
        self.view.begin_frame(&self.bench);

        let mut commands = Vec::new();
        let mut desk = Desk { bench: &self.bench, view: &mut self.view, commands: &mut commands };
        keys::shortcuts(ui, &mut desk);
        Self::panels(ui, &mut desk, &mut self.scene);
        keys::help(ui.ctx(), &mut desk);

        self.bench.steer(keys::player_input(ui, &self.bench, self.scene.pointer()));
        let is_running = !self.bench.transport().is_paused() && self.bench.sandbox().is_some();
        if is_running || !commands.is_empty() || self.view.is_stale(&self.bench) {
            ui.ctx().request_repaint();
        }
        commands.into_iter().for_each(|command| self.bench.apply(command));
        if let Some(screenshot) = &self.screenshot {
            screenshot.after_frame(ui.ctx());
        }
    }

    fn panels(ui: &mut Ui, desk: &mut Desk<'_>, scene: &mut Scene) {
        let bar = Frame::new().fill(theme::bar()).inner_margin(Margin::symmetric(12, 0));
        let side = Frame::new().fill(theme::panel());
        Panel::top("toolbar").resizable(false).exact_size(42.0).frame(bar).show(ui, |ui| toolbar::show(ui, desk));
        let transport = Panel::bottom("transport").resizable(false).exact_size(42.0).frame(bar);
        transport.show(ui, |ui| transport_bar::show(ui, desk));
        super::timeline::show(ui, desk);
        Panel::left("project").default_size(244.0).size_range(180.0..=380.0).frame(side).show(ui, |ui| {
            let height = ui.available_height();
            let lower = Panel::bottom("params").resizable(true).default_size(height * 0.42).frame(side);
            lower.size_range(90.0..=(height - 240.0).max(90.0)).show(ui, |ui| params::show(ui, desk));
            CentralPanel::no_frame().show(ui, |ui| files::show(ui, desk));
        });
        let right = Panel::right("inspector").default_size(320.0).size_range(270.0..=480.0).frame(side);
        right.show(ui, |ui| inspector::show(ui, desk));
        if desk.view.drawer.is_open() {
            let tallest = (ui.available_height() * 0.7).max(120.0);
            let lower = Panel::bottom("drawer").resizable(true).default_size(230.0).size_range(120.0..=tallest);
            lower.frame(side).show(ui, |ui| drawer::show(ui, desk));
        }
        CentralPanel::no_frame().show(ui, |ui| scene.show(ui, desk));
    }
}

impl eframe::App for Editor {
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
