//! Finds the line of a setting that a kind's builder has refused.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::scenario::mistake::{Located, Mistake};
use crate::sim::KindError;
use crate::world::Name;

/// A setting of one kind, such as `brain.machine.states.Chase.transitions[0].to`.
#[derive(Clone, Debug)]
pub struct KindField {
    kind: Name,
    path: String,
}

impl Mistake {
    /// A fault in the kind `kind`. It is shown at the setting if the file has it, and else at `table`.
    pub fn in_kind<T>(kind: &Name, table: &Located<T>, error: KindError) -> Self {
        let field = Box::new(KindField { kind: kind.clone(), path: error.field.clone() });
        Self { field: Some(field), ..Self::at(table, error) }
    }
}

impl KindField {
    /// Where in `text` the setting is, or else the nearest thing around it that the file has.
    pub fn span_in(&self, text: &str) -> Option<Range<usize>> {
        let file = DeTable::parse(text).ok()?;
        let mut value = file.get_ref().get("kind")?.get_ref().get(self.kind.as_str())?;
        let (mut rest, mut span) = (self.path.as_str(), None);
        while !rest.is_empty() {
            // `return` is another name for `go_to`.
            let renamed = || Some((value.get_ref().get("return")?, rest.strip_prefix("go_to")?));
            // A stock brain has parts that its options do not name, and those are passed over.
            match child(value, rest).or_else(renamed) {
                Some((inner, after)) => (value, rest, span) = (inner, after, Some(inner.span())),
                None => {
                    rest = rest.find(['.', '[']).and_then(|end| rest.get(end.max(1)..)).unwrap_or_default()
                }
            }
            rest = rest.trim_start_matches('.');
        }
        span
    }
}

/// The part of `value` that `path` begins with, and what is left of the path.
fn child<'v, 'i, 'p>(
    value: &'v Spanned<DeValue<'i>>,
    path: &'p str,
) -> Option<(&'v Spanned<DeValue<'i>>, &'p str)> {
    if let Some((index, rest)) = path.strip_prefix('[').and_then(|path| path.split_once(']')) {
        return Some((value.get_ref().as_array()?.get(index.parse::<usize>().ok()?)?, rest));
    }
    // A key may itself hold dots, so the path is matched against the keys and not split.
    value.get_ref().as_table()?.iter().find_map(|(key, inner)| {
        let rest = path.strip_prefix(key.get_ref().as_ref())?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some((inner, rest))
    })
}
