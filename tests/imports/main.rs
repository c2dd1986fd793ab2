//! The modules of `src/` import each other one way only.

mod paths;

use std::path::Path;

use paths::{Import, Source};

/// A module may import those of any later level.
const LEVELS: &[&[&str]] = &[
    &["cli"],
    &["games", "sums"],
    &["solve", "study"],
    &["census", "search", "values"],
    &["table", "game"],
    &["report", "run", "input", "bits"],
    &["error"],
];

/// The imports that the levels do not grant. The checker has no level: it shares only these.
const ALSO_ALLOWED: &[(&str, &str)] = &[
    ("run", "bits"),
    ("cli", "verify"),
    ("verify", "input"),
    ("verify", "game"),
    ("verify", "error"),
];

/// What the root of the crate takes from `error`.
const ERRORS: &[&str] = &["Error", "Halt", "Place", "Result"];

/// The name of a module that only keeps released paths alive. It may import anything.
const RELEASED: &str = "released";

fn level(module: &str) -> Option<usize> {
    LEVELS.iter().position(|level| level.contains(&module))
}

/// Whether code in the module `from` may name `to`. Both are paths from the root of the crate.
fn is_allowed(from: &[String], to: &[String]) -> bool {
    let Some(target) = to.first() else { return false };
    let (source, target) = (&*from[0], if ERRORS.contains(&&**target) { "error" } else { target });
    if source == target {
        return source != "games" || from.len() == 1 || from.get(1) == to.get(1);
    }
    ALSO_ALLOWED.contains(&(source, target))
        || level(source).zip(level(target)).is_some_and(|(source, target)| source < target)
}

/// A complaint about each import that breaks a rule. The files are named from `src/`.
fn faults(files: &[(String, String)]) -> Vec<String> {
    let sources = files.iter().map(|(name, text)| (name, Source::read(name, text)));
    let (released, others): (Vec<_>, Vec<_>) =
        sources.partition(|(_, source)| source.module.last().is_some_and(|last| last == RELEASED));
    let mut old_paths = Vec::new();
    for (_, Source { module, exports, .. }) in &released {
        let parent = &module[..module.len() - 1];
        old_paths.extend(exports.iter().map(|name| [parent, std::slice::from_ref(name)].concat()));
        old_paths.extend(exports.iter().map(|name| [module, std::slice::from_ref(name)].concat()));
    }

    let mut faults = Vec::new();
    for (name, source) in others.iter().filter(|(_, source)| !source.module.is_empty()) {
        if level(&source.module[0]).is_none() && source.module[0] != "verify" {
            faults.push(format!("{name}: its module has no level"));
        }
        for Import { line, path, is_from_root } in &source.imports {
            // Any other path starts with a module that was imported, as `search` in `search::Outcome`.
            let is_old = |old: &Vec<String>| {
                let old = if *is_from_root { old } else { &old[old.len().saturating_sub(2)..] };
                // A path that goes on past the name of a function is in a module of that name.
                let is_function = old[old.len() - 1].starts_with(char::is_lowercase);
                path.starts_with(old) && !(is_function && path.len() > old.len())
            };
            let text = path.join("::");
            if *is_from_root && !is_allowed(&source.module, path) {
                faults.push(format!("{name}:{line}: may not import crate::{text}"));
            } else if old_paths.iter().any(is_old) {
                faults.push(format!("{name}:{line}: {text} is only kept for released programs"));
            }
        }
    }
    faults
}

fn read_all(folder: &Path, prefix: &str, files: &mut Vec<(String, String)>) {
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            read_all(&entry.path(), &format!("{name}/"), files);
        } else if name.ends_with(".rs") {
            files.push((name, std::fs::read_to_string(entry.path()).unwrap()));
        }
    }
}

#[test]
fn imports_go_one_way() {
    let mut files = Vec::new();
    read_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "", &mut files);
    let imports = files.iter().flat_map(|(name, text)| Source::read(name, text).imports);
    assert!(imports.filter(|import| import.is_from_root).count() > 1000, "few imports were seen");
    let faults = faults(&files);
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn count_faults(name: &str, text: &str) -> usize {
    let released = "pub use crate::{cli::Allocator, game::{Game, Result as Outcome}};
        #[deprecated] pub fn shim() { let inner = 0; } impl Solver { pub fn method() {} }";
    let files = [("search/released.rs", released), (name, text)];
    faults(&files.map(|(name, text)| (name.to_owned(), text.to_owned()))).len()
}

#[test]
fn a_wrong_import_is_found_however_it_is_written() {
    for (name, text) in [
        ("table/key.rs", "use crate::search::Solver;"),
        ("table/key.rs", "use crate::{Error, run::{self, Run}, search::{Solver}};"),
        ("table/key.rs", "fn f() { g('\"', \"//\"); crate::cli::main::<u8>() }"),
        ("table/key.rs", "use super::super::search::Solver;"),
        ("table/key.rs", "use super::{Entry, super::search};"),
        ("table/key.rs", "mod tests { } use self::super::super::search;"),
        ("table/mod.rs", "mod tests { use super::super::search; }"),
        ("table/mod.rs", "use super::*;"),
        ("table/mod.rs", "use crate as root;"),
        ("table/mod.rs", "use crate::game::Outcome;"),
        ("bits/mod.rs", "use crate::run::Run;"),
        ("search/mod.rs", "macro_rules! m { () => { $crate::census::Plan } }"),
        ("games/sylver/mod.rs", "use super::geography::Graph;"),
        ("games/sylver/rules.rs", "use crate::games;"),
        ("games/sylver/rules.rs", "use crate::verify::check;"),
        ("verify/mod.rs", "use crate::bits::Words;"),
        ("cli/mod.rs", "use crate::search::{Solver, Outcome};"),
        ("cli/mod.rs", "use crate::search; fn f() { search::shim() }"),
        ("search/fast.rs", "use super::Game;"),
        ("search/fast.rs", "use super::released::Game;"),
        ("novel.rs", ""),
    ] {
        assert_eq!(count_faults(name, text), 1, "{name}: {text}");
    }
}

#[test]
fn a_right_import_passes_and_so_do_comments_and_strings() {
    for (name, text) in [
        ("run/mod.rs", "use crate::{Result, bits::Words}; pub(crate) fn f<'a>(_: &'a u8) {}"),
        (
            "table/key.rs",
            "/// [`crate::cli`]\n/* crate::cli */ const A: &str = \"\\\" crate::cli\";",
        ),
        ("table/key.rs", "const A: &str = r#\"\" crate::cli \\\"#; pub(super) fn f() {}"),
        ("table/mod.rs", "mod tests { use super::*; } pub(super) fn f() {}"),
        (
            "games/sylver/kunz/key.rs",
            "use super::super::Position; use crate::games::sylver::solve;",
        ),
        ("verify/mod.rs", "use crate::{Error, game::certificate::TITLE, input::Lines};"),
        ("search/mod.rs", "mod released; pub use released::*;"),
        ("cli/mod.rs", "use crate::{game::Game, search::method, verify};"),
    ] {
        assert_eq!(count_faults(name, text), 0, "{name}: {text}");
    }
}
