//! What a cartridge costs an RP2040, from playing it here.
//!
//! The figures are cycles, fitted to the emulated chip. Of the simulations, only characters count.

use anyhow::Result;
use halation_core::cartridge::characters::{CharacterRecord, Group, JointRecord, SkinRecord};
use halation_core::cartridge::{CameraRecord, Cartridge, LightRecord, MaterialRecord};
use halation_core::image::{Color, Rgb565};
use halation_core::motion::{Bone, Weights};
use halation_core::stage::{ArenaSize, Input, Settings, Stage, Statistics};

use crate::{Budget, Packed};

/// The backdrop, tone mapping and sending, for each pixel that is drawn; and the same with bloom.
const PIXEL: [u64; 2] = [45, 108];
/// Ticks, input, a frame's own set-up and a margin.
const FRAME: u64 = 850_000;
/// Setting a mesh, line or billboard up for a band.
const OBJECT: u64 = 18_000;
/// Projecting a vertex.
const VERTEX: u64 = 220;
/// Finding which way a triangle faces.
const TRIANGLE: u64 = 150;
/// Lighting a vertex; what each light adds; and both again where its position is needed.
const LIGHTING: [[u64; 2]; 2] = [[390, 110], [1500, 420]];
/// Skinning a vertex; and a character's bone and joint, over two ticks.
const SKINNING: [usize; 3] = [650, 11_000, 25_000];

/// A turning model is seen from so many sides.
const VIEWS: u32 = 8;
const TICKS_APART: u32 = 180;

pub struct Estimate {
    /// The least that it can be drawn in.
    pub arena_bytes: usize,
    /// Of its worst frame.
    pub cycles: u64,
}

impl Estimate {
    pub fn of(packed: &Packed, budget: &Budget) -> Result<Self> {
        let cartridge = packed.cartridge();
        let asked = Settings {
            meter: true,
            ..Settings::panel(&cartridge, budget.panel)
        };
        let thinnest = Settings {
            band_rows: 1,
            ..asked
        };
        let ArenaSize { least, fastest } = ArenaSize::of(&cartridge, &thinnest);
        let Ok(settings) = asked.within(&cartridge, budget.arena_bytes) else {
            return Ok(Self {
                arena_bytes: least,
                cycles: 0,
            });
        };
        let size = ArenaSize::of(&cartridge, &settings);
        let arena_bytes = if size.fastest <= budget.arena_bytes {
            size.fastest
        } else {
            size.least
        };
        let mut stage = Stage::new(cartridge, settings, vec![0; arena_bytes / 4])?;
        let turns = cartridge
            .single()
            .is_some_and(|it: &CameraRecord| it.turn.turns != 0);
        let mut worst = 0;
        for view in 0..if turns { VIEWS } else { 1 } {
            while stage.ticks() < view * TICKS_APART {
                stage.tick(&Input::default());
            }
            worst = worst.max(drawing(&cartridge, &stage.render_bands::<Rgb565>(|_| {})?));
        }
        // Only a frame with lens effects is worth holding.
        let pixel = PIXEL[usize::from(fastest > least)];
        let cycles = FRAME + pixel * settings.size.pixels() as u64 + posing(&cartridge) + worst;
        Ok(Self {
            arena_bytes,
            cycles,
        })
    }
}

fn posing(cartridge: &Cartridge<'_>) -> u64 {
    let skins = cartridge.records::<SkinRecord>().iter();
    let vertices: usize = skins
        .map(|it| it.weights.length as usize / size_of::<Weights>())
        .sum();
    let character = |it: &CharacterRecord| {
        let groups = cartridge
            .array::<Group>(it.groups)
            .unwrap_or_default()
            .iter();
        let joints = groups.map(|it| it.joints.length as usize / size_of::<JointRecord>());
        it.bones.length as usize / size_of::<Bone>() * SKINNING[1]
            + joints.sum::<usize>() * SKINNING[2]
    };
    (vertices * SKINNING[0] + cartridge.records().iter().map(character).sum::<usize>()) as u64
}

fn drawing(cartridge: &Cartridge<'_>, statistics: &Statistics) -> u64 {
    let meshes = cartridge
        .instances()
        .iter()
        .filter_map(|it| cartridge.mesh(it.mesh));
    let [clusters, vertices, triangles] = meshes.fold([1; 3], |[a, b, c], mesh| {
        [
            a + mesh.clusters.len() as u64,
            b + mesh.positions.len() as u64,
            c + mesh.triangles.len() as u64,
        ]
    });
    let lights: &[LightRecord] = cartridge.records();
    let needs_position = lights.iter().any(|it| it.kind == LightRecord::POINT)
        || (cartridge.records().iter()).any(|it: &MaterialRecord| it.specular != Color::BLACK);
    let [base, each] = LIGHTING[usize::from(needs_position)];
    let lighting = base + each * lights.len() as u64;
    let painted = statistics.painted;
    u64::from(statistics.cycles)
        + u64::from(statistics.objects) * OBJECT
        + u64::from(painted.clusters) * (vertices * VERTEX + triangles * TRIANGLE) / clusters
        + u64::from(painted.triangles) * vertices * lighting / triangles
}
