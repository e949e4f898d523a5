//! Dunes and ripples under a wind that the user steers.

use core::fmt::Write;

use bytemuck::{Pod, Zeroable};

use super::{CAPTION_TICKS, Shown};
use crate::cartridge::Cartridge;
use crate::cartridge::sand::{DunesRecord, SandRecord};
use crate::math::{Angle, Factor, Fx, Random};
use crate::memory::Arena;
use crate::sand::draw::{Land, Ripples};
use crate::sand::{Bedform, Field, Region, Wind};
use crate::stage::acts::{Caption, Control, Moment};
use crate::stage::{Buttons, Grip, State};

pub const CONTROLS: &[(Control, &str)] = &[
    (Control::Drag, "blow that way; farther is harder"),
    (Control::Press(Buttons::TOOL), "next wind strength"),
    (Control::Press(Buttons::KIND), "turn the wind"),
    (Control::Press(Buttons::CLEAR), "the scene's own wind"),
];

/// A drag shorter than this has no direction yet.
const SHORTEST_DRAG: Fx = Fx::lit("0.04");

/// What the user has added to the scene's wind.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Weather {
    boost: Fx,
    /// In degrees.
    veer: Fx,
    caption_ticks: u32,
    /// Where the dunes have changed since the last picture. It moves no sand.
    changes: Region,
}

pub struct Desert<'a> {
    weather: &'a mut Weather,
    dunes: &'a mut [i16],
    ripples: &'a mut [i16],
    rest: &'a mut [u32],
}

/// The dunes and the ripples at tick 0.
fn first_heights<'c>(cartridge: &Cartridge<'c>) -> Option<[&'c [i16]; 2]> {
    let record: &DunesRecord = cartridge.single()?;
    Some([
        cartridge.array(record.heights)?,
        cartridge.array(record.ripples)?,
    ])
}

impl<'a> Desert<'a> {
    /// What lasts, and what a tick needs.
    pub fn words(cartridge: &Cartridge<'_>) -> Option<[usize; 2]> {
        let [dunes, ripples] = first_heights(cartridge)?.map(|it| it.len().div_ceil(2));
        Some([
            size_of::<Weather>() / 4 + dunes + ripples,
            dunes.max(ripples),
        ])
    }

    pub fn open(cartridge: &Cartridge<'_>, memory: &'a mut [u32]) -> Option<Self> {
        let ([dunes, ripples], mut arena) = (first_heights(cartridge)?, Arena(memory));
        Some(Self {
            weather: arena.take(1)?.first_mut()?,
            dunes: arena.take(dunes.len())?,
            ripples: arena.take(ripples.len())?,
            rest: arena.0,
        })
    }

    pub fn start(&mut self, cartridge: &Cartridge<'_>) -> Option<()> {
        let [dunes, ripples] = first_heights(cartridge)?;
        self.dunes.copy_from_slice(dunes);
        self.ripples.copy_from_slice(ripples);
        Some(())
    }

    /// The strength, and the heading in degrees.
    fn wind(&self, state: &State<'_>, record: &DunesRecord) -> [Fx; 2] {
        let strength = state.dial(record.wind).saturating_add(self.weather.boost);
        let heading = state.dial(record.heading).saturating_add(self.weather.veer);
        [
            strength.clamp(Fx::ZERO, Fx::ONE),
            heading.rem_euclid_int(360),
        ]
    }

