//! What a frame is made of, for a program that checks it or draws it another way.

use super::backdrop::Gradient;
use super::band::Paint;
use super::items::{Item, Objects};
use super::lens::Shot;
use super::scenery::Scenery;
use super::world::World;
use super::{Stage, StageError};
use crate::cartridge::{BillboardRecord, Instance, LineRecord};
use crate::geometry::{Billboard, Camera, Line, Mesh};
use crate::image::{Ratio, Rows, Xrgb8888};
use crate::light::{Lights, Material};
use crate::math::Affine;
use crate::post::{BloomSettings, StarSettings, Tone};
use crate::raster::Segment;

/// One frame's camera, lights, lens and objects. It has nothing of what the sky, shadows, sand,
/// lightning, a whiteboard or labels draw, though it has their light.
pub struct Survey<'a> {
    /// For the whole frame.
    pub camera: Camera,
    /// The cartridge's and the simulations'.
    pub lights: Lights<'a>,
    /// With this tick's exposure.
    pub tone: Tone,
    /// If it is on.
    pub bloom: Option<BloomSettings>,
    /// If it is on.
    pub star: Option<StarSettings>,
    scenery: &'a Scenery<'a>,
    items: [&'a [Item]; 2],
}

/// Something in view.
#[derive(Clone, Copy, Debug)]
pub enum Thing<'a> {
    /// An instance, its mesh as it is posed, and the matrix of the node that carries it.
    Mesh(&'a Instance, Mesh<'a>, Affine),
    /// A line in the world.
    Line(Line),
    /// A billboard in the world, and the index of its material.
    Billboard(Billboard, u32),
}

impl<A: AsMut<[u32]>> Stage<'_, A> {
    /// Lends `read` what this tick's frame is made of, and draws nothing.
    ///
    /// # Errors
    /// If the arena has shrunk.
    pub fn survey<T>(&mut self, read: impl FnOnce(&Survey<'_>) -> T) -> Result<T, StageError> {
        let (state, short) = (&self.state, StageError::Arena);
        let (tone, lens) = (Shot::tone(state), state.plan.lens.fitted(&state.settings));
        let (world, memory, mut arena) = World::open(state, self.arena.as_mut()).ok_or(short)?;
        let scenery = &Scenery::new(world, &memory, tone.ratio, &mut arena).ok_or(short)?;
        let (bloom, star) = Shot::glare(scenery);
        Ok(read(&Survey {
            camera: scenery.camera,
            lights: Lights {
                sky: scenery.rig.sky,
                ground: scenery.rig.ground,
                harmonics: scenery.rig.harmonics.as_ref(),
                sources: &scenery.rig.sources,
            },
            tone,
            bloom: lens.pyramid.and(bloom),
            star: lens.grid.and(star),
            items: Objects::new(scenery).sort(&mut arena).ok_or(short)?,
            scenery,
        }))
    }
}

impl<'a> Survey<'a> {
    /// Paints what lies behind everything, for a buffer of this ratio.
    pub fn backdrop(&self, rows: &mut Rows<'_, Xrgb8888>, ratio: Ratio) {
        let (state, size) = (self.scenery.state, rows.frame_size());
        match state.unless_plain() {
            Some(it) => Gradient::new(&it, size, ratio, state.settings.dither).paint(rows),
            None => rows.pixels_mut().fill(0),
        }
    }

    /// What is in view, in the order of drawing.
    pub fn things(&self) -> impl Iterator<Item = Thing<'a>> {
        let items = self.items.into_iter().flatten();
        items.filter_map(|item| self.thing(item))
    }

    fn thing(&self, item: &Item) -> Option<Thing<'a>> {
        let (scenery, cartridge) = (self.scenery, &self.scenery.state.cartridge);
        let (instances, index) = (cartridge.instances(), item.object as usize);
        if let Some(it) = instances.get(index) {
            let pose = scenery.poses.of(it.node);
            return Some(Thing::Mesh(it, scenery.mesh(it.mesh)?, pose));
        }
        let lines: &[LineRecord] = cartridge.records();
        if let Some(record) = lines.get(index - instances.len()) {
            return Some(Thing::Line(Objects::new(scenery).line(record)));
        }
        let mut caught = None;
        Objects::new(scenery).draw(&[*item], &(0..u16::MAX), &mut caught);
        if let Some(Thing::Billboard(_, material)) = &mut caught {
            let first = instances.len() + lines.len();
            let records: &[BillboardRecord] = cartridge.records();
            *material = records.get(index - first)?.material;
        }
        caught
    }
}

/// Catches a billboard in place of drawing it.
impl Paint for Option<Thing<'_>> {
    fn mesh(&mut self, _: &Mesh<'_>, _: &Material<'_>, _: &Affine) {}

    fn line(&mut self, _: &Line) {}

    fn segment(&mut self, _: &Segment) {}

    fn billboard(&mut self, billboard: &Billboard, _: &Material<'_>) {
        *self = Some(Thing::Billboard(*billboard, 0));
    }
}
