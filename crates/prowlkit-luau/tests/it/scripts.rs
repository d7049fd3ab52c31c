//! Runs each file in `tests/luau` on the yard.

use prowlkit_luau::{HostOptions, Limits, ScriptFile, Tester};

use crate::support::{assert_pass, in_crate, script, yard};

fn run(name: &str, options: HostOptions) {
    let (world, file) = (yard(), ScriptFile::open(in_crate(&format!("tests/luau/{name}.luau"))).unwrap());
    assert_pass(&Tester { options, ..Tester::new(&world, None) }.run(&file).unwrap());
}

macro_rules! with_defaults {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            run(stringify!($name), HostOptions::default());
        }
    )*};
}

with_defaults!(datatypes instances scheduler modules parts queries movers humanoids players paths services behaviours);

#[test]
fn extensions() {
    run("extensions", HostOptions { extensions: true, ..HostOptions::default() });
}

#[test]
fn limits() {
    run(
        "limits",
        HostOptions { limits: Limits { steps: 500_000, memory: 8 << 20 }, ..HostOptions::default() },
    );
}

#[test]
fn no_misuse_of_any_member_breaks_the_host() {
    let table = prowlkit_luau::support_table();
    let (file, _folder) =
        script(&format!("local SUPPORT = [[{table}]] {}", include_str!("../luau/misuse.luau")));
    let world = yard();
    for seed in 0..2 {
        let options = HostOptions { seed, ..HostOptions::default() };
        assert_pass(&Tester { options, ..Tester::new(&world, None) }.run(&file).unwrap());
    }
}

#[test]
fn support_table_is_current() {
    let path = in_crate("../../docs/roblox-support.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let current = page.split("## Classes").next().unwrap().to_owned() + &prowlkit_luau::support_table();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &current).unwrap();
    } else {
        assert!(page == current, "docs/roblox-support.md is out of date; run this test with UPDATE_DOCS=1");
    }
}
