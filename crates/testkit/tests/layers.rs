//! Rules for the shape of the source: imports run one way, and no library names a flag.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use proc_macro2::{TokenStream, TokenTree};

/// For each top-level module of a crate, the others that it uses.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// The folder and the sources of each crate, by their paths from its `src`.
fn crates() -> Vec<(PathBuf, BTreeMap<PathBuf, String>)> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
    let sources = |folder: PathBuf| {
        let src = folder.join("src");
        let files = walkdir::WalkDir::new(&src).into_iter().map(|it| it.unwrap().into_path());
        let files = files.filter(|file| file.extension().is_some_and(|it| it == "rs"));
        let read = |file: PathBuf| {
            (file.strip_prefix(&src).unwrap().into(), fs::read_to_string(&file).unwrap())
        };
        (folder, files.map(read).collect())
    };
    folders.map(|entry| sources(entry.unwrap().path())).collect()
}

/// Every token, with `{` and `}` for the ends of each group. Doc comments are left out.
fn tokens(source: &str) -> Vec<String> {
    fn flatten(stream: TokenStream, all: &mut Vec<String>) {
        for token in stream {
            match token {
                TokenTree::Group(group) if group.stream().to_string().starts_with("doc =") => {}
                TokenTree::Group(group) => {
                    all.push("{".into());
                    flatten(group.stream(), all);
                    all.push("}".into());
                }
                other => all.push(other.to_string()),
            }
        }
    }
    let mut all = Vec::new();
    flatten(source.parse().unwrap(), &mut all);
    all
}

/// The names that come first in the path or the group of paths that `rest` begins with.
fn heads(rest: &[String]) -> Vec<&str> {
    let (mut found, mut depth, mut is_head) = (Vec::new(), 0, true);
    for token in rest {
        match &**token {
            "{" => depth += 1,
            "}" => depth -= 1,
            "," if depth == 1 => is_head = true,
            name if std::mem::take(&mut is_head) => found.push(name),
            _ => {}
        }
        if depth == 0 {
            break;
        }
    }
    found
}

fn imports(sources: &BTreeMap<PathBuf, String>) -> Imports {
    let module_of =
        |file: &Path| file.with_extension("").iter().next().unwrap().display().to_string();
    let is_root = |module: &str| ["lib", "main"].contains(&module);
    let modules = BTreeSet::from_iter(sources.keys().map(|file| module_of(file)));
    let (root, root_source) = sources.iter().find(|(file, _)| is_root(&module_of(file))).unwrap();

    // What the root re-exports belongs to the module that it comes from.
    let mut homes = BTreeMap::from_iter(modules.iter().map(|it| (it.clone(), it.clone())));
    let mut home = None;
    for token in tokens(root_source) {
        match &*token {
            ";" => home = None,
            name if modules.contains(name) && !is_root(name) => home = Some(token),
            _ => homes.extend(home.clone().map(|home| (token, home))),
        }
    }

    let mut imports = Imports::from([(module_of(root), modules.clone())]);
    for (file, source) in sources.iter().filter(|(file, _)| *file != root) {
        let is_top =
            file.iter().count() == 1 || file.iter().count() == 2 && file.ends_with("mod.rs");
        let (tokens, used) = (tokens(source), imports.entry(module_of(file)).or_default());
        for at in
            (0..tokens.len().saturating_sub(3)).filter(|&at| tokens[at + 1..at + 3] == [":", ":"])
        {
            let names = heads(&tokens[at + 3..]).into_iter().map(|name| homes.get(name).cloned());
            match &*tokens[at] {
                "crate" => used.extend(names.map(|home| home.unwrap_or(module_of(root)))),
                "super" if is_top => used.extend(names.flatten()),
                _ => {}
            }
        }
    }
    imports.iter_mut().for_each(|(module, used)| _ = used.remove(module));
    imports
}

/// What is left once no module can be put first or last: those in circles, and those between them.
fn circles(mut imports: Imports) -> Imports {
    let is_outside = |imports: &Imports, module: &String| {
        imports[module].is_empty() || imports.values().all(|used| !used.contains(module))
    };
    while let Some(module) = imports.keys().find(|it| is_outside(&imports, it)).cloned() {
        imports.remove(&module);
        imports.values_mut().for_each(|used| _ = used.remove(&module));
    }
    imports
}

#[test]
fn no_top_level_modules_import_each_other_in_a_circle() {
    let found = crates().into_iter().map(|(folder, sources)| (folder, circles(imports(&sources))));
    assert_eq!(Vec::from_iter(found.filter(|(_, circle)| !circle.is_empty())), []);
}

#[test]
fn a_circle_is_found_through_a_path_a_re_export_or_the_root() {
    for (back, is_circle) in [
        ("/// See [`crate::a`].\nuse crate::c::{a, A};", false),
        ("fn f() { crate::a::f() }", true),
        ("use crate::{c::C, A};", true),
        ("use super::A;", true),
        ("use crate::InRoot;", true),
    ] {
        let root = "mod a; mod b; mod c; pub use {a::A, b::B}; struct InRoot;";
        let sources =
            [("lib.rs", root), ("a/inner.rs", "use crate::B;"), ("b.rs", back), ("c.rs", "")];
        let sources = sources.map(|(file, source)| (file.into(), source.into())).into();
        assert_eq!(!circles(imports(&sources)).is_empty(), is_circle, "{back}");
    }
}

#[test]
fn no_message_of_a_library_names_a_flag() {
    let names_a_flag = |text: &String| {
        let mut words = text.split([' ', '"', '`']);
        text.starts_with('"') && words.any(|it| it == "-o" || it.starts_with("--") && it.len() > 4)
    };
    // The viewer copies its camera as flags.
    for (folder, sources) in
        crates().iter().filter(|it| !it.0.ends_with("cli") && !it.0.ends_with("viewer"))
    {
        for (file, source) in sources {
            assert_eq!(tokens(source).into_iter().find(names_a_flag), None, "{folder:?}: {file:?}");
        }
    }
}
