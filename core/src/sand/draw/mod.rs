//! Drawing sand: its shape, lit from a map of the whole field.
//!
//! The shape is found in one of two ways. A mesh has only the triangles that the outline needs;
//! each pixel that it covers is then traced back to its place on the ground and lit there, so
//! prints, crests and shadows stay sharp however coarse the mesh is. That suits SIMD, and any
//! camera. With no [room for triangles](Room::triangles), each column of pixels is followed over
//! the field instead, which is several times as fast on a microcontroller.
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
//! let look = Look::new(Direction::Y, Color::WHITE, Color::BLACK);
//!
//! const ROOM: Room = Room::ground(32);
//! let (mut cache, mut frame) = ([0; ROOM.cache_words()], [0; ROOM.frame_words()]);
//! let eye = Eye { camera: &camera, view: &view };
//! let picture = Picture::new(&land, &look, &eye, Region::ALL, &ROOM, &mut cache, &mut frame).unwrap();
//!
//! let (mut pixels, mut depth) = ([0; 64 * 48], [0_u16; 64 * 48]);
//! let mut canvas = Canvas::new(Rows::new(size, 0, &mut pixels)?, &mut depth, ratio, Simd::best())?;
//! picture.draw(&view, &mut canvas, &mut Scratch::new());
//! assert!(pixels[24 * 64 + 32] >> 16 > 150);
//! # Ok::<(), halation_core::image::BufferError>(())
//! ```

mod columns;
mod errors;
mod heap;
mod lamps;
mod land;
mod map;
mod mesher;
mod palette;
mod relief;
mod ripples;
mod shade;
mod shadows;
mod sight;
mod specks;
mod terrain;

pub use land::{Eye, Land, Look, Ripples};

use self::columns::{Columns, Ramp};
use self::lamps::{Glow, Lamps, Tints};
use self::mesher::{Mesher, Piece};
use self::palette::Palette;
use self::relief::Sun;
use self::shade::Shading;
use self::sight::Sight;
use self::specks::{Speck, Specks};
use super::Region;
use super::field::Grid;
use super::threads::both;
use crate::geometry::{Scratch, Statistics, View};
use crate::image::{Ratio, Xrgb8888};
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
    /// In the ground's mesh. One that needs more is made again, coarser. With 0 there is no mesh,
    /// and the camera must have perspective and be rolled by less than about 30 degrees.
    pub triangles: u16,
    /// In the mesh of the sand on the tool: two for each column that may hold some.
    pub load_triangles: u16,
    /// One for each element, and two for each grain: itself and its shadow.
    pub specks: u32,
}

impl Room {
    /// For ground alone, without a mesh.
    pub const fn ground(side: u16) -> Self {
        Self {
            side,
            ripple_side: 0,
            triangles: 0,
            load_triangles: 0,
            specks: 0,
        }
    }

    /// The 32-bit words that are kept from frame to frame, so that only changes are lit again.
    pub const fn cache_words(&self) -> usize {
        let maps = map::len(self.side).div_ceil(2) + map::len(self.ripple_side).div_ceil(2);
        size_of::<Sun>() / 4 + maps + area(self.side) / 4
    }

    /// The words that one frame needs.
    pub const fn frame_words(&self) -> usize {
        let ground = match self.triangles {
            0 => size_of::<Ramp>() / 4 + Glow::TEXELS.div_ceil(2),
            triangles => terrain::words(triangles),
        };
        let specks = self.speck_count() * size_of::<Speck>() / 4;
        ground + shadows::words(self.side) + Mesher::words(self.load_triangles) + specks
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
    ground: Ground<'a>,
    heap: Piece<'a>,
    specks: Specks<'a>,
}

enum Ground<'a> {
    Mesh([Piece<'a>; 2], Shading<'a>),
    Columns(Columns<'a>),
}

/// The ground's mesh, and the colours of the lamps that light it.
struct Terrain<'a>([Piece<'a>; 2], Option<Tints>);

impl<'a> Terrain<'a> {
    /// Out of line, so that its lamps are not on the stack of a picture that has no mesh.
    #[inline(never)]
    fn new(
        land: &Land<'_>,
        look: &Look<'_>,
        (sight, ratio): (&Sight, Ratio),
        (errors, changes): (&mut [u8], Region),
        triangles: u16,
        memory: &mut Arena<'a>,
    ) -> Option<Self> {
        errors::measure(land, changes, errors);
        let lamps = Lamps::new(look, ratio);
        let pieces = terrain::build(
            land,
            look,
            sight,
            (errors, lamps.as_ref()),
            triangles,
            memory,
        )?;
        Some(Self(pieces, lamps.map(|it| it.tints)))
    }
}

