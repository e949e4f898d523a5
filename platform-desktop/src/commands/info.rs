//! `halation info`.

use anyhow::Result;
use halation_core::stage::{ArenaSize, Preset};
use indicatif::{HumanBytes, HumanCount};
use serde_json::json;

use crate::cli::Info;
use crate::console;
use crate::needs::Needs;
use crate::options::size_text;
use crate::scene::Scene;

/// Says what a scene holds and needs.
pub fn run(arguments: &Info) -> Result<()> {
    let look = &arguments.look.resolved()?;
    let scene = Scene::load(&arguments.scene, look)?;
    let summary = scene.packed.summary();
    let cartridge = scene.packed.cartridge();
    let settings = look.settings(cartridge);
    let ram = ArenaSize::of(&cartridge, &settings);
    let [preset, packed_for] = [settings.preset, cartridge.preset()].map(Preset::name);
    let size = size_text(settings.size);
    let on_board = (look.board.as_ref()).map(|it| (it, Needs::new(cartridge, settings, it)));

    if arguments.json {
        let mut report = json!(summary);
        report["preset"] = json!(preset);
        report["packed_for"] = json!(packed_for);
        report["size"] = json!(size);
        report["ram_bytes"] = json!(ram.least);
        report["fastest_ram_bytes"] = json!(ram.fastest);
        report["warnings"] = json!(scene.packed.warnings);
        report["changes"] = json!(scene.packed.changes);
        if let Some((board, needs)) = on_board {
            report["board"] = json!(board.name);
            report["ram_bytes"] = json!(needs.ram.used);
            report["board_ram_bytes"] = json!(needs.ram.room);
            report["board_flash_bytes"] = json!(needs.flash.room);
        }
        return console::answer(format_args!("{report:#}"));
    }

    let count = |number: usize| HumanCount(number as u64).to_string();
    let bytes = |number: usize| HumanBytes(number as u64);
    let triangles = format!(
        "{} ({} in the source)",
        count(summary.triangles),
        count(summary.source_triangles)
    );
    let flash = format!(
        "{} (meshes {}, textures {})",
        bytes(summary.bytes),
        bytes(summary.mesh_bytes),
        bytes(summary.texture_bytes)
    );
    let (least, fastest) = (bytes(ram.least), bytes(ram.fastest));
    let preset = if preset == packed_for {
        preset.into()
    } else {
        format!("{preset} (packed for {packed_for})")
    };
    let mut lines = vec![
        ("Scene", scene.argument.display().to_string()),
        ("Preset", preset),
        ("Triangles", triangles),
        ("Vertices", count(summary.vertices)),
        ("Meshes", count(summary.meshes)),
        ("Instances", count(summary.instances)),
        ("Materials", count(summary.materials)),
        ("Textures", count(summary.textures)),
        ("Lights", count(summary.lights)),
        ("Flash", flash),
    ];
    match on_board {
        Some((board, Needs { flash, ram, .. })) => lines.extend([
            ("RAM", format!("{ram}, drawn at {size}")),
            ("Board", format!("{} (flash {flash})", board.name)),
        ]),
        None => lines.push(("RAM", format!("{least} at {size} (fastest with {fastest})"))),
    }
    lines.extend((scene.packed.changes.iter()).map(|change| ("Changed", change.clone())));
    let lines = lines
        .iter()
        .map(|(name, value)| format!("{name:11}{value}"));
    let lines: Vec<_> = lines.collect();
    console::answer(lines.join("\n"))
}
