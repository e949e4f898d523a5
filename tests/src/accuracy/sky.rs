//! Sky and haze on the caller's colour and depth, and the light that the sky gives.

use glam::{DQuat, DVec2, DVec3};
use halation_core::geometry::{Camera, Projection};
use halation_core::image::{Ratio, Rows, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::{Affine, Angle, Fx, Random, Vec3};
use halation_core::raster::{Canvas, Depth, DepthScale};
use halation_core::sky::{Air, Atmosphere, Body, Dome, Flash, Shot, Sky};
use halation_packer::bake;

use super::{Bound, Check, Effort, Image};
use crate::reference::camera::Optics;
use crate::reference::numbers::Real;
use crate::reference::sky as reference;
use crate::scene::Viewpoint;

const NEAR: f64 = 0.5;
const FAR: f64 = 1500.0;

/// The usual lens.
pub const WIDE: Projection = Projection::Perspective {
    fov: Angle::from_degrees(50),
};

/// A clear sky without discs or stars.
pub fn bare(elevation: f64) -> Atmosphere {
    let day = Atmosphere::DAY;
    let [sun, moon] = [day.sun, day.moon].map(|it| Body {
        size: Fx::ZERO,
        ..it
    });
    Atmosphere {
        sun: Body {
            elevation: Fx::from_num(elevation),
            ..sun
        },
        moon,
        stars: Fx::ZERO,
        ..day
    }
}

/// The dome of an atmosphere.
pub fn dome(atmosphere: &Atmosphere) -> Dome {
    let mut dome = Dome::EMPTY;
    dome.set(atmosphere);
    dome
}

/// Directions all round.
pub fn normals() -> impl Iterator<Item = DVec3> {
    let corners = (0..27).map(|i| DVec3::from([i % 3, i / 3 % 3, i / 9].map(f64::from)) - 1.0);
    corners.filter_map(DVec3::try_normalize)
}

/// A frame, and how it is drawn.
#[derive(Clone)]
pub struct Take {
    /// The weather and the hour.
    pub atmosphere: Atmosphere,
    /// The camera.
    pub viewpoint: Viewpoint,
    /// The frame's size.
    pub size: Size,
    /// Whether gradients are dithered.
    pub dither: bool,
    /// Lightning behind the clouds.
    pub flash: Option<Flash>,
    /// Rows in a band.
    pub band_rows: u16,
    /// The instruction set.
    pub simd: Simd,
}

impl Take {
    /// In perspective, undithered and in one band.
    pub fn new(atmosphere: Atmosphere, width: u16, height: u16) -> Self {
        Self {
            atmosphere,
            viewpoint: Viewpoint {
                projection: WIDE,
                near: NEAR,
                far: FAR,
                ..Viewpoint::new(DVec3::ZERO, DVec3::new(4.0, 2.0, -10.0))
            },
            size: Size::new(width, height).unwrap(),
            dither: false,
            flash: None,
            band_rows: height,
            simd: Simd::best(),
        }
    }

    /// The core's form of its viewpoint.
    pub fn camera(&self) -> Camera {
        let it = &self.viewpoint;
        let [position, target] = [it.position, it.target].map(|it| bake::point(it).unwrap());
        Camera {
            view: Affine::look_at(position, target, bake::direction(it.up)),
            projection: it.projection,
            near: Fx::from_num(it.near),
            far: Fx::from_num(it.far),
        }
    }

    /// How its depth is stored.
    pub fn depth_scale(&self) -> DepthScale {
        DepthScale {
            near: Fx::from_num(NEAR),
            far: Fx::from_num(FAR),
            is_perspective: !matches!(self.viewpoint.projection, Projection::Orthographic { .. }),
        }
    }

    /// Draws sky and haze over colours and their depths.
    pub fn draw<D: Depth>(
        &self,
        camera: &Camera,
        mut pixels: Vec<u32>,
        mut depths: Vec<D>,
    ) -> Vec<u32> {
        let (size, ratio) = (self.size, Ratio::default());
        let shot = Shot {
            camera,
            size,
            ratio,
            dither: self.dither,
            drift: Fx::MAX,
            flash: self.flash,
        };
        let (mut dome, mut memory) = (dome(&self.atmosphere), vec![!0; Sky::words(size)]);
        let sky = Sky::new(&mut dome, &shot, &mut memory).unwrap();
        let band = usize::from(self.band_rows) * usize::from(size.width());
        let bands = pixels.chunks_mut(band).zip(depths.chunks_mut(band));
        for (index, (pixels, depths)) in (0..).zip(bands) {
            let rows = Rows::new(size, index * self.band_rows, pixels).unwrap();
            let mut canvas = Canvas::new(rows, depths, ratio, self.simd).unwrap();
            let mut spare = vec![!0; Sky::band_words(size)];
            sky.draw(&mut canvas, &mut spare).unwrap();
        }
        pixels
    }

    /// The sky with nothing before it.
    pub fn open_sky(&self) -> Vec<u32> {
        let count = self.size.pixels();
        self.draw(&self.camera(), vec![!0; count], vec![0_u16; count])
    }

    /// Random colours at distances from near to far, in patches with gaps between them.
    pub fn clutter(&self) -> (Vec<u32>, Vec<u32>) {
        let pixel = |index: u32| {
            let hash = Random::hash(index / 5);
            let distance = NEAR * (FAR / NEAR).powf(f64::from(hash % 1000) / 1000.0);
            let nearness = self.depth_scale().nearness(Fx::from_num(distance)) as u32;
            let is_gap = Random::hash(index / 21).is_multiple_of(3);
            (Random::hash(!index) >> 8, if is_gap { 0 } else { nearness })
        };
        (0..self.size.pixels() as u32).map(pixel).unzip()
    }

    /// Ours, and the reference.
    fn both_ways<D: Depth>(&self, pixels: Vec<u32>, depths: Vec<D>) -> [Image; 2] {
        let (mut viewpoint, scale) = (self.viewpoint, self.depth_scale());
        if !scale.is_perspective {
            let fov = Angle::from_degrees(40);
            viewpoint.projection = Projection::Perspective { fov };
        }
        let (optics, width) = (Optics::new(&viewpoint, self.size), self.size.width());
        let own = Image::of_words::<Xrgb8888>(self.size, &pixels);
        let wanted = (0..)
            .zip(&own.colors)
            .zip(&depths)
            .map(|((index, &own), depth)| {
                let at = [index % u32::from(width), index / u32::from(width)].map(f64::from);
                let ray = optics.ray(DVec2::from(at) + 0.5).direction.normalize();
                let sky = reference::color(&self.atmosphere, ray) * 127.5;
                let above =
                    (f64::from(depth.nearness()) - 2_f64.powi(21)) / (63.0 * 2_f64.powi(25));
                let shows = match (depth.nearness(), scale.is_perspective) {
                    (0, _) => DVec3::ZERO,
                    (_, true) => reference::shows(&self.atmosphere, NEAR / above),
                    (_, false) => reference::shows(&self.atmosphere, FAR - (FAR - NEAR) * above),
                };
                (sky + (own - sky) * shows).min(DVec3::splat(255.0))
            });
        let wanted = Image {
            size: self.size,
            colors: wanted.collect(),
        };
        let found = self.draw(&self.camera(), pixels, depths);
        [Image::of_words::<Xrgb8888>(self.size, &found), wanted]
    }
}

pub(super) fn measure(_: Effort) -> Vec<Check> {
    [vec![frames(), skylight()], air()].concat()
}

fn frames() -> Check {
    let (height, eye) = (Fx::lit("10"), Vec3::from_ints(3, -2, 12));
    let lenses = [
        ("perspective", WIDE),
        ("orthographic", Projection::Orthographic { height }),
        ("off-axis", Projection::OffAxis { eye, height }),
    ];
    // The visibility, where the haze starts, the dust, and the camera's roll in degrees.
    let weathers = [
        [1000.0, 0.0, 1.0, 0.0],
        [40.0, 15.0, 0.0, 30.0],
        [300.0, 20.0, 3.0, 90.0],
    ];
    let mut cases = Vec::new();
    for (index, (hour, _)) in reference::HOURS.into_iter().enumerate() {
        for (lens, (kind, projection)) in lenses.into_iter().enumerate() {
            let [visibility, haze_start, dust, roll] = weathers[(index + lens) % 3];
            for (width, height) in [(120, 120), (333, 400)] {
                let mut take = Take::new(bare(hour), width, height);
                let air = &mut take.atmosphere;
                [air.visibility, air.haze_start, air.dust] =
                    [visibility, haze_start, dust].map(Fx::from_num);
                take.viewpoint.projection = projection;
                take.viewpoint.up = DQuat::from_rotation_z(f64::to_radians(roll)) * DVec3::Y;
                cases.push((format!("sun at {hour}°, {kind}, {width}x{height}"), take));
            }
        }
    }
    let checks = cases.into_iter().map(|(name, take)| {
        let (pixels, depths) = take.clutter();
        let narrow = depths.iter().map(|it| (it >> 15) as u16);
        let [ours, expected] = match take.size.height() {
            120 => take.both_ways(pixels, narrow.collect()),
            _ => take.both_ways(pixels, depths),
        };
        Check::pictures(name, Bound::Psnr(45.0), ours, expected)
    });
    Check::worst_of("sky and haze", checks)
}

fn skylight() -> Check {
    let mut errors = Vec::new();
    for (hour, fill) in [(-4.0, 1.35), (7.0, 0.9), (35.0, 0.72)] {
        let mut atmosphere = bare(hour);
        atmosphere.moon.elevation = Fx::lit("-30");
        let dome = dome(&atmosphere);
        for normal in normals() {
            let seen = reference::irradiance(normal, |it| reference::color(&atmosphere, it));
            let grey = seen.dot(DVec3::new(0.25, 0.5, 0.25));
            let wanted = seen.lerp(DVec3::splat(grey), 0.45) * fill;
            let found = dome.harmonics().on(bake::direction(normal));
            errors.extend((100.0 * (found.real() - wanted)).to_array());
        }
    }
    Check::new("skylight", "% of white", Bound::Worst(1.2), errors)
}

fn air() -> Vec<Check> {
    let (mut left, mut added) = (Vec::new(), Vec::new());
    for dust in [0.0, 0.25, 1.0, 8.0] {
        let air = Air {
            dust: Fx::from_num(dust),
        };
        for km in [0.0, 0.5, 10.0, 80.0, 30_000.0] {
            let found = air.transmittance(Fx::from_num(km)).real();
            left.extend((100.0 * (found - reference::transmittance(dust, km))).to_array());
            for cosine in (-100..=100).map(|it| f64::from(it) / 100.0) {
                let found = air
                    .in_scatter(Fx::from_num(km), Fx::from_num(cosine))
                    .real();
                let wanted = reference::in_scatter(dust, km, cosine);
                added.extend((100.0 * (found - wanted) / (wanted.max_element() + 0.01)).to_array());
            }
        }
    }
    vec![
        Check::new("Air::transmittance", "% of white", Bound::Worst(0.1), left),
        Check::new("Air::in_scatter", "% of itself", Bound::Worst(1.0), added),
    ]
}
