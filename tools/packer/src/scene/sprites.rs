//! Lines and billboards.

use anyhow::Result;
use glam::{DVec3, Vec3};
use halation_core::cartridge::{BillboardRecord, LineRecord};
use halation_core::math::{Angle, Factor};
use toml::Spanned;

use super::objects::Carrier;
use super::schema::{Billboard, Line, Name};
use super::{Builder, materials};
use crate::model::{Material, Model};
use crate::studio::fixed;
use crate::{bake, shapes};

impl<'a> Builder<'a> {
    pub(super) fn add_line(&mut self, at: &Spanned<Line>, carrier: &Carrier) -> Result<()> {
        let line = at.get_ref();
        let points = line.points.as_deref().unwrap_or_default();
        self.source
            .require(points.len() >= 2, at, "a line needs at least two `points`")?;
        let paired = line.copies.is_some() == line.spacing.is_some();
        self.source
            .require(paired, at, "`copies` and `spacing` go together")?;
        let strength = line.strength.map_or(1.0, |it| it.0 as f32);
        let color = line.color.map_or(Vec3::ONE, |it| it.0) * strength * carrier.tint;
        self.brightest = self.brightest.max(color.max_element());
        for copy in 0..line.copies.map_or(1, |it| it.0) {
            self.admit(points.len() - 1, at)?;
            let offset = line.spacing.unwrap_or_default().0 * f64::from(copy);
            let moved: Vec<_> = points
                .iter()
                .map(|point| carrier.local.transform_point3(point.0 + offset))
                .collect();
            self.make_room(&moved, carrier);
            let point =
                |point| bake::point(point).map_err(|error| self.source.error(at.span(), error));
            for ends in moved.windows(2) {
                self.writer.push(LineRecord {
                    node: carrier.node,
                    ends: [point(ends[0])?, point(ends[1])?],
                    width: fixed(line.width.map_or(1.5, |it| it.0)),
                    color: bake::color(color),
                    alpha: fixed(line.alpha.map_or(1.0, |it| it.0)),
                    additive: line.additive.unwrap_or_default().into(),
                });
            }
        }
        Ok(())
    }

    pub(super) fn add_billboard(
        &mut self,
        at: &'a Spanned<Billboard>,
        carrier: &Carrier,
    ) -> Result<()> {
        let billboard = at.get_ref();
        self.admit(1, at)?;
        let material = self.sprite_material(billboard.material.as_ref(), carrier.tint)?;
        let center = carrier
            .local
            .transform_point3(billboard.position.unwrap_or_default().0);
        let [width, height] = billboard
            .size
            .map_or([1.0; 2], |size| size.0.map(|it| it.0));
        let half = DVec3::new(width, height, 0.0) / 2.0;
        self.make_room(&[center - half, center + half], carrier);
        self.writer.push(BillboardRecord {
            node: carrier.node,
            material,
            center: bake::point(center)?,
            size: [width, height].map(fixed),
            roll: Angle::from_turns(Factor::from_num(
                billboard.roll.unwrap_or_default().0 / 360.0,
            )),
        });
        Ok(())
    }

    fn sprite_material(&mut self, name: Option<&'a Name>, tint: Vec3) -> Result<u32> {
        let key = (name, tint.to_array().map(f32::to_bits));
        if let Some(&index) = self.sprites.get(&key) {
            return Ok(index);
        }
        // Baking a square in the material is the way to bake the material.
        let mut square = Model::single(shapes::plane(1), Material::default());
        if let Some(name) = name {
            square.materials[0] = self.finish(name)?.material;
        }
        materials::tint(&mut square.materials[0], tint);
        let baked = self.bake(square)?;
        let index = self.writer.material(&baked.material(0));
        self.sprites.insert(key, index);
        Ok(index)
    }
}
