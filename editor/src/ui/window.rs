//! The editor in a window of its own.

use std::path::PathBuf;

use super::screenshot::Screenshot;
use super::{Editor, display, home};
use crate::workbench::{Command, Workbench};

/// Long enough for bots to have met, and for the plot to have something in it.
const SCREENSHOT_TICK: u64 = 600;

/// What to open.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// A folder, an arena, a behaviour or a recording. `None` opens the samples.
    pub path: Option<PathBuf>,
    /// Saves the window to this PNG file and closes it.
    pub screenshot: Option<PathBuf>,
    /// Runs to this tick first, and pauses there.
    pub tick: Option<u64>,
    /// In place of the arena's own.
    pub seed: Option<u64>,
    /// The id of the bot to select.
    pub select: Option<u64>,
    /// Listens for a game from the start.
    pub link: Option<crate::session::Listening>,
    /// The CSV files of a sweep to plot.
    pub sweep: Vec<PathBuf>,
}

/// Shows the editor until its window is closed. The error is a message for a person.
pub fn open(launch: Launch) -> Result<(), String> {
    let mut bench = match launch.sweep.is_empty() {
        true => Workbench::open(launch.path.as_deref())?,
        false => Workbench::open_sweep(&launch.sweep, launch.path.as_deref())?,
    };
    bench.session.log.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    launch.seed.map_or(Ok(()), |seed| bench.start_with_seed(seed))?;
    let screenshot = launch.screenshot.map(Screenshot::new).transpose()?;
    display::check()?;
    match launch.tick.or(bench.session.opening_tick()).or(screenshot.as_ref().map(|_| SCREENSHOT_TICK)) {
        Some(tick) => bench.run_to(tick, launch.select)?,
        None if launch.select.is_some() => {
            bench.run_to(0, launch.select)?;
            bench.apply(Command::TogglePause);
        }
        None => {}
    }
    launch.link.iter().try_for_each(|listening| bench.listen(listening))?;
    let has_game = bench.session.scene().is_some();
    let viewport = egui::ViewportBuilder::default()
        .with_title("Tropism")
        .with_app_id("tropism")
        // With its frame and a task bar, a person's window fits a screen that is 900 high.
        .with_inner_size([1440.0, if screenshot.is_some() { 900.0 } else { 800.0 }])
        .with_min_inner_size([1060.0, 620.0]);
    let options = eframe::NativeOptions {
        viewport,
        // That menu's Cmd+Q would end the program without asking about unsaved text.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    // A screenshot looks the same whoever takes it.
    let home = home().filter(|_| screenshot.is_none());
    let theirs = screenshot.clone();
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        Ok(Box::new(Editor::new(&creation.egui_ctx, bench).with_home(&creation.egui_ctx, home).with_screenshot(theirs)))
    });
    eframe::run_native("Tropism", options, create).map_err(|error| display::explain(&error))?;
    match screenshot {
        Some(screenshot) if has_game => screenshot.save(),
        Some(screenshot) => screenshot.save().and(Err("no arena could be run; the screenshot shows why".to_owned())),
        None => Ok(()),
    }
}
