//! `values` and `set`: blackboard keys, as a file gives them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::scenario::mistake::{Located, Mistake};
use crate::scenario::places::Places;
use crate::scenario::values::Place;
use crate::sim::KindBuilder;
use crate::sim::mind::Value;
use crate::world::Name;

/// Keys with their values.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ValuesSpec(BTreeMap<Name, Located<ValueSpec>>);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected true or false, a number, text, a point [x, y, z], or { at = \"a place\" }")]
enum ValueSpec {
    Plain(Value),
    /// The point at which a named place is.
    Named {
        at: Name,
    },
}

impl ValuesSpec {
    /// Whether no key is given.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each key, placed at its value's line, with that value.
    pub fn resolve(&self, places: &Places) -> Result<Vec<(Located<Name>, Value)>, Mistake> {
        let resolve = |spec: &Located<ValueSpec>| match &**spec {
            ValueSpec::Plain(value) => Ok(value.clone()),
            ValueSpec::Named { at } => places.resolve(&spec.with(Place::Named(at.clone()))).map(Value::from),
        };
        self.0.iter().map(|(key, spec)| Ok((spec.with(key.clone()), resolve(spec)?))).collect()
    }

    /// `builder`, with these as starting values.
    pub fn fit(&self, builder: KindBuilder, places: &Places) -> Result<KindBuilder, Mistake> {
        Ok(self
            .resolve(places)?
            .into_iter()
            .fold(builder, |builder, (key, value)| builder.value(&key, value)))
    }
}
