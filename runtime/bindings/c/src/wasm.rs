//! JavaScript cannot pass a pointer to its own memory, so it writes its arguments into some of ours.

/// Aligned for any struct.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_alloc(words: usize) -> *mut u64 {
    Box::into_raw(vec![0_u64; words].into_boxed_slice()).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_dealloc(start: *mut u64, words: usize) {
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(start, words)) });
}

/// For the link, which in a browser is written in TypeScript.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_request_keyframe(world: crate::worlds::TropismWorld) -> crate::status::TropismStatus {
    crate::worlds::with(world, |it| {
        it.world.request_keyframe();
        Ok(())
    })
}

// runtime/bindings/js reads and writes these by offset.
const _: () = {
    use crate::{debugging, deciding, entities, surroundings, types};
    assert!(size_of::<entities::TropismSpawn>() == 44 && size_of::<entities::TropismMotion>() == 24);
    assert!(size_of::<deciding::TropismIntent>() == 48 && size_of::<deciding::TropismAction>() == 16);
    assert!(size_of::<types::TropismValue>() == 40 && size_of::<surroundings::TropismEvent>() == 40);
    assert!(size_of::<debugging::TropismLine>() == 24);
};
