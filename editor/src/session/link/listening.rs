//! Starting and stopping, and the token.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use tropism_link::DEFAULT_ADDRESS;
use tropism_link::listen::{Listener, Rules};

use super::GameLink;

const TOKEN_FILE: &str = "link-token";
const TOKEN_BYTES: usize = 16;

/// Where to listen, and for whom.
#[derive(Clone, Debug, PartialEq)]
pub struct Listening {
    pub address: SocketAddr,
    /// Web pages that may connect, besides those served from loopback.
    pub origins: Vec<String>,
    /// The folder that keeps the token from run to run. Without one, it is new each time.
    pub home: Option<PathBuf>,
}

/// `IP:PORT`, or a port on loopback.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let on_loopback = |port: u16| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let text = text.trim();
    let address = text.strip_prefix("localhost:").unwrap_or(text).parse().map(on_loopback).or_else(|_| text.parse());
    address.map_err(|_| format!("give a port, or an address such as {DEFAULT_ADDRESS}"))
}

fn token(home: Option<&Path>) -> io::Result<String> {
    let kept = home.and_then(|home| std::fs::read_to_string(home.join(TOKEN_FILE)).ok());
    let is_sound = |text: &&str| text.len() == 2 * TOKEN_BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if let Some(kept) = kept.as_deref().map(str::trim).filter(is_sound) {
        return Ok(kept.to_owned());
    }
    let mut bytes = [0; TOKEN_BYTES];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    let token = format!("{:032x}", u128::from_le_bytes(bytes));
    if let Some(home) = home {
        std::fs::create_dir_all(home)?;
        // Only its owner can read a temporary file.
        let mut file = tempfile::NamedTempFile::new_in(home)?;
        file.write_all(token.as_bytes())?;
        file.persist(home.join(TOKEN_FILE))?;
    }
    Ok(token)
}

impl GameLink {
    /// Waits for a game, which takes the arena's place when it comes.
    pub(crate) fn listen(Listening { address, origins, home }: &Listening) -> Result<Self, String> {
        let token = token(home.as_deref()).map_err(|error| format!("cannot keep a token for the link: {error}"))?;
        let rules = Rules { token: token.clone(), origins: origins.clone() };
        let listener = Listener::bind(*address, rules).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => format!("cannot listen on {address}: it is in use, perhaps by another editor"),
            _ => format!("cannot listen on {address}: {error}"),
        })?;
        let mut reached = listener.address();
        if reached.ip().is_unspecified() {
            reached.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        Ok(Self {
            listener,
            key: if reached.to_string() == DEFAULT_ADDRESS { token } else { format!("{token}@{reached}") },
            game: None,
            run: None,
            arriving: None,
            home: None,
            sent: Default::default(),
            followed_to: None,
            steps_awaited: 0,
            pauses_game: true,
            takes_pokes: false,
            trouble: None,
            news: Vec::new(),
        })
    }
}
