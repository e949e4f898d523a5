//! Shadows on the stage.

use super::{Act, Needs, Phase};
use crate::cartridge::Cartridge;
use crate::cartridge::shadows::{
    BlobRecord, CasterRecord, FoliageRecord, MarkRecord, ShadowRecord,
};
use crate::geometry::Scratch;
use crate::image::{Color, Xrgb8888};
use crate::light::Light;
use crate::math::{Direction, Fx, Vec3};
use crate::raster::{Canvas, Depth};
use crate::shadow::{Blob, Caster, Dapple, Foliage, Marks, Shade, Source, Spot, Volumes};
use crate::stage::arena::Arena;
use crate::stage::band::{Band, with_canvas};
use crate::stage::scenery::{Rig, Scenery};
use crate::stage::{Effects, Settings};

pub(in crate::stage) struct Shadows<'a> {
    /// In the order of [`casting`].
    lights: heapless::Vec<(&'a Source, Volumes<'a>), { ShadowRecord::MAX_LIGHTS }>,
    record: &'a ShadowRecord,
    spots: &'a [Spot],
    foliage: Option<Dapple<'a>>,
    /// The rows of each marked instance.
    marked: &'a [[u16; 2]],
}

/// How many lights there is room for. Blobs and foliage need one in any case.
fn room(record: &ShadowRecord) -> usize {
    let count = record.lights.count_ones().max(1);
    (count.saturating_add(record.passing_lights)).min(ShadowRecord::MAX_LIGHTS as u32) as usize
}

/// The lights that cast. Where the scene has none, some of the ambient light comes from above.
fn casting<'r>(rig: &'r Rig, record: &ShadowRecord) -> impl Iterator<Item = Light> + 'r {
    let chosen = record.lights;
    let own = (0..).zip(&rig.sources);
    let own = own.filter(move |(index, it)| chosen >> index & 1 != 0 && !rig.casting.contains(it));
    let mut own = own.map(|(_, &light)| light);
    let first = own.next().unwrap_or_else(|| Light::Directional {
        toward: Direction::Y,
        color: ambient(rig).scaled(Fx::ONE * 3 / 2),
    });
    let all = [first].into_iter().chain(own);
    all.chain(rig.casting.iter().copied()).take(room(record))
}

fn ambient(rig: &Rig) -> Color {
    plus(
        rig.sky,
        rig.harmonics.map_or(Color::BLACK, |it| it.on(Direction::Y)),
    )
}

fn plus(a: Color, b: Color) -> Color {
    let [a, b] = [a, b].map(|it| Vec3::from(it.to_array()));
    (a + b).to_array().into()
}

/// What a white floor gets from everything but one light. Lamps that stay lit reach too little of
/// the scene to count.
fn others(rig: &Rig, light: &Light, center: Vec3) -> Color {
    let distant = rig.sources.iter();
    let distant =
        distant.filter(|it| matches!(it, Light::Directional { .. }) && !rig.casting.contains(it));
    let others = distant.chain(&rig.casting).filter(|it| *it != light);
    others.fold(ambient(rig), |sum, it| {
        plus(sum, Source::on_floor(it, center))
    })
}

fn toward(light: &Light, from: Vec3) -> Direction {
    if let Light::Directional { toward, .. } = *light {
        toward
    } else if let Light::Point { position, .. } = *light {
        (position - from).normalized()
    } else {
        Direction::Y
    }
}

fn volume_words(cartridge: &Cartridge<'_>) -> usize {
    let casters = cartridge.records::<CasterRecord>().iter();
    let meshes = casters.filter_map(|it| cartridge.mesh(it.mesh));
    let words = meshes.map(|it| Volumes::words(1, it.positions.len(), it.triangles.len()));
    words.fold(0, usize::saturating_add)
}

fn most_spots(cartridge: &Cartridge<'_>) -> usize {
    let blobs = cartridge.records::<BlobRecord>().iter();
    let counts = blobs.map(|it| {
        if it.ends[0] == it.ends[1] {
            1
        } else {
            Blob::MAX_CHAIN
        }
    });
    counts.sum()
}

impl<'a> Act<'a> for Shadows<'a> {
    fn needs(cartridge: &Cartridge<'_>, settings: &Settings, band_rows: u16) -> Option<Needs> {
        let record: &ShadowRecord = cartridge.single()?;
        if !settings.allows(Effects::SHADOWS) {
            return Some(Needs::default());
        }
        let (width, volumes) = (settings.size.width(), volume_words(cartridge));
        let marked = cartridge.records::<MarkRecord>().len();
        let per_light = volumes.saturating_add(size_of::<Source>() / 4);
        let spots = most_spots(cartridge).saturating_mul(size_of::<Spot>() / 4);
        Some(Needs {
            lasting: 0,
            frame: (per_light.saturating_mul(room(record)))
                .saturating_add(spots)
                .saturating_add(marked),
            spare: Shade::words(width, band_rows, volumes > 0)
                + Marks::words(width, if marked > 0 { band_rows } else { 0 }),
        })
    }

    fn show(scenery: &Scenery<'a>, _: &'a mut [u32], arena: &mut Arena<'a>) -> Option<Self> {
        let (state, view) = (scenery.state, &scenery.view);
        let cartridge = &state.cartridge;
        let record = cartridge
            .single()
            .filter(|_| state.settings.allows(Effects::SHADOWS))?;
        let first = casting(&scenery.rig, record).next()?;
        let mut lights = heapless::Vec::new();
        let marks: &[MarkRecord] = cartridge.records();
        for (index, light) in casting(&scenery.rig, record).enumerate() {
            // With no light chosen, the one from above is only for blobs and foliage.
            let has_volumes = index > 0 || record.lights != 0;
            let source: &mut Source = arena.take(1)?.first_mut()?;
            let others = others(&scenery.rig, &light, record.center);
            source.set(view, &light, (others, scenery.ratio), !marks.is_empty());
            let mut volumes = Volumes::new(arena.take(volume_words(cartridge))?);
            let casters = cartridge
                .records()
                .iter()
                .filter(|_| has_volumes && source.is_lit());
            for caster in casters.filter_map(|it| caster(scenery, it)) {
                // Only a damaged proxy can fail, and the rest still cast.
                let _ = volumes.add(view, &light, &caster);
            }
            lights.push((&*source, volumes)).ok()?;
        }
        let marked = arena.take(marks.len())?;
        for (rows, mark) in marked.iter_mut().zip(marks) {
            let instance = cartridge.instances().get(mark.instance as usize)?;
            let transform = scenery.poses.carry(instance.node, instance.transform);
            let range = view.rows(&scenery.mesh(instance.mesh)?, &transform);
            *rows = [range.start, range.end];
        }
        Some(Self {
            lights,
            record,
            spots: spots(scenery, &first, state.dial(record.strength), arena)?,
            foliage: dapple(scenery, toward(&first, record.center)),
            marked,
        })
    }

    fn draw(&self, phase: Phase, band: &mut Band<'_>) {
        if phase == Phase::Shade {
            with_canvas!(band.canvas, |canvas| {
                self.shade(band.scenery, canvas, band.scratch, band.spare)
            });
        }
    }
}

