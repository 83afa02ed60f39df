//! Both ends of the link, over real sockets on loopback.

mod guards;
mod streaming;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use tropism_link::listen::{Listener, Rules};

const TOKEN: &str = "sesame";
const FRIEND: &str = "https://game.example";

fn listen_on(address: SocketAddr) -> Listener {
    Listener::bind(address, Rules { token: TOKEN.to_owned(), origins: vec![format!("{FRIEND}/")] }).unwrap()
}

fn listen() -> Listener {
    listen_on(([127, 0, 0, 1], 0).into())
}

/// The limit only keeps a failure from hanging.
#[track_caller]
fn eventually(mut attempt: impl FnMut() -> bool) {
    let started = Instant::now();
    while !attempt() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
