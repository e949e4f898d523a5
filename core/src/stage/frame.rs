//! One frame's scene: worked out once, then drawn by any band on any thread.

use core::cmp::Ordering;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::arena::{Arena, Easel};
use super::backdrop::Gradient;
use super::crew::Outcome;
use super::motion::Poses;
use super::picture::Picture;
use super::sheet::{self, Sheet};
use super::{Effects, Preset, StageError, State, Statistics};
use crate::cartridge::{Ambient, BillboardRecord, Instance, LightRecord, LineRecord, Role};
use crate::geometry::{Billboard, Camera, Line, Painter, Precision, View};
use crate::image::{Color, Format, Ratio, Rows};
use crate::light::{Blend, Light, Lights};
use crate::math::{Affine, Direction, Fx, Vec3};
use crate::raster::{Canvas, Depth};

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
    transform: Affine,
    /// The layer, then nearness within a blended layer.
    order: [u32; 2],
    /// Counts instances, then lines, then billboards.
    object: u32,
    rows: [u16; 2],
}

#[derive(Clone, Copy)]
enum Object<'a> {
    Instance(&'a Instance),
    Line(&'a LineRecord),
    Billboard(&'a BillboardRecord),
}

pub(super) struct Frame<'a> {
    pub state: &'a State<'a>,
    pub picture: Picture,
    pub view: View,
    pub poses: Poses<'a>,
    ratio: Ratio,
    gradient: Option<Gradient>,
    lines: &'a [LineRecord],
    billboards: &'a [BillboardRecord],
    items: &'a [Item],
}

impl<'a> Frame<'a> {
    /// Composes every transform, and sorts what is in view. Colours will be stored at `ratio`.
    pub fn new(state: &'a State<'a>, ratio: Ratio, arena: &mut Arena<'a>) -> Option<Self> {
        let (cartridge, settings) = (&state.cartridge, &state.settings);
        let nodes = cartridge.records();
        let poses = Poses::compose(
            nodes,
            cartridge.records(),
            state.ticks,
            arena.take(nodes.len())?,
        );
        let picture = Picture::new(settings.size, state.orbit.aspect());
        let camera = state.orbit.camera(picture.spare(), settings.preset);
        let sources: heapless::Vec<Light, { Lights::MAX_SOURCES }> = (cartridge.records().iter())
            .take(Lights::MAX_SOURCES)
            .map(|record| light(record, poses, &camera.view))
            .collect();
        let Ambient { sky, ground } = state.single().unwrap_or(Zeroable::zeroed());
        let lights = Lights {
            sky,
            ground,
            sources: &sources,
        };
        let precision = match settings.preset {
            Preset::Desktop => Precision::Fine,
            Preset::Board => Precision::Fast,
        };
        let gradient = |backdrop| Gradient::new(&backdrop, settings.size, ratio, settings.dither);
        let mut frame = Self {
            state,
            picture,
            view: View::new(&camera, &lights, settings.size, ratio, precision),
            poses,
            ratio,
            gradient: state.unless_plain().map(gradient),
            lines: cartridge.records(),
            billboards: cartridge.records(),
            items: &[],
        };
        let room: &mut [Item] = arena.take(cartridge.places() - nodes.len())?;
        let up = camera.view.rows[1];
        let sheet = frame.widest_sheet(&camera);
        let seen = (0..room.len() as u32).filter_map(|object| frame.item(object, up, sheet));
        let count = seen
            .zip(&mut *room)
            .map(|(item, slot)| *slot = item)
            .count();
        let items = room.get_mut(..count)?;
        items.sort_unstable_by_key(|item| (item.order, item.object));
        frame.items = items;
        Some(frame)
    }

    fn object(&self, index: u32) -> Option<Object<'a>> {
        let (instances, index) = (self.state.cartridge.instances(), index as usize);
        let Some(index) = index.checked_sub(instances.len()) else {
            return instances.get(index).map(Object::Instance);
        };
        match index.checked_sub(self.lines.len()) {
            None => self.lines.get(index).map(Object::Line),
            Some(index) => self.billboards.get(index).map(Object::Billboard),
        }
    }

    fn widest_sheet(&self, camera: &Camera) -> Option<Sheet> {
        let cartridge = &self.state.cartridge;
        (cartridge.instances().iter())
            .filter(|it| it.role == Role::SUBJECT && cartridge.is_blended(it.material))
            .filter_map(|it| {
                let transform = self.poses.carry(it.node, it.transform);
                Sheet::new(&cartridge.mesh(it.mesh)?, &transform, camera)
            })
            .max_by_key(|sheet| sheet.half_width)
    }

    fn item(&self, object: u32, up: Direction, sheet: Option<Sheet>) -> Option<Item> {
        let (cartridge, settings) = (&self.state.cartridge, &self.state.settings);
        let layer = |is_blended: bool, center| match sheet.map(|it| it.side(center)) {
            _ if !is_blended => OPAQUE,
            Some(Ordering::Less) => BEYOND_SHEET,
            Some(Ordering::Greater) => BEFORE_SHEET,
            _ => BLENDED,
        };
        let (transform, layer, center, rows) = match self.object(object)? {
            Object::Instance(instance) => {
                let transform = self.poses.carry(instance.node, instance.transform);
                let mesh = cartridge.mesh(instance.mesh)?;
                let layer = match instance.role {
                    Role::FLOOR => (!settings.plain).then_some(FLOOR)?,
                    Role::SHADOW => settings.allows(Effects::SHADOWS).then_some(SHADOW)?,
                    _ => layer(
                        cartridge.is_blended(instance.material),
                        sheet::center(&mesh, &transform),
                    ),
                };
                let rows = self.view.rows(&mesh, &transform);
                // The parts of one object share this centre, and so keep their order.
                (transform, layer, transform.translation, rows)
            }
            Object::Line(record) => {
                let transform = self.poses.of(record.node);
                let Line {
                    ends, width, blend, ..
                } = self.line(record, &transform);
                let center = ends[0].lerp(ends[1], Fx::ONE / 2);
                (
                    transform,
                    layer(blend != Blend::Opaque, center),
                    center,
                    self.rows_between(ends, width),
                )
            }
            Object::Billboard(record) => {
                let transform = self.poses.of(record.node);
                let center = transform * record.center;
                let [width, height] = record.size.map(Fx::saturating_abs);
                let reach = up.times(width / 2 + height / 2);
                let rows = self.rows_between([center + reach, center - reach], Fx::ZERO);
                (
                    transform,
                    layer(cartridge.is_blended(record.material), center),
                    center,
                    rows,
                )
            }
        };
        let nearness = match layer {
            BEYOND_SHEET.. => i32::MAX.abs_diff(self.view.distance(center).to_bits()),
            _ => 0,
        };
        (!rows.is_empty()).then_some(Item {
            transform,
            order: [layer, nearness],
            object,
            rows: [rows.start, rows.end],
        })
    }

    /// The rows within `margin` pixels of a straight line; all of them if it passes the eye.
    fn rows_between(&self, ends: [Vec3; 2], margin: Fx) -> Range<u16> {
        let height = self.state.settings.size.height();
        let [Some([_, a]), Some([_, b])] = ends.map(|end| self.view.project(end)) else {
            return 0..height;
        };
        let margin = margin.saturating_add(Fx::ONE * 2);
        let row = |y: Fx| y.saturating_to_num::<u16>().min(height);
        row(a.min(b).saturating_sub(margin))..row(a.max(b).saturating_add(margin))
    }

    fn line(&self, record: &LineRecord, transform: &Affine) -> Line {
        let width = self.picture.pixels(record.width).max(Fx::ZERO);
        // A line thinner than a pixel would break up, so it fades instead.
        let alpha = record.alpha.saturating_mul(width.min(Fx::ONE));
        Line {
            ends: record.ends.map(|end| *transform * end),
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

    /// Draws the backdrop and every object that reaches these rows.
    pub fn draw<F: Format, D: Depth + Pod>(
        &self,
        rows: Rows<'_, F>,
        easel: &mut Easel<'_>,
    ) -> Outcome {
        let (cartridge, band) = (&self.state.cartridge, rows.range());
        let depth = bytemuck::cast_slice_mut::<u32, D>(easel.depth);
        let depth = depth
            .get_mut(..rows.pixels().len())
            .ok_or(StageError::Arena)?;
        let mut canvas = Canvas::new(rows, depth, self.ratio, self.state.settings.simd)?;
        if let Some(gradient) = &self.gradient {
            gradient.paint(canvas.color());
            canvas.clear_depth();
        } else {
            canvas.clear(Color::BLACK);
        }
        let mut painter = Painter::new(&self.view, &mut canvas, easel.scratch);
        let mut objects = 0;
        let reaches = |item: &&Item| item.rows[0] < band.end && item.rows[1] > band.start;
        for item in self.items.iter().filter(reaches) {
            objects += 1;
            match self.object(item.object) {
                Some(Object::Instance(instance)) => {
                    let mesh = cartridge.mesh(instance.mesh);
                    if let (Some(mesh), Some(material)) =
                        (mesh, cartridge.material(instance.material))
                    {
                        painter.mesh(&mesh, &material, &item.transform);
                    }
                }
                Some(Object::Line(record)) => painter.line(&self.line(record, &item.transform)),
                Some(Object::Billboard(&BillboardRecord {
                    material,
                    center,
                    size,
                    roll,
                    ..
                })) => {
                    if let Some(material) = cartridge.material(material) {
                        let center = item.transform * center;
                        painter.billboard(&Billboard { center, size, roll }, &material);
                    }
                }
                None => {}
            }
        }
        Ok(Statistics {
            bands: 1,
            objects,
            painted: painter.statistics(),
        })
    }
}

fn light(record: &LightRecord, poses: Poses<'_>, view: &Affine) -> Light {
    let &LightRecord {
        vector,
        color,
        range,
        ..
    } = record;
    let to_world = match record.kind {
        LightRecord::WITH_CAMERA => Affine::linear(view.columns()),
        _ => poses.of(record.node),
    };
    match record.kind {
        LightRecord::POINT => Light::Point {
            position: to_world * vector,
            color,
            range,
        },
        _ => Light::Directional {
            toward: to_world.transform_direction(vector.normalized()),
            color,
        },
    }
}
