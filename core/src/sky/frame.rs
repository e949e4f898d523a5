//! The sky as one camera sees it.

use super::Dome;
use super::air::mie_phase;
use super::atmosphere::unit;
use super::bodies::Bodies;
use super::clouds::Clouds;
use super::curves::{FULL, Rgb, color, mix, percent, rgb, scale, times, weight};
use super::dome::versine;
use super::grid::{self, BRIGHTEST, Line, Node, RUN, Side};
use super::haze::Ruler;
use super::row::{Brush, Row};
use super::sight::{PIXEL, Rays, Sight};
use crate::geometry::{Camera, Projection};
use crate::image::{BufferError, Color, Format, Ratio, Size, Xrgb8888};
use crate::lanes::three;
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
    /// See [`grid::cell_bits`].
    cell_bits: u32,
    dither: bool,
    rays: Rays,
    /// From colours to nodes, with 14 fraction bits.
    gains: [i32; 3],
    clouds: Option<Clouds>,
    flash: Option<([i32; 3], Rgb)>,
    ruler: Ruler,
    bodies: Bodies<'a>,
}

impl<'a> Sky<'a> {
    /// How much memory [`Self::new`] needs.
    pub const fn words(size: Size) -> usize {
        Bodies::words(size)
    }

    /// How much memory [`Self::draw`] needs.
    pub const fn band_words(size: Size) -> usize {
        2 * grid::runs(size) * RUN + 2 * (grid::runs(size) + 1) * size_of::<Side>() / 4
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
        let atmosphere = &dome.atmosphere;
        dome.haze.refresh(atmosphere, Some(depth.is_perspective));
        let sight = Sight::new(camera, size);
        let cell_bits = grid::cell_bits(size, atmosphere.clouds > 0);
        let spacing = Reciprocal::fine(sight.focal as u32).times(PIXEL << cell_bits, 14);
        let gain = scale(rgb(atmosphere.tint, 2), weight(atmosphere.brightness, 4));
        let fractions = shot.ratio.fractions(color(gain), 14);
        Ok(Self {
            size,
            cell_bits,
            dither: shot.dither,
            rays: sight.rays(),
            gains: fractions.map(|it| times(it.min(1 << 17), BRIGHTEST)),
            clouds: Clouds::new(dome, shot.drift, spacing),
            flash: (shot.flash).map(|it| (unit(it.toward.normalized()), rgb(it.color, 2))),
            ruler: Ruler::new(atmosphere, &depth),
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
        let runs = grid::runs(self.size);
        let (room, sides) = memory.split_at_mut(2 * runs * RUN);
        let (air, clouded) = bytemuck::cast_slice_mut(sides).split_at_mut(runs + 1);
        let (width, bits) = (usize::from(self.size.width()), self.cell_bits);
        let [top, bottom] = [rows.range().start, rows.range().end].map(i32::from);
        let pixels = rows.pixels_mut();
        let line = |y: i32| Line::new(y, bits, self.dither);
        let row = |y: i32| (y - top) as usize * width..(y - top + 1) as usize * width;

        self.fill_nodes(top >> bits, air, clouded);
        for strip in top >> bits..=(bottom - 1) >> bits {
            self.fill_nodes(strip + 1, air, clouded);
            let heights = top.max(strip << bits)..bottom.min((strip + 1) << bits);
            for y in heights.clone() {
                simd.run(Row {
                    pixels: &mut pixels[row(y)],
                    depths: &depths[row(y)],
                    room: room.as_chunks_mut().0,
                    brush: Brush {
                        line: line(y),
                        air,
                        clouded: self.clouds.map(|_| &*clouded),
                        ruler: &self.ruler,
                        haze: &self.dome.haze,
                    },
                });
            }
            self.bodies
                .draw(width as i32, &heights, &mut |x, y, light| {
                    let at = row(y).start + x as usize;
                    if depths[at] == D::default() {
                        self.shine(
                            &mut pixels[at],
                            light,
                            line(y).clearness(clouded, x as usize),
                        );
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

    /// Works out one row of nodes, over the row before last.
    #[inline(never)]
    fn fill_nodes(&self, row: i32, air: &mut [Side], clouded: &mut [Side]) {
        let (y, slot) = (row << self.cell_bits, row as usize % 2);
        for (column, (air, clouded)) in (0..).zip(air.iter_mut().zip(clouded)) {
            [air[slot], clouded[slot]] = self.nodes(column * RUN as i32, y);
        }
    }

    /// The air behind a pixel, and the same with its clouds.
    #[inline(never)]
    fn nodes(&self, x: i32, y: i32) -> [Node; 2] {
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
        let clear = clear.min(2 * (FULL - dome.overcast));
        let bare = grid::node(self.levels(air), times(clear, BRIGHTEST));
        let puff = (self.clouds.as_ref()).and_then(|it| it.at(&direction, sample.reach));
        let Some(puff) = puff else { return [bare; 2] };

        let (own, through) = (puff.color(dome, &sample), percent(12) + puff.light);
        let cloud = three!(|i| own[i] + times(glow[i], through));
        let clear = times(times(clear, FULL - puff.opacity), BRIGHTEST);
        let levels = self.levels(mix(air, cloud, puff.opacity));
        [bare, grid::node(levels, clear)]
    }

    #[inline(always)]
    fn levels(&self, color: Rgb) -> [i32; 3] {
        let level = |i: usize| (color[i] as u32).wrapping_mul(self.gains[i] as u32) >> 14;
        three!(|i| level(i).min(BRIGHTEST as u32) as i32)
    }
}
