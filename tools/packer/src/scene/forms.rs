//! The mesh that an object's `shape` and its keys describe.

use std::fmt::Debug;

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DVec2, DVec3};

use super::schema::{Object, Shape};
use super::values::{Coordinate, Pair};
use crate::model::Primitive;
use crate::shapes::cutout::Cutout;
use crate::shapes::land::{self, Terrain};
use crate::shapes::plants::Plant;
use crate::shapes::{self, edit, lofts};

/// The most triangles that `detail` may make of one mesh.
const MAX_DETAIL: usize = 200_000;
/// The most points in a profile, an outline or a path, once curved.
const MAX_POINTS: usize = 512;

/// A key, its value if it is given, and the shapes that take it. None are listed if all do.
type Key<'a> = (&'static str, Option<&'a dyn Debug>, &'static [Shape]);

impl Shape {
    pub fn is_tree(self) -> bool {
        matches!(self, Self::Conifer | Self::Broadleaf)
    }

    pub fn is_plant(self) -> bool {
        self.is_tree() || matches!(self, Self::Bush | Self::Fern | Self::Grass)
    }
}

impl Object {
    fn form_keys(&self) -> impl Iterator<Item = Key<'_>> {
        use Shape::*;
        macro_rules! keys {
            ($($key:ident: $shapes:expr,)+) => {
                [$((stringify!($key), self.$key.as_ref().map(|it| it as &dyn Debug), &$shapes as &[Shape])),+]
            };
        }
        let keys = keys! {
            size: [],
            segments: [],
            seed: [],
            smooth: [],
            rough: [],
            tube: [Torus],
            profile: [Lathe],
            outline: [Card, Extrude, Sweep],
            depth: [Extrude],
            path: [Sweep],
            taper: [Sweep],
            radius: [Sweep, Conifer, Broadleaf],
            curve: [Lathe, Extrude, Sweep],
            ridge: [Roof],
            hills: [Terrain],
            clearing: [Terrain],
            count: [Conifer, Broadleaf, Bush, Fern, Grass],
            bare: [Conifer, Broadleaf],
            leaves: [Conifer, Broadleaf],
        };
        keys.into_iter().filter(|it| it.1.is_some())
    }

    /// Checks that each key goes with the shape.
    pub fn check_form(&self) -> Result<()> {
        for (key, _, shapes) in self.form_keys() {
            ensure!(
                self.shape.is_some() || key != "size",
                "`size` goes with `shape`; use `scale`, or `fit` for a model"
            );
            ensure!(
                self.shape.is_some() || !shapes.is_empty(),
                "`{key}` goes with `shape`"
            );
            if !shapes.is_empty() && !self.shape.is_some_and(|it| shapes.contains(&it)) {
                let names: Vec<_> = shapes
                    .iter()
                    .map(|it| format!("\"{it:?}\"").to_lowercase())
                    .collect();
                bail!("`{key}` goes with `shape = {}`", names.join("` or `"));
            }
        }
        Ok(())
    }

    /// Text that is equal for objects whose meshes are.
    pub fn recipe(&self, variant: u32) -> String {
        let names = [&self.model, &self.material, &self.leaves]
            .map(|it| it.as_ref().map(|it| it.get_ref()));
        let keys: Vec<_> = self
            .form_keys()
            .filter(|it| it.0 != "leaves")
            .map(|it| (it.0, it.1))
            .collect();
        format!(
            "{:?}",
            (
                names,
                self.shape,
                self.fit,
                self.detail,
                keys,
                self.seed(variant)
            )
        )
    }

    /// Variants differ only where chance has a part.
    pub fn seed(&self, variant: u32) -> u32 {
        let varies = self.rough.is_some()
            || self
                .shape
                .is_some_and(|it| it.is_plant() || it == Shape::Rock);
        self.seed.map_or(0, |it| it.0) + if varies { 101 * variant } else { 0 }
    }

    /// One primitive, and for a tree a second for its foliage.
    pub fn form(&self, shape: Shape, seed: u32, cutout: Option<&Cutout>) -> Result<Vec<Primitive>> {
        if shape.is_plant() {
            let plant = self.plant(shape, seed, cutout);
            return Ok(match shape {
                Shape::Conifer => plant.conifer().into(),
                Shape::Broadleaf => plant.broadleaf().into(),
                Shape::Bush => vec![plant.bush()],
                Shape::Fern => vec![plant.fern()],
                _ => vec![plant.grass()],
            });
        }
        let mut mesh = self.mesh(shape, seed)?;
        ensure!(!mesh.triangles.is_empty(), "the shape has no surface");
        if let Some(size) = self
            .size
            .filter(|_| !matches!(shape, Shape::Roof | Shape::Terrain))
        {
            edit::resize(&mut mesh, size.0.into());
        }
        Ok(vec![mesh])
    }

    /// Applies `detail`, `rough` and `smooth`.
    pub fn refine(&self, mesh: &mut Primitive, seed: u32) -> Result<()> {
        let crease = match self.shape {
            Some(Shape::Terrain) => Some(180.0),
            Some(Shape::Lathe | Shape::Extrude | Shape::Roof | Shape::Rock) => Some(50.0),
            Some(Shape::Card) if self.outline.is_some() => Some(50.0),
            Some(Shape::Sweep) => Some(if self.outline.is_some() { 50.0 } else { 75.0 }),
            _ => None,
        };
        let crease = self.smooth.map(|it| it.0).or(crease);
        if let Some(degrees) = crease {
            *mesh = edit::crease(mesh, degrees);
        }
        if let Some(detail) = self.detail {
            edit::subdivide(mesh, detail.0, MAX_DETAIL).with_context(|| {
                format!("so small a `detail` makes over {MAX_DETAIL} triangles")
            })?;
        }
        if let Some(rough) = self.rough {
            edit::roughen(mesh, rough.0, seed);
            *mesh = edit::crease(mesh, crease.unwrap_or(50.0));
        }
        Ok(())
    }

    fn size_or(&self, default: [f64; 3]) -> DVec3 {
        self.size.map_or(default, |it| it.0).into()
    }

    fn segments_or(&self, default: u32) -> u32 {
        self.segments.map_or(default, |it| it.0)
    }

    fn mesh(&self, shape: Shape, seed: u32) -> Result<Primitive> {
        let segments = self.segments_or(32).max(3);
        let across = (segments / 2).max(3);
        Ok(match shape {
            Shape::Plane => shapes::plane(self.segments_or(1)),
            Shape::Card if self.outline.is_some() => {
                let path = [DVec3::NEG_Z, DVec3::ZERO];
                let mut slab = lofts::sweep(&self.outline(false)?, &path, &[1.0; 2]);
                let is_in_front = |vertex: &u32| slab.positions[*vertex as usize].z > -0.5;
                slab.triangles.retain(|it| it.iter().all(is_in_front));
                slab.positions.iter_mut().for_each(|it| it.z = 0.0);
                slab
            }
            Shape::Card => {
                let mut card = shapes::plane(self.segments_or(1));
                card.transform(DAffine3::from_cols(
                    DVec3::X,
                    DVec3::Z,
                    DVec3::NEG_Y,
                    DVec3::ZERO,
                ));
                card
            }
            Shape::Disc => shapes::disc(segments, 1),
            Shape::Sphere => shapes::sphere(segments, across),
            Shape::Cylinder => shapes::cylinder(segments),
            Shape::Cone => shapes::cone(segments),
            Shape::Torus => {
                shapes::torus(self.tube.map_or(0.4, |it| it.0), segments, across.min(16))
            }
            Shape::Lathe => {
                let profile = points(&self.profile);
                ensure!(
                    profile.iter().all(|it| it.x >= 0.0),
                    "each point of a `profile` is [radius, height], and no radius is below 0"
                );
                let profile = self.line("profile", profile, 2, true)?;
                lofts::lathe(&flat(profile), self.segments_or(24).max(3))
            }
            Shape::Extrude => {
                let half = DVec3::Z * self.depth.map_or(0.5, |it| it.0 / 2.0);
                lofts::sweep(&self.outline(true)?, &[-half, half], &[1.0; 2])
            }
            Shape::Sweep => self.sweep()?,
            Shape::Roof => lofts::roof(
                self.size_or([4.0, 1.2, 3.0]),
                self.ridge.map_or(0.5, |it| it.0),
                self.segments_or(8),
            ),
            Shape::Terrain => {
                let size = self.size_or([100.0, 8.0, 100.0]);
                let terrain = Terrain {
                    size,
                    hills: self.hills.map_or(size.x.max(size.z) / 5.0, |it| it.0),
                    clearing: self.clearing.map(|it| it.0.into()),
                    segments,
                    seed,
                };
                terrain.mesh()
            }
            Shape::Rock => land::rock(
                self.size_or([1.0, 0.7, 0.85]),
                self.segments_or(12).max(3),
                seed,
            ),
            _ => shapes::cube(),
        })
    }

    fn plant<'a>(&self, shape: Shape, seed: u32, cutout: Option<&'a Cutout>) -> Plant<'a> {
        let size = self.size_or(match shape {
            Shape::Conifer => [4.0, 10.0, 4.0],
            Shape::Broadleaf => [6.0, 8.0, 6.0],
            Shape::Bush => [1.5, 1.0, 1.5],
            Shape::Fern => [1.4, 0.6, 1.4],
            _ => [0.5, 0.4, 0.5],
        });
        let is_conifer = shape == Shape::Conifer;
        Plant {
            size,
            count: self.count.map(|it| it.0),
            bare: self
                .bare
                .map_or(if is_conifer { 0.2 } else { 0.35 }, |it| it.0.min(0.95)),
            radius: self
                .radius
                .map_or(size.y / if is_conifer { 50.0 } else { 30.0 }, |it| it.0),
            segments: self.segments_or(7).clamp(3, 32),
            cutout,
            seed,
        }
    }

    fn sweep(&self) -> Result<Primitive> {
        let path = self.line(
            "path",
            self.path.iter().flatten().map(|it| it.0).collect(),
            2,
            true,
        )?;
        let (outline, radius) = match self.outline {
            Some(_) => (self.outline(false)?, 1.0),
            None => (lofts::polygon(self.segments_or(8).max(3)), 0.1),
        };
        let radius = self.radius.map_or(radius, |it| it.0);
        let taper = self.taper.as_deref().unwrap_or_default();
        // The factors of `taper` are spread evenly over the path's points.
        let scale = |index: usize| {
            let place = (index * taper.len().saturating_sub(1)) as f64 / (path.len() - 1) as f64;
            let [before, after] = [place.floor(), place.ceil()]
                .map(|at| taper.get(at as usize).map_or(1.0, |it| it.0));
            radius * (before + (after - before) * place.fract())
        };
        Ok(lofts::sweep(
            &outline,
            &path,
            &Vec::from_iter((0..path.len()).map(scale)),
        ))
    }

    fn outline(&self, may_curve: bool) -> Result<Vec<DVec2>> {
        let mut points = points(&self.outline);
        points.extend(points.first().copied());
        Ok(flat(self.line("outline", points, 4, may_curve).ok().with_context(|| {
            format!("the shape needs an `outline` of 3 to {MAX_POINTS} different points, counting those that `curve` adds")
        })?))
    }

    fn line(
        &self,
        key: &str,
        mut points: Vec<DVec3>,
        least: usize,
        may_curve: bool,
    ) -> Result<Vec<DVec3>> {
        points.dedup();
        let steps = self.curve.filter(|_| may_curve).map_or(1, |it| it.0);
        ensure!(
            points.len() >= least && (points.len() - 1) * steps as usize <= MAX_POINTS,
            "the shape needs a `{key}` of {least} to {MAX_POINTS} different points, counting those that `curve` adds"
        );
        Ok(lofts::curve(&points, steps))
    }
}

fn points(pairs: &Option<Vec<Pair<Coordinate>>>) -> Vec<DVec3> {
    let point = |Pair([x, y]): &Pair<Coordinate>| DVec3::new(x.0, y.0, 0.0);
    pairs.iter().flatten().map(point).collect()
}

fn flat(points: Vec<DVec3>) -> Vec<DVec2> {
    points.into_iter().map(DVec3::truncate).collect()
}