    pub fn tick(&mut self, moment: &mut Moment<'_>) -> Option<()> {
        let (state, record) = (
            moment.state,
            moment.state.cartridge.single::<DunesRecord>()?,
        );
        self.steer(moment, record);
        let [strength, heading] = self.wind(state, record);
        let (slices, scratch) = (
            u32::from(record.slices.max(1)),
            bytemuck::cast_slice_mut(moment.scratch),
        );
        let fields = [
            (&mut *self.dunes, Bedform::DUNES),
            (self.ripples, Bedform::WIDE_RIPPLES),
        ];
        let mut reached = None;
        for (heights, form) in fields.into_iter().filter(|_| strength > 0) {
            let side = Field::new(heights)?.side();
            let row = |slice: u32| (u32::from(side) * slice / slices) as u16;
            let wind = Wind {
                strength,
                dither: Random::hash(state.ticks / slices) as u8,
                ..Wind::new(form, toward(heading))
            };
            let rows = wind.blow(
                heights,
                row(state.ticks % slices)..row(state.ticks % slices + 1),
                scratch,
            );
            reached.get_or_insert((rows, side));
        }
        let (rows, side) = reached?;
        self.weather.changes = self.weather.changes.joined(rows, side);
        Some(())
    }

    fn steer(&mut self, moment: &Moment<'_>, record: &DunesRecord) {
        let (state, gestures) = (moment.state, moment.gestures);
        let now @ [mut strength, mut heading] = self.wind(state, record);
        if gestures.presses(Buttons::TOOL) {
            strength = Fx::from_num(((strength * 4).to_num::<i32>() + 1) % 5) / 4;
        }
        if gestures.presses(Buttons::KIND) {
            heading += Fx::ONE * 45;
        }
        let is_dragging = |grips: [Grip; 2]| grips == [Grip::Primary; 2];
        if let Some(touch) = gestures
            .touches
            .iter()
            .rfind(|it| is_dragging([it.from.grip, it.to.grip]))
        {
            let [right, up] = [0, 1].map(|i| touch.to.place()[i] - Fx::from(touch.anchor[i]));
            let length = right.hypot(up);
            if length >= SHORTEST_DRAG {
                // Up the picture is away from the camera, however it is tilted.
                let across = moment.world().camera().view.rows[0];
                let facing = Angle::atan2(across.z.to_num(), across.x.to_num());
                let turns = (facing + Angle::atan2(right, up)).turns;
                (strength, heading) = (length.min(Fx::ONE), turns.to_num::<Fx>() * 360);
            }
        }
        let weather = &mut *self.weather;
        weather.caption_ticks = weather.caption_ticks.saturating_sub(1);
        if gestures.presses(Buttons::CLEAR) {
            (weather.boost, weather.veer, weather.caption_ticks) =
                (Fx::ZERO, Fx::ZERO, CAPTION_TICKS);
        } else if [strength, heading] != now {
            weather.boost = strength.saturating_sub(state.dial(record.wind));
            weather.veer = heading.saturating_sub(state.dial(record.heading));
            weather.caption_ticks = CAPTION_TICKS;
        }
    }

    pub fn show(self, state: &State<'a>) -> Option<Shown<'a>> {
        let cartridge = &state.cartridge;
        let (sand, record) = (
            cartridge.single::<SandRecord>()?,
            cartridge.single::<DunesRecord>()?,
        );
        let [strength, heading] = self.wind(state, record);
        let mut land = Land::dunes(
            Field::new(self.dunes)?,
            sand.origin,
            sand.cell,
            record.reach,
            record.swell,
        );
        if let Some(field) = Field::new(self.ripples) {
            land = land.rippled(Ripples {
                field,
                bits: record.ripple_bits,
                depth: record.ripple_depth,
                toward: toward(heading),
            });
        }
        let caption = (self.weather.caption_ticks > 0).then(|| {
            let [percent, degrees] = [strength * 100, heading].map(|it| it.round().to_num::<u32>());
            let mut caption = Caption::new();
            write!(caption, "wind {percent}% toward {degrees}°")
                .ok()
                .map(|()| caption)
        });
        Some(Shown {
            land,
            changes: core::mem::take(&mut self.weather.changes),
            soil: cartridge.single()?,
            cache: self.rest,
            caption: caption.flatten(),
        })
    }
}

/// From degrees counted from -z, to an angle counted from +x.
fn toward(heading: Fx) -> Angle {
    Angle::from_turns(Factor::from_num(heading / 360)) - Angle::from_degrees(90)
}
