//! The game's background thread. It does all the waiting, and all the compiling.

use std::collections::VecDeque;
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tropism::Bundle;
use tungstenite::Message;

use crate::Status;
use crate::key::Key;
use crate::protocol::{FromEditor, FromGame, MAX_MESSAGE, Poke, VERSION};
use crate::wire::{self, PATIENCE, Wire, json, lock};

const REDIAL: Duration = Duration::from_millis(500);
/// An editor that is silent for this long is taken to be gone.
const SILENCE: Duration = Duration::from_secs(10);
/// While the game has this many to attend to, no more are read.
const MAX_REQUESTS: usize = 64;

pub(crate) enum Request {
    Reload(Result<Bundle, tropism::Error>),
    Param { behaviour: String, name: String, value: Option<f32> },
    Step,
    Poke(Poke),
}

/// What the game and the thread share. Neither holds the lock while it does anything slow.
#[derive(Default)]
pub(crate) struct Mailbox {
    pub status: Status,
    /// Changes with each connection made or lost.
    pub connection: u64,
    pub editor: String,
    /// When the editor last asked for a pause, if it still does.
    pub paused_at: Option<Instant>,
    pub requests: Vec<Request>,
    pub outgoing: VecDeque<Message>,
    pub outgoing_bytes: usize,
    /// The thread's, so that another can cut its wait short.
    pub socket: Option<TcpStream>,
    pub is_closed: bool,
}

/// Ends the thread when it is dropped.
pub(crate) struct Dialler {
    pub thread: Option<JoinHandle<()>>,
    pub mailbox: Arc<Mutex<Mailbox>>,
}

impl Drop for Dialler {
    fn drop(&mut self) {
        let mut mailbox = lock(&self.mailbox);
        mailbox.is_closed = true;
        mailbox.socket.take().and_then(|socket| socket.shutdown(Shutdown::Both).ok());
        drop(mailbox);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            thread.join().ok();
        }
    }
}

impl Mailbox {
    pub fn post(&mut self, message: Message) {
        self.outgoing_bytes += message.len();
        self.outgoing.push_back(message);
    }

    fn collect(&mut self) -> Option<Message> {
        self.outgoing.pop_front().inspect(|message| self.outgoing_bytes -= message.len())
    }

    fn start_over(&mut self, status: Status, editor: String) {
        let socket = self.socket.take().filter(|_| status == Status::Linked);
        *self = Self {
            status,
            editor,
            socket,
            connection: self.connection + 1,
            is_closed: self.is_closed,
            ..Self::default()
        };
    }
}

/// Keeps connecting until the mailbox is closed.
pub(crate) fn run(key: &Key, name: &str, mailbox: &Mutex<Mailbox>) {
    while !lock(mailbox).is_closed {
        let status = match dial(key, name, mailbox) {
            Ok((mut wire, editor)) => {
                lock(mailbox).start_over(Status::Linked, editor);
                converse(&mut wire, mailbox).ok();
                Status::Waiting
            }
            Err(status) => status,
        };
        lock(mailbox).start_over(status, String::new());
        std::thread::park_timeout(REDIAL);
    }
}

fn dial(key: &Key, name: &str, mailbox: &Mutex<Mailbox>) -> Result<(Wire, String), Status> {
    let mut addresses = key.address.to_socket_addrs().map_err(|_| Status::Waiting)?;
    let stream = addresses.find_map(|it| TcpStream::connect_timeout(&it, PATIENCE).ok()).ok_or(Status::Waiting)?;
    lock(mailbox).socket = stream.try_clone().ok();
    if lock(mailbox).is_closed {
        return Err(Status::Waiting);
    }
    wire::prepare(&stream).map_err(|_| Status::Waiting)?;
    let (url, limits) = (format!("ws://{}/", key.address), Some(wire::limits(MAX_MESSAGE)));
    let shaken = wire::shake_hands(tungstenite::client::client_with_config(url, stream, limits));
    let mut wire = Wire(shaken.map_err(|_| Status::Waiting)?.0);

    let hello = FromGame::Hello { version: VERSION, token: key.token.clone(), name: name.chars().take(100).collect() };
    let answer = wire.write(json(&hello)).and_then(|()| wire.read_patiently()).map_err(|_| Status::Waiting)?;
    match serde_json::from_slice(&answer.into_data()) {
        Ok(FromEditor::Welcome { editor }) => Ok((wire, editor)),
        Ok(FromEditor::Refused { reason }) => Err(Status::Refused(reason)),
        _ => Err(Status::Refused(format!("what listens at {} is not a Tropism editor", key.address))),
    }
}

fn converse(wire: &mut Wire, mailbox: &Mutex<Mailbox>) -> Result<(), String> {
    let mut heard = Instant::now();
    while !lock(mailbox).is_closed {
        loop {
            if lock(mailbox).requests.len() >= MAX_REQUESTS {
                heard = Instant::now();
                break;
            }
            let Some(message) = wire.read()? else { break };
            heard = Instant::now();
            deliver(message, mailbox)?;
        }
        if heard.elapsed() > SILENCE {
            break;
        }
        while wire.flush()? {
            let Some(message) = lock(mailbox).collect() else { break };
            wire.write(message)?;
        }
        wire::nap();
    }
    Ok(())
}

fn deliver(message: Message, mailbox: &Mutex<Mailbox>) -> Result<(), String> {
    let request = match message {
        Message::Binary(bytes) => Request::Reload(Bundle::read(&bytes)),
        text => match serde_json::from_slice(&text.into_data()).map_err(|error| error.to_string())? {
            FromEditor::Pace { paused } => {
                lock(mailbox).paused_at = paused.then(Instant::now);
                return Ok(());
            }
            FromEditor::Step => Request::Step,
            FromEditor::Poke { poke } => Request::Poke(poke),
            FromEditor::Param { behaviour, name, value } => Request::Param { behaviour, name, value },
            FromEditor::Welcome { .. } | FromEditor::Refused { .. } => return Err("it spoke out of turn".to_owned()),
        },
    };
    lock(mailbox).requests.push(request);
    Ok(())
}
