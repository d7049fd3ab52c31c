//! What a simulation looked like: snapshots for clients, and recordings for replays.
//!
//! A server sends [`StateSnapshot`]s from a [`SnapshotSender`], and a client smooths them with an
//! [`Interpolator`]. A [`Recorder`] keeps the same snapshots, with what changed around them.

mod drape;
mod history;
mod interpolator;
mod observe;
mod recorder;
mod scenery;
mod snapshot;
mod track;
mod trail;

pub use history::{Changes, During};
pub use interpolator::Interpolator;
pub use recorder::{Mark, MarkKind, Recorder, Recording};
pub use scenery::{Floor, NavmeshHistory};
pub use snapshot::{ActorState, SnapshotSender, StateSnapshot};
pub use track::{Actor, SightCone, Track};
pub use trail::Pose;
