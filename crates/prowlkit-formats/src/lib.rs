//! Roblox, glTF and OBJ files for Prowlkit.
//!
//! [`load`] reads any of them into a [`Level`]. What cannot be used is left out with a
//! [`Warning`]; only a file that is damaged or past the [`limits`] is refused.

mod bytes;
mod error;
pub mod export;
mod gltf;
mod level;
pub mod limits;
mod load;
mod mesh;
mod obj;
pub mod roblox;

pub use error::{Fault, LoadError};
pub use level::{Level, Marker, Seat, Settings, Sound, Warning};
pub use load::{Format, LoadOptions, from_bytes, load, load_with};
