//! The program as its users meet it: arguments in; text, files and exit codes out.

mod bad_input;
mod examples;
mod export;
mod manual;
mod navmesh;
mod pictures;
mod run;
mod scripts;
mod support;
