//! Binary Roblox files. The input is put after a sound signature, so that it is never read as XML.
#![no_main]

use prowlkit_formats::Format;

const SIGNATURE: &[u8] = b"<roblox!\x89\xff\r\n\x1a\n\0\0";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let rest = data.get(SIGNATURE.len()..).unwrap_or_default();
    prowlkit_fuzz::load(&[SIGNATURE, rest].concat(), Format::Roblox);
});
