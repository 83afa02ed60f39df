//! The editor in a web page: what `web/src` calls.

mod controls;

use std::path::Path;

use eframe::web_sys::HtmlCanvasElement;
use eframe::{WebOptions, WebRunner};
use egui::{Context, Ui};
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::Editor;
use super::view::{Departure, PageErrand};
use super::widgets::sentence;
use crate::documents::Tone;
use crate::lab::{LabCommand, Order};
use crate::platform::{host, work_as_asked};
use crate::workbench::{Command, SharedMoment, Workbench, make_project_of};

/// Where the page keeps settings and unsaved text.
const HOME: &str = "/home";

struct App {
    editor: Editor,
    ctx: Context,
    /// What the page was last told is open, and its title.
    told: Option<(String, String)>,
    /// Of a link, with the folder that has its files. It waits until that is open.
    moment: Option<(String, SharedMoment)>,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.editor.show(ui);
        let Editor { bench, view, title, .. } = &mut self.editor;
        // A tab gets no time to finish anything as it closes.
        bench.documents.update_recovery();
        let place = bench.documents.place().map(|it| it.display().to_string()).unwrap_or_default();
        if let Some((_, moment)) = self.moment.take_if(|(folder, _)| *folder == place) {
            bench.seek_moment(moment);
            ui.ctx().request_repaint();
        }
        if self.told.as_ref().is_none_or(|told| (&told.0, &told.1) != (&place, &*title)) {
            host::opened(&place, title);
            self.told = Some((place, title.clone()));
        }
        match view.page_errand.take() {
            Some(PageErrand::Apologise(cause)) => host::apologise(&sentence(&cause)),
            Some(errand) => host::ask(&format!("{errand:?}")),
            None => {}
        }
    }

    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }
}

#[wasm_bindgen]
pub struct WebEditor(WebRunner);

#[wasm_bindgen]
impl WebEditor {
    /// It opens the samples if there is no `path`.
    pub async fn start(canvas: HtmlCanvasElement, path: Option<String>) -> Result<Self, JsValue> {
        let runner = WebRunner::new();
        let bench = Workbench::open(path.as_deref().map(Path::new)).unwrap_or_else(|cause| {
            let mut samples = Workbench::open_embedded();
            samples.session.log.say(Tone::Warning, sentence(&cause));
            samples
        });
        let create: eframe::AppCreator<'_> = Box::new(|creation| {
            let ctx = creation.egui_ctx.clone();
            let editor = Editor::new(&ctx, bench).with_home(&ctx, Some(HOME.into()));
            Ok(Box::new(App { editor, ctx, told: None, moment: None }))
        });
        runner.start(canvas, WebOptions::default(), create).await.map(|()| Self(runner))
    }

    fn with<T>(&self, act: impl FnOnce(&mut App) -> T) -> Result<T, String> {
        let mut app = self.0.app_mut::<App>().ok_or("The editor has stopped.")?;
        app.ctx.request_repaint();
        Ok(act(&mut app))
    }

    fn depart(&self, departure: Departure) -> Result<(), String> {
        self.with(|app| app.editor.view.departure = Some(departure))
    }

    pub fn open(&self, path: &str) -> Result<(), String> {
        self.depart(Departure::Open(Some(path.into())))
    }

    #[wasm_bindgen(js_name = startProject)]
    pub fn start_project(&self, folder: &str) -> Result<(), String> {
        self.depart(Departure::Start(folder.into()))
    }

    #[wasm_bindgen(js_name = saveAs)]
    pub fn save_as(&self, folder: &str) -> Result<(), String> {
        self.depart(Departure::SaveAs(folder.into()))
    }

    #[wasm_bindgen(js_name = openSweep)]
    pub fn open_sweep(&self, paths: Vec<String>) -> Result<(), String> {
        self.with(|app| {
            app.editor.bench.apply(Command::Lab(LabCommand::OpenSweep(paths.into_iter().map(Into::into).collect())));
        })
    }

    #[wasm_bindgen(js_name = filesChanged)]
    pub fn files_changed(&self) -> Result<(), String> {
        self.with(|app| app.editor.bench.look_for_saves())
    }

    /// The text of each file that has unsaved changes, by its path, as JSON.
    pub fn drafts(&self) -> Result<String, String> {
        let entry = |(path, draft): (&str, &crate::documents::Draft)| (path.to_owned(), json!(draft.text));
        self.with(|app| serde_json::Value::from_iter(app.editor.bench.documents.drafts().map(entry)).to_string())
    }

    /// `Shared` in `web/src/links.ts`, as JSON.
    pub fn share(&self) -> Result<String, String> {
        let (moment, files, is_whole) =
            self.with(|app| app.editor.bench.share_moment())?.map_err(|it| sentence(&it))?;
        // As text, since a seed may be too large for a number of JavaScript's.
        Ok(json!({ "moment": json!(moment).to_string(), "files": files, "isWhole": is_whole }).to_string())
    }

    /// Goes to the moment once this folder is open.
    #[wasm_bindgen(js_name = awaitMoment)]
    pub fn await_moment(&self, folder: String, moment: &str) -> Result<(), String> {
        let moment = SharedMoment::read(moment).map_err(|it| sentence(&it))?;
        self.with(|app| app.moment = Some((folder, moment)))
    }

    /// Each control's text and place, as JSON, for whatever drives the page. The first call gives none.
    pub fn controls(&self) -> Result<String, String> {
        self.with(|app| controls::of(&app.ctx))
    }

    /// Why it has stopped, if it has.
    pub fn failure(&self) -> Option<String> {
        self.0.panic_summary().map(|summary| summary.message())
    }
}

/// What to open of the files in a folder.
#[wasm_bindgen(js_name = makeProjectOf)]
pub fn make_project(folder: &str) -> Result<String, String> {
    make_project_of(Path::new(folder)).map(|path| path.display().to_string()).map_err(|it| sentence(&it))
}

#[wasm_bindgen(js_name = checkMoment)]
pub fn check_moment(moment: &str) -> Result<(), String> {
    SharedMoment::read(moment).map(drop).map_err(|it| sentence(&it))
}

/// A worker's whole life.
#[wasm_bindgen]
pub fn work(order: &[u8]) {
    work_as_asked::<Order>(order);
}
