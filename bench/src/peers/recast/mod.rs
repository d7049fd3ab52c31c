//! Recast, Detour and DetourCrowd behind safe types.
//!
//! Every `unsafe` block here calls into C++ with pointers to objects that its own type keeps alive.

mod crowd;
mod mesh;
mod query;
mod tile;

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

pub use crowd::Crowd;
pub use mesh::{TilePolygons, TiledMesh};
pub use query::Query;

use super::{Partition, Settings};

/// The area type of ground that costs more to cross.
const DEAR_AREA: u8 = 1;

/// An object that C++ allocated, with the function that frees it.
struct Owned<T>(NonNull<T>, unsafe extern "C" fn(*mut T));

// None of these objects is tied to the thread that made it.
unsafe impl<T> Send for Owned<T> {}

impl<T> Owned<T> {
    fn new(allocate: unsafe extern "C" fn() -> *mut T, free: unsafe extern "C" fn(*mut T)) -> Self {
        Self(NonNull::new(unsafe { allocate() }).expect("the peer ran out of memory"), free)
    }

    fn pointer(&self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        unsafe { self.0.as_ref() }
    }
}

impl<T> DerefMut for Owned<T> {
    fn deref_mut(&mut self) -> &mut T {
        unsafe { self.0.as_mut() }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        unsafe { self.1(self.pointer()) }
    }
}

/// A peer that fails has not done the work, so its time must not be shown.
fn require(status: recastnavigation_sys::dtStatus, what: &str) {
    assert!(status & recastnavigation_sys::DT_FAILURE == 0, "Detour could not {what}: status {status:#x}");
}
