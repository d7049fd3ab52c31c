//! Damaged and oversized files are refused, never with a panic.

use fastrand::Rng;
use prowlkit_formats::{Fault, Format, limits, load};
use prowlkit_world::{Filter, Vec3};
use rbx_binary::CompressionType;
use rbx_dom_weak::types::Attributes;
use rbx_dom_weak::{InstanceBuilder, WeakDom};

use crate::blobs::*;
use crate::files::*;

fn place() -> WeakDom {
    let ground = ground().with_property("Attributes", Attributes::new().with("Key", "Brass"));
    game([workspace([ground, union("Arch", arch(7)), union("Packed", arch(8)), terrain(shore())])])
}

fn samples() -> [(Vec<u8>, Format); 4] {
    [
        (binary(&place(), CompressionType::None), Format::Roblox),
        (xml(&place()).into(), Format::Roblox),
        (crate::gltf::glb(&crate::gltf::scene(serde_json::json!([{ "mesh": 0 }]))), Format::Gltf),
        (crate::obj::SQUARE.repeat(3).into(), Format::Obj),
    ]
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for (content, format) in &samples()[..3] {
        assert!((0..content.len()).step_by(7).all(|length| open(&content[..length], *format).is_err()));
    }
}

#[test]
fn a_file_with_wrong_bytes_gives_a_usable_level_or_a_message() {
    let mut rng = Rng::with_seed(2);
    for (content, format) in samples() {
        let mut opened = 0;
        for _ in 0..500 {
            let mut content = content.clone();
            for _ in 0..rng.u8(1..4) {
                let at = rng.usize(..content.len());
                content[at] = [rng.u8(..), 0xff, 0, b'9'][rng.usize(..4)];
            }
            match open(content, format) {
                Ok(level) => {
                    let hit = level.world.raycast(v(0.5, 50.0, 0.5), Vec3::NEG_Y * 99.0, Filter::ALL);
                    assert!(hit.is_none_or(|hit| hit.position.is_finite()));
                    opened += 1;
                }
                Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
            }
        }
        assert!((1..500).contains(&opened), "{format:?}: {opened} opened");
    }
}

#[test]
fn a_binary_file_that_claims_too_much_is_refused_at_once() {
    let file = binary(&place(), CompressionType::None);
    let with_chunk = |chunk: &[&[u8]]| [&file[..32], &chunk.concat(), &file[32..]].concat();
    let bomb = with_chunk(&[b"PROP", &words([4, u32::MAX, 0, 0])]);
    assert!(refusal(bomb, Format::Roblox).contains("bytes once unpacked"));
    let crowd = with_chunk(&[b"INST", &words([0, 17, 0, 99]), &counted(b"Part"), &[0], &words([50_000_000])]);
    assert!(refusal(crowd, Format::Roblox).contains("limit of 1000000 instances"));
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    let nested = |depth: usize| {
        let mut dom = game([]);
        let innermost =
            (1..depth).fold(dom.root_ref(), |parent, _| dom.insert(parent, InstanceBuilder::new("Model")));
        dom.insert(innermost, ground());
        binary(&dom, CompressionType::Lz4)
    };
    assert_eq!(height_at(&open(nested(limits::NESTING), Format::Roblox).unwrap(), 0.0, 0.0), Some(0.0));
    assert!(refusal(nested(limits::NESTING + 1), Format::Roblox).contains("nesting"));
    assert!(
        refusal(format!("<roblox>{}", "<Item class='Model'>".repeat(100_000)), Format::Roblox)
            .contains("nesting")
    );
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::Builder::new().suffix(".rbxl").tempfile().unwrap();
    file.as_file().set_len(limits::FILE_BYTES as u64 + 1).unwrap();
    assert!(matches!(load(file.path()).unwrap_err().fault, Fault::TooLarge { what: "bytes", .. }));
}
