//! OBJ files.
#![no_main]

use prowlkit_formats::Format;

libfuzzer_sys::fuzz_target!(|data: &[u8]| prowlkit_fuzz::load(data, Format::Obj));
