//! The camera, the lights and the poses of one frame.

use super::acts::{self, Memory, Posed};
use super::arena::Arena;
use super::picture::Picture;
use super::world::{Poses, World};
use super::{Preset, State};
use crate::cartridge::{Ambient, LightRecord};
use crate::geometry::{Camera, Mesh, Precision, View};
use crate::image::{Color, Ratio};
use crate::light::{Harmonics, Light, Lights};
use crate::math::Affine;
use crate::sky::Atmosphere;

/// The lights of a frame, which acts may add to and change.
#[derive(Default)]
pub(super) struct Rig {
    pub sky: Color,
    pub ground: Color,
    pub harmonics: Option<Harmonics>,
    /// The air, if it hazes what is drawn.
    pub haze: Option<Atmosphere>,
    /// The cartridge's, in their order, and then the acts'.
    pub sources: heapless::Vec<Light, { Lights::MAX_SOURCES }>,
    /// Lights that only acts know of, and that should cast shadows beside the scene's own.
    pub casting: heapless::Vec<Light, 2>,
}

pub(super) struct Scenery<'a> {
    pub state: &'a State<'a>,
    pub world: World<'a>,
    pub picture: Picture,
    /// For the whole frame.
    pub camera: Camera,
    pub view: View,
    pub poses: Poses<'a>,
    posed: Posed<'a>,
    pub rig: Rig,
    /// What the canvas's bytes mean.
    pub ratio: Ratio,
}

impl<'a> Scenery<'a> {
    #[inline(never)]
    pub fn new(
        mut world: World<'a>,
        memory: &Memory<'_>,
        ratio: Ratio,
        arena: &mut Arena<'a>,
    ) -> Option<Self> {
        let (state, settings) = (world.state, &world.state.settings);
        let posed = memory.pose(&mut world, arena)?;
        let poses = Poses::compose(world, arena)?;
        let picture = Picture::new(settings.size, state.orbit.aspect());
        let camera = state.orbit.camera(picture.spare(), settings.preset);
        let mut rig = Rig::default();
        if let Some(Ambient { sky, ground }) = state.single() {
            (rig.sky, rig.ground) = (sky, ground);
        }
        let records = state.cartridge.records().iter().take(Lights::MAX_SOURCES);
        rig.sources
            .extend(records.map(|record| light(state, record, poses, &camera.view)));
        acts::light(world, memory, &mut rig);
        let lights = Lights {
            sky: rig.sky,
            ground: rig.ground,
            harmonics: rig.harmonics.as_ref(),
            sources: &rig.sources,
        };
        let precision = match settings.preset {
            Preset::Desktop => Precision::Fine,
            Preset::Board => Precision::Fast,
        };
        Some(Self {
            state,
            world,
            picture,
            view: View::new(&camera, &lights, settings.size, ratio, precision),
            camera,
            poses,
            posed,
            rig,
            ratio,
        })
    }

    /// One of the cartridge's meshes, as it is in this frame.
    pub fn mesh(&self, index: u32) -> Option<Mesh<'a>> {
        let stored = self.state.cartridge.mesh(index)?;
        self.posed.of(index, &stored).or(Some(stored))
    }
}

fn light(state: &State<'_>, record: &LightRecord, poses: Poses<'_>, view: &Affine) -> Light {
    let color = record.color.scaled(state.dial(record.strength));
    let to_world = match record.kind {
        LightRecord::WITH_CAMERA => Affine::linear(view.columns()),
        _ => poses.of(record.node),
    };
    match record.kind {
        LightRecord::POINT => Light::Point {
            position: to_world * record.vector,
            color,
            range: record.range,
        },
        _ => Light::Directional {
            toward: to_world.transform_direction(record.vector.normalized()),
            color,
        },
    }
}
