//! Makes skinned surfaces from a few cross-sections.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3, dvec3};

use crate::model::{Bone, Primitive, Rig, Weights};
use crate::shapes::edit;

/// An ellipse: its centre's x, y and z, then its radius across and its radius from front to back.
pub type Ring = [f64; 5];
/// A vertex's place, colour and bones.
pub type Stitch = (DVec3, Vec3, Weights);

pub struct Tailor {
    pub rig: Rig,
    /// One for each material.
    pub parts: [Primitive; 3],
    /// How many pieces each of a board's is cut into, each way.
    detail: u32,
    origins: Vec<DVec3>,
}

impl Tailor {
    pub fn new(detail: u32) -> Self {
        Self {
            rig: Rig::default(),
            parts: Default::default(),
            detail,
            origins: vec![DVec3::ZERO],
        }
    }

    /// Whether things too small for a board's panel are worth making.
    pub fn is_fine(&self) -> bool {
        self.detail > 1
    }

    pub fn bone(&mut self, name: &str, parent: usize, at: DVec3) -> usize {
        (self.rig.bones).push(Bone::new(name, parent, at - self.origins[parent]));
        self.origins.push(at);
        self.origins.len() - 1
    }

    pub fn origin(&self, bone: usize) -> DVec3 {
        self.origins[bone]
    }

    /// A line of bones, numbered from 1. Returns `parent` and then them.
    pub fn strand(
        &mut self,
        name: &str,
        parent: usize,
        points: impl IntoIterator<Item = DVec3>,
    ) -> Vec<usize> {
        let mut bones = vec![parent];
        for (index, point) in points.into_iter().enumerate() {
            bones.push(self.bone(&format!("{name}.{}", index + 1), bones[index], point));
        }
        bones
    }

    /// A sheet over u and v from 0 to 1, seen from the side where u goes right and v down. The
    /// counts of columns and rows are a board's.
    pub fn surface(&mut self, material: usize, counts: [u32; 2], at: impl Fn(f64, f64) -> Stitch) {
        let [columns, rows] = counts.map(|it| it * self.detail);
        let mut sheet = Primitive::default();
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |it| (row, it))) {
            let [u, v] = [(column, columns), (row, rows)].map(|(a, b)| f64::from(a) / f64::from(b));
            let (position, color, weights) = at(u, v);
            sheet.positions.push(position);
            sheet.normals.push(Vec3::Y);
            sheet.colors.get_or_insert_default().push(color.extend(1.0));
            sheet.weights.get_or_insert_default().push(weights);
            if row > 0 && column > 0 {
                let (last, above) = (row * (columns + 1) + column, columns + 1);
                let quad = [last - above - 1, last - 1, last, last - above];
                for corners in [[0, 1, 3], [1, 2, 3]].map(|it| it.map(|corner| quad[corner])) {
                    let has_area = sheet.facing(corners).length() > 1e-9;
                    sheet.triangles.extend(has_area.then_some(corners));
                }
            }
        }
        self.parts[material].absorb(edit::crease(&sheet, 130.0));
    }

    /// A tube through rings that stand square to its path. `dress` colours and ties each row.
    pub fn tube(
        &mut self,
        material: usize,
        counts: [u32; 2],
        rings: &[Ring],
        dress: impl Fn(f64) -> (Vec3, Weights),
    ) {
        let centre = |v: f64| DVec3::from_slice(&spline(rings, v));
        self.surface(material, counts, |u, v| {
            let onward = (centre(v + 0.01) - centre(v - 0.01)).normalize();
            let across = DVec3::X.reject_from_normalized(onward).normalize();
            let ([.., wide, deep], (sin, cos)) = (spline(rings, v), (u * TAU).sin_cos());
            let offset = across * wide * sin + onward.cross(across) * deep * cos;
            let (color, weights) = dress(v);
            (centre(v) + offset, color, weights)
        });
    }

    /// An egg on one bone.
    pub fn bead(&mut self, centre: DVec3, radii: DVec3, color: Vec3, bone: usize) {
        self.surface(super::CLOTH, [3, 2], |u, v| {
            let ((sin, cos), (girth, height)) = ((u * TAU).sin_cos(), (v * TAU / 2.0).sin_cos());
            let offset = dvec3(sin * girth, height, cos * girth) * radii;
            (centre + offset, color, Weights::on(bone))
        });
    }
}

/// The ring `v` of the way along a Catmull-Rom curve through them all.
pub fn spline(rings: &[Ring], v: f64) -> Ring {
    let last = rings.len() - 1;
    let place = v.clamp(0.0, 1.0) * last as f64;
    let index = (place as usize).min(last - 1);
    let t = place - index as f64;
    std::array::from_fn(|lane| {
        let [b, c] = [rings[index][lane], rings[index + 1][lane]];
        let a = index
            .checked_sub(1)
            .map_or(2.0 * b - c, |it| rings[it][lane]);
        let d = rings.get(index + 2).map_or(2.0 * c - b, |it| it[lane]);
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    })
}

/// The point of a level ring at an angle from the front toward her left, `swell` times as far out.
pub fn around([x, y, z, wide, deep]: Ring, angle: f64, swell: f64) -> DVec3 {
    dvec3(
        x + wide * swell * angle.sin(),
        y,
        z + deep * swell * angle.cos(),
    )
}

/// A blend of the two items of a list on either side of `place`, which counts from 0.
pub fn between<T>(items: &[T], place: f64, weights: impl Fn(&T) -> Weights) -> Weights {
    let place = place.clamp(0.0, (items.len() - 1) as f64);
    let [from, to] = [place.floor(), place.ceil()].map(|it| weights(&items[it as usize]));
    from.mix(to, place.fract())
}

/// [`between`] for bones.
pub fn along(bones: &[usize], place: f64) -> Weights {
    between(bones, place, |&bone| Weights::on(bone))
}

/// From 0 below `from` smoothly to 1 above `to`.
pub fn ramp(value: f64, from: f64, to: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
