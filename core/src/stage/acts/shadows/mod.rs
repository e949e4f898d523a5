//! Shadows on the stage.

use super::{Act, Needs, Phase};
use crate::cartridge::Cartridge;
use crate::stage::Settings;
use crate::stage::arena::Arena;
use crate::stage::band::Band;
use crate::stage::scenery::Scenery;

pub(in crate::stage) struct Shadows<'a>(core::marker::PhantomData<&'a ()>);

impl<'a> Act<'a> for Shadows<'a> {
    fn needs(_: &Cartridge<'_>, _: &Settings, _: u16) -> Option<Needs> {
        None
    }

    fn show(_: &Scenery<'a>, _: &'a mut [u32], _: &mut Arena<'a>) -> Option<Self> {
        None
    }

    fn draw(&self, _: Phase, _: &mut Band<'_>) {}
}
