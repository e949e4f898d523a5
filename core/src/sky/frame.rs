//! The sky as one camera sees it.

use super::Dome;
use super::air::mie_phase;
use super::atmosphere::unit;
use super::bodies::Bodies;
use super::cell::{Brush, Strip};
use super::clouds::Clouds;
use super::curves::{FULL, Rgb, color, mix, percent, rgb, scale, times, weight};
use super::dome::versine;
use super::grid::{BRIGHTEST, Grid, NARROWEST, Node, Shape, WIDEST};
use super::haze::Gauge;
use super::run::is_board;
use super::sight::{PIXEL, Rays, Sight};
use crate::geometry::{Camera, Projection};
use crate::image::{BufferError, Color, Format, Ratio, Size, Xrgb8888};
use crate::lanes::{Simd, three};
use crate::math::reciprocal::Reciprocal;
use crate::math::{Direction, Fx};
use crate::raster::{Canvas, Depth, DepthScale};

/// The glow round the moon, where it is brightest.
const HALO: Rgb = [percent(12), percent(16), percent(23)];

/// A burst of light in the clouds and the haze.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flash {
    /// Points at its middle. Any length.
    pub toward: Direction,
    /// White is a full flash. It counts up to 2.
    pub color: Color,
}

/// What a frame's sky depends on, beside its [`Dome`].
#[derive(Clone, Copy, Debug)]
pub struct Shot<'a> {
    /// The camera that the depth buffer is drawn through.
    pub camera: &'a Camera,
    /// The whole frame's size.
    pub size: Size,
    /// The canvas's ratio.
    pub ratio: Ratio,
    /// Whether to hide the buffer's steps under a pattern that is fixed to the frame.
    pub dither: bool,
    /// How far the clouds have moved toward +x. A cloud is about 8 across. It may wrap.
    pub drift: Fx,
    /// Lightning, for instance.
    pub flash: Option<Flash>,
}

/// One frame's sky and haze, which any band on any thread can draw.
/// Against the equations at every pixel, a clear sky and its haze have a PSNR of at least 45 dB.
///
/// ```
/// use halation_core::geometry::{Camera, Projection};
/// use halation_core::image::{Format, Ratio, Rows, Size, Xrgb8888};
/// use halation_core::math::{Affine, Angle, Fx};
/// use halation_core::sky::{Atmosphere, Dome, Shot, Sky};
/// use halation_core::{lanes::Simd, raster::Canvas};
///
/// const SIZE: Size = Size::new(64, 48).unwrap();
/// let mut dome = Dome::EMPTY;
/// dome.set(&Atmosphere::DAY);
/// let camera = Camera {
///     view: Affine::IDENTITY,
///     projection: Projection::Perspective { fov: Angle::from_degrees(50) },
///     near: Fx::ONE,
///     far: Fx::MAX,
/// };
/// let (mut pixels, mut depth) = ([0; SIZE.pixels()], [0_u16; SIZE.pixels()]);
/// let (rows, ratio) = (Rows::new(SIZE, 0, &mut pixels)?, Ratio::default());
/// let mut canvas = Canvas::new(rows, &mut depth, ratio, Simd::best())?;
/// // Draw what is opaque here, lit by `dome.key_light()` and `dome.harmonics()`.
///
/// let shot = Shot { camera: &camera, size: SIZE, ratio, dither: true, drift: Fx::ZERO, flash: None };
/// let mut memory = [0; Sky::words(SIZE)];
/// let sky = Sky::new(&mut dome, &shot, &mut memory)?;
/// sky.draw(&mut canvas, &mut [0; Sky::band_words(SIZE)])?;
///
/// let [red, _, blue] = Xrgb8888::to_rgb(pixels[0]);
/// assert!(blue > 2 * red);
/// # Ok::<(), halation_core::image::BufferError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sky<'a> {
    dome: &'a Dome,
    size: Size,
    dither: bool,
    rays: Rays,
    /// From colours to nodes, with 14 fraction bits.
    gains: [i32; 3],
    clouds: Option<Clouds>,
    flash: Option<([i32; 3], Rgb)>,
    gauge: Gauge<'a>,
    bodies: Bodies<'a>,
}

impl<'a> Sky<'a> {
    /// How much memory [`Self::new`] needs.
    pub const fn words(size: Size) -> usize {
        Bodies::words(size)
    }

    /// How much memory [`Self::draw`] needs.
    pub const fn band_words(size: Size) -> usize {
        2 * Grid::words(size)
    }

    /// Works out what all bands share.
    ///
    /// # Errors
    /// If `memory` is shorter than [`Self::words`].
    pub fn new(
        dome: &'a mut Dome,
        shot: &Shot<'_>,
        memory: &'a mut [u32],
    ) -> Result<Self, BufferError> {
        let Shot { camera, size, .. } = *shot;
        let depth = DepthScale {
            near: camera.near,
            far: camera.far,
            is_perspective: !matches!(camera.projection, Projection::Orthographic { .. }),
        };
        (dome.haze).refresh(&dome.atmosphere, Some(depth.is_perspective));
        let dome = &*dome;
        let atmosphere = &dome.atmosphere;
        let sight = Sight::new(camera, size);
        let cell = PIXEL << Shape::new(size, true).down;
        let spacing = Reciprocal::fine(sight.focal as u32).times(cell, 14);
        let gain = scale(rgb(atmosphere.tint, 2), weight(atmosphere.brightness, 4));
        let fractions = shot.ratio.fractions(color(gain), 14);
        Ok(Self {
            size,
            dither: shot.dither,
            rays: sight.rays(),
            gains: fractions.map(|it| times(it.min(1 << 17), BRIGHTEST)),
            clouds: Clouds::new(dome, shot.drift, spacing),
            flash: (shot.flash).map(|it| (unit(it.toward.normalized()), rgb(it.color, 2))),
            gauge: Gauge::new(&dome.haze, atmosphere, &depth),
            bodies: Bodies::new(dome, &sight, size, memory).ok_or(BufferError)?,
            dome,
        })
    }

