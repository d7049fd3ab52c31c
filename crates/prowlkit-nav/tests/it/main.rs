//! Tests of the public API, a module for each topic.

mod graph;
mod check;
mod explain;
