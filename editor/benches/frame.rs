//! The editor's own time for a frame of the crowd arena: `cargo bench --bench frame`.
//!
//! It counts all that the window's thread does in a frame: recording the step, looking for faults,
//! explaining the selected bot, sampling the heatmap, laying out every panel and tessellating. It
//! leaves out the sandbox's step, the thread that packs a copy of the game now and then, and handing
//! the triangles to the graphics driver.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Context, Pos2, RawInput, Rect, ViewportId, vec2};
use tropism_editor::ui::Editor;
use tropism_editor::workbench::Workbench;

const FRAME: Duration = Duration::from_micros(16_667);
const WARM_UP: usize = 30;
const FRAMES: usize = 600;

struct Window {
    ctx: Context,
    editor: Editor,
    opened: Instant,
}

struct Frame {
    own: Duration,
    simulating: Duration,
    wants_another: bool,
}

impl Window {
    fn simulating(&self) -> Duration {
        self.editor.workbench().session.timeline().map(|timeline| timeline.time_simulating()).unwrap_or_default()
    }

    /// The window is told that a sixtieth of a second has passed, so a running game takes one step.
    fn frame(&mut self, events: Vec<egui::Event>) -> Frame {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1440.0, 900.0))),
            time: Some(FRAME.as_secs_f64() * self.ctx.cumulative_frame_nr() as f64),
            predicted_dt: FRAME.as_secs_f32(),
            events,
            ..RawInput::default()
        };
        let (before, started) = (self.simulating(), Instant::now());
        let mut output = self.ctx.run_ui(input, |ui| self.editor.show(ui));
        std::hint::black_box(self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.textures_delta.clear();
        let (whole, simulating) = (started.elapsed(), self.simulating() - before);
        std::thread::sleep(FRAME.saturating_sub(whole));
        let wants_another = output.viewport_output[&ViewportId::ROOT].repaint_delay < Duration::from_secs(60);
        Frame { own: whole - simulating, simulating, wants_another }
    }
}

fn report(title: &str, mut times: Vec<Duration>) {
    times.sort();
    let (mean, at) =
        (times.iter().sum::<Duration>() / times.len() as u32, |part| times[(times.len() - 1) * part / 100]);
    println!("{title}: mean {mean:.2?}, median {:.2?}, 99th percentile {:.2?}, worst {:.2?}", at(50), at(99), at(100));
}

fn main() -> Result<(), String> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().map_err(|it| it.to_string())?;
    let arena = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/arenas/crowd.ron");
    let (ctx, bench) = (Context::default(), Workbench::open(Some(&arena))?);
    let bots =
        bench.session.scene().ok_or("the crowd arena does not load")?.bodies().filter(|body| body.is_bot()).count();
    let mut window = Window { editor: Editor::new(&ctx, bench), ctx, opened: Instant::now() };

    let frames: Vec<Frame> = (0..WARM_UP + FRAMES).map(|_| window.frame(Vec::new())).skip(WARM_UP).collect();
    let ticks = window.editor.workbench().session.timeline().map(|timeline| timeline.ticks()).unwrap_or_default();
    println!("{bots} bots, {FRAMES} frames in {:.1?}, ticks {ticks:?} recorded", window.opened.elapsed());
    report("the editor's own time", frames.iter().map(|frame| frame.own).collect());
    report("the sandbox's step", frames.iter().map(|frame| frame.simulating).collect());

    let (key, modifiers) = (egui::Key::Space, egui::Modifiers::NONE);
    window.frame(vec![egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }]);
    let paused = Instant::now();
    let busy = (0..FRAMES).position(|_| !window.frame(Vec::new()).wants_another).ok_or("paused, it is never idle")?;
    println!("paused, it asks for no more frames after {busy} ({:.1?})", paused.elapsed());
    Ok(())
}
