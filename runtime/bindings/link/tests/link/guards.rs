use std::io::Write;
use std::net::TcpStream;

use tropism_link::listen::{Event, Listener};
use tropism_link::protocol::{MAX_HELLO, MAX_MESSAGE, VERSION};
use tropism_link::{Link, Status};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

use crate::{FRIEND, TOKEN, eventually, listen};

fn open(editor: &Listener, origin: Option<&str>) -> Option<WebSocket<TcpStream>> {
    let mut request = format!("ws://{}/", editor.address()).into_client_request().unwrap();
    request.headers_mut().extend(origin.map(|origin| (tungstenite::http::header::ORIGIN, origin.parse().unwrap())));
    tungstenite::client(request, TcpStream::connect(editor.address()).unwrap()).ok().map(|(socket, _)| socket)
}

fn hello(version: u32, token: &str) -> Message {
    Message::text(format!(r#"{{"type": "hello", "version": {version}, "token": "{token}", "name": "a\u001bb"}}"#))
}

/// Why the next caller was refused or let go.
fn reason(editor: &Listener) -> String {
    let mut found = None;
    eventually(|| {
        for event in editor.take_events() {
            if let Event::Refused { reason } | Event::Detached { reason } = event {
                found = Some(reason);
            }
        }
        found.is_some()
    });
    found.unwrap()
}

#[test]
fn only_pages_on_loopback_or_on_the_list_may_connect() {
    for origin in [None, Some("http://localhost:5173"), Some("http://127.0.0.1"), Some("http://[::1]:80"), Some(FRIEND)]
    {
        assert!(open(&listen(), origin).is_some(), "{origin:?}");
    }
    let editor = listen();
    for origin in ["null", "", "file://", "http://localhost.example", "http://localhost@example", "http://game.example"]
    {
        assert!(open(&editor, Some(origin)).is_none(), "{origin}");
        assert!(reason(&editor).contains("a web page from"), "{origin}");
    }
}

#[test]
fn a_bad_greeting_is_refused_with_its_cause_and_a_good_one_still_gets_in() {
    let editor = listen();
    for (greeting, cause) in [
        (hello(VERSION, "sesamf"), "token is wrong"),
        (hello(VERSION, "sesam"), "token is wrong"),
        (hello(VERSION, ""), "token is wrong"),
        (hello(VERSION + 1, TOKEN), "update the editor"),
        (hello(VERSION - 1, TOKEN), "update the game's"),
        (Message::text(r#"{"type": "begin", "run": "1"}"#), "not a Tropism game"),
        (Message::binary(vec![0xFF; 100]), "not a Tropism game"),
        (Message::binary(vec![0; MAX_HELLO + 1]), "the limit is"),
    ] {
        let mut socket = open(&editor, None).unwrap();
        socket.send(greeting).unwrap();
        assert!(reason(&editor).contains(cause), "{cause}");
    }
    TcpStream::connect(editor.address()).unwrap().write_all(b"\x00\xFFnonsense\r\n\r\n").unwrap();
    assert_eq!(reason(&editor), "it did not open a WebSocket");

    let mut socket = open(&editor, None).unwrap();
    socket.send(hello(VERSION, TOKEN)).unwrap();
    assert!(socket.read().unwrap().to_text().unwrap().contains("welcome"));
    assert_eq!(editor.take_events(), [Event::Attached { name: "a b".to_owned() }]);
}

#[test]
fn a_game_that_talks_nonsense_or_too_much_is_let_go() {
    for (message, cause) in [(Message::text("{"), "not part of"), (Message::binary(vec![0; MAX_MESSAGE + 1]), "limit")]
    {
        let editor = listen();
        let mut socket = open(&editor, None).unwrap();
        socket.send(hello(VERSION, TOKEN)).unwrap();
        socket.read().unwrap();
        // The editor may hang up before it has all gone, which Wine does not tell a writer that is waiting.
        socket.get_ref().set_write_timeout(Some(std::time::Duration::from_secs(2))).unwrap();
        socket.send(message).ok();
        assert!(reason(&editor).contains(cause), "{cause}");
    }
}

#[test]
fn a_game_is_told_why_it_was_refused_and_a_second_waits_its_turn() {
    let editor = listen();
    let link = |token: &str| Link::new("game", &format!("{token}@{}", editor.address())).unwrap();
    let is_refused = |link: &Link, cause| matches!(link.status(), Status::Refused(reason) if reason.contains(cause));
    let (wrong, first) = (link("guess"), link(TOKEN));
    eventually(|| is_refused(&wrong, "token") && first.status() == Status::Linked);
    let second = link(TOKEN);
    eventually(|| is_refused(&second, "another game"));
    drop(first);
    eventually(|| second.status() == Status::Linked);
}

#[test]
fn a_bad_key_is_an_error_and_no_key_is_off() {
    for key in ["", "a b", "@127.0.0.1:1", "abc@", "abc@127.0.0.1", "abc@127.0.0.1:99999", "abc@ws://127.0.0.1:1"] {
        assert!(Link::new("game", key).is_err(), "{key}");
    }
    let (mut link, mut world) = (Link::default(), tropism::World::new(0));
    assert!(link.update(&mut world) && !world.is_recording() && link.status() == Status::Off);
}
