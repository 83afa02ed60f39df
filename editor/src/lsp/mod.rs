//! `tropism lsp`: a language server on standard input and output. What it says comes from the project's analysis.

mod answers;
mod colours;
mod places;
mod problems;
mod wire;
mod workspace;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use self::answers::Asked;
use self::places::{Lines, Position, path_of};
use self::wire::Refusal;
pub(crate) use self::workspace::kind_of;
use self::workspace::{Buffer, Workspace};
use crate::debugger::LiveReader;

/// Problems are worked out, and the disk and the editor looked at, once the client has been quiet for this long.
const PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    phase: Phase,
    workspace: Workspace,
    published: problems::Published,
    home: Option<PathBuf>,
    live: Option<LiveReader>,
    /// Whether the client can be told to ask for hints again, and how often it has been.
    refreshes: Option<u64>,
}

/// Returns whether the client shut it down in good order. `home` is the folder of the editor's settings.
pub fn serve(home: Option<PathBuf>) -> io::Result<bool> {
    let (sender, messages) = mpsc::sync_channel(16);
    std::thread::spawn(move || wire::read_all(io::stdin().lock(), |message| _ = sender.send(message)));
    let (workspace, published) = (Workspace::new(), Default::default());
    let mut server = Server { phase: Phase::Starting, workspace, published, home, live: None, refreshes: None };
    loop {
        match messages.recv_timeout(PAUSE) {
            Ok(Ok(message)) if message["method"] == "exit" => return Ok(server.phase == Phase::ShutDown),
            Ok(Ok(message)) => server.take(&message)?,
            Ok(Err(refusal)) => wire::respond(&Json::Null, Err(refusal))?,
            Err(RecvTimeoutError::Timeout) => catch_unwind(AssertUnwindSafe(|| server.catch_up())).unwrap_or(Ok(()))?,
            Err(RecvTimeoutError::Disconnected) => return Ok(true),
        }
    }
}

/// The value at a JSON pointer.
fn given<T: DeserializeOwned>(params: &Json, pointer: &str) -> Result<T, Refusal> {
    T::deserialize(params.pointer(pointer).unwrap_or(&Json::Null))
        .map_err(|error| Refusal::wrong_params(format!("{pointer}: {error}")))
}

fn folders_in(list: &Json) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(|folder| path_of(folder["uri"].as_str()?))
}

