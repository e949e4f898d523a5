//! `halation new`.

use std::fs;

use crate::folder::Folder;

#[test]
fn the_starter_plays_and_so_does_each_of_its_suggestions_and_all_together() {
    let folder = Folder::new();
    let (_, message) = folder.run("new pyramid.obj", 0);
    assert!(message.contains("halation pyramid.toml"), "{message}");
    let text = String::from_utf8(folder.read("pyramid.toml")).unwrap();
    let paragraphs: Vec<_> = text.split("\n\n").collect();
    let tried = |is_tried: &dyn Fn(usize) -> bool| {
        let lines = (0..).zip(&paragraphs).flat_map(|(index, paragraph)| {
            paragraph
                .lines()
                .map(move |line| match line.strip_prefix('#') {
                    Some(setting) if is_tried(index) && !setting.starts_with(' ') => setting,
                    _ => line,
                })
        });
        folder.write("tried.toml", lines.collect::<Vec<_>>().join("\n"));
    };
    for paragraph in 0..paragraphs.len() {
        tried(&|index| index == paragraph);
        folder.run("info tried.toml", 0);
    }
    tried(&|_| true);
    assert!(folder.render("tried.toml --size 96x72") != folder.render("pyramid.toml --size 96x72"));
    folder.run("pack tried.toml --board pico-display-2 -o tried.uf2", 0);
}

#[cfg(unix)]
#[test]
fn it_finds_a_model_with_an_awkward_name_from_another_folder() {
    let folder = Folder::new();
    folder.write("é \"MODEL\".OBJ", folder.read("pyramid.obj"));
    fs::create_dir(folder.path("my scenes")).unwrap();
    folder.run("new 'é \"MODEL\".OBJ' -o 'my scenes/a.toml'", 0);
    let text = String::from_utf8(folder.read("my scenes/a.toml")).unwrap();
    assert!(text.contains(r#"model = "../é \"MODEL\".OBJ""#), "{text}");
    folder.run("new pyramid.obj", 0);
    let render = |scene| folder.render(&format!("{scene} --size 48x36"));
    assert!(render("'my scenes/a.toml'") == render("pyramid.toml"));
}

#[test]
fn it_replaces_nothing_and_writes_nothing_for_a_bad_model() {
    let folder = Folder::new();
    folder.write("pyramid.toml", "mine");
    folder.write("broken.glb", "glTF, but only the first word");
    for (arguments, status, words) in [
        ("new pyramid.obj", 1, "already exists"),
        ("new pyramid.obj -o pyramid.mtl", 2, ".toml"),
        ("new pyramid.obj -o nowhere/a.toml", 1, "no folder"),
        ("new broken.glb", 1, "broken.glb"),
        ("new missing.obj", 1, "missing.obj"),
        ("new tiles.png", 1, ".glb"),
    ] {
        folder.refuses(arguments, status, words);
    }
    assert_eq!(folder.read("pyramid.toml"), b"mine");
}
