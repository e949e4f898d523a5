//! Drawing sand: a mesh for its shape, and a pass over the depth buffer for its light.
//!
//! The mesh has only the triangles that the outline needs. Each pixel that it covers is then
//! traced back to its place on the ground and lit from a map of the whole field, so prints, crests
//! and shadows stay sharp however coarse the mesh is. Ripples, grain and texture sliding are added
//! in the same pass.
//!
//! ```
//! use halation_core::geometry::{Camera, Precision, Projection, Scratch, View};
//! use halation_core::image::{Color, Ratio, Rows, Size};
//! use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
//! use halation_core::sand::draw::{Eye, Land, Look, Picture, Room};
//! use halation_core::sand::{Field, Region};
//! use halation_core::{lanes::Simd, light::Lights, raster::Canvas};
//!
//! let (size, ratio) = (Size::new(64, 48).unwrap(), Ratio::ONE);
//! let camera = Camera {
//!     view: Affine::look_at(Vec3::from_ints(16, 20, 40), Vec3::from_ints(16, 0, 16), Direction::Y),
//!     projection: Projection::Perspective { fov: Angle::from_degrees(45) },
//!     near: Fx::ONE,
//!     far: Fx::lit("100"),
//! };
//! let view = View::new(&camera, &Lights::default(), size, ratio, Precision::Fast);
//! let heights = [256; 32 * 32];
//! let land = Land::new(Field::new(&heights).unwrap(), Vec3::ZERO, Fx::ONE);
//! let look = Look::new(Direction::Y, Color::lit("0.7", "0.5", "0.3"), Color::BLACK);
//!
//! const ROOM: Room = Room { side: 32, ripple_side: 0, triangles: 256, load_triangles: 0, specks: 0 };
//! let (mut cache, mut frame) = ([0; ROOM.cache_words()], [0; ROOM.frame_words()]);
//! let eye = Eye { camera: &camera, view: &view, size, ratio };
//! let picture = Picture::new(&land, &look, &eye, Region::ALL, &ROOM, &mut cache, &mut frame).unwrap();
//!
//! let (mut pixels, mut depth) = ([0; 64 * 48], [0_u16; 64 * 48]);
//! let mut canvas = Canvas::new(Rows::new(size, 0, &mut pixels)?, &mut depth, ratio, Simd::best())?;
//! picture.draw(&view, &mut canvas, &mut Scratch::new());
//! assert!(pixels[24 * 64 + 32] >> 16 > 150);
//! # Ok::<(), halation_core::image::BufferError>(())
//! ```

mod errors;
mod heap;
mod land;
mod mesher;
mod relief;
mod shade;
mod sight;
mod sketch;
mod specks;
mod terrain;

pub use land::{Eye, Land, Look, Ripples};

use self::mesher::{Mesher, Piece};
use self::relief::Sun;
use self::shade::{Maps, Palette, Shading};
use self::sight::Sight;
use self::sketch::Ramp;
use self::specks::{Speck, Specks};
use super::Region;
use super::field::Grid;
use crate::geometry::{Painter, Precision, Scratch, Statistics, View};
use crate::image::Xrgb8888;
use crate::memory::Arena;
use crate::raster::{Canvas, Depth};

/// How much a [`Picture`] may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Room {
    /// The ground's cells along a side.
    pub side: u16,
    /// The same for the ripples, or 0.
    pub ripple_side: u16,
    /// In the ground's mesh. One that needs more is made again, coarser.
    pub triangles: u16,
    /// In the mesh of the sand on the tool: two for each column that may hold some.
    pub load_triangles: u16,
    /// One for each element, and two for each grain: itself and its shadow.
    pub specks: u32,
}

impl Room {
    /// The 32-bit words that are kept from frame to frame, so that only changes are lit again.
    pub const fn cache_words(&self) -> usize {
        let (ground, ripples) = (area(self.side), area(self.ripple_side));
        size_of::<Sun>() / 4 + ground / 2 + ground / 4 + ripples / 2
    }

    /// The words that one frame needs.
    pub const fn frame_words(&self) -> usize {
        let meshes = Mesher::words(self.triangles) + Mesher::words(self.load_triangles);
        meshes + (size_of::<Ramp>() + self.speck_count() * size_of::<Speck>()) / 4
    }

