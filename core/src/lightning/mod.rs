//! Lightning between any two points, after Nishi and Tokoi.
//!
//! A [`Field`] holds the scene's conductors and solves for the potential between the two ends. A
//! [`Bolt`] grows through it, lives out its [`Timing`], and gives line [lights](Bolt::lights). A
//! [`Sketch`] turns bolts into strokes once a frame, and draws them into each band. All three work
//! in memory that the caller lends.
//!
//! ```
//! use halation_core::geometry::{Camera, Precision, Projection, View};
//! use halation_core::image::{Ratio, Rows, Size, Xrgb8888};
//! use halation_core::lightning::*;
//! use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
//! use halation_core::{lanes::Simd, light::Lights, raster::Canvas};
//!
//! let mut memory = [0; Field::words(16)];
//! let mut field = Field::new(Grid::new(Vec3::ZERO, Fx::lit("16"), 16), &mut memory)?;
//! field.add_triangle([[-9, -7, 9], [9, -7, 9], [0, -7, -9]].map(|[x, y, z]| Vec3::from_ints(x, y, z)));
//! field.aim(Vec3::from_ints(0, 7, 0), Vec3::from_ints(1, -7, 0));
//! for _ in 0..24 {
//!     field.sweep(); // A few in each tick, so that no frame waits.
//! }
//! let mut bolt = Bolt::new([0; Shape::PAPER.words()])?;
//! bolt.grow(&field, &Shape::PAPER, 1);
//! for _ in 0..17 {
//!     bolt.tick(&Timing::PAPER);
//! }
//! assert!(matches!(bolt.phase(&Timing::PAPER), Some(Phase::ReturnStroke(_))));
//!
//! let (size, ratio) = (Size::new(64, 64).unwrap(), Ratio::default());
//! let camera = Camera {
//!     view: Affine::look_at(Vec3::from_ints(0, 0, 20), Vec3::ZERO, Direction::Y),
//!     projection: Projection::Perspective { fov: Angle::from_degrees(45) },
//!     near: Fx::ONE,
//!     far: Fx::lit("50"),
//! };
//! let view = View::new(&camera, &Lights::default(), size, ratio, Precision::Fast);
//! let mut strokes = [Stroke::default(); Look::DEFAULT.strokes(&Shape::PAPER)];
//! let mut sketch = Sketch::new(&mut strokes, ratio);
//! sketch.bolt(&bolt, &Timing::PAPER, &Look::DEFAULT, &view);
//!
//! let (mut pixels, mut depth) = ([0; 64 * 64], [0_u16; 64 * 64]);
//! let band = Rows::<Xrgb8888>::new(size, 0, &mut pixels)?;
//! sketch.draw(&mut Canvas::new(band, &mut depth, ratio, Simd::best())?);
//! assert!(pixels[32 * 64..33 * 64].iter().any(|&pixel| pixel > 0x80_0000));
//! # Ok::<(), halation_core::image::BufferError>(())
//! ```

mod bolt;
mod cells;
mod cut;
mod field;
mod grid;
mod growth;
mod leader;
mod octree;
mod point;
mod relaxation;
mod shape;
mod sketch;
mod stroke;
mod timing;

pub use bolt::Bolt;
pub use field::Field;
pub use grid::Grid;
pub use shape::{Choice, Form, Shape};
pub use sketch::{Look, Sketch};
pub use stroke::Stroke;
pub use timing::{Envelope, Phase, Timing};
