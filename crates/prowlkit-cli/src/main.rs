//! The `prowl` program.

fn main() {}
