//! As little of a text editor as will talk to the server.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::support::Folder;

/// Every file is in here, to try spaces and other scripts in addresses.
pub const PROJECT: &str = "my game 狼";

pub struct Client {
    pub server: Child,
    pub folder: Folder,
    messages: Receiver<Json>,
    texts: BTreeMap<String, String>,
    /// By file.
    pub diagnostics: BTreeMap<String, Json>,
}

pub fn position(before: &str) -> Json {
    json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count() })
}

fn byte(text: &str, at: &Json) -> usize {
    (0..=text.len()).find(|&byte| text.is_char_boundary(byte) && position(&text[..byte]) == *at).unwrap()
}

impl Client {
    pub fn unstarted(files: &[(&str, &str)]) -> Self {
        let folder = Folder::with(&[]);
        files.iter().for_each(|(path, text)| folder.write(&format!("{PROJECT}/{path}"), text.as_bytes()));
        let mut server = folder.command(&["lsp"]).env("TROPISM_HOME", folder.path(".home")).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let mut body =
                    vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse::<usize>().unwrap() + 2];
                output.read_exact(&mut body).unwrap();
                sender.send(serde_json::from_slice(&body).unwrap()).ok();
                header.clear();
            }
        });
        Self { server, folder, messages, texts: BTreeMap::new(), diagnostics: BTreeMap::new() }
    }

    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut client = Self::unstarted(files);
        client.call("initialize", json!({ "rootUri": client.uri(""), "capabilities": {} }));
        client
    }

    pub fn uri(&self, path: &str) -> String {
        let root = self.folder.path("").to_str().unwrap().replace('\\', "/");
        format!("file:///{}my%20game%20%E7%8B%BC/{path}", root.trim_start_matches('/'))
    }

    fn file_of(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap_or(uri).to_owned()
    }

    pub fn text(&self, path: &str) -> String {
        self.texts.get(path).cloned().unwrap_or_else(|| self.folder.text(&format!("{PROJECT}/{path}")))
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    fn next(&mut self) -> Json {
        let message = self.messages.recv_timeout(Duration::from_secs(120)).expect("the server has gone quiet");
        if message["method"] == "textDocument/publishDiagnostics" {
            self.diagnostics.insert(
                self.file_of(message["params"]["uri"].as_str().unwrap()),
                message["params"]["diagnostics"].clone(),
            );
        }
        message
    }

    pub fn response(&mut self) -> Json {
        std::iter::repeat_with(|| self.next()).find(|message| message.get("method").is_none()).unwrap()
    }

    pub fn call(&mut self, method: &str, params: Json) -> Json {
        self.send(json!({ "id": 7, "method": method, "params": params }));
        self.response()
    }

    /// Opens it, or replaces what it holds.
    pub fn type_in(&mut self, path: &str, text: &str) {
        let document = json!({ "uri": self.uri(path), "text": text });
        let method =
            if self.texts.insert(path.to_owned(), text.to_owned()).is_some() { "didChange" } else { "didOpen" };
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.send(json!({ "method": format!("textDocument/{method}"), "params": params }));
    }

    pub fn wait_for(&mut self, path: &str, count: usize) -> Vec<Json> {
        while self.diagnostics.get(path).is_none_or(|all| all.as_array().unwrap().len() != count) {
            self.next();
        }
        self.diagnostics[path].as_array().unwrap().clone()
    }

    /// With the caret at the `|` of some text of the file. Gives the result, or else the error.
    #[track_caller]
    pub fn ask(&mut self, method: &str, path: &str, marked: &str, mut params: Json) -> Json {
        let text = self.text(path);
        let at = text.find(&marked.replace('|', "")).unwrap_or_else(|| panic!("no {marked}"))
            + marked.find('|').unwrap_or(0);
        (params["textDocument"], params["position"]) = (json!({ "uri": self.uri(path) }), position(&text[..at]));
        let response = self.call(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or(&response["error"]).clone()
    }

    pub fn cut(&self, path: &str, range: &Json) -> String {
        let text = self.text(path);
        text[byte(&text, &range["start"])..byte(&text, &range["end"])].to_owned()
    }

    /// Each as `file:line name`.
    pub fn places(&self, locations: &Json) -> Vec<String> {
        let place = |it: &Json| {
            let (path, line) =
                (self.file_of(it["uri"].as_str().unwrap()), it["range"]["start"]["line"].as_u64().unwrap() + 1);
            format!("{}:{line} {}", path.rsplit('/').next().unwrap(), self.cut(&path, &it["range"]))
        };
        let mut places = Vec::from_iter(locations.as_array().unwrap().iter().map(place));
        places.sort();
        places
    }

    pub fn edit(&mut self, path: &str, edits: &Json) {
        let (old, mut new) = (self.text(path), self.text(path));
        for edit in edits.as_array().unwrap().iter().rev() {
            let bytes = byte(&old, &edit["range"]["start"])..byte(&old, &edit["range"]["end"]);
            new.replace_range(bytes, edit["newText"].as_str().unwrap());
        }
        self.type_in(path, &new);
    }

    #[track_caller]
    pub fn edit_all(&mut self, edit: &Json) {
        for (uri, edits) in edit["changes"].as_object().unwrap_or_else(|| panic!("{edit}")) {
            self.edit(&self.file_of(uri), edits);
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}
