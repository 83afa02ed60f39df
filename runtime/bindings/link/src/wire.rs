//! A WebSocket that never waits, for the thread at either end.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use tungstenite::handshake::{HandshakeError, HandshakeRole};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, WebSocket};

use crate::protocol::MAX_MESSAGE;

/// Between two looks at a socket. Waking the thread instead would cost the game a system call a tick.
const NAP: Duration = Duration::from_millis(4);
/// For each stage of getting connected.
pub(crate) const PATIENCE: Duration = Duration::from_secs(3);

pub(crate) fn nap() {
    std::thread::sleep(NAP);
}

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn json(message: &impl Serialize) -> Message {
    Message::text(serde_json::to_string(message).unwrap_or_default())
}

pub(crate) fn limits(max_message: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .max_message_size(Some(max_message))
        .max_frame_size(Some(max_message))
        .max_write_buffer_size(4 * MAX_MESSAGE)
}

pub(crate) fn prepare(stream: &TcpStream) -> Result<(), String> {
    stream.set_nodelay(true).and_then(|()| stream.set_nonblocking(true)).map_err(|error| error.to_string())
}

/// Sees a handshake through. The deadline is for all of it, so a trickle of bytes cannot prolong it.
pub(crate) fn shake_hands<Role: HandshakeRole>(
    mut attempt: Result<Role::FinalResult, HandshakeError<Role>>,
) -> Result<Role::FinalResult, Error> {
    let started = Instant::now();
    loop {
        match attempt {
            Ok(done) => return Ok(done),
            Err(HandshakeError::Failure(error)) => return Err(error),
            Err(_) if started.elapsed() > PATIENCE => return Err(Error::Io(ErrorKind::TimedOut.into())),
            Err(HandshakeError::Interrupted(midway)) => {
                nap();
                attempt = midway.handshake();
            }
        }
    }
}

/// An error means that the connection is over, and says why.
pub(crate) struct Wire(pub WebSocket<TcpStream>);

impl Wire {
    /// The next text or binary message, if one has arrived.
    pub fn read(&mut self) -> Result<Option<Message>, String> {
        match unless_busy(self.0.read())? {
            Some(Message::Close(_)) => Err(CLOSED.to_owned()),
            message => Ok(message.filter(|message| message.is_text() || message.is_binary())),
        }
    }

    pub fn read_patiently(&mut self) -> Result<Message, String> {
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            self.flush()?;
            match self.read()? {
                Some(message) => return Ok(message),
                None => nap(),
            }
        }
        Err("it said nothing".to_owned())
    }

    /// What the socket will not take now is kept for [`Wire::flush`].
    pub fn write(&mut self, message: Message) -> Result<(), String> {
        unless_busy(self.0.write(message)).map(drop)
    }

    /// Whether all that was written has gone.
    pub fn flush(&mut self) -> Result<bool, String> {
        Ok(unless_busy(self.0.flush())?.is_some())
    }
}

const CLOSED: &str = "the connection was closed";

fn unless_busy<T>(result: Result<T, Error>) -> Result<Option<T>, String> {
    use tungstenite::error::{CapacityError, ProtocolError};
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::Io(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(None),
        Err(Error::Capacity(CapacityError::MessageTooLong { size, max_size })) => {
            Err(format!("it sent a message of {size} bytes, and the limit is {max_size}"))
        }
        Err(Error::WriteBufferFull(_)) => Err("it has stopped reading".to_owned()),
        Err(Error::Io(_) | Error::ConnectionClosed | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => {
            Err(CLOSED.to_owned())
        }
        Err(error) => Err(error.to_string()),
    }
}
