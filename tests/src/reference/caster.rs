//! The rasteriser's reference: a ray through the centre of every pixel.
//!
//! Each triangle meets the rays in turn, so that blending happens in drawing order. There is no
//! clipping, no edge walking and no interpolation on the screen.

use std::ops::{Add, Mul};

use glam::{DAffine3, DVec2, DVec3, DVec4};
use halation_core::geometry::{Billboard, Line};
use halation_core::image::Texture;
use halation_core::light::{Blend, Material, Shading};
use halation_packer::model::Primitive;

use super::camera::Optics;
use super::light::{Reflected, reflect};
use super::numbers::Real;
use super::texture::Sampler;
use crate::picture::Picture;
use crate::scene::{Item, Scene};

/// A hair right of a pixel's centre and a finer hair below it, which is the top-left rule.
const CENTRE: DVec2 = DVec2::new(0.5 + 1e-6, 0.5 + 1e-9);

/// What a scene should look like.
pub fn cast(scene: &Scene<'_>) -> Picture {
    let background = scene.background.real() * 255.0 / scene.ratio.get().real();
    let (colors, covered) = cast_over(scene, &vec![background; scene.size.pixels()], &[]);
    let bytes = |color: &DVec3| color.round().to_array().map(|it| it as u8);
    Picture {
        size: scene.size,
        colors: colors.iter().map(bytes).collect(),
        covered,
    }
}

/// What to read in place of a material's texture and its emission texture.
pub type Images<'a> = [Option<&'a dyn Sampler>; 2];

/// The buffer's bytes before rounding, over a backdrop of the same, and which pixels are covered.
/// `images` is in the order of the scene's items, and may end early.
pub fn cast_over(
    scene: &Scene<'_>,
    backdrop: &[DVec3],
    images: &[Images<'_>],
) -> (Vec<DVec3>, Vec<bool>) {
    let ceiling = DVec3::splat(scene.ratio.get().real());
    let empty = |bytes: &DVec3| Pixel {
        color: (bytes / 255.0).min(DVec3::ONE) * ceiling,
        distance: f64::INFINITY,
    };
    let mut caster = Caster {
        scene,
        optics: Optics::new(&scene.viewpoint, scene.size),
        ceiling,
        images: [None; 2],
        pixels: backdrop.iter().map(empty).collect(),
    };
    for (index, item) in scene.items.iter().enumerate() {
        caster.images = images.get(index).copied().unwrap_or_default();
        match item {
            Item::Mesh(shape, material, transform) => caster.mesh(shape, material, transform),
            Item::Line(line) => caster.line(line),
            Item::Billboard(billboard, material) => caster.billboard(billboard, material),
        }
    }
    let pixels = caster.pixels.iter();
    pixels
        .map(|it| (it.color * 255.0 / ceiling, it.distance.is_finite()))
        .unzip()
}

#[derive(Clone, Copy)]
struct Pixel {
    color: DVec3,
    distance: f64,
}

/// A triangle's corner, in the world.
#[derive(Clone, Copy)]
struct Corner {
    position: DVec3,
    normal: DVec3,
    uv: DVec2,
    color: DVec4,
}

struct Caster<'a> {
    scene: &'a Scene<'a>,
    optics: Optics,
    /// The brightest colour that the buffer holds.
    ceiling: DVec3,
    /// For the item that is being drawn.
    images: Images<'a>,
    pixels: Vec<Pixel>,
}