impl Server {
    fn take(&mut self, message: &Json) -> io::Result<()> {
        let (id, params) = (message.get("id").filter(|id| id.is_string() || id.is_number()), &message["params"]);
        let Some(method) = message["method"].as_str() else {
            let is_answer = message.get("result").or(message.get("error")).is_some();
            let refusal = Refusal::invalid("a message must be an object with a `method`");
            return if is_answer { Ok(()) } else { wire::respond(id.unwrap_or(&Json::Null), Err(refusal)) };
        };
        let work =
            || if id.is_some() { self.answer(method, params) } else { self.note(method, params).map(|()| Json::Null) };
        match (id, catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Refusal::internal()))) {
            (Some(id), result) => wire::respond(id, result),
            (None, Ok(_)) => Ok(()),
            (None, Err(refusal)) => wire::notify(
                "window/logMessage",
                json!({ "type": 1, "message": format!("{method}: {}", refusal.message()) }),
            ),
        }
    }

    fn catch_up(&mut self) -> io::Result<()> {
        if self.phase != Phase::Serving {
            return Ok(());
        }
        if self.workspace.watcher.take_settled_change() {
            self.workspace.note_change_on_disk();
        }
        self.workspace.refresh();
        if self.workspace.take_news() {
            self.published.update(&self.workspace)?;
        }
        if let Some(count) = self.refreshes.as_mut().filter(|_| self.live.as_mut().is_some_and(LiveReader::poll)) {
            *count += 1;
            wire::send(json!({ "id": count, "method": "workspace/inlayHint/refresh" }))?;
        }
        Ok(())
    }

    fn note(&mut self, method: &str, params: &Json) -> Result<(), Refusal> {
        let workspace = &mut self.workspace;
        match method {
            _ if self.phase != Phase::Serving => {}
            "textDocument/didOpen" | "textDocument/didClose" | "textDocument/didChange" => {
                let uri: String = given(params, "/textDocument/uri")?;
                let Some(path) = path_of(&uri) else { return Ok(()) };
                if method.ends_with("Change") {
                    let changes: Vec<Json> = given(params, "/contentChanges")?;
                    let open = workspace
                        .buffers
                        .0
                        .get_mut(&path)
                        .ok_or_else(|| Refusal::wrong_params("that file is not open"))?;
                    changes.iter().try_for_each(|change| apply(change, &mut open.text))?;
                    workspace.note_typing();
                    return Ok(());
                }
                self.published.doubt(&uri);
                match method.ends_with("Open") {
                    true => {
                        workspace.buffers.0.insert(path, Buffer { text: given(params, "/textDocument/text")?, uri })
                    }
                    false => workspace.buffers.0.remove(&path),
                };
                workspace.note_change_on_disk();
            }
            "workspace/didChangeWorkspaceFolders" => {
                folders_in(&params["event"]["removed"]).for_each(|folder| _ = workspace.folders.remove(&folder));
                workspace.folders.extend(folders_in(&params["event"]["added"]));
                workspace.note_change_on_disk();
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => workspace.note_change_on_disk(),
            _ => {}
        }
        Ok(())
    }

    fn initialise(&mut self, params: &Json) -> Json {
        self.phase = Phase::Serving;
        self.workspace
            .folders
            .extend(folders_in(&params["workspaceFolders"]).chain(params["rootUri"].as_str().and_then(path_of)));
        self.workspace.note_change_on_disk();
        self.refreshes = (params["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true).then_some(0);
        self.live = self.home.as_deref().map(LiveReader::new);
        json!({
            "serverInfo": { "name": "tropism", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "completionProvider": { "triggerCharacters": [".", "\"", "'"] },
                "hoverProvider": true,
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
                "definitionProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "documentSymbolProvider": true,
                "documentFormattingProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "semanticTokensProvider": { "legend": { "tokenTypes": colours::KINDS, "tokenModifiers": [] }, "full": true },
                "inlayHintProvider": true,
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn answer(&mut self, method: &str, params: &Json) -> Result<Json, Refusal> {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => return Ok(self.initialise(params)),
            (Phase::Starting, _) => return Err(Refusal::too_early()),
            (Phase::ShutDown, _) => return Err(Refusal::invalid("the server has been shut down")),
            (Phase::Serving, "initialize") => return Err(Refusal::invalid("`initialize` may come only once")),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                return Ok(Json::Null);
            }
            _ => {}
        }
        let question = QUESTIONS.iter().find(|it| method.strip_prefix("textDocument/") == Some(it.name));
        let question = question.ok_or_else(|| Refusal::unknown_method(method))?;
        let uri: String = given(params, "/textDocument/uri")?;
        let position: Option<Position> = question.position.map(|pointer| given(params, pointer)).transpose()?;
        self.workspace.refresh();
        self.live.iter_mut().filter(|_| self.refreshes.is_none()).for_each(|live| _ = live.poll());
        let Some(file) = path_of(&uri).and_then(|path| self.workspace.reading(&path)) else { return Ok(Json::Null) };
        let lines = Lines::new(file.tree.file().text());
        let (at, home, live) = (position.map_or(0, |it| lines.byte(it)), self.home.as_deref(), self.live.as_ref());
        (question.answer)(&Asked { workspace: &self.workspace, file, lines, at, home, live }, params)
    }
}

fn apply(change: &Json, text: &mut String) -> Result<(), Refusal> {
    let mut bytes = 0..text.len();
    if !change["range"].is_null() {
        let lines = Lines::new(text);
        let [start, end] = [given(change, "/range/start")?, given(change, "/range/end")?].map(|it| lines.byte(it));
        bytes = start..end.max(start);
    }
    text.replace_range(bytes, &given::<String>(change, "/text")?);
    Ok(())
}

/// A request about one file.
struct Question {
    name: &'static str,
    /// Where its params have the place that it is about.
    position: Option<&'static str>,
    answer: fn(&Asked<'_>, &Json) -> Result<Json, Refusal>,
}

const CARET: Option<&str> = Some("/position");

const QUESTIONS: &[Question] = &[
    Question { name: "completion", position: CARET, answer: |it, _| Ok(it.completions()) },
    Question { name: "hover", position: CARET, answer: |it, _| Ok(it.hover().into()) },
    Question { name: "signatureHelp", position: CARET, answer: |it, _| Ok(it.signature().into()) },
    Question { name: "definition", position: CARET, answer: |it, _| Ok(it.definitions()) },
    Question {
        name: "references",
        position: CARET,
        answer: |it, params| Ok(it.references(params["context"]["includeDeclaration"] != false).into()),
    },
    Question { name: "prepareRename", position: CARET, answer: |it, _| it.name_to_rename() },
    Question { name: "rename", position: CARET, answer: |it, params| it.rename(&given::<String>(params, "/newName")?) },
    Question { name: "documentSymbol", position: None, answer: |it, _| Ok(it.outline()) },
    Question { name: "tropism.checks", position: None, answer: |it, _| Ok(it.checks()) },
    Question { name: "formatting", position: None, answer: |it, _| Ok(it.layout().into()) },
    Question {
        name: "codeAction",
        position: Some("/range/start"),
        answer: |it, params| {
            let end = it.lines.byte(given(params, "/range/end")?);
            Ok(problems::fixes(it.workspace, it.file.path(), it.text(), it.at..end).into())
        },
    },
    Question {
        name: "semanticTokens/full",
        position: None,
        answer: |it, _| Ok(json!({ "data": colours::tokens(it.workspace.analysis.index(), it.file) })),
    },
    Question {
        name: "inlayHint",
        position: Some("/range/start"),
        answer: |it, params| Ok(it.live_values(it.lines.byte(given(params, "/range/end")?))),
    },
];
