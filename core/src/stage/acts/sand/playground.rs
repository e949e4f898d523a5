//! A sandbox with tools and materials to choose from.

use bytemuck::{Pod, Zeroable};

use super::demonstration;
use super::grip::{Grip, Hand, Site};
use super::{CAPTION_TICKS, Shown};
use crate::cartridge::sand::{BoxRecord, SandRecord, SoilRecord, ToolPart, ToolRecord};
use crate::cartridge::{Cartridge, Span};
use crate::geometry::Mesh;
use crate::math::{Affine, Angle, Direction, Factor, Fx, Vec3};
use crate::memory::Arena;
use crate::sand::draw::Land;
use crate::sand::{Field, Physics, Sandbox, Shape};
use crate::stage::acts::{Caption, Control, Moment};
use crate::stage::world::World;
use crate::stage::{self, Buttons, Preset};

const NOTCH: Angle = Angle::from_degrees(15);
/// A remote that is rolled by less than this, in 256ths of a turn, is level.
const STEADY_TWIST: i32 = 12;
/// Where the tools wait.
const OUT_OF_SIGHT: Affine = Affine::translation(Vec3::from_ints(0, -16_000, 0));

pub fn controls(cartridge: &Cartridge<'_>) -> &'static [(Control, &'static str)] {
    const ALL: &[(Control, &str)] = &[
        (Control::Press(Buttons::KIND), "next material"),
        (Control::Press(Buttons::CLEAR), "smooth the sand"),
        (Control::Drag, "dig, pour when full, stamp, roll or drop"),
        (Control::Wheel, "tip the tool"),
        (Control::Twist, "tip the tool"),
        (Control::Press(Buttons::TOOL), "next tool"),
    ];
    if cartridge.records::<ToolRecord>().is_empty() {
        &ALL[..1]
    } else {
        ALL
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Play {
    tool: u32,
    soil: u32,
    /// How long the demonstration has had this tool.
    shown_ticks: u32,
    is_touched: u32,
    caption_ticks: u32,
    /// How long the tool stays away.
    absent_ticks: u32,
    /// Who pointed last, and how their remote was rolled.
    player: u32,
    twist: i32,
    notches: Fx,
    hand: Hand,
    grip: Grip,
}

pub struct Playground<'a, 'c> {
    cartridge: Cartridge<'c>,
    sand: &'c SandRecord,
    record: &'c BoxRecord,
    play: &'a mut Play,
    sandbox: Sandbox<'a>,
    rest: &'a mut [u32],
}

impl<'a, 'c> Playground<'a, 'c> {
    /// What lasts, and what a tick needs.
    pub fn words(cartridge: &Cartridge<'_>) -> Option<[usize; 2]> {
        let capacity = cartridge.single::<BoxRecord>()?.capacity;
        Some([
            size_of::<Play>() / 4 + capacity.words(),
            capacity.scratch_words(),
        ])
    }

    fn open(
        state: &stage::State<'c>,
        memory: &'a mut [u32],
        scratch: &'a mut [u32],
    ) -> Option<Self> {
        let cartridge = &state.cartridge;
        let (record, mut arena) = (cartridge.single::<BoxRecord>()?, Arena(memory));
        let play: &mut Play = arena.take(1)?.first_mut()?;
        let physics = Physics {
            soil: cartridge
                .records::<SoilRecord>()
                .get(play.soil as usize)?
                .soil,
            contact: record.contact,
            gravity: record.gravity,
            element_bits: record.element_bits as u8,
            budget: record.budget,
            threads: state.settings.threads > 1,
        };
        Some(Self {
            cartridge: *cartridge,
            sand: cartridge.single()?,
            record,
            play,
            sandbox: Sandbox::open(
                &record.capacity,
                &physics,
                arena.take(record.capacity.words())?,
                scratch,
            )?,
            rest: arena.0,
        })
    }

    pub fn start(moment: &mut Moment<'_>, memory: &mut [u32]) -> Option<()> {
        let mut this = Playground::open(moment.state, memory, moment.scratch)?;
        this.play.hand.target = [this.site().side / 2; 2];
        this.smooth(moment.state.settings.seed, moment.driven);
        (this.play.is_touched, this.play.caption_ticks) =
            ((this.record.demonstrates == 0).into(), 0);
        this.work(moment.state, moment.driven).map(drop)
    }

    pub fn tick(moment: &mut Moment<'_>, memory: &mut [u32]) -> Option<()> {
        let Moment {
            state,
            gestures,
            driven,
            rumble,
            scratch,
        } = moment;
        let mut this = Playground::open(state, memory, scratch)?;
        this.play.caption_ticks = this.play.caption_ticks.saturating_sub(1);
        this.follow(gestures, World { state, driven });
        let [mut next_tool, mut next_soil, clear] =
            [Buttons::TOOL, Buttons::KIND, Buttons::CLEAR].map(|it| gestures.presses(it));
        let [tools, soils] = [
            this.tools().len(),
            state.cartridge.records::<SoilRecord>().len(),
        ]
        .map(|it| it.max(1) as u32);
        this.play.is_touched |= u32::from(next_tool || next_soil || clear);
        if this.demonstrate() {
            (next_tool, next_soil) = (true, this.play.tool + 1 == tools);
        }
        if next_tool {
            // What has been dropped stays where it lies, and can be buried.
            if !this.play.grip.has_fallen() {
                this.put_away(this.play.tool as usize, driven);
            }
            this.play.tool = (this.play.tool + 1) % tools;
            this.take_up();
        }
        if next_soil || clear {
            this.play.soil = (this.play.soil + u32::from(next_soil)) % soils;
            this.smooth(state.settings.seed, driven);
            // A board has enough to do in this frame with lighting all of the sand again.
            this.play.absent_ticks = 2 * u32::from(state.cartridge.preset() == Preset::Board);
        }
        if let Some(left) = this.play.absent_ticks.checked_sub(1) {
            this.play.absent_ticks = left;
            return None;
        }
        let is_felt = this.work(state, driven)? && this.play.is_touched != 0;
        *rumble.get_mut(this.play.player as usize)? |= is_felt;
        Some(())
    }

    fn tools(&self) -> &'c [ToolRecord] {
        self.cartridge.records()
    }

    fn soil(&self) -> Option<&'c SoilRecord> {
        self.cartridge.records().get(self.play.soil as usize)
    }

    fn site(&self) -> Site {
        let side = Fx::from_num(self.sandbox.ground().side());
        Site {
            side,
            level: self.record.level.clamp(Fx::ZERO, Fx::ONE * 127),
            coarseness: 0,
            is_skipped: false,
        }
    }

    fn smooth(&mut self, seed: u32, driven: &mut [Affine]) {
        let bed = self.soil().and_then(|it| self.cartridge.array(it.bed));
        if let Some(first) = bed.and_then(Field::new) {
            let step = (i32::from(first.side()) << 8) / i32::from(self.sandbox.ground().side());
            self.sandbox.fill(seed, |[x, z]| match step {
                256 => first.at([x, z]),
                _ => first.between([x * step, z * step]),
            } as i16);
        }
        (0..self.tools().len()).for_each(|tool| self.put_away(tool, driven));
        self.take_up();
    }

    fn put_away(&self, tool: usize, driven: &mut [Affine]) {
        if let Some(matrix) = self
            .tools()
            .get(tool)
            .and_then(|it| driven.get_mut(it.driver as usize))
        {
            *matrix = OUT_OF_SIGHT;
        }
    }

    fn take_up(&mut self) {
        self.sandbox.remove_tool();
        let play = &mut *self.play;
        (play.grip, play.notches) = (Grip::zeroed(), Fx::ZERO);
        (play.shown_ticks, play.caption_ticks) = (0, CAPTION_TICKS);
    }

    /// Moves the hand as the players do.
    fn follow(&mut self, gestures: &stage::hands::Gestures, world: World<'_>) {
        let (level, play) = (self.site().level, &mut *self.play);
        let is_press = gestures.touches.iter().any(|it| it.is_press());
        play.hand.has_pressed = is_press.into();
        if play.is_touched == 0 && (is_press || gestures.wheel != 0) {
            (play.is_touched, play.hand.is_down, play.caption_ticks) = (1, 0, CAPTION_TICKS);
        }
        // Whoever holds the tool down keeps it.
        let is_held = play.hand.is_down != 0 && play.is_touched != 0;
        let presser = gestures
            .touches
            .iter()
            .find(|it| it.is_press())
            .filter(|_| !is_held);
        play.player = presser.map_or(play.player, |it| it.to.player.into());
        let is_free = !is_held && !is_press;
        let touch = gestures
            .touches
            .iter()
            .rfind(|it| is_free || u32::from(it.to.player) == play.player);
        if let Some(touch) = touch.filter(|_| play.is_touched != 0) {
            (play.player, play.twist) = (touch.to.player.into(), touch.to.twist.into());
            play.hand.is_down = (touch.to.grip == stage::Grip::Primary).into();
            let (origin, cell) = (self.sand.origin, self.sand.cell.max(Fx::DELTA));
            let ray = world.ray(touch.to.place());
            if let Some(distance) = ray.to_plane(origin + Vec3::Y * level * cell, Direction::Y) {
                let point = ray.at(distance) - origin;
                play.hand.target = [point.x, point.z].map(|it| it.saturating_div(cell));
            }
        }
        play.notches = (play.notches + Fx::from(gestures.wheel)).clamp(Fx::ZERO, Fx::ONE * 10);
        let twist = (play.twist.abs() - STEADY_TWIST).max(0);
        play.hand.tip =
            (NOTCH * play.notches).max(Angle::from_turns(Factor::from_bits(twist * (3 << 15))));
    }

    /// Moves the hand by itself, if it is to. Says whether it is done with this tool.
    fn demonstrate(&mut self) -> bool {
        let tool = self.tools().get(self.play.tool as usize);
        let Some(tool) = tool.filter(|_| self.play.is_touched == 0) else {
            return false;
        };
        let hand = demonstration::hand(tool.kind, self.play.shown_ticks, self.site().side);
        self.play.shown_ticks += 1;
        self.play.hand = hand.unwrap_or(Hand {
            is_down: 0,
            ..self.play.hand
        });
        hand.is_none()
    }

    /// Moves the tool and steps the sand. Says whether the two met.
    fn work(&mut self, state: &stage::State<'_>, driven: &mut [Affine]) -> Option<bool> {
        let mut site = self.site();
        site.is_skipped = self.cartridge.preset() == Preset::Board && state.ticks % 2 == 1;
        let Some(tool) = self.tools().get(self.play.tool as usize) else {
            site.step(&mut self.sandbox);
            return None;
        };
        if self.play.shown_ticks == 0 {
            self.demonstrate();
        }
        let (cartridge, all) = (
            self.cartridge,
            self.cartridge.array::<ToolPart>(tool.parts)?,
        );
        let parts = |index: usize| {
            let part = all.get(index)?;
            let exponent = part.exponent.clamp(-30, 15) as i8;
            Some((
                Mesh {
                    exponent,
                    ..cartridge.mesh(part.mesh)?
                },
                part.transform,
            ))
        };
        let shape = Shape {
            parts: &parts,
            radius: tool.radius,
        };
        let sand = self.sand;
        let in_world = |position: Vec3| sand.origin + position * sand.cell;
        if matches!(tool.kind, ToolRecord::STAMP | ToolRecord::ROLL) {
            let distance =
                World { state, driven }.camera().view * in_world(self.sandbox.tool_position());
            let times = distance
                .z
                .saturating_neg()
                .saturating_div(self.record.coarse_from.max(Fx::DELTA));
            site.coarseness = times
                .saturating_to_num::<u32>()
                .checked_ilog2()
                .map_or(0, |it| it.min(2) as u8 + 1);
        }
        let (mut matrix, has_met) =
            self.play
                .grip
                .work(&self.play.hand, tool, &shape, &site, &mut self.sandbox);
        matrix.translation = in_world(matrix.translation);
        *driven.get_mut(tool.driver as usize)? = matrix * Affine::translation(-tool.pivot);
        Some(has_met)
    }
}

impl<'a> Playground<'a, 'a> {
    pub fn show(state: &stage::State<'a>, memory: &'a mut [u32]) -> Option<Shown<'a>> {
        let mut this = Self::open(state, memory, &mut [])?;
        let (cartridge, soil) = (&state.cartridge, this.soil()?);
        let name = |span: Span| str::from_utf8(cartridge.array(span)?).ok();
        let tool = this
            .tools()
            .get(this.play.tool as usize)
            .and_then(|it| name(it.name));
        let mut caption = Caption::new();
        for part in tool
            .into_iter()
            .flat_map(|it| [it, " in "])
            .chain(name(soil.name))
        {
            // The packer keeps names short enough.
            caption.push_str(part).ok();
        }
        Some(Shown {
            changes: this.sandbox.take_changes(),
            land: Land::sandbox(this.sandbox, this.sand.origin, this.sand.cell),
            soil,
            cache: this.rest,
            caption: (this.play.caption_ticks > 0).then_some(caption),
        })
    }
}
