//! The README and the manual say only what works.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, MANOR, Run, prowl, root};

/// Each page's path from the root, and its text.
fn pages() -> Vec<(String, String)> {
    let names = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("docs/{}", name.display())).chain(["README.md".into()]);
    let page = |path: String| {
        Some((path.clone(), fs::read_to_string(root().join(path)).ok()?.replace("\r\n", "\n")))
    };
    paths.filter(|path| path.ends_with(".md")).filter_map(page).collect()
}

/// The code blocks in one language.
fn blocks<'a>(text: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(move |(info, _)| info.split(',').next() == Some(language)).map(|(_, code)| code)
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// Every `prowl` line of an `sh` block exits 0, or 1 where a comment says `exit 1`.
#[cfg(unix)]
#[test]
fn every_command_in_the_manual_works() {
    let mut commands = 0;
    for (page, text) in pages() {
        let folder = Folder::new();
        copy_folder(&root().join("examples"), &folder.path().join("examples"));
        let script = blocks(&text, "sh").collect::<String>().replace("\\\n", "");
        for line in script
            .replace("cargo run --release --", "prowl")
            .lines()
            .filter(|line| line.starts_with("prowl "))
        {
            let run = shell(&folder, line);
            assert_eq!(run.code, i32::from(line.contains("exit 1")), "{page}: {line}\n{run:?}");
            commands += 1;
        }
    }
    assert!(commands >= 10);
}

#[cfg(unix)]
#[test]
fn every_command_has_examples_in_its_help_that_work() {
    let help = prowl(&["--help"]).exits(0).stdout;
    let listed = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    for name in listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        let help = prowl(&[name, "--help"]).exits(0).stdout;
        let examples: Vec<_> =
            help.lines().filter(|line| line.starts_with(&format!("  prowl {name} "))).collect();
        assert!(!examples.is_empty(), "{name}");
        // The others name files of the user's own.
        for example in examples.iter().filter(|example| example.contains(" manor/") && name != "init") {
            let folder = Folder::new();
            folder.prowl("init manor").exits(0);
            shell(&folder, example).exits(0);
        }
    }
}

#[cfg(unix)]
fn shell(folder: &Folder, line: &str) -> Run {
    let script = format!("prowl() {{ \"$PROWL\" \"$@\"; }}\n{line}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).env("PROWL", env!("CARGO_BIN_EXE_prowl")).current_dir(folder.path());
    shell.output().unwrap().into()
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        prowl(&["completions", shell]).exits(0).says("jump-height").says("bake");
    }
}

#[test]
fn the_snippets_of_the_scenario_reference_make_one_scenario_that_runs() {
    let text = fs::read_to_string(root().join("docs/scenarios.md")).unwrap();
    let mut snippets: Vec<_> = blocks(&text, "toml").collect();
    // The last one starts with top-level keys, which must come before any table.
    let (keys, tables) = snippets.pop().unwrap().split_once("\n\n").unwrap();
    let scenario = format!("{keys}\n{}{tables}", snippets.concat());
    let folder =
        Folder::new().with("all.toml", scenario).with("manor.toml", fs::read(root().join(MANOR)).unwrap());
    assert_eq!(folder.prowl("run all.toml").exits(0).stderr, "");
}

#[test]
fn every_page_with_rust_in_it_is_a_doctest() {
    let includers = ["crates/prowlkit/src/manual.rs", "crates/bevy_prowlkit/src/lib.rs"];
    let included = includers.map(|file| fs::read_to_string(root().join(file)).unwrap_or_default()).concat();
    for (page, _) in pages().iter().filter(|(_, text)| blocks(text, "rust").next().is_some()) {
        assert!(included.contains(page), "list {page} in {}", includers[0]);
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(root().join(&page).with_file_name(target).exists(), "{page} links to {target}");
        }
    }
}
