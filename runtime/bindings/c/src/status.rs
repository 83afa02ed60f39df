//! How a call fails.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use tropism::Error;

/// What became of a call. Treat a number that you do not know as a failure.
pub type TropismStatus = i32;

/// It worked.
pub const TROPISM_OK: TropismStatus = 0;
/// A null pointer, a wrong length, text that is not UTF-8, or a number that is not allowed.
pub const TROPISM_ERROR_INVALID_ARGUMENT: TropismStatus = 1;
/// The world has been freed, or never was.
pub const TROPISM_ERROR_STALE_HANDLE: TropismStatus = 2;
/// The id is unknown, is already in use, or is not a bot's.
pub const TROPISM_ERROR_WRONG_ENTITY: TropismStatus = 3;
/// There is no such behaviour, param, action or sense.
pub const TROPISM_ERROR_UNKNOWN_NAME: TropismStatus = 4;
/// A bundle, a save or a recording cannot be read.
pub const TROPISM_ERROR_DAMAGED: TropismStatus = 5;
/// A bug in Tropism. The world can only be freed.
pub const TROPISM_ERROR_INTERNAL: TropismStatus = 6;

pub(crate) struct Failure(pub TropismStatus, pub String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) fn invalid<T>(message: String) -> Outcome<T> {
    Err(Failure(TROPISM_ERROR_INVALID_ARGUMENT, message))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::UnknownEntity(_) | Error::DuplicateEntity(_) | Error::NotABot(_) => TROPISM_ERROR_WRONG_ENTITY,
            Error::UnknownName { .. } => TROPISM_ERROR_UNKNOWN_NAME,
            Error::Damaged(_) => TROPISM_ERROR_DAMAGED,
            _ => TROPISM_ERROR_INVALID_ARGUMENT,
        };
        Self(status, error.to_string())
    }
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{FFFD}")).unwrap_or_default()
}

/// Every exported function runs inside this, so that no panic reaches the caller.
pub(crate) fn guard(call: impl FnOnce() -> Outcome) -> TropismStatus {
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return TROPISM_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Failure(TROPISM_ERROR_INTERNAL, format!("a bug in Tropism: {}", cause.unwrap_or("no cause was given")))
        }
    };
    // A call from a thread's own destructors finds the storage gone.
    LAST_ERROR.try_with(|last| last.replace(c_string(&message))).ok();
    status
}

/// Why this thread's last failed call failed. Never null, and lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