impl<'a> Picture<'a> {
    /// `cache` is all zeros or as the last picture in this `room` left it, and `changes` holds every
    /// cell whose height is different since. Any change counts for all of the ripples too.
    /// `None` if `room` does not suit the land or the camera, or the memory is too short for it.
    #[inline(never)]
    pub fn new(
        land: &Land<'a>,
        look: &Look<'_>,
        eye: &Eye<'_>,
        changes: Region,
        room: &Room,
        cache: &'a mut [u32],
        frame: &'a mut [u32],
    ) -> Option<Self> {
        let (mut cache, mut frame) = (Arena(cache), Arena(frame));
        let ripple_side = land.ripples.map_or(0, |it| it.field.side());
        if (room.side, room.ripple_side) != (land.ground.side(), ripple_side) {
            return None;
        }
        let sun_before: &mut Sun = cache.take(1)?.first_mut()?;
        let relief = cache.take(map::len(room.side))?;
        let bumps = cache.take(map::len(room.ripple_side))?;
        // For each cell, the mesh's error or the columns' tone.
        let cells = cache.take(area(room.side))?;
        let scratch = frame.take(shadows::words(room.side))?;
        let heap = Mesher::open(room.load_triangles, &mut frame)?;
        let specks = frame.take(room.speck_count())?;

        let (land, ratio) = (&land.below(eye), eye.view.ratio());
        let (sun, sight, all) = (
            &Sun::new(look, land),
            &Sight::new(land, eye),
            land.ground.grid.all(),
        );
        let (palette, has_mesh) = (Palette::new(look, sun, ratio), room.triangles > 0);
        let reshaped = if *sun_before == bytemuck::Zeroable::zeroed() {
            all
        } else {
            changes
        };
        let mut relit = if core::mem::replace(sun_before, *sun) == *sun {
            changes
        } else {
            all
        };
        let shape = || {
            let (errors, memory) = ((&mut *cells, reshaped), &mut frame);
            has_mesh
                .then(|| Terrain::new(land, look, (sight, ratio), errors, room.triangles, memory))
        };
        let rest = || {
            if !relit.is_empty() {
                relit = sun.light_ground(land, relit, relief, scratch);
                if let Some(it) = &land.ripples {
                    ripples::light(sun, it.field, bumps);
                }
            }
            let specks = Specks::new(land, eye, sight, (sun, &palette), specks);
            (heap::build(land, look, sun, heap), specks)
        };
        let (terrain, (heap, specks)) = both(look.threads, shape, rest);

        let ground = if let Some(terrain) = terrain {
            let Terrain(pieces, tints) = terrain?;
            Ground::Mesh(
                pieces,
                Shading::new(land, look, sight, (palette, tints), [relief, bumps]),
            )
        } else {
            if land.has_small_cells() {
                columns::update_tones(land, sun, relit, relief, cells);
            }
            let ramp = frame
                .take(1)?
                .first_mut()
                .filter(|_| sight.rays.is_perspective)?;
            columns::fill_ramp(ramp, &palette);
            let glow = Glow::new(land, look, ratio, frame.take(Glow::TEXELS)?);
            Ground::Columns(Columns::new(
                land,
                look,
                sight,
                (ramp, glow),
                ([relief, bumps], cells),
            ))
        };
        Some(Self {
            ground,
            heap,
            specks,
        })
    }

    /// Draws into a band, behind and in front of what is there already. A mesh takes the top byte
    /// of the band's pixels, and leaves it zero.
    #[inline(never)]
    pub fn draw<D: Depth>(
        &self,
        view: &View,
        canvas: &mut Canvas<'_, Xrgb8888, D>,
        scratch: &mut Scratch,
    ) -> Statistics {
        let mut statistics = Statistics::default();
        match &self.ground {
            Ground::Mesh(pieces, shading) => {
                shade::mark(canvas);
                for piece in pieces {
                    statistics += piece.draw(canvas.ratio().get(), view, canvas, scratch);
                }
                shading.apply(canvas);
            }
            Ground::Columns(columns) => columns.draw(canvas, scratch),
        }
        statistics += self.heap.draw(heap::RATIO, view, canvas, scratch);
        self.specks.draw(canvas);
        statistics
    }
}