impl Shadows<'_> {
    fn shade<D: Depth>(
        &self,
        scenery: &Scenery<'_>,
        canvas: &mut Canvas<'_, Xrgb8888, D>,
        scratch: &mut Scratch,
        spare: &mut [u32],
    ) -> Option<()> {
        let (cartridge, rows) = (&scenery.state.cartridge, canvas.color().range());
        let lights = self.lights.iter().zip(casting(&scenery.rig, self.record));
        for (index, ((source, volumes), light)) in lights.enumerate() {
            let spots = if index == 0 { self.spots } else { &[] };
            let foliage = self.foliage.as_ref().filter(|_| index == 0);
            if !source.is_lit() || (volumes.is_empty() && spots.is_empty() && foliage.is_none()) {
                continue;
            }
            let records = cartridge.records::<MarkRecord>().iter().zip(self.marked);
            let seen = records.filter(|(_, it)| it[0] < rows.end && it[1] > rows.start);
            let (mut spare, mut marks) = (&mut *spare, None);
            if seen.clone().next().is_some() {
                let words = Marks::words(scenery.state.settings.size.width(), rows.len() as u16);
                let eye = (&scenery.camera, scenery.view.precision());
                let empty = Marks::new(canvas, eye, &light, spare.split_off_mut(..words)?);
                let marks = marks.insert(empty.ok()?);
                for (mark, _) in seen {
                    let instance = cartridge.instances().get(mark.instance as usize)?;
                    let transform = scenery.poses.carry(instance.node, instance.transform);
                    let material = cartridge.material(instance.material)?;
                    let drawn = (&scenery.mesh(instance.mesh)?, &material, &transform);
                    marks.add(canvas, scratch, drawn, mark.owner as u8);
                }
            }
            let shade = Shade {
                source,
                volumes: Some(volumes),
                strength: scenery.state.dial(self.record.strength),
                spots,
                foliage,
                marks: marks.as_ref(),
            };
            shade.draw(canvas, spare).ok()?;
        }
        Some(())
    }
}

fn caster<'a>(scenery: &Scenery<'a>, record: &CasterRecord) -> Option<Caster<'a>> {
    Some(Caster {
        proxy: scenery.mesh(record.mesh)?,
        neighbours: scenery.state.cartridge.array(record.neighbours)?,
        transform: scenery.poses.carry(record.node, record.transform),
        bias: record.bias,
        owner: record.owner as u8,
    })
}

fn spots<'a>(
    scenery: &Scenery<'a>,
    light: &Light,
    strength: Fx,
    arena: &mut Arena<'a>,
) -> Option<&'a [Spot]> {
    let cartridge = &scenery.state.cartridge;
    let blobs = cartridge.records().iter().flat_map(|record: &BlobRecord| {
        let [center, end] = record.ends.map(|end| {
            let point = scenery.poses.of(record.node) * end;
            let toward = match record.along_light {
                0 => Direction::Y,
                _ => toward(light, point),
            };
            Blob::landing(point, toward, record.ground)
        });
        let blob = Blob {
            center,
            radius: record.radius,
            strength: record.strength.saturating_mul(strength),
        };
        blob.chain(end)
    });
    let room = arena.take(most_spots(cartridge))?;
    let seen = blobs.filter_map(|blob| Spot::new(&scenery.view, &blob));
    let count = seen
        .zip(&mut *room)
        .map(|(spot, slot)| *slot = spot)
        .count();
    room.get(..count)
}

fn dapple<'a>(scenery: &Scenery<'a>, toward: Direction) -> Option<Dapple<'a>> {
    let state = scenery.state;
    let record: FoliageRecord = state.single()?;
    let foliage = Foliage {
        texels: state.cartridge.array(record.texels)?,
        mean: record.mean as u8,
        toward: match record.toward {
            none if none == Direction::ZERO => toward,
            own => own,
        },
        size: state.dial(record.size),
        strength: state.dial(record.strength),
        sway: state.dial(record.sway),
        phase: record.cycle.at(state.ticks),
    };
    (Dapple::new(&scenery.view, &foliage).ok()).filter(|_| foliage.strength > 0)
}
