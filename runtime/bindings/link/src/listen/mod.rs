//! The editor's end: it listens, and talks to one game at a time.

mod admission;

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use tungstenite::Message;

use crate::protocol::{FromEditor, FromGame, HEARTBEAT, MAX_MESSAGE, unique_name};
use crate::wire::{self, Wire, json, lock};
pub use admission::Rules;

/// With this much not yet taken, nothing more is read, and the game starts to drop.
const MAX_UNREAD: usize = 4 << 20;
/// What an event counts for, besides its contents.
const EVENT_BYTES: usize = 64;
const MAX_CALLERS: usize = 16;
const BETWEEN_ACCEPTS: Duration = Duration::from_millis(20);

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Attached { name: String },
    Begin { run: String, takes_pokes: bool },
    Recording(Vec<u8>),
    Trouble(String),
    Detached { reason: String },
    Refused { reason: String },
}

#[derive(Default)]
struct Post {
    events: Vec<Event>,
    unread: usize,
    /// `None` while there is no game.
    outgoing: Option<Vec<Message>>,
    is_paused: bool,
}

struct Shared {
    rules: Rules,
    name: String,
    post: Mutex<Post>,
    wake: Mutex<Option<Box<dyn Fn() + Send>>>,
    is_closed: AtomicBool,
}

impl Shared {
    fn report(&self, event: Event, bytes: usize) {
        let mut post = lock(&self.post);
        post.unread += bytes + EVENT_BYTES;
        post.events.push(event);
        drop(post);
        lock(&self.wake).iter().for_each(|wake| wake());
    }

    fn has_room(&self) -> bool {
        lock(&self.post).unread < MAX_UNREAD
    }
}

/// It stops listening, and lets its game go, when it is dropped.
pub struct Listener {
    shared: Arc<Shared>,
    address: SocketAddr,
    accepting: Option<JoinHandle<()>>,
}

impl Listener {
    pub fn bind(address: SocketAddr, rules: Rules) -> io::Result<Self> {
        let socket = TcpListener::bind(address)?;
        socket.set_nonblocking(true)?;
        let (post, wake, is_closed) = Default::default();
        let shared = Arc::new(Shared { rules, name: unique_name(), post, wake, is_closed });
        let (address, theirs) = (socket.local_addr()?, shared.clone());
        let accepting = Builder::new().name("link-listener".to_owned()).spawn(move || accept(&socket, &theirs))?;
        Ok(Self { shared, address, accepting: Some(accepting) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// `wake` is called from another thread when there is an event to take.
    pub fn on_event(&self, wake: impl Fn() + Send + 'static) {
        *lock(&self.shared.wake) = Some(Box::new(wake));
    }

    pub fn take_events(&self) -> Vec<Event> {
        let mut post = lock(&self.shared.post);
        post.unread = 0;
        std::mem::take(&mut post.events)
    }

    pub fn set_paused(&self, is_paused: bool) {
        let mut post = lock(&self.shared.post);
        if std::mem::replace(&mut post.is_paused, is_paused) != is_paused {
            post.outgoing.iter_mut().for_each(|queue| queue.push(json(&FromEditor::Pace { paused: is_paused })));
        }
    }

    /// With no game, it is dropped.
    pub fn send(&self, message: &FromEditor) {
        self.queue(json(message));
    }

    pub fn send_bundle(&self, bytes: Vec<u8>) -> Result<(), String> {
        if bytes.len() > MAX_MESSAGE {
            return Err(format!("it comes to {} bytes, and the link's limit is {MAX_MESSAGE}", bytes.len()));
        }
        self.queue(Message::binary(bytes));
        Ok(())
    }

    fn queue(&self, message: Message) {
        if let Some(queue) = &mut lock(&self.shared.post).outgoing {
            queue.push(message);
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Relaxed);
        // So that the port is free at once.
        self.accepting.take().map(JoinHandle::join);
    }
}

fn accept(socket: &TcpListener, shared: &Arc<Shared>) {
    let mut callers: Vec<JoinHandle<()>> = Vec::new();
    while !shared.is_closed.load(Relaxed) {
        callers.retain(|caller| !caller.is_finished());
        match socket.accept() {
            Ok((stream, _)) if callers.len() < MAX_CALLERS => {
                let shared = shared.clone();
                callers.extend(Builder::new().name("link-game".to_owned()).spawn(move || answer(stream, &shared)));
            }
            Ok(_) => {}
            Err(_) => std::thread::sleep(BETWEEN_ACCEPTS),
        }
    }
}

fn answer(stream: TcpStream, shared: &Shared) {
    let take_the_line = |name: &str| {
        let mut post = lock(&shared.post);
        post.outgoing.is_none() && post.unread < MAX_UNREAD && {
            post.outgoing = Some(vec![json(&FromEditor::Welcome { editor: shared.name.clone() })]);
            post.events.push(Event::Attached { name: name.to_owned() });
            true
        }
    };
    match admission::admit(stream, &shared.rules, take_the_line) {
        Ok(mut wire) => {
            let reason = converse(&mut wire, shared).err().unwrap_or_default();
            shared.report(Event::Detached { reason }, 0);
            lock(&shared.post).outgoing = None;
        }
        Err(reason) if shared.has_room() => shared.report(Event::Refused { reason: reason.clone() }, reason.len()),
        Err(_) => {}
    }
}

fn converse(wire: &mut Wire, shared: &Shared) -> Result<(), String> {
    let mut beat: Option<Instant> = None;
    while !shared.is_closed.load(Relaxed) {
        let mut post = lock(&shared.post);
        let mut outgoing = post.outgoing.replace(Vec::new()).unwrap_or_default();
        if beat.is_none_or(|beat| beat.elapsed() >= HEARTBEAT) {
            outgoing.push(json(&FromEditor::Pace { paused: post.is_paused }));
            beat = Some(Instant::now());
        }
        drop(post);
        outgoing.into_iter().try_for_each(|message| wire.write(message))?;
        wire.flush()?;
        while shared.has_room()
            && beat.is_some_and(|beat| beat.elapsed() < HEARTBEAT)
            && let Some(message) = wire.read()?
        {
            let bytes = message.len();
            shared.report(event_of(message)?, bytes);
        }
        wire::nap();
    }
    Ok(())
}

fn event_of(message: Message) -> Result<Event, String> {
    if message.is_binary() {
        return Ok(Event::Recording(message.into_data().into()));
    }
    match serde_json::from_slice(&message.into_data()) {
        Ok(FromGame::Begin { run, takes_pokes }) => Ok(Event::Begin { run, takes_pokes }),
        Ok(FromGame::Trouble { text }) => Ok(Event::Trouble(printable(&text, 400))),
        _ => Err("it sent a message that is not part of the link's protocol".to_owned()),
    }
}

/// A stranger's text, made fit for a terminal or a label.
fn printable(text: &str, length: usize) -> String {
    text.chars().take(length).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
