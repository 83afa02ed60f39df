//! Who may connect.

use std::net::TcpStream;

use tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tungstenite::http::{StatusCode, Uri, header::ORIGIN};

use super::printable;
use crate::protocol::{FromEditor, FromGame, MAX_HELLO, MAX_MESSAGE, VERSION};
use crate::wire::{self, Wire, json};

#[derive(Clone, Debug)]
pub struct Rules {
    pub token: String,
    /// Web pages that may connect besides those served from loopback, as `https://example.com`.
    pub origins: Vec<String>,
}

impl Rules {
    fn allows(&self, origin: &str) -> bool {
        let is_loopback = |uri: Uri| {
            matches!(uri.scheme_str(), Some("http" | "https"))
                && matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"))
        };
        origin.parse().is_ok_and(is_loopback)
            || self.origins.iter().any(|allowed| allowed.trim_end_matches('/').eq_ignore_ascii_case(origin))
    }

    /// It takes as long wherever the two differ.
    fn is_token(&self, given: &str) -> bool {
        let differences = given.bytes().zip(self.token.bytes()).fold(0, |sum, (one, other)| sum | (one ^ other));
        !given.is_empty() && given.len() == self.token.len() && std::hint::black_box(differences) == 0
    }
}

/// `take_the_line` is given the game's name, and says whether there is room for it.
pub(super) fn admit(
    stream: TcpStream,
    rules: &Rules,
    take_the_line: impl FnOnce(&str) -> bool,
) -> Result<Wire, String> {
    let mut wire = upgrade(stream, rules)?;
    let verdict = wire.read_patiently().and_then(|hello| match serde_json::from_slice(&hello.into_data()) {
        Ok(FromGame::Hello { version, .. }) if version != VERSION => {
            let older = if version < VERSION { "the game's Tropism library" } else { "the editor" };
            Err(format!("the game speaks version {version} of the link and the editor {VERSION}, so update {older}"))
        }
        Ok(FromGame::Hello { token, .. }) if !rules.is_token(&token) => {
            Err("the token is wrong; give the game the key that the editor shows".to_owned())
        }
        Ok(FromGame::Hello { name, .. }) if take_the_line(&printable(&name, 60)) => Ok(()),
        Ok(FromGame::Hello { .. }) => Err("another game is linked, and the editor shows one at a time".to_owned()),
        _ => Err("it is not a Tropism game".to_owned()),
    });
    if let Err(reason) = verdict {
        wire.write(json(&FromEditor::Refused { reason: reason.clone() })).and_then(|()| wire.flush()).ok();
        return Err(reason);
    }
    wire.0.set_config(|config| *config = wire::limits(MAX_MESSAGE));
    Ok(wire)
}

#[allow(clippy::result_large_err, reason = "tungstenite chooses the callback's error")]
fn upgrade(stream: TcpStream, rules: &Rules) -> Result<Wire, String> {
    wire::prepare(&stream)?;
    let mut foreign = None;
    // A browser always says which page is calling, and other programs say nothing.
    let check_origin = |request: &Request, response: Response| {
        let mut origins = request.headers().get_all(ORIGIN).iter().map(|it| String::from_utf8_lossy(it.as_bytes()));
        foreign = origins.find(|origin| !rules.allows(origin)).map(|origin| printable(&origin, 100));
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        if foreign.is_some() { Err(refusal) } else { Ok(response) }
    };
    let attempt = tungstenite::accept_hdr_with_config(stream, check_origin, Some(wire::limits(MAX_HELLO)));
    wire::shake_hands(attempt).map(Wire).map_err(|_| match foreign {
        Some(origin) => format!("it is a web page from {origin}; if that is your game, pass `--allow-origin`"),
        None => "it did not open a WebSocket".to_owned(),
    })
}
