//! Tests of the public API, a module for each topic.

mod budgets;
mod changes;
mod check;
mod costs;
mod explain;
mod graph;
mod moves;
mod optimality;
mod walking;
mod yard;