impl Caster<'_> {
    fn mesh(&mut self, shape: &Primitive, material: &Material<'_>, transform: &DAffine3) {
        let for_normals = transform.matrix3.inverse().transpose();
        let corner = |index: u32| {
            let index = index as usize;
            Corner {
                position: transform.transform_point3(shape.positions[index]),
                normal: (for_normals * shape.normals[index].as_dvec3()).normalize(),
                uv: shape
                    .uvs
                    .as_ref()
                    .map_or(DVec2::ZERO, |uvs| uvs[index].as_dvec2()),
                color: shape
                    .colors
                    .as_ref()
                    .map_or(DVec4::ONE, |all| all[index].as_dvec4()),
            }
        };
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        for &[a, b, c] in &shape.triangles {
            self.triangle(
                if is_mirrored { [a, c, b] } else { [a, b, c] }.map(corner),
                material,
            );
        }
    }

    fn billboard(&mut self, billboard: &Billboard, material: &Material<'_>) {
        let size = DVec2::from(billboard.size.map(Real::real));
        let roll = DVec2::from_angle(billboard.roll.real());
        let [a, b, c, d] = [DVec2::ZERO, DVec2::Y, DVec2::ONE, DVec2::X].map(|uv| {
            let aside = roll.rotate(DVec2::new(uv.x - 0.5, 0.5 - uv.y) * size);
            let position = billboard.center.real() + self.optics.axes * aside.extend(0.0);
            Corner {
                position,
                normal: DVec3::ZERO,
                uv,
                color: DVec4::ONE,
            }
        });
        let unlit = Material {
            shading: Shading::Unlit,
            double_sided: true,
            ..*material
        };
        self.triangle([a, b, c], &unlit);
        self.triangle([a, c, d], &unlit);
    }

    fn line(&mut self, line: &Line) {
        let [from, to] = line.ends.map(Real::real);
        let [start, end] = [from, to].map(|point| self.optics.distance(point));
        let near = self.scene.viewpoint.near;
        if start.max(end) < near {
            return;
        }
        let at_near = from.lerp(to, (near - start) / (end - start));
        let ends =
            [(from, start), (to, end)].map(|(point, at)| if at < near { at_near } else { point });
        let distances = ends.map(|point| self.optics.distance(point));
        let [from, to] = ends.map(|point| self.optics.project(point));
        let along = (to - from).abs().max_position();
        let fragment = line.color.real().extend(line.alpha.real());
        let margin = line.width.real() + 1.0;
        for (index, centre) in self.centres(from.min(to) - margin, from.max(to) + margin) {
            let t = (centre - from)[along] / (to - from)[along];
            let distance = self.optics.distance_between(distances, t);
            let (aside, half) = (centre.distance(from.lerp(to, t)), line.width.real() / 2.0);
            let cover = match line.blend {
                Blend::Alpha | Blend::Add => (aside + 0.5).min(half) - (aside - 0.5).max(-half),
                _ => f64::from(aside < half),
            };
            if (0.0..1.0).contains(&t) && cover > 0.0 && self.shows(index, distance) {
                let fragment = fragment.with_w(fragment.w * cover);
                self.blend(index, distance, fragment, line.blend);
            }
        }
    }

    /// The corners run anticlockwise, seen from the front.
    fn triangle(&mut self, mut corners: [Corner; 3], material: &Material<'_>) {
        let points @ [a, b, c] = corners.map(|corner| corner.position);
        let mut face = (b - a).cross(c - a).normalize();
        if face.dot(self.optics.sight(a)) > 0.0 {
            if !material.double_sided {
                return;
            }
            face = -face;
            corners
                .iter_mut()
                .for_each(|corner| corner.normal = -corner.normal);
        }
        let at_corners = corners.map(|corner| {
            let (point, normal) = match material.shading {
                Shading::Flat => ((a + b + c) / 3.0, face),
                _ => (corner.position, corner.normal),
            };
            let Reflected { diffuse, highlight } = self.light(material, point, normal);
            [diffuse * corner.color.truncate(), highlight].map(|light| light.min(self.ceiling))
        });
        let uvs = corners.map(|corner| corner.uv);
        for (index, centre) in self.centres_near(points) {
            let (distance, weights) = self.optics.ray(centre).meet(points);
            if !(weights.cmpge(DVec3::ZERO).all() && self.shows(index, distance)) {
                continue;
            }
            let tint = weigh(corners.map(|corner| corner.color), weights);
            let [diffuse, highlight] = if material.shading == Shading::Phong {
                let normal = weigh(corners.map(|corner| corner.normal), weights).normalize();
                let reflected = self.light(material, weigh(points, weights), normal);
                [reflected.diffuse * tint.truncate(), reflected.highlight]
            } else {
                [0, 1].map(|term| weigh(at_corners.map(|terms| terms[term]), weights))
            };
            let texel = |image: Option<&dyn Sampler>, texture: &Option<Texture<'_>>| {
                let sampler = image.or(texture.as_ref().map(|it| it as &dyn Sampler));
                sampler.map_or(DVec4::ONE, |it| {
                    it.sample(weigh(uvs, weights), self.footprint(points, uvs, centre))
                })
            };
            let albedo = texel(self.images[0], &material.texture);
            let emission = material.emission.real()
                * texel(self.images[1], &material.emission_texture).truncate();
            let color = albedo.truncate() * diffuse + highlight + emission;
            let alpha = material.alpha.real() * albedo.w * tint.w;
            self.blend(index, distance, color.extend(alpha), material.blend);
        }
    }

    fn light(&self, material: &Material<'_>, point: DVec3, normal: DVec3) -> Reflected {
        if material.shading == Shading::Unlit {
            return Reflected {
                diffuse: material.color.real(),
                highlight: DVec3::ZERO,
            };
        }
        reflect(
            &self.scene.lights(),
            material,
            point,
            normal,
            self.optics.sight(point),
        )
    }

    /// How fast each texture coordinate changes, across or down.
    fn footprint(&self, points: [DVec3; 3], uvs: [DVec2; 3], centre: DVec2) -> DVec2 {
        const STEP: f64 = 1e-3;
        let [here, across, down] = [DVec2::ZERO, DVec2::X, DVec2::Y]
            .map(|way| weigh(uvs, self.optics.ray(centre + way * STEP).meet(points).1));
        (across - here).abs().max((down - here).abs()) / STEP
    }

    /// The pixels whose rays are worth trying on a triangle.
    fn centres_near(&self, points: [DVec3; 3]) -> impl Iterator<Item = (usize, DVec2)> + use<> {
        // The box round the corners beyond the near plane, and the places where edges cross it.
        let beyond = points.map(|point| self.optics.distance(point) - self.scene.viewpoint.near);
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for (from, to) in [(0, 1), (1, 2), (2, 0), (1, 0), (2, 1), (0, 2)] {
            if beyond[from] >= 0.0 {
                let reach =
                    beyond[from] / (beyond[from] - beyond[to].min(0.0)).max(f64::MIN_POSITIVE);
                let end = self.optics.project(points[from].lerp(points[to], reach));
                let start = self.optics.project(points[from]);
                (low, high) = (low.min(start).min(end), high.max(start).max(end));
            }
        }
        self.centres(low, high)
    }

    /// The index and the centre of each pixel of the frame that a box touches.
    fn centres(&self, low: DVec2, high: DVec2) -> impl Iterator<Item = (usize, DVec2)> + use<> {
        let sides = [self.scene.size.width(), self.scene.size.height()].map(usize::from);
        let [columns, rows] =
            [0, 1].map(|axis| low[axis] as usize..sides[axis].min(high[axis].ceil() as usize));
        rows.flat_map(move |y| {
            let centre =
                move |x: usize| (y * sides[0] + x, DVec2::new(x as f64, y as f64) + CENTRE);
            columns.clone().map(centre)
        })
    }

    fn shows(&self, index: usize, distance: f64) -> bool {
        let viewpoint = &self.scene.viewpoint;
        (viewpoint.near..=viewpoint.far.min(self.pixels[index].distance)).contains(&distance)
    }

    fn blend(&mut self, index: usize, distance: f64, fragment: DVec4, blend: Blend) {
        let (color, alpha) = (fragment.truncate().min(self.ceiling), fragment.w);
        let pixel = &mut self.pixels[index];
        match blend {
            Blend::Mask { cutoff } if (alpha * 255.0).round() < f64::from(cutoff) => {}
            Blend::Opaque | Blend::Mask { .. } => *pixel = Pixel { color, distance },
            Blend::Alpha => pixel.color = pixel.color.lerp(color, alpha),
            Blend::Add => pixel.color = (pixel.color + color * alpha).min(self.ceiling),
        }
    }
}

fn weigh<T: Add<Output = T> + Mul<f64, Output = T>>([a, b, c]: [T; 3], weights: DVec3) -> T {
    a * weights.x + b * weights.y + c * weights.z
}
