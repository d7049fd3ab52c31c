//! Tests of the public API, a module for each topic.

mod budgets;
mod changes;
mod costs;
mod graph;
mod check;
mod explain;
mod moves;
mod optimality;
mod walking;
mod yard;
