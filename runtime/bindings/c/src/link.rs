//! The link to the editor. `include/tropism_link.h` declares and describes these calls.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tropism_link::{Link, Status};

use crate::pointers::{optional_text, output, text};
use crate::status::{Failure, Outcome, TROPISM_ERROR_STALE_HANDLE, TropismStatus, c_string, guard, invalid};
use crate::worlds::{TropismWorld, with};

pub type TropismLink = usize;

/// A link, and the text that it has lent.
type Hosted = Arc<Mutex<(Link, CString)>>;

/// The last handle that was given out, and those that are open.
static LINKS: Mutex<(TropismLink, BTreeMap<TropismLink, Hosted>)> = Mutex::new((0, BTreeMap::new()));

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stale(link: TropismLink) -> Failure {
    Failure(TROPISM_ERROR_STALE_HANDLE, format!("there is no link {link}: it has been closed, or was never opened"))
}

fn find(link: TropismLink) -> Outcome<Hosted> {
    lock(&LINKS).1.get(&link).cloned().ok_or_else(|| stale(link))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_link_open(
    name: *const c_char,
    key: *const c_char,
    out: *mut TropismLink,
) -> TropismStatus {
    guard(|| {
        let (name, key, out) = unsafe { (text(name, "name")?, optional_text(key, "key")?, output(out, "out")?) };
        let link = key.map_or_else(|| Link::from_env(name), |key| Link::new(name, key));
        let link = link.or_else(|error| invalid(error.to_string()))?;
        let (last, links) = &mut *lock(&LINKS);
        *last += 1;
        links.insert(*last, Arc::new(Mutex::new((link, CString::default()))));
        out.write(*last);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_link_update(link: TropismLink, world: TropismWorld, runs: *mut bool) -> TropismStatus {
    with(world, |it| {
        let (runs, hosted) = (unsafe { output(runs, "runs") }?, find(link)?);
        runs.write(lock(&hosted).0.update(&mut it.world));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_link_status(
    link: TropismLink,
    is_linked: *mut bool,
    sentence: *mut *const c_char,
) -> TropismStatus {
    guard(|| {
        let (is_linked, sentence) = unsafe { (output(is_linked, "is_linked")?, output(sentence, "sentence")?) };
        let hosted = find(link)?;
        let (link, lent) = &mut *lock(&hosted);
        let status = link.status();
        *lent = c_string(&status.to_string());
        is_linked.write(status == Status::Linked);
        sentence.write(lent.as_ptr());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tropism_link_close(link: TropismLink) -> TropismStatus {
    guard(|| if lock(&LINKS).1.remove(&link).is_some() || link == 0 { Ok(()) } else { Err(stale(link)) })
}
