//! The objects that work a box's sand.

use anyhow::Result;
use glam::{DAffine3, DMat3, DVec3};
use halation_core::cartridge::sand::{ToolPart, ToolRecord};
use halation_core::cartridge::{Instance, MeshRecord};
use halation_core::math::Affine;
use halation_core::sand::Shape;
use toml::Spanned;

use super::{Action, Builder, Plot, Tool};
use crate::bake;
use crate::model::Bounds;
use crate::scene::parts::Part;
use crate::studio::fixed;

impl Builder<'_> {
    /// Returns the columns along a side of the largest tool, and the triangles of the largest load.
    pub(super) fn add_tools(&mut self, plot: &Plot) -> Result<[u16; 2]> {
        let (mut side, mut triangles) = (0, 0);
        for at in plot.table.tool.iter().flatten() {
            let record = self.tool(at, plot)?;
            side = side.max(Shape::side(record.radius));
            if record.kind == ToolRecord::SCOOP {
                triangles = triangles.max((record.radius + 2).pow(2).saturating_mul(6));
            }
            self.writer.push(record);
        }
        Ok([side, triangles])
    }

    fn tool(&mut self, at: &Spanned<Tool>, plot: &Plot) -> Result<ToolRecord> {
        let (tool, source) = (at.get_ref(), self.source);
        let name = tool.object.as_ref();
        let name = name.ok_or_else(|| source.error(at.span(), "a tool names an `object`"))?;
        let parts = self.parts_of(name)?;
        let is_free =
            self.named(name)?.get_ref().parent.is_none() && parts.iter().all(|it| !it.moves);
        source.require(
            is_free,
            name,
            "a tool has no `parent`, and no part that moves by itself",
        )?;
        let instances = parts
            .iter()
            .flat_map(|part| &self.world.instances[part.in_world.clone()]);
        let points: Vec<_> = instances
            .flat_map(|it| {
                self.world.meshes[it.mesh]
                    .positions()
                    .map(|point| it.transform.transform_point3(point))
            })
            .collect();
        source.require(
            !points.is_empty(),
            name,
            "a tool needs a `model` or a `shape`, or to carry one",
        )?;
        let bounds = Bounds::around(points.iter().copied());
        let most = Shape::MAX_RADIUS.min(plot.side / 2 - 2);
        let radius = (bounds.radius / plot.cell).ceil();
        let message = format!(
            "this tool reaches {:.3} from its middle, and may reach {:.3}; scale it down, or give it `fit`",
            bounds.radius,
            f64::from(most) * plot.cell
        );
        source.require(radius <= f64::from(most), name, message)?;

        let stored = self.tool_parts(&parts, bounds.centre(), plot.cell)?;
        let extent = (bounds.max - bounds.min) / 2.0 / plot.cell;
        let (kind, depth) = match tool.action.unwrap_or(Action::Stamp) {
            Action::Scoop => (ToolRecord::SCOOP, extent.x * 0.8),
            Action::Stamp => (ToolRecord::STAMP, extent.x / 8.0),
            Action::Roll => (ToolRecord::ROLL, extent.y / 10.0),
            Action::Drop => (ToolRecord::DROP, 0.0),
        };
        Ok(ToolRecord {
            name: self.caption(name.get_ref()),
            kind,
            radius: radius as u16,
            driver: self.drive(name)?,
            parts: self.writer.store(bytemuck::cast_slice(&stored)),
            pivot: bake::point(bounds.centre())?,
            extent: bake::point(extent)?,
            depth: fixed(tool.depth.map_or(depth, |it| (it.0 / plot.cell).min(128.0))),
            density: fixed(tool.density.map_or(2.0, |it| it.0)),
        })
    }

    fn tool_parts(&self, parts: &[Part], pivot: DVec3, cell: f64) -> Result<Vec<ToolPart>> {
        let (instances, meshes) = (
            self.writer.records::<Instance>(),
            self.writer.records::<MeshRecord>(),
        );
        let to_cells =
            DAffine3::from_scale(DVec3::splat(cell.recip())) * DAffine3::from_translation(-pivot);
        let mut stored: Vec<_> = parts
            .iter()
            .flat_map(|part| part.stored.clone().map(|it| (it, part.pose)))
            .collect();
        // Merged parts share their instances.
        stored.sort_by_key(|it| it.0);
        stored.dedup_by_key(|it| it.0);
        let part = |&(index, pose): &(u32, DAffine3)| {
            let instance = instances[index as usize];
            let mut transform = to_cells * pose * exactly(&instance.transform);
            let largest = transform
                .matrix3
                .abs()
                .to_cols_array()
                .into_iter()
                .fold(f64::MIN_POSITIVE, f64::max);
            let power = largest.log2().round();
            transform.matrix3 *= (-power).exp2();
            Ok(ToolPart {
                mesh: instance.mesh,
                exponent: meshes[instance.mesh as usize].exponent + power as i32,
                transform: bake::affine(transform)?,
            })
        };
        stored.iter().map(part).collect()
    }
}

fn exactly(matrix: &Affine) -> DAffine3 {
    let [x, y, z] = matrix
        .columns()
        .map(|it| DVec3::from(it.to_array().map(|it| it.to_num())));
    let offset = matrix.translation.to_array().map(|it| it.to_num());
    DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), offset.into())
}
