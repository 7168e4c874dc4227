//! The manual's examples, run as a reader would type them.

use std::{fs, path::Path};

use crate::support::*;

/// The words of a line, where quotes keep words together and `#` begins a comment.
fn words(line: &str) -> Vec<&str> {
    let pieces = line.split(" #").next().unwrap().split(['"', '\'']).enumerate();
    pieces
        .flat_map(|(at, it)| if at % 2 == 0 { it.split_whitespace().collect() } else { vec![it] })
        .collect()
}

#[test]
fn the_commands_in_sh_blocks_run_in_order() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = fs::read_dir(top.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in
        pages.filter(|page| page.extension().unwrap() == "md").chain([top.join("README.md")])
    {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), Folder::new());
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|it| it.strip_prefix("sh"));
        for line in blocks.flat_map(str::lines).filter_map(|it| it.strip_prefix("soulslight ")) {
            let output = folder.command("").args(words(line)).output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(matches!(output.status.code(), Some(0 | 1)), "{page:?}: `{line}` said: {said}");
            count += 1;
        }
    }
    assert!(count > 10);
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = Folder::new().run(&format!("completions {shell}")).0;
        assert!(script.contains("explain") && script.contains("shadow-size"), "{shell}");
    }
}