    const fn speck_count(&self) -> usize {
        if self.specks < 1 << 17 {
            self.specks as usize
        } else {
            1 << 17
        }
    }
}

const fn area(side: u16) -> usize {
    match Grid::of_side(side) {
        Some(grid) => grid.area(),
        None => 0,
    }
}

/// One frame of sand: made once, and then drawn by any band on any thread.
pub struct Picture<'a> {
    ground: Piece<'a>,
    heap: Piece<'a>,
    maps: Maps<'a>,
    shading: Shading,
    specks: Specks<'a>,
}

impl<'a> Picture<'a> {
    /// `cache` is all zeros or as the last picture left it, and `changes` holds every cell whose
    /// height is different since. On endless land any change counts as all, ripples included.
    /// `None` if `room` does not suit the land, or the memory is too short for it.
    #[inline(never)]
    pub fn new(
        land: &Land<'a>,
        look: &Look,
        eye: &Eye<'_>,
        mut changes: Region,
        room: &Room,
        cache: &'a mut [u32],
        frame: &'a mut [u32],
    ) -> Option<Self> {
        let (mut cache, mut frame) = (Arena(cache), Arena(frame));
        let ripple_side = land.ripples.map_or(0, |it| it.field.side());
        if (room.side, room.ripple_side) != (land.ground.side(), ripple_side) {
            return None;
        }
        let last_sun: &mut Sun = cache.take(1)?.first_mut()?;
        let relief = cache.take(area(room.side))?;
        let errors = cache.take(area(room.side))?;
        let ripples = cache.take(area(room.ripple_side))?;
        let sun = Sun::new(look, land);
        let all = land.ground.grid.all();
        if *last_sun == bytemuck::Zeroable::zeroed() || land.is_endless() && !changes.is_empty() {
            changes = all;
        }
        errors::measure(land, changes.within(all), errors);
        if core::mem::replace(last_sun, sun) != sun {
            changes = all;
        }
        if !changes.is_empty() {
            sun.light_ground(land, changes, relief);
            if let Some(it) = &land.ripples {
                sun.light_ripples(it.field, ripples);
            }
        }
        let land = &land.below(eye);
        let sight = Sight::new(land, eye);
        let mesher = Mesher::open(room.triangles, &mut frame)?;
        let heap = Mesher::open(room.load_triangles, &mut frame)?;
        let palette = Palette::new(look, &sun, eye.ratio);
        let ramp: &mut Ramp = frame.take(1)?.first_mut()?;
        let is_sketch = look.precision == Precision::Fast && sight.rays.is_perspective;
        if is_sketch {
            sketch::fill(ramp, &palette);
        }
        Some(Self {
            ground: terrain::build(land, &sight, look.tolerance, errors, mesher),
            heap: heap::build(land, look, &sun, heap),
            maps: Maps {
                relief,
                ripples,
                slides: land.sandbox.map_or(&[], |it| it.slides),
                ramp: is_sketch.then_some(ramp),
            },
            shading: Shading::new(land, look, &sight, palette),
            specks: Specks::new(land, eye, &sight, &sun, frame.take(room.speck_count())?),
        })
    }

    /// Draws into a band, behind and in front of what is there already. It takes the top byte of
    /// the band's pixels, and leaves it zero.
    #[inline(never)]
    pub fn draw<D: Depth>(
        &self,
        view: &View,
        canvas: &mut Canvas<'_, Xrgb8888, D>,
        scratch: &mut Scratch,
    ) -> Statistics {
        let ratio = canvas.ratio().get();
        shade::mark(canvas);
        let mut painter = Painter::new(view, canvas, scratch);
        self.ground.draw(&mut painter, ratio);
        let mut statistics = painter.statistics();
        self.shading.apply(&self.maps, canvas);
        let mut painter = Painter::new(view, canvas, scratch);
        self.heap.draw(&mut painter, heap::RATIO);
        statistics += painter.statistics();
        self.specks.draw(&self.shading.palette, canvas);
        statistics
    }
}