    /// Hazes each pixel by its depth, and paints the sky where the depth is empty. Call it after
    /// what is opaque and before what is blended.
    ///
    /// # Errors
    /// If the canvas is of another frame's size, or `memory` is shorter than [`Self::band_words`].
    pub fn draw<D: Depth>(
        &self,
        canvas: &mut Canvas<'_, Xrgb8888, D>,
        memory: &mut [u32],
    ) -> Result<(), BufferError> {
        let simd = canvas.simd();
        let (rows, depths) = canvas.color_and_depth();
        let memory = memory.get_mut(..Self::band_words(self.size));
        let memory = (memory.filter(|_| rows.frame_size() == self.size)).ok_or(BufferError)?;
        let mut shape = Shape::new(self.size, self.clouds.is_some());
        if is_board::<D>() {
            shape.across = NARROWEST.ilog2();
        }
        // The widest lanes would not fit in the narrowest cell.
        let is_narrow = 1 << shape.across == NARROWEST;
        let simd = if is_narrow { Simd::SCALAR } else { simd };
        let down = Shape::new(self.size, false).down;
        let (bare, clouded) = (
            |x, y| self.node(x, y, None),
            |x, y| self.node(x, y, self.clouds.as_ref()),
        );
        let (for_air, for_clouds) = memory.split_at_mut(Grid::words(self.size));
        let mut brush = Brush {
            air: Grid::new(Shape { down, ..shape }, for_air, &bare),
            clouds: (self.clouds).map(|_| Grid::new(shape, for_clouds, &clouded)),
            gauge: self.gauge,
            cell_width: 1 << shape.across,
            dither: self.dither,
            room: [0; WIDEST],
        };
        let width = usize::from(self.size.width());
        let [top, bottom] = [rows.range().start, rows.range().end].map(i32::from);
        let start = |y: i32| (y - top) as usize * width;
        let pixels = rows.pixels_mut();
        for strip in top >> shape.down..=(bottom - 1) >> shape.down {
            let rows = top.max(strip << shape.down)..bottom.min((strip + 1) << shape.down);
            let own = start(rows.start)..start(rows.end);
            simd.run(Strip {
                pixels: &mut pixels[own.clone()],
                depths: &depths[own],
                width,
                rows: rows.clone(),
                brush: &mut brush,
            });
            self.bodies.draw(width as i32, &rows, &mut |x, y, light| {
                let at = start(y) + x as usize;
                if depths[at] == D::default() {
                    self.shine(&mut pixels[at], light, brush.sky().clearness(x, y));
                }
            });
        }
        Ok(())
    }

    /// Adds the light of the sun, the moon or a star.
    fn shine(&self, pixel: &mut u32, light: Rgb, clearness: i32) {
        let levels = self.levels(scale(light, times(clearness >> 4, clearness >> 4)));
        let own = Xrgb8888::to_rgb(*pixel);
        *pixel = Xrgb8888::from_rgb(three!(
            |i| own[i].saturating_add(((levels[i] + 4) >> 3) as u8)
        ));
    }

    /// The sky behind a pixel, with or without its clouds.
    #[inline(never)]
    fn node(&self, x: i32, y: i32, clouds: Option<&Clouds>) -> Node {
        let (dome, direction) = (self.dome, self.rays.through(x, y));
        let sample = dome.sample(&direction);
        // What the moon and a flash add to the air, and to a cloud.
        let (mut air, mut glow) = (sample.color, [0; 3]);
        let moonlit = times(dome.night, dome.night);
        if moonlit > percent(1) {
            let near = mie_phase(versine(&direction, &dome.moon) * 3) >> 5;
            let halo = scale(HALO, times(near, moonlit));
            (air, glow) = (three!(|i| air[i] + halo[i]), three!(|i| 2 * halo[i]));
        }
        if let Some((toward, color)) = &self.flash {
            let near = mie_phase(versine(&direction, toward) >> 2) >> 5;
            let flash = scale(*color, percent(12) + near);
            air = three!(|i| air[i] + (flash[i] >> 2));
            glow = three!(|i| glow[i] + flash[i]);
        }
        // The sun and the stars sink into the haze at the horizon.
        let clear = (direction[1] * 12 + percent(20)).clamp(0, FULL);
        let mut clear = clear.min(2 * (FULL - dome.overcast));
        if let Some(puff) = clouds.and_then(|it| it.at(&direction, sample.reach)) {
            let (own, through) = (puff.color(dome, &sample), percent(12) + puff.light);
            let cloud = three!(|i| own[i] + times(glow[i], through));
            air = mix(air, cloud, puff.opacity);
            clear = times(clear, FULL - puff.opacity);
        }
        let [r, g, b] = self.levels(air);
        [r as u16, g as u16, b as u16, times(clear, BRIGHTEST) as u16]
    }

    #[inline(always)]
    fn levels(&self, color: Rgb) -> [i32; 3] {
        let level = |i: usize| (color[i] as u32).wrapping_mul(self.gains[i] as u32) >> 14;
        three!(|i| level(i).min(BRIGHTEST as u32) as i32)
    }
}
