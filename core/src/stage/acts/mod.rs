//! The subjects that a scene may have beside its meshes. A new one implements [`Act`] and takes a
//! line in `cast!`.

mod act;
mod characters;
mod lightning;
mod sand;
mod shadows;
mod sky;
mod whiteboard;

pub use act::Control;
pub(super) use act::{Act, Caption, Moment, Needs, Phase};
pub(super) use characters::Posed;
pub use whiteboard::Artwork;

use super::Settings;
use super::arena::{Arena, Layout};
use super::band::Band;
use super::lens::Kit;
use super::orbit::Claims;
use super::scenery::{Rig, Scenery};
use super::world::World;
use crate::cartridge::Cartridge;
use crate::math::Affine;

/// The lasting memory of each act that the cartridge has.
pub(super) struct Memory<'a>([Option<&'a mut [u32]>; ACTS]);

/// An act's functions that need no frame.
struct Part {
    needs: fn(&Cartridge<'_>, &Settings, u16) -> Option<Needs>,
    controls: fn(&Cartridge<'_>) -> &'static [(Control, &'static str)],
    start: fn(&mut Moment<'_>, &mut [u32]),
    tick: fn(&mut Moment<'_>, &mut [u32]),
    light: fn(World<'_>, &[u32], &mut Rig),
}

macro_rules! cast {
    ($($module:ident::$act:ident,)+) => {
        const ACTS: usize = [$(stringify!($act)),+].len();
        static PARTS: [Part; ACTS] = [$(Part {
            needs: $module::$act::needs,
            controls: $module::$act::controls,
            start: $module::$act::start,
            tick: $module::$act::tick,
            light: $module::$act::light,
        }),+];

        impl<'a> Memory<'a> {
            /// One act's, by its type's name.
            fn of(self, name: &str) -> Option<&'a mut [u32]> {
                let names = [$(stringify!($act)),+];
                self.0.into_iter().zip(names).find(|(_, it)| *it == name)?.0
            }
        }

        /// The acts that show in one frame.
        pub(super) struct Cast<'a> {
            $($module: Option<$module::$act<'a>>,)+
        }

        impl<'a> Cast<'a> {
            pub fn show(scenery: &Scenery<'a>, memory: Memory<'a>, arena: &mut Arena<'a>) -> Self {
                let [$($module),+] = memory.0;
                Self {
                    $($module: $module.and_then(|memory| show(scenery, memory, arena)),)+
                }
            }

            pub fn draw(&self, phase: Phase, band: &mut Band<'_>) {
                $(if let Some(act) = &self.$module {
                    draw(act, phase, band);
                })+
            }

            pub fn hides_backdrop(&self) -> bool {
                $(self.$module.as_ref().is_some_and(Act::hides_backdrop))||+
            }

            pub fn caption(&self) -> Option<Caption> {
                None$(.or_else(|| self.$module.as_ref()?.caption()))+
            }
        }
    };
}

// These two are out of line, or every act's locals would be on the stack at once.
#[inline(never)]
fn show<'a, A: Act<'a>>(
    scenery: &Scenery<'a>,
    memory: &'a mut [u32],
    arena: &mut Arena<'a>,
) -> Option<A> {
    A::show(scenery, memory, arena)
}

#[inline(never)]
fn draw<'a>(act: &impl Act<'a>, phase: Phase, band: &mut Band<'_>) {
    act.draw(phase, band);
}

// They tick, light and draw in this order.
cast! {
    characters::Characters,
    sand::Sand,
    sky::Sky,
    lightning::Lightning,
    shadows::Shadows,
    whiteboard::Whiteboard,
}

/// They come first, so that the others find what their bones carry in its place.
const CHARACTERS: usize = 0;

impl Memory<'_> {
    /// Poses the skins, if the cartridge has any.
    pub fn pose<'a>(&self, world: &mut World<'a>, arena: &mut Arena<'a>) -> Option<Posed<'a>> {
        match &self.0[CHARACTERS] {
            Some(memory) => Posed::new(world, memory, arena),
            None => Some(Posed::default()),
        }
    }
}

/// What a cartridge needs at some settings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// See [`Cartridge::places`].
    pub places: usize,
    /// The lens's effects that the cartridge has.
    pub lens: Kit,
    /// Of all acts together.
    pub needs: Needs,
    pub claims: Claims,
    driven: usize,
    lasting: [Option<usize>; ACTS],
}

impl Plan {
    /// For a scene without acts, whose lens has only bloom.
    pub const fn of_places(places: usize) -> Self {
        Self {
            places,
            lens: Kit::BLOOM,
            needs: Needs {
                lasting: 0,
                frame: 0,
                spare: 0,
            },
            claims: Claims {
                drag: false,
                click: false,
                wheel: false,
            },
            driven: 0,
            lasting: [None; ACTS],
        }
    }

    pub fn new(cartridge: &Cartridge<'_>, settings: &Settings) -> Self {
        let mut plan = Self::of_places(cartridge.places());
        plan.lens = Kit::of(cartridge, settings);
        plan.driven = cartridge.drivers();
        plan.needs.lasting = plan.driven * size_of::<Affine>() / 4;
        for (part, lasting) in PARTS.iter().zip(&mut plan.lasting) {
            if let Some(needs) = (part.needs)(cartridge, settings, Layout::band_rows(settings)) {
                *lasting = Some(needs.lasting);
                plan.needs.lasting = plan.needs.lasting.saturating_add(needs.lasting);
                plan.needs.frame = plan.needs.frame.saturating_add(needs.frame);
                plan.needs.spare = plan.needs.spare.max(needs.spare);
            }
        }
        let takes = |control| plan.controls(cartridge).any(|(it, _)| it == control);
        let drags = plan.controls(cartridge).filter(|it| it.0 == Control::Drag);
        // Characters leave clicks to the lens.
        let sharing = (PARTS[CHARACTERS].controls)(cartridge).iter();
        plan.claims = Claims {
            drag: takes(Control::Drag),
            click: drags.count() > sharing.filter(|it| it.0 == Control::Drag).count(),
            wheel: takes(Control::Wheel),
        };
        plan
    }

    pub const fn has_acts(&self) -> bool {
        let mut act = 0;
        while act < ACTS && self.lasting[act].is_none() {
            act += 1;
        }
        act < ACTS
    }

    pub fn controls(
        &self,
        cartridge: &Cartridge<'_>,
    ) -> impl Iterator<Item = (Control, &'static str)> {
        let present = PARTS
            .iter()
            .zip(&self.lasting)
            .filter(|(_, it)| it.is_some());
        present
            .flat_map(|(part, _)| (part.controls)(cartridge))
            .copied()
    }

    /// Takes what lasts from the arena's start: the driven nodes' matrices, and the acts' memory.
    pub fn share_out<'a>(&self, arena: &mut Arena<'a>) -> Option<(&'a mut [Affine], Memory<'a>)> {
        let mut lasting = Arena(arena.take(self.needs.lasting)?);
        let driven = lasting.take(self.driven)?;
        Some((
            driven,
            Memory(self.lasting.map(|words| lasting.take(words?))),
        ))
    }
}

pub(super) fn start(moment: &mut Moment<'_>, memory: Memory<'_>) {
    moment.driven.fill(Affine::IDENTITY);
    for (part, memory) in PARTS.iter().zip(memory.0) {
        if let Some(memory) = memory {
            memory.fill(0);
            (part.start)(moment, memory);
        }
    }
}

pub(super) fn tick(moment: &mut Moment<'_>, memory: Memory<'_>) {
    for (part, memory) in PARTS.iter().zip(memory.0) {
        if let Some(memory) = memory {
            (part.tick)(moment, memory);
        }
    }
}

pub(super) fn light(world: World<'_>, memory: &Memory<'_>, rig: &mut Rig) {
    for (part, memory) in PARTS.iter().zip(&memory.0) {
        if let Some(memory) = memory {
            (part.light)(world, memory, rig);
        }
    }
}
