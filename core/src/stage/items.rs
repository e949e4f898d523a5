//! The cartridge's meshes, lines and billboards that are in view, in the order of drawing.

use core::cmp::Ordering;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::arena::Arena;
use super::band::Paint;
use super::scenery::Scenery;
use super::sheet::{self, Sheet};
use super::{Effects, Preset};
use crate::cartridge::{BillboardRecord, Instance, LineRecord, NONE, Node, Role};
use crate::geometry::{Billboard, Camera, Line};
use crate::light::{Blend, Material};
use crate::math::{self, Affine, Direction, Fx, Vec3};

// Layers, in the order in which they are drawn.
const OPAQUE: u32 = 0;
const FLOOR: u32 = 1;
const SHADOW: u32 = 2;
const BEYOND_SHEET: u32 = 3;
const BLENDED: u32 = 4;
const BEFORE_SHEET: u32 = 5;

/// Something that may be seen in this frame.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Item {
    /// A line has its [`Segment`](crate::raster::Segment) here instead.
    transform: Affine,
    /// The layer, then its turn within that.
    order: [u32; 2],
    /// Counts instances, then lines, then billboards.
    pub object: u32,
    rows: [u16; 2],
}

#[derive(Clone, Copy)]
enum Object<'a> {
    Instance(&'a Instance),
    Line(&'a LineRecord),
    Billboard(&'a BillboardRecord),
}

/// The cartridge's objects in one frame.
pub(super) struct Objects<'a, 's> {
    scenery: &'s Scenery<'a>,
    lines: &'a [LineRecord],
    billboards: &'a [BillboardRecord],
}

impl<'a, 's> Objects<'a, 's> {
    pub fn new(scenery: &'s Scenery<'a>) -> Self {
        let cartridge = &scenery.state.cartridge;
        Self {
            scenery,
            lines: cartridge.records(),
            billboards: cartridge.records(),
        }
    }

    /// What is in view: the opaque things and the floor, and then the blended things.
    #[inline(never)]
    pub fn sort(&self, arena: &mut Arena<'a>) -> Option<[&'a [Item]; 2]> {
        let (cartridge, camera) = (&self.scenery.state.cartridge, &self.scenery.camera);
        let room: &mut [Item] =
            arena.take(cartridge.places() - cartridge.records::<Node>().len())?;
        let sheet = self.widest_sheet(camera);
        let seen = (0..room.len() as u32)
            .filter_map(|object| self.item(object, camera.view.rows[1], sheet));
        let count = seen
            .zip(&mut *room)
            .map(|(item, slot)| *slot = item)
            .count();
        let items = room.get_mut(..count)?;
        items.sort_unstable_by_key(|item| (item.order, item.object));
        Some(
            items
                .split_at(items.partition_point(|item| item.order[0] <= SHADOW))
                .into(),
        )
    }

    fn object(&self, index: u32) -> Option<Object<'a>> {
        let (instances, index) = (self.scenery.state.cartridge.instances(), index as usize);
        let Some(index) = index.checked_sub(instances.len()) else {
            return instances.get(index).map(Object::Instance);
        };
        match index.checked_sub(self.lines.len()) {
            None => self.lines.get(index).map(Object::Line),
            Some(index) => self.billboards.get(index).map(Object::Billboard),
        }
    }

    fn widest_sheet(&self, camera: &Camera) -> Option<Sheet> {
        let cartridge = &self.scenery.state.cartridge;
        (cartridge.instances().iter())
            .filter(|it| it.role == Role::SUBJECT && cartridge.is_blended(it.material))
            .filter_map(|it| {
                let transform = self.scenery.poses.carry(it.node, it.transform);
                Sheet::new(&self.scenery.mesh(it.mesh)?, &transform, camera)
            })
            .max_by_key(|sheet| sheet.half_width)
    }

    fn item(&self, object: u32, up: Direction, sheet: Option<Sheet>) -> Option<Item> {
        let (cartridge, settings) = (&self.scenery.state.cartridge, &self.scenery.state.settings);
        let layer = |is_blended: bool, center| match sheet.map(|it| it.side(center)) {
            _ if !is_blended => OPAQUE,
            Some(Ordering::Less) => BEYOND_SHEET,
            Some(Ordering::Greater) => BEFORE_SHEET,
            _ => BLENDED,
        };
        let (transform, layer, center, rows) = match self.object(object)? {
            Object::Instance(instance) => {
                let transform = self.scenery.poses.carry(instance.node, instance.transform);
                let mesh = self.scenery.mesh(instance.mesh)?;
                let middle = sheet::center(&mesh, &transform);
                let layer = match instance.role {
                    Role::FLOOR => (!settings.plain).then_some(FLOOR)?,
                    Role::SHADOW => settings.allows(Effects::SHADOWS).then_some(SHADOW)?,
                    _ => layer(cartridge.is_blended(instance.material), middle),
                };
                // Finding its rows costs as much as two bands spend on finding that it misses them.
                let rows = match settings.size.height().div_ceil(2) > settings.band_rows {
                    true => self.scenery.view.rows(&mesh, &transform),
                    false => 0..settings.size.height(),
                };
                // The blended parts of one object share a centre, and so keep their order.
                let center = if layer == OPAQUE {
                    middle
                } else {
                    transform.translation
                };
                (transform, layer, center, rows)
            }
            Object::Line(record) => {
                let line = self.line(record);
                let (segment, height) = (line.project(&self.scenery.view)?, settings.size.height());
                let [top, bottom] = segment.rows().map(|it| it.clamp(0, height.into()) as u16);
                let center = line.ends[0].lerp(line.ends[1], Fx::ONE / 2);
                let layer = layer(line.blend != Blend::Opaque, center);
                (bytemuck::cast(segment), layer, center, top..bottom)
            }
            Object::Billboard(record) => {
                let transform = self.scenery.poses.of(record.node);
                let center = transform * record.center;
                let [width, height] = record.size.map(Fx::saturating_abs);
                let reach = up.times(width / 2 + height / 2);
                let rows = self.rows_between([center + reach, center - reach]);
                (
                    transform,
                    layer(cartridge.is_blended(record.material), center),
                    center,
                    rows,
                )
            }
        };
        let farness = || i32::MIN.abs_diff(self.scenery.view.distance(center).to_bits());
        let turn = match layer {
            BEYOND_SHEET.. => !farness(),
            // What is hidden needs no shading. With a board's depth, the order also settles ties.
            OPAQUE if settings.preset != Preset::Board => farness(),
            _ => 0,
        };
        (!rows.is_empty()).then_some(Item {
            transform,
            order: [layer, turn],
            object,
            rows: [rows.start, rows.end],
        })
    }

    /// The rows near a straight line; all of them if it passes the eye.
    fn rows_between(&self, ends: [Vec3; 2]) -> Range<u16> {
        let height = self.scenery.state.settings.size.height();
        let [Some([_, a]), Some([_, b])] = ends.map(|end| self.scenery.view.project(end)) else {
            return 0..height;
        };
        let margin = Fx::ONE * 2;
        let row = |y: Fx| y.saturating_to_num::<u16>().min(height);
        row(a.min(b).saturating_sub(margin))..row(a.max(b).saturating_add(margin))
    }

    pub fn line(&self, record: &LineRecord) -> Line {
        let pose = |end| match record.node {
            NONE => end,
            node => self.scenery.poses.of(node) * end,
        };
        let width = self.scenery.picture.pixels(record.width).max(Fx::ZERO);
        // A line thinner than a pixel would break up, so it fades instead.
        let alpha = record.alpha.saturating_mul(width.min(Fx::ONE));
        Line {
            ends: record.ends.map(pose),
            width: width.max(Fx::ONE),
            color: record.color,
            alpha,
            blend: match record.additive {
                0 if alpha >= 1 => Blend::Opaque,
                0 => Blend::Alpha,
                _ => Blend::Add,
            },
        }
    }

    /// What is blended comes after the haze, so it fades by its distance instead.
    fn material(&self, index: u32, item: &Item) -> Option<Material<'a>> {
        let mut material = self.scenery.state.cartridge.material(index)?;
        let [layer, nearness] = item.order;
        if let Some(air) = &self.scenery.rig.haze
            && layer >= BEYOND_SHEET
        {
            let distance = Fx::from_bits(i32::MAX.wrapping_sub_unsigned(nearness));
            material.alpha = math::mul(material.alpha, air.clearness(distance));
        }
        Some(material)
    }

    /// Draws those of `items` that reach some rows, and counts all but the lines.
    pub fn draw(&self, items: &[Item], rows: &Range<u16>, painter: &mut dyn Paint) -> u32 {
        let mut count = 0;
        for item in items
            .iter()
            .filter(|item| item.rows[0] < rows.end && item.rows[1] > rows.start)
        {
            let object = self.object(item.object);
            count += u32::from(!matches!(object, Some(Object::Line(_))));
            match object {
                Some(Object::Instance(instance)) => {
                    let mesh = self.scenery.mesh(instance.mesh);
                    if let (Some(mesh), Some(material)) =
                        (mesh, self.material(instance.material, item))
                    {
                        painter.mesh(&mesh, &material, &item.transform);
                    }
                }
                Some(Object::Line(_)) => painter.segment(bytemuck::cast_ref(&item.transform)),
                Some(Object::Billboard(record)) => {
                    if let Some(material) = self.material(record.material, item) {
                        let (center, size, roll) =
                            (item.transform * record.center, record.size, record.roll);
                        painter.billboard(&Billboard { center, size, roll }, &material);
                    }
                }
                None => {}
            }
        }
        count
    }
}
