//! Scenario files, through the library.

mod blockout;
mod events;
mod expectations;
mod minds;
mod mistakes;
mod saved_files;
mod support;
