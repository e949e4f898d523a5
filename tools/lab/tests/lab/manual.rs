//! The manual is true to the tree: its links, its pictures, its tests and its layers.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use halation_lab::manual::Page;
use halation_lab::pictures::{self, Recipe};
use xtask::command::root;

fn page(name: &str) -> Page {
    Page::read(root().join("docs").join(name)).unwrap()
}

/// Each Rust file at or under a path, with its text.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|it| sources(&it.unwrap().path()))
            .collect(),
        Err(_) if path.extension() != Some("rs".as_ref()) => Vec::new(),
        Err(_) => vec![(path.into(), fs::read_to_string(path).unwrap())],
    }
}

/// The rows of the table whose first heading is this, each as its cells.
fn table<'a>(page: &'a Page, heading: &str) -> Vec<Vec<&'a str>> {
    let start = format!("| {heading} |");
    let lines = page.prose().skip_while(|it| !it.starts_with(&start));
    let rows = lines.skip(2).take_while(|it| it.starts_with('|'));
    let rows: Vec<_> = rows.map(|it| it.split('|').skip(1).collect()).collect();
    assert!(!rows.is_empty(), "no table starts with {start}");
    rows
}

fn in_backticks(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// The anchor that a Markdown viewer gives a line, if it is a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim();
    let title = title.to_lowercase().replace(' ', "-");
    Some(title.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), ""))
}

#[test]
fn every_link_leads_to_its_file_and_heading_and_the_readme_to_every_page() {
    let (pages, mut broken) = (Page::all().unwrap(), Vec::new());
    for from in &pages {
        for link in from.links() {
            let has_heading = |wanted| {
                let to = Page::read(link.file.clone()).unwrap();
                to.prose().filter_map(anchor).any(|it| &it == wanted)
            };
            if !link.file.exists() || !link.anchor.as_ref().is_none_or(has_heading) {
                broken.push((from.path.clone(), link.file, link.anchor));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");

    let listed: Vec<_> = pages[0].links().map(|it| it.file).collect();
    for page in &pages[1..] {
        assert!(listed.contains(&page.path), "{:?}", page.path);
    }
}

#[test]
fn every_picture_has_its_command() {
    let files = fs::read_dir(pictures::folder()).unwrap();
    let files = files.map(|it| it.unwrap().file_name().into_string().unwrap());
    let commands: BTreeSet<_> = Recipe::all().unwrap().into_keys().collect();
    assert_eq!(files.collect::<BTreeSet<_>>(), commands);
}

#[test]
fn every_technique_has_a_module_and_a_test_that_exists() {
    let folders = ["core", "platform-desktop", "tests", "tools/packer"];
    let code = folders.map(|it| sources(&root().join(it))).concat();
    let (techniques, mut missing) = (page("techniques.md"), Vec::new());
    for row in table(&techniques, "Source") {
        let tests: Vec<_> = in_backticks(row[3]).collect();
        assert!(row[2].contains("](../") && !tests.is_empty(), "{row:?}");
        missing.extend(tests.into_iter().filter(|test| {
            // A macro makes the accuracy tests from a list.
            let definition = match test.strip_prefix("accuracy::") {
                Some(subject) => format!("    {subject}, "),
                None => format!("fn {test}("),
            };
            !code.iter().any(|(_, text)| text.contains(&definition))
        }));
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn the_cores_modules_import_only_from_the_layers_below_them() {
    let architecture = page("architecture.md");
    let layers = table(&architecture, "Layer");
    let layer = |module: &str| {
        let has_it = |row: &Vec<&str>| in_backticks(row[0]).any(|it| it == module);
        let found = layers.iter().position(has_it);
        found.unwrap_or_else(|| panic!("`crate::{module}` is in no layer"))
    };
    let (folder, mut imports) = (root().join("core/src"), 0);
    for (path, text) in sources(&folder) {
        let top = path.strip_prefix(&folder).unwrap().iter().next().unwrap();
        let own = top.to_str().unwrap().trim_end_matches(".rs");
        let code = text.lines().filter(|it| !it.trim().starts_with("//"));
        for rest in code.flat_map(|line| line.split("crate::").skip(1)) {
            let mut words = rest.split(|it: char| !it.is_alphanumeric() && it != '_');
            let used = words.next().unwrap();
            let is_allowed = own == "lib" || own == used || layer(own) < layer(used);
            assert!(is_allowed, "{} uses {used}", path.display());
            imports += 1;
        }
    }
    assert!(imports > 100, "{imports}");
}
