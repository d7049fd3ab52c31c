//! Runs the Rust snippets of the README and the manual as doctests. A test sees that no page is left out.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    behaviour: "docs/behaviour.md",
    extending: "docs/extending.md",
    first_npc: "docs/first-npc.md",
    levels: "docs/levels.md",
    movement: "docs/movement.md",
    pathfinding: "docs/pathfinding.md",
    replays: "docs/replays.md",
}
