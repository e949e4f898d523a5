//! Discrete elements: equal spheres that push, rub and roll on each other, the ground and a body.
//!
//! Lengths are in 65,536ths of a diameter, time is in substeps and mass in elements. A contact's
//! stiffness is then 0.04 at every scale, and a force is the velocity that it adds.

use bytemuck::{Pod, Zeroable};

use super::Sandbox;
use super::contacts::Spring;
use super::triple::Triple;
use crate::math::Vec3;

pub(super) const DIAMETER: i32 = 1 << 16;
/// Any faster, and elements would pass through each other.
pub(super) const FASTEST: i32 = DIAMETER / 2;
/// Elements within 1.25 diameters may touch before partners are next sought.
pub(super) const NEAR: i32 = DIAMETER / 4 * 5;

/// The most later elements that one can touch.
pub(super) const PARTNERS: usize = 8;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Motion {
    pub velocity: Triple,
    /// The angular velocity times the radius.
    pub spin: Triple,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Element {
    pub position: Triple,
    pub motion: Motion,
    /// The sand that it stands for; 0 once it is gone.
    pub mass: u32,
    /// What it has touched in this step, as [`Self::GROUND`] and [`Self::OTHER`].
    pub touched: u16,
    /// How far it has gone since it last sought partners.
    pub travel: u16,
    /// Later elements, or 0 for none.
    pub partners: [u16; PARTNERS],
    /// With each of those, with the ground and with the body.
    pub springs: [Spring; PARTNERS + 2],
}

impl Element {
    pub const GROUND: u16 = 1;
    pub const OTHER: u16 = 2;

    /// Unless it has that one already, or no room.
    #[inline(always)]
    pub fn take_partner(&mut self, later: u16) {
        // All are compared at once, where a search would branch at each.
        if !self
            .partners
            .iter()
            .fold(false, |has, &it| has | (it == later))
            && let Some(free) = self.partners.iter_mut().find(|it| **it == 0)
        {
            *free = later;
        }
    }
}

/// A discrete element, as [`Sandbox::elements`] shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clod {
    /// Its centre, in cells.
    pub position: Vec3,
    /// In cells a step.
    pub velocity: Vec3,
    /// Its angular velocity times its radius, in cells a step.
    pub spin: Vec3,
    /// The sand that it stands for.
    pub mass: u32,
}

impl Sandbox<'_> {
    /// The elements that are alive.
    pub fn elements(&self) -> impl Iterator<Item = Clod> {
        let (bits, speed_bits) = (self.laws.element_bits, self.laws.speed_bits());
        let all = self.elements.iter().take(self.state.elements as usize);
        all.filter(|it| it.mass > 0).map(move |it| Clod {
            position: (it.position << bits).to_vec3(),
            velocity: (it.motion.velocity << speed_bits).to_vec3(),
            spin: (it.motion.spin << speed_bits).to_vec3(),
            mass: it.mass,
        })
    }

    /// Adds an element, and with it up to 2²⁰ of mass, if there is room. Says whether there was.
    pub fn add_element(&mut self, clod: &Clod) -> bool {
        let speed = |it: Vec3| (Triple::of(it) >> self.laws.speed_bits()).within(FASTEST);
        let element = Element {
            position: Triple::of(clod.position).within(1 << 27) >> self.laws.element_bits,
            motion: Motion {
                velocity: speed(clod.velocity),
                spin: speed(clod.spin),
            },
            mass: clod.mass.min(1 << 20),
            travel: u16::MAX,
            ..Element::zeroed()
        };
        let Some(slot) = self.elements.get_mut(self.state.elements as usize) else {
            return false;
        };
        *slot = element;
        self.state.elements += 1;
        true
    }
}
