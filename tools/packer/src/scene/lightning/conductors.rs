//! Puts the scene's objects into the potential's grid, so that a board need not.

use anyhow::{Result, anyhow};
use glam::{DAffine3, DVec3};
use halation_core::cartridge::NONE;
use halation_core::cartridge::lightning::ConductorRecord;
use halation_core::lightning::{Field, Grid};
use halation_core::math::Vec3;

use super::Lightning;
use crate::bake;
use crate::model::{Alpha, Bounds};
use crate::scene::Builder;
use crate::scene::parts::Part;
use crate::scene::values::REACH;
use crate::studio::fixed;

/// What is lower than this much of its width is ground, and may be far wider than the action.
const FLAT: f64 = 0.02;

impl<'a> Builder<'a> {
    /// Returns the grid's middle and its size. It is fitted round `places` too.
    pub(super) fn add_conductors(
        &mut self,
        table: &Lightning,
        places: Vec<DVec3>,
        cells: u8,
    ) -> Result<(DVec3, f64)> {
        let mut parts = self.parts.clone();
        for name in table.insulators.iter().flatten() {
            let named = self.parts_of(name)?;
            parts.retain(|part| named.iter().all(|it| it.in_world != part.in_world));
        }
        let (center, size) = self.fit_grid(table, &parts, places, cells);
        let (moving, still): (Vec<_>, Vec<_>) = parts.into_iter().partition(|it| it.moves);
        let points = self.voxelize(&still, Grid::new(bake::point(center)?, fixed(size), cells))?;
        self.store_conductor(NONE, &points);

        for part in moving.chunks(1) {
            // Points half a cell apart leave no gaps, however the part turns.
            let bounds = self.extent(part);
            let pitch = size / f64::from(cells) / 2.0;
            let side = (bounds.max - bounds.min).max_element() + pitch;
            let grid = Grid::new(
                bake::point(bounds.centre())?,
                fixed(side),
                (side / pitch).ceil() as u8,
            );
            let to_node = Some(part[0].pose.inverse()).filter(DAffine3::is_finite);
            if let Some(to_node) = to_node.and_then(|it| bake::affine(it).ok()) {
                let points: Vec<_> = self
                    .voxelize(part, grid)?
                    .iter()
                    .map(|&it| to_node * it)
                    .collect();
                self.store_conductor(part[0].node, &points);
            }
        }
        Ok((center, size))
    }

    /// A cube that stands on the lowest surface, round what is not flat and `places`,
    /// with as much air again above.
    fn fit_grid(
        &self,
        table: &Lightning,
        parts: &[Part<'a>],
        mut places: Vec<DVec3>,
        cells: u8,
    ) -> (DVec3, f64) {
        let boxes: Vec<_> = parts.chunks(1).map(|part| self.extent(part)).collect();
        let is_flat = |it: &&Bounds| it.max.y - it.min.y <= FLAT * (it.max - it.min).max_element();
        let standing = boxes.iter().filter(|it| !is_flat(it));
        places.extend(standing.flat_map(|it| [it.min, it.max.with_y(2.0 * it.max.y - it.min.y)]));
        if places.is_empty() {
            places.extend(boxes.iter().flat_map(|it| [it.min, it.max]));
        }
        let middle = Bounds::around(places.iter().copied()).centre();
        places.extend(
            boxes
                .iter()
                .filter(is_flat)
                .map(|it| middle.with_y(it.min.y)),
        );
        let bounds = Bounds::around(places.iter().copied());
        let fitted = ((bounds.max - bounds.min).max_element() * 1.25).clamp(0.01, REACH.into());
        let size = table.size.map_or(fitted, |it| it.0);
        let height = bounds.min.y + size / 2.0 - size / f64::from(cells) / 2.0;
        (table.center.map_or(middle.with_y(height), |it| it.0), size)
    }

    fn extent(&self, parts: &[Part<'a>]) -> Bounds {
        Bounds::around(self.surfaces(parts).flatten())
    }

    /// The triangles in the world at tick 0, but for those of mist and glows.
    fn surfaces(&self, parts: &[Part<'a>]) -> impl Iterator<Item = [DVec3; 3]> + Clone {
        let world = &self.world;
        let instances = parts
            .iter()
            .flat_map(|part| &world.instances[part.in_world.clone()]);
        instances.flat_map(move |instance| {
            let primitives = world.meshes[instance.mesh].primitives.iter();
            let solid = primitives.filter(|it| {
                !matches!(
                    world.materials[it.material].alpha,
                    Alpha::Blend | Alpha::Add
                )
            });
            solid.flat_map(move |primitive| {
                let corner = move |index: u32| {
                    instance
                        .transform
                        .transform_point3(primitive.positions[index as usize])
                };
                primitive.triangles.iter().map(move |it| it.map(corner))
            })
        })
    }

    fn voxelize(&self, parts: &[Part<'a>], grid: Grid) -> Result<Vec<Vec3>> {
        let mut memory = vec![0; Field::words(grid.side())];
        let mut field = Field::new(grid, &mut memory).map_err(|error| anyhow!("{error}"))?;
        for corners in self.surfaces(parts) {
            field.add_triangle(corners.map(|it| it.to_array().map(fixed).into()));
        }
        Ok(field.conductors().collect())
    }

    fn store_conductor(&mut self, node: u32, points: &[Vec3]) {
        let points = self.writer.store(bytemuck::cast_slice(points));
        self.writer.push(ConductorRecord { node, points });
    }
}
