//! The only code that follows a caller's pointer. `what` is the argument's name in the header.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Outcome, invalid};

/// Far more than any real input, and less than a negative count that was cast.
const MAX_BYTES: usize = i32::MAX as usize;

fn check<T>(pointer: *const T, what: &str) -> Outcome {
    match (pointer.is_null(), pointer.is_aligned()) {
        (true, _) => invalid(format!("`{what}` is null")),
        (_, false) => invalid(format!("`{what}` is not aligned")),
        _ => Ok(()),
    }
}

pub(crate) unsafe fn one<'a, T>(pointer: *const T, what: &str) -> Outcome<&'a T> {
    check(pointer, what).map(|()| unsafe { &*pointer })
}

pub(crate) unsafe fn many<'a, T>(pointer: *const T, count: usize, what: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, what)?;
    if count > MAX_BYTES / size_of::<T>() {
        return invalid(format!("`{what}` cannot have a length of {count}"));
    }
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, what: &str) -> Outcome<&'a str> {
    check(pointer, what)?;
    unsafe { CStr::from_ptr(pointer) }.to_str().or_else(|_| invalid(format!("`{what}` is not UTF-8")))
}

pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char, what: &str) -> Outcome<Option<&'a str>> {
    (!pointer.is_null()).then(|| unsafe { text(pointer, what) }).transpose()
}

pub(crate) unsafe fn texts<'a>(pointer: *const *const c_char, count: usize, what: &str) -> Outcome<Vec<&'a str>> {
    unsafe { many(pointer, count, what)?.iter().map(|&item| text(item, what)).collect() }
}

/// Take it before doing any work, so that a refused call changes nothing.
pub(crate) unsafe fn output<'a, T>(pointer: *mut T, what: &str) -> Outcome<&'a mut MaybeUninit<T>> {
    check(pointer, what).map(|()| unsafe { &mut *pointer.cast() })
}

/// Replaces what `store` holds with what `fill` puts there, and points the caller at it.
pub(crate) unsafe fn lend<T>(
    store: &mut Vec<T>,
    (items, count): (*mut *const T, *mut usize),
    fill: impl FnOnce(&mut Vec<T>) -> Outcome,
) -> Outcome {
    let (items, count) = unsafe { (output(items, "out")?, output(count, "count")?) };
    store.clear();
    fill(store)?;
    items.write(store.as_ptr());
    count.write(store.len());
    Ok(())
}
