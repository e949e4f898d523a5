//! Cameras and meshes, and the way from them to triangles on the screen.
//!
//! A [`View`] is made once a frame and shared. A [`Painter`] draws through it into one band, so a
//! frame is the same calls repeated for each band, in any order and on any thread.
//!
//! ```
//! use halation_core::geometry::*;
//! use halation_core::image::{Color, Ratio, Rgb565, Rows, Size};
//! use halation_core::light::{Lights, Material, Shading};
//! use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
//! use halation_core::{lanes::Simd, raster::Canvas};
//!
//! let size = Size::new(64, 48).unwrap();
//! let camera = Camera {
//!     view: Affine::look_at(Vec3::from_ints(0, 0, 3), Vec3::ZERO, Direction::Y),
//!     projection: Projection::Perspective { fov: Angle::from_degrees(45) },
//!     near: Fx::lit("0.5"),
//!     far: Fx::lit("50"),
//! };
//! let view = View::new(&camera, &Lights::default(), size, Ratio::ONE, Precision::Fast);
//! let triangle = Mesh {
//!     clusters: &[Cluster::whole(3, 1)],
//!     positions: &[[-30000, -30000, 0], [30000, -30000, 0], [0, 30000, 0]],
//!     triangles: &[[0, 1, 2]],
//!     ..Mesh::EMPTY
//! };
//! let red = Material { shading: Shading::Unlit, ..Material::matt(Color::lit("1", "0", "0")) };
//!
//! let (mut pixels, mut depth, mut scratch) = ([0; 64 * 8], [0_u16; 64 * 8], Scratch::new());
//! for top in (0..48).step_by(8) {
//!     let band = Rows::<Rgb565>::new(size, top, &mut pixels)?;
//!     let mut canvas = Canvas::new(band, &mut depth, Ratio::ONE, Simd::best())?;
//!     canvas.clear(Color::BLACK);
//!     Painter::new(&view, &mut canvas, &mut scratch).mesh(&triangle, &red, &Affine::IDENTITY);
//!     // Send `pixels` to the panel here.
//!     assert!(top != 24 || pixels[32] == 0xf800);
//! }
//! # Ok::<(), halation_core::image::BufferError>(())
//! ```

mod camera;
mod clip;
mod clusters;
mod cull;
mod facing;
mod lighting;
mod line;
mod mesh;
mod orientation;
mod painter;
mod pen;
mod placement;
mod plotter;
mod projector;
mod ray;
mod sieve;
mod sprites;
mod vertices;
mod view;
mod volume;

pub use camera::{Camera, Projection};
pub use line::Line;
pub use mesh::{Bounds, Cluster, Cone, Mesh};
pub use painter::{Painter, Scratch};
pub use pen::Statistics;
pub(crate) use plotter::{Plot, Plotter};
pub use ray::{Hit, Ray};
pub use sprites::Billboard;
pub use view::{Precision, View};
pub(crate) use volume::{Locator, Remoteness, RowLocator};
