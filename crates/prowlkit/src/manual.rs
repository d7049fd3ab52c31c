//! Runs the Rust snippets of the README and the manual as doctests. A test sees that no page is left out.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    behaviour: "docs/behaviour.md",
    first_npc: "docs/first-npc.md",
    movement: "docs/movement.md",
    extending: "docs/extending.md",
}
