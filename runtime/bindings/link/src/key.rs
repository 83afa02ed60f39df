//! The one string that a game needs: `TOKEN`, or `TOKEN@HOST:PORT`.

use std::fmt;

/// Where the editor listens unless it is told otherwise.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7683";

/// A link key is not of the form `TOKEN` or `TOKEN@HOST:PORT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadKey(&'static str);

impl fmt::Display for BadKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the link key {}; copy it from the editor's Game link panel", self.0)
    }
}

impl std::error::Error for BadKey {}

pub(crate) struct Key {
    pub token: String,
    pub address: String,
}

impl Key {
    pub fn parse(text: &str) -> Result<Self, BadKey> {
        let (token, address) = text.trim().split_once('@').unwrap_or((text.trim(), DEFAULT_ADDRESS));
        if !(1..=128).contains(&token.len()) || !token.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(BadKey("must start with a token of letters and digits"));
        }
        let is_host =
            |host: &str| !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || ".-_:[]".contains(c));
        match address.rsplit_once(':') {
            Some((host, port)) if is_host(host) && port.parse::<u16>().is_ok() => {
                Ok(Self { token: token.to_owned(), address: address.to_owned() })
            }
            _ => Err(BadKey("must have HOST:PORT after its @")),
        }
    }
}
