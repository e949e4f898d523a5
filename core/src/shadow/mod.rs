//! Shadows: stencil volumes, blobs and foliage shade.
//!
//! All three work from the depth of what is already drawn, so they fall on anything solid. Once a
//! frame, make a [`Source`] for each light that casts, and whichever of [`Volumes`], [`Spot`]s and
//! a [`Dapple`] it has. Then in each band a [`Shade`] finds how much of the light each pixel has
//! lost, the most of the three, and takes that away.
//!
//! ```
//! use halation_core::geometry::*;
//! use halation_core::image::{Color, Ratio, Rows, Size, Xrgb8888};
//! use halation_core::light::{Light, Lights, Material};
//! use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
//! use halation_core::shadow::{Caster, Shade, Source, Volumes};
//! use halation_core::{lanes::Simd, raster::Canvas};
//!
//! const SIZE: Size = Size::new(64, 48).unwrap();
//! let camera = Camera {
//!     view: Affine::look_at(Vec3::from_ints(0, 1, 1), Vec3::ZERO, Direction::Y),
//!     projection: Projection::Perspective { fov: Angle::from_degrees(45) },
//!     near: Fx::lit("0.25"),
//!     far: Fx::lit("50"),
//! };
//! let sun = Light::Directional { toward: Direction::Y, color: Color::grey(Fx::lit("0.75")) };
//! let sky = Color::lit("0", "0", "0.25");
//! let lights = Lights { sky, sources: &[sun], ..Lights::default() };
//! let view = View::new(&camera, &lights, SIZE, Ratio::ONE, Precision::Fast);
//! let ground = Mesh {
//!     clusters: &[Cluster::whole(3, 1)],
//!     positions: &[[-30000, 0, 30000], [30000, 0, 30000], [0, 0, -30000]],
//!     triangles: &[[0, 1, 2]],
//!     ..Mesh::EMPTY
//! };
//!
//! // A roof high above, with the camera in its shadow.
//! let mut memory = [0; Volumes::words(1, 3, 1)];
//! let mut volumes = Volumes::new(&mut memory);
//! let roof = Caster::new(ground, Affine::translation(Vec3::from_ints(0, 9, 0)));
//! volumes.add(&view, &sun, &roof)?;
//! let source = Source::new(&view, &sun, sky, Ratio::ONE);
//!
//! let (mut pixels, mut depth) = ([0; 64 * 48], [0_u16; 64 * 48]);
//! let rows = Rows::<Xrgb8888>::new(SIZE, 0, &mut pixels)?;
//! let mut canvas = Canvas::new(rows, &mut depth, Ratio::ONE, Simd::best())?;
//! let white = Material::matt(Color::WHITE);
//! Painter::new(&view, &mut canvas, &mut Scratch::new()).mesh(&ground, &white, &Affine::IDENTITY);
//! let shade = Shade { volumes: Some(&volumes), ..Shade::new(&source) };
//! shade.draw(&mut canvas, &mut [0; Shade::words(64, 48, true)])?;
//!
//! // Only the sky's blue is left.
//! let [blue, green, red, _] = pixels[24 * 64 + 32].to_le_bytes();
//! assert!(red <= 1 && green <= 1 && blue.abs_diff(64) <= 1);
//! # Ok::<(), halation_core::image::BufferError>(())
//! ```

mod blob;
mod face;
mod falloff;
mod foliage;
mod marks;
mod shade;
mod source;
mod stencil;
mod volumes;

pub use blob::{Blob, Spot};
pub use foliage::{Dapple, Foliage};
pub use marks::Marks;
pub use shade::Shade;
pub use source::Source;
pub use volumes::{Caster, Volumes};
