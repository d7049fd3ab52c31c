//! The contract that every sense keeps, and a closure as a sense.

use std::fmt;
use std::sync::Arc;

use prowlkit_brain::Storable;
use prowlkit_world::Name;

use crate::mind::{Binder, Key, Npc, Slot};

/// Something that writes an agent's blackboard before its brain runs.
///
/// ```
/// use prowlkit_sim::mind::{Binder, Npc, Slot};
/// use prowlkit_sim::senses::Sense;
///
/// struct Fear { below_health: f32 }
///
/// impl Sense for Fear {
///     type Bound = Slot<bool>;
///
///     fn bind(&self, binder: &mut Binder) -> Slot<bool> {
///         binder.write("Afraid")
///     }
///
///     fn sense(&self, afraid: &Slot<bool>, npc: &mut Npc) {
///         npc.set(*afraid, npc.agent.health() < self.below_health);
///     }
/// }
/// ```
pub trait Sense: Send + Sync + Sized + 'static {
    /// What this sense is called in the path of a fault.
    const NAME: &'static str = "sense";

    /// Whether it would miss what happens between two runs, and so cannot be throttled.
    const IS_CONTINUOUS: bool = false;

    /// What [`bind`](Self::bind) resolves: slots and settings.
    type Bound: Send + Sync + 'static;

    /// Resolves keys and checks settings, once for each kind of agent.
    fn bind(&self, binder: &mut Binder<'_>) -> Self::Bound;

    /// Looks, and writes what it finds.
    fn sense(&self, bound: &Self::Bound, npc: &mut Npc<'_>);

    /// The range and the field of view, in degrees, that replays should draw.
    fn cone(&self, _bound: &Self::Bound) -> Option<(f32, f32)> {
        None
    }

    /// This sense with its type hidden, to keep it in a list with others.
    fn boxed(self) -> AnySense {
        AnySense(Arc::new(self))
    }
}

/// Any [`Sense`]. Cloning one shares it.
#[derive(Clone)]
pub struct AnySense(Arc<dyn Bindable>);

impl fmt::Debug for AnySense {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnySense").finish_non_exhaustive()
    }
}

impl AnySense {
    pub(super) fn is_continuous(&self) -> bool {
        self.0.is_continuous()
    }

    /// Binds this as a kind's sense number `index`.
    pub(crate) fn bind_at(&self, index: usize, binder: &mut Binder<'_>) -> BoundSense {
        let bind = |binder: &mut Binder<'_>| binder.as_sense(|binder| self.bind(binder));
        let (sense, first_key) = binder.within("senses", |binder| binder.within(index, bind));
        BoundSense { first_key, ..sense }
    }
}

impl Sense for AnySense {
    type Bound = BoundSense;

    fn bind(&self, binder: &mut Binder<'_>) -> BoundSense {
        BoundSense { sense: Arc::clone(&self.0).bind(binder), first_key: None }
    }

    fn sense(&self, bound: &BoundSense, npc: &mut Npc<'_>) {
        bound.run(npc);
    }

    fn cone(&self, bound: &BoundSense) -> Option<(f32, f32)> {
        bound.cone()
    }

    fn boxed(self) -> Self {
        self
    }
}

/// A sense with its keys resolved.
#[derive(Clone)]
pub struct BoundSense {
    sense: Arc<dyn Runnable>,
    /// No other sense of the kind writes this key, so it says which one to replace.
    pub(crate) first_key: Option<Name>,
}

impl BoundSense {
    pub(crate) fn run(&self, npc: &mut Npc<'_>) {
        self.sense.run(npc);
    }

    pub(crate) fn cone(&self) -> Option<(f32, f32)> {
        self.sense.cone()
    }
}

trait Bindable: Send + Sync {
    fn is_continuous(&self) -> bool;
    fn bind(self: Arc<Self>, binder: &mut Binder<'_>) -> Arc<dyn Runnable>;
}

impl<S: Sense> Bindable for S {
    fn is_continuous(&self) -> bool {
        S::IS_CONTINUOUS
    }

    fn bind(self: Arc<Self>, binder: &mut Binder<'_>) -> Arc<dyn Runnable> {
        let bound = binder.within(S::NAME, |binder| S::bind(&self, binder));
        Arc::new((self, bound))
    }
}

trait Runnable: Send + Sync {
    fn run(&self, npc: &mut Npc<'_>);
    fn cone(&self) -> Option<(f32, f32)>;
}

impl<S: Sense> Runnable for (Arc<S>, S::Bound) {
    fn run(&self, npc: &mut Npc<'_>) {
        self.0.sense(&self.1, npc);
    }

    fn cone(&self) -> Option<(f32, f32)> {
        self.0.cone(&self.1)
    }
}

/// A sense made of a closure. See [`sense`].
pub struct SenseFn<T, F>(Key<T>, F);

/// A sense that sets `key` to whatever `measure` gives, and clears it for `None`.
pub fn sense<T, F>(key: Key<T>, measure: F) -> SenseFn<T, F>
where
    F: Fn(&mut Npc<'_>) -> Option<T> + Send + Sync + 'static,
{
    SenseFn(key, measure)
}

impl<T, F> Sense for SenseFn<T, F>
where
    T: Storable + 'static,
    F: Fn(&mut Npc<'_>) -> Option<T> + Send + Sync + 'static,
{
    const NAME: &'static str = "closure";
    type Bound = Slot<T>;

    fn bind(&self, binder: &mut Binder<'_>) -> Slot<T> {
        binder.write(self.0.name())
    }

    fn sense(&self, slot: &Slot<T>, npc: &mut Npc<'_>) {
        let value = self.1(npc);
        npc.put(*slot, value);
    }
}

/// Resolves the key `key`, with a sense's prefix before it, for writing.
pub(super) fn prefixed<T: Storable>(prefix: &str, key: &str, binder: &mut Binder<'_>) -> Slot<T> {
    binder.write(&format!("{prefix}{key}"))
}
