//! Files as they are really saved give the level that the clean one does.

use prowlkit_formats::{Format, load};
use rbx_binary::CompressionType;
use rbx_dom_weak::{InstanceBuilder, WeakDom};

use crate::files::*;

fn clean() -> WeakDom {
    game([workspace([ground()])])
}

#[track_caller]
fn assert_clean(content: impl AsRef<[u8]>) {
    let level = open(content, Format::Roblox).unwrap();
    assert_eq!(
        (level.world.fingerprint(), warnings(&level)),
        (open_place(&clean()).world.fingerprint(), String::new())
    );
}

#[test]
fn editors_may_change_the_encoding_and_line_ends() {
    let text =
        format!("\u{feff}<?xml version=\"1.0\"?>\n<!-- saved -->{}", xml(&clean())).replace('\n', "\r\n");
    assert_clean(&text);
    assert_clean(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
}

#[test]
fn no_unneeded_xml_property_sinks_a_place() {
    for property in [
        &format!(r#"<Deep name="Velocity">{}{}</Deep>"#, "<a>".repeat(200_000), "</a>".repeat(200_000)),
        r#"<BinaryString name="CollisionGroup"></BinaryString>"#,
        r#"<string name="MaterialVariant">a&#0;b&#1;&nbsp; & </string>"#,
        r#"<Content name="MaterialVariant"><binary>AAAA</binary></Content>"#,
        r#"<float name="Reflectance">-1.#IND</float>"#,
        r#"<float name="Transparency">0,5</float>"#,
        r#"<token name="TopSurface">-1</token>"#,
        r#"<int name="BrickColor">123456</int>"#,
        r#"<Vector3 name="Velocity"><X>1</X></Vector3>"#,
        r#"<BinaryString name="Tags">!!</BinaryString>"#,
        r#"<BinaryString name="AttributesSerialize">/////////w==</BinaryString>"#,
        r#"<Novelty name="Future"><a/></Novelty><bool>true</bool>"#,
        r#"</Properties><External>RBX1</External><Properties>"#,
    ] {
        assert_clean(xml(&clean()).replace("<CoordinateFrame", &format!("{property}<CoordinateFrame")));
    }
}

#[test]
fn no_unneeded_binary_property_sinks_a_place() {
    let file = binary(&clean(), CompressionType::Lz4);
    for (name, ty, values) in [
        ("Transparency", 0x01, counted(b"half")),
        ("CollisionGroup", 0x02, vec![1]),
        ("Tags", 0x01, counted(b"\xff\xfe")),
        ("BrickColor", 0x0b, vec![9; 4]),
        ("Reflectance", 0x04, vec![]),
        ("Anchored", 0x7f, vec![1]),
        ("AttributesSerialize", 0x01, counted(&[&words([1, 1])[..], b"a\x17", &words([u32::MAX])].concat())),
    ] {
        assert_clean(with_column(&file, 0, name, ty, &values));
    }
}

#[test]
fn a_size_that_cannot_be_read_is_refused_with_its_line() {
    let text = xml(&clean()).replace("<X>100</X>", "<X>100,0</X>");
    let line = text.lines().position(|line| line.contains("</Vector3>")).unwrap() + 1;
    assert_eq!(refusal(text, Format::Roblox), format!("line {line}: the Size of \"Ground\" cannot be read"));
}

#[test]
fn script_text_is_kept_exactly() {
    let source = "  if a < b and s == \"]]> & é\" then\n\tprint()\nend\n";
    let level = open_parts([InstanceBuilder::new("Script").with_property("Source", source)]);
    let dom = level.place.unwrap().dom;
    let script = dom.descendants().find(|instance| instance.class == "Script").unwrap();
    assert_eq!(script.properties[&"Source".into()], source.into());
}

#[test]
fn content_decides_the_format_and_errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let open = |name: &str, content: &[u8]| {
        std::fs::write(folder.path().join(name), content).unwrap();
        load(folder.path().join(name))
            .map(|level| level.world.solids().count())
            .map_err(|error| error.to_string())
    };
    assert_eq!(open("text.rbxl", xml(&clean()).as_bytes()), Ok(1));
    assert_eq!(open("place.rbxl.bak", &binary(&clean(), CompressionType::Lz4)), Ok(1));
    assert!(open("empty.RBXL", b"\r\n").unwrap_err().ends_with("empty.RBXL: the file is empty"));
    assert!(open("notes.txt", b"hello").unwrap_err().contains("notes.txt: not a level"));
    assert!(
        open("big.glb", b"version https://git-lfs.github.com/spec/v1").unwrap_err().contains("git lfs pull")
    );
    assert!(
        load(folder.path().join("gone.obj")).unwrap_err().to_string().contains("gone.obj: cannot be read")
    );
}
