//! An NPC engine: navmeshes, paths, crowds, senses and decisions.
