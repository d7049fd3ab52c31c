//! What is wrong in a scenario file, and where.

use std::borrow::Cow;
use std::ops::{Deref, Range};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use super::mind::KindField;

/// A value that remembers where in the file it was written.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub struct Located<T>(toml::Spanned<T>);

impl<T> Located<T> {
    /// The bytes of the file that hold the value.
    pub fn span(&self) -> Range<usize> {
        self.0.span()
    }

    /// Another value at the same place.
    pub fn with<U>(&self, value: U) -> Located<U> {
        Located(toml::Spanned::new(self.span(), value))
    }
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get_ref()
    }
}

impl<T: JsonSchema> JsonSchema for Located<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// One fault in a file, before the file's name and text are attached.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub(super) message: String,
    pub(super) span: Option<Range<usize>>,
    pub(super) help: Option<String>,
    /// A setting that replaces `span` if the file has it.
    pub(super) field: Option<Box<KindField>>,
}

/// The most names that a hint lists.
const LONGEST_LIST: usize = 40;

impl Mistake {
    /// A fault with no one line to blame.
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), span: None, help: None, field: None }
    }

    /// A fault in `value`.
    pub fn at<T>(value: &Located<T>, message: impl ToString) -> Self {
        Self { span: Some(value.span()), ..Self::new(message) }
    }

    /// Adds the remedy.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// `name` is none of the `candidates`, which are each a `what`.
    pub fn unknown(
        what: &str,
        name: &Located<impl AsRef<str>>,
        candidates: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        Self { span: Some(name.span()), ..Self::unknown_name(what, name.deref().as_ref(), candidates) }
    }

    /// As [`Mistake::unknown`], for a name that is not in the file.
    pub fn unknown_name(
        what: &str,
        name: &str,
        candidates: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let candidates: Vec<_> = candidates.into_iter().collect();
        let help = suggest(name, candidates.iter().map(AsRef::as_ref).collect());
        Self { help, ..Self::new(format!("no {what} is named `{name}`")) }
    }
}

fn suggest(name: &str, mut candidates: Vec<&str>) -> Option<String> {
    if let Some(nearest) = crate::brain::nearest_name(name, candidates.iter().copied()) {
        return Some(format!("did you mean `{nearest}`?"));
    }
    candidates.sort_unstable();
    candidates.dedup();
    (1..=LONGEST_LIST)
        .contains(&candidates.len())
        .then(|| format!("the choices are `{}`", candidates.join("`, `")))
}

impl From<toml::de::Error> for Mistake {
    /// Puts serde's wording into a scenario writer's, and shortens its list of names to the nearest.
    fn from(error: toml::de::Error) -> Self {
        let text = error.message().trim();
        let mistake = match text.split_once("`, expected ").or(text.split_once("`, there are no ")) {
            Some((head, expected)) if head.starts_with("unknown ") => {
                let name = head.split_once('`').map_or(head, |(_, name)| name);
                let what = if head.starts_with("unknown field") { "key" } else { "choice" };
                let help = suggest(name, expected.split('`').skip(1).step_by(2).collect());
                Self { help, ..Self::new(format!("unknown {what} `{name}`")) }
            }
            _ => Self::new(in_plain_words(text)),
        };
        Self { span: error.span(), ..mistake }
    }
}

fn in_plain_words(message: &str) -> String {
    if let Some((head, expected)) = message.rsplit_once(", expected ") {
        let plain = match expected {
            "f32" | "f64" => "a number",
            "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, 0 or more",
            "a nonzero usize" => "a whole number, 1 or more",
            "a sequence" => "a list: `[a, b]`, or tables headed with double brackets",
            table if table == "a map" || table.starts_with("struct ") => "a table",
            other => other,
        };
        return format!("{}, expected {plain}", head.replace("invalid type: map", "invalid type: table"));
    }
    message.replace("missing field", "missing key")
}
