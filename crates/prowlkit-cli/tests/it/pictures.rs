//! `--view`, `--plot` and `--replay` as files. The page itself is driven by `.ci/page`.

use std::io::Read;

use quick_xml::events::Event;
use serde_json::Value;

use crate::support::{Folder, YARD};

/// The data that a page holds.
fn data(page: &str) -> Value {
    let (_, rest) = page.split_once("type=\"text/plain\">").unwrap();
    let packed = base64::decode(rest.split_once('<').unwrap().0).unwrap();
    let mut json = String::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut json).unwrap();
    serde_json::from_str(&json).unwrap()
}

fn elements(svg: &str) -> Vec<String> {
    let mut reader = quick_xml::Reader::from_str(svg);
    let mut names = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => names.push(format!("{:?}", tag.name())),
            Event::Eof => return names,
            _ => {}
        }
    }
}

#[test]
fn a_failed_path_shows_the_part_at_fault_and_the_floor_beyond_it() {
    let folder = Folder::new();
    folder.prowl("path yard.toml --from -30,0,0 --to 30,0,0 --radius 4 --view a.html --plot a.svg").exits(1);
    let (page, svg) = (data(&folder.read("a.html")), folder.read("a.svg"));
    let at_fault: Vec<_> =
        page["solids"].as_array().unwrap().iter().filter(|part| part["atFault"] == true).collect();
    assert!(!at_fault.is_empty() && at_fault.iter().all(|part| part["name"] == "Wall"), "{at_fault:?}");
    for words in [">No path.", ">Part at fault<", ">Cannot be reached<", ">Start<", ">Goal<", " studs<"] {
        assert!(svg.contains(words), "no {words} in the plot");
    }
}

#[test]
fn a_plot_colours_floor_by_cost_and_shows_only_the_floor_asked_for() {
    let folder = Folder::new();
    let line = "path yard.toml --from -30,0,0 --to 30,0,0 --cost Grass=5 --plot a.svg";
    folder.prowl(line).exits(0);
    assert!(folder.read("a.svg").contains(">Grass: cost 5<"));
    folder.prowl(&format!("{line} --floor 12")).exits(0);
    let svg = folder.read("a.svg");
    assert!(svg.contains(">Path at another height<") && !svg.contains(">Grass: cost 5<"));
}

#[test]
fn a_png_has_the_wall_where_the_level_has_it() {
    let folder = Folder::new();
    folder.prowl("bake yard.toml --plot a.PNG").exits(0);
    let image = tiny_skia::Pixmap::load_png(folder.path().join("a.PNG")).unwrap();
    // The level's middle is the middle of the map, and the wall runs north to south through it.
    let brightness = |x, y| image.pixel(x, y).unwrap().green();
    assert!(brightness(729, 500) < 80 && brightness(500, 500) > 200);
}

#[test]
fn a_check_lists_its_findings_in_the_page() {
    let folder = Folder::new();
    folder.prowl("check yard.toml --target Ledge --view a.html").exits(1);
    let page = data(&folder.read("a.html"));
    assert_eq!(page["notes"][0]["kind"], "failure");
    assert!(page["notes"][0]["text"].as_str().unwrap().starts_with("1. Ledge: "));
}

#[test]
fn a_name_is_never_markup() {
    let name = "</script></text><b x='\"'>&\u{1b}[2J\u{ffff}";
    let folder =
        Folder::new().with("odd.toml", YARD.replace("\"Wall\"", &serde_json::to_string(name).unwrap()));
    folder.prowl("path odd.toml --from -30,0,0 --to 30,0,0 --radius 4 --view a.html --plot a.svg").exits(1);
    let (page, svg) = (folder.read("a.html"), folder.read("a.svg"));
    assert!(
        !page.contains("<b x") && !svg.contains(['\u{1b}', '\u{ffff}']) && svg.contains("&lt;/script&gt;")
    );
    assert!(data(&page)["solids"].as_array().unwrap().iter().any(|part| part["name"] == name));
    let mut kinds = elements(&svg);
    kinds.sort();
    kinds.dedup();
    assert_eq!(kinds.len(), 3, "{kinds:?}");
}

#[test]
fn a_replay_changes_nothing_and_is_the_same_at_any_thread_count() {
    let folder = Folder::new();
    let digest = |flags: &str| {
        folder
            .prowl(&format!("run yard.toml --npcs 12 --players 1 --seconds 20 --json {flags}"))
            .exits(0)
            .json()["digest"]
            .clone()
    };
    assert_eq!(digest("--replay a.html --threads 1"), digest(""));
    digest("--replay b.html --threads 3");
    assert!(folder.read("a.html") == folder.read("b.html"));
    assert_eq!(data(&folder.read("a.html"))["summary"], "12 NPCs and 1 player, 20\u{a0}s");
}

#[test]
fn a_wrong_name_or_a_failed_run_leaves_files_whole() {
    let folder = Folder::new()
        .with("old.html", "kept")
        .with("bad.toml", "level = 'yard.toml'\n[[npc]]\nat = 'Nowhere'");
    folder.prowl("bake yard.toml --view yard.toml").exits(2).complains("must end in .html");
    folder.prowl("bake yard.toml --plot a.jpg").exits(2).complains("must end in .png or .svg");
    folder.prowl("run yard.toml --replay no/such/folder.html").exits(2).complains("cannot write");
    folder.prowl("run bad.toml --replay old.html").exits(2);
    assert_eq!((folder.read("yard.toml"), folder.read("old.html")), (YARD.into(), "kept".into()));
}

#[test]
fn a_level_with_no_floor_still_draws() {
    let folder = Folder::new();
    folder.prowl("bake yard.toml --radius 60 --view a.html --plot a.png --floor -1e30").exits(0);
    assert!(data(&folder.read("a.html"))["focus"][1][0].is_number());
}
