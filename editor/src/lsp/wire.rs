//! JSON-RPC in the protocol's frames. Nothing that is read can end the stream, short of its end.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value as Json, json};

/// Far above the largest file, with every character escaped.
const MAX_MESSAGE: u64 = 32 << 20;
const MAX_HEADER: u64 = 64 << 10;
const LENGTH: &str = "content-length:";

pub struct Refusal {
    code: i32,
    message: String,
}

impl Refusal {
    pub fn unreadable(cause: impl std::fmt::Display) -> Self {
        Self { code: -32700, message: format!("the message cannot be read: {cause}") }
    }

    pub fn invalid(message: &str) -> Self {
        Self { code: -32600, message: message.to_owned() }
    }

    pub fn unknown_method(method: &str) -> Self {
        Self { code: -32601, message: format!("there is no method called {}", tropism_text::quoted(method)) }
    }

    pub fn wrong_params(cause: impl std::fmt::Display) -> Self {
        Self { code: -32602, message: tropism_text::clipped(&format!("its params are wrong: {cause}")) }
    }

    pub fn internal() -> Self {
        Self { code: -32603, message: "Tropism has met a fault of its own".to_owned() }
    }

    pub fn too_early() -> Self {
        Self { code: -32002, message: "`initialize` must come first".to_owned() }
    }

    /// For a person to read.
    pub fn failed(message: String) -> Self {
        Self { code: -32803, message }
    }

    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Hands over each message, or what was wrong in its place. After a bad frame it looks for the next header.
pub fn read_all(mut input: impl BufRead, mut take: impl FnMut(Result<Json, Refusal>)) -> io::Result<()> {
    let (mut length, mut is_lost, mut bytes) = (None, false, Vec::new());
    loop {
        bytes.clear();
        if input.by_ref().take(MAX_HEADER).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(());
        }
        let line = String::from_utf8_lossy(&bytes).trim().to_ascii_lowercase();
        let trouble = match (line.rsplit_once(LENGTH), length) {
            (Some((_, number)), _) => {
                (length, is_lost) = (number.trim().parse().ok().filter(|&it| it <= MAX_MESSAGE), false);
                length.is_none().then(|| format!("its length must be a number up to {MAX_MESSAGE}"))
            }
            (None, Some(count)) if line.is_empty() => {
                bytes.clear();
                input.by_ref().take(count).read_to_end(&mut bytes)?;
                take(serde_json::from_slice(&bytes).map_err(Refusal::unreadable));
                length = None;
                None
            }
            (None, None) if !line.is_empty() && !line.starts_with("content-type:") => {
                Some("it has no `Content-Length` header".to_owned())
            }
            _ => None,
        };
        if let Some(trouble) = trouble.filter(|_| !std::mem::replace(&mut is_lost, true)) {
            take(Err(Refusal::unreadable(trouble)));
        }
    }
}

pub fn send(mut message: Json) -> io::Result<()> {
    message["jsonrpc"] = json!("2.0");
    let (text, mut output) = (message.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}

pub fn notify(method: &str, params: Json) -> io::Result<()> {
    send(json!({ "method": method, "params": params }))
}

pub fn respond(id: &Json, result: Result<Json, Refusal>) -> io::Result<()> {
    send(match result {
        Ok(result) => json!({ "id": id, "result": result }),
        Err(Refusal { code, message }) => json!({ "id": id, "error": { "code": code, "message": message } }),
    })
}
