//! The Luau host, tested mostly in Luau: see `tests/luau`.

mod beside;
mod places;
mod scripts;
mod support;
mod tester;
