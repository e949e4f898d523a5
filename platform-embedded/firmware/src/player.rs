//! The loop: input, some ticks, one frame, a rest.

use core::mem;

use halation_board::{Chip, Key, Pin, Setup, Start, ring_bytes};
use halation_core::image::{Rgb565Swapped, Size};
use halation_core::stage::{Control, Effects, Input, Recording, Settings, Stage};

use crate::controls::{Command, Controls, Held};
use crate::library::{Library, OWN, Trouble};
use crate::menu::{Action, Items, Menu};
use crate::nunchuk::Socket;
use crate::pace::{Pace, TICKS_PER_SECOND};
use crate::show::{Cost, Opened, Show, controls_of};
use crate::text::{Band, Text};
use crate::{Hardware, LINE_WORDS, Sender, Wire, panel, test_card};

/// The band for what is drawn without a stage.
const CARD_ROWS: u16 = 8;

/// Plays for ever. `flash` and `pool` are as long as the chip's [`Chip::memory`] says.
pub fn run<'a, W: Wire>(
    chip: Chip,
    (flash, setup): (&'a [u8], &'a Setup),
    mut hardware: impl Hardware,
    (mut wire, sender): (W, &Sender<'a, W>),
    pool: &'a mut [u32],
) -> ! {
    let Setup { wiring, start, .. } = setup;
    // First, so that the pins have risen by the time that they are read.
    for key in wiring.keys.into_iter().filter(|&it| it != Pin::NONE) {
        hardware.pull_up(key);
    }
    let woken = panel::wake(&mut hardware, &mut wire, wiring);
    let panel = woken.and(Size::new(wiring.size[0], wiring.size[1]));
    let panel = panel.expect("the packer has checked the panel's size");
    let (ring, arena) = pool.split_at_mut(ring_bytes(wiring.size) / 4);
    let (width, height, hertz) = (panel.width(), panel.height(), wire.hertz());
    defmt::info!(
        "{=str}: {}x{} panel at {} Hz",
        chip.name(),
        width,
        height,
        hertz
    );
    sender.connect(wire, panel, ring);

    let has_dpad = wiring.keys[Key::Left as usize] != Pin::NONE;
    let mut player = Player {
        hardware,
        sender,
        library: Library {
            flash,
            setup,
            memory: chip.memory(),
        },
        panel,
        pace: Pace::new(start.pace, panel, hertz),
        socket: Socket::default(),
        held: Held::default(),
        controls: Controls::new(has_dpad),
        menu: None,
        notice: ("", 0),
        shows_statistics: false,
        shows_test_card: start.test_card != 0,
        cost: Cost::default(),
        frames: 0,
    };
    let mut scene = OWN;
    if player.library.is_missing(OWN) && !player.library.is_missing(OWN + 1) {
        defmt::info!("there is no cartridge, so a built-in scene plays");
        let notice = "No cartridge, so this is a built-in scene. Hold X for the menu.";
        (scene, player.notice) = (OWN + 1, (notice, 4 * TICKS_PER_SECOND));
    }
    let mut start = *start;
    loop {
        scene = player.play(scene, arena, &start);
        (start.tick, start.recording) = Default::default();
    }
}

struct Player<'a, 's, H, W> {
    hardware: H,
    sender: &'s Sender<'a, W>,
    library: Library<'a>,
    panel: Size,
    pace: Pace,
    socket: Socket,
    held: Held,
    controls: Controls,
    menu: Option<Menu>,
    /// A message, and for how many more ticks it shows.
    notice: (&'static str, u32),
    shows_statistics: bool,
    shows_test_card: bool,
    cost: Cost,
    frames: u32,
}

// The steps of a frame are not inlined, or their locals would all lie under the renderer's.
impl<'a, H: Hardware, W: Wire> Player<'a, '_, H, W> {
    /// Plays one scene, or says why not, until another is chosen.
    fn play(&mut self, scene: usize, arena: &mut [u32], start: &Start) -> usize {
        let mut show = self.open(scene, arena, start);
        let name = self.library.names().nth(scene).unwrap_or_default();
        match &show {
            Ok(show) => {
                let (used, all) = (show.used_bytes(), show.arena_bytes);
                defmt::info!("{=str}: uses {} of the arena's {} bytes", name, used, all);
            }
            Err(trouble) => defmt::warn!("{=str} cannot be played: {}", name, trouble),
        }
        let recording = Recording::new(start.recording.of(self.library.flash)).ok();
        let mut recorded = recording.map(|it| it.inputs());
        let (mut ticks, mut is_first) = (start.tick, true);
        loop {
            let began = self.hardware.micros();
            let mut recorded = || recorded.as_mut()?.next();
            if let Some(scene) = self.advance(&mut show, ticks, &mut recorded) {
                return scene;
            }
            self.draw(&mut show);
            self.rest(began, mem::take(&mut is_first));
            ticks = self.pace.ticks();
        }
    }

    #[inline(never)]
    fn open<'m>(&self, scene: usize, arena: &'m mut [u32], start: &Start) -> Opened<'a, 'm> {
        let (cartridge, arena_bytes) = (self.library.open(scene)?, size_of_val(arena));
        let settings = Settings {
            seed: start.seed,
            plain: start.plain != 0,
            ..Settings::panel(&cartridge, self.panel)
        };
        let settings = settings.within(&cartridge, arena_bytes);
        let stage = settings.and_then(|settings| Stage::new(cartridge, settings, arena));
        Ok(Show {
            cartridge,
            stage: stage.map_err(Trouble::Stage)?,
            arena_bytes,
        })
    }

    /// Reads the controls and plays some ticks, unless a scene is chosen.
    #[inline(never)]
    fn advance(
        &mut self,
        show: &mut Opened<'_, '_>,
        ticks: u32,
        recorded: &mut dyn FnMut() -> Option<Input>,
    ) -> Option<usize> {
        let action = self.listen(show);
        let mut live = match self.menu {
            Some(_) => Input::default(),
            None => self.controls.input(),
        };
        match (action, &mut *show) {
            (Some(Action::Play(scene)), _) => {
                (self.menu, self.shows_test_card, self.notice.1) = (None, false, 0);
                return Some(scene);
            }
            (Some(Action::TestCard), _) => {
                (self.menu, self.shows_test_card) = (None, !self.shows_test_card);
            }
            (Some(Action::Statistics), _) => {
                (self.menu, self.shows_statistics) = (None, !self.shows_statistics);
            }
            (Some(Action::Press(buttons)), _) => live.buttons = buttons,
            (Some(Action::Wheel(notches)), _) => live.zoom = notches.into(),
            (Some(Action::Switch(effect)), Ok(show)) => {
                let refusal = ("Not enough RAM", TICKS_PER_SECOND);
                self.notice = show.switch(effect).map_or(refusal, |()| ("", 0));
            }
            _ => {}
        }
        if let (Ok(show), false) = (show, self.shows_test_card) {
            for _ in 0..ticks {
                show.stage.tick(recorded().as_ref().unwrap_or(&live));
                live.zoom = Default::default();
            }
        }
        None
    }

    #[inline(never)]
    fn listen(&mut self, show: &Opened<'_, '_>) -> Option<Action> {
        let is_down = |pin| pin != Pin::NONE && self.hardware.is_low(pin);
        self.held = Held {
            keys: self.library.setup.wiring.keys.map(is_down),
            nunchuk: self.socket.poll(&mut self.hardware).unwrap_or_default(),
        };
        let has_cursor = controls_of(show).any(|it| it.0 == Control::Drag);
        let (ticks, is_in_menu) = (self.pace.ticks(), self.menu.is_some());
        self.notice.1 = self.notice.1.saturating_sub(ticks);
        match (self.controls).update(&self.held, ticks, is_in_menu, has_cursor)? {
            Command::Menu => (self.menu, self.notice.1) = (self.menu.xor(Some(Menu::default())), 0),
            Command::Statistics => return Some(Action::Statistics),
            Command::Announce(notice) => self.notice = (notice, TICKS_PER_SECOND),
            command => {
                let items = self.items(self.menu?, show);
                return self.menu.as_mut()?.obey(command, &items);
            }
        }
        None
    }

    fn items(&self, menu: Menu, show: &Opened<'_, '_>) -> Items<'a> {
        menu.page.items(self.library.names(), controls_of(show))
    }

    #[inline(never)]
    fn draw(&mut self, show: &mut Opened<'_, '_>) {
        let text = self.compose(show);
        let send = |mut band: Band<'_>| {
            text.draw(&mut band);
            self.sender.send(band.pixels(), band.frame_size().width());
        };
        match show {
            Ok(show) if !self.shows_test_card => {
                let drawn = show.stage.render_bands::<Rgb565Swapped>(send);
                // It fails only if the arena shrinks.
                self.cost.statistics = drawn.unwrap_or_default();
            }
            _ => self.draw_card(&send),
        }
    }

    /// The test card, or a plain background.
    #[inline(never)]
    fn draw_card(&self, send: &dyn Fn(Band<'_>)) {
        let mut words = [0_u32; LINE_WORDS * CARD_ROWS as usize];
        let pixels: &mut [u16] = bytemuck::cast_slice_mut(&mut words);
        let pixels = &mut pixels[..usize::from(CARD_ROWS * self.panel.width())];
        for top in (0..self.panel.height()).step_by(CARD_ROWS.into()) {
            pixels.fill(0);
            if let Ok(mut band) = Band::new(self.panel, top, pixels) {
                if self.shows_test_card {
                    test_card::draw(&mut band, &self.held);
                }
                send(band);
            }
        }
    }

    /// Whatever is to be written over this frame.
    #[inline(never)]
    fn compose(&self, show: &Opened<'_, '_>) -> Text {
        let settings = show.as_ref().ok().map(|it| it.stage.settings());
        let shown = settings.filter(|_| !self.shows_test_card);
        let mut text = Text::new(shown.map_or(self.panel, |it| it.size));
        if self.notice.1 > 0 && !self.shows_test_card {
            text.paragraph(format_args!("{}", self.notice.0));
        }
        match (self.menu, show) {
            (Some(menu), _) => {
                let effects = settings.map_or(Effects::NONE, |it| it.effects);
                menu.write(&mut text, &self.items(menu, show), effects);
            }
            _ if self.shows_test_card => {}
            (None, Err(trouble)) => {
                text.line(format_args!("Cannot play"), true);
                text.paragraph(format_args!("{trouble}"));
                text.line(format_args!(""), false);
                text.paragraph(format_args!("Hold X for the menu."));
            }
            (None, Ok(show)) if self.shows_statistics => self.cost.write(&mut text, show),
            (None, Ok(_)) => {}
        }
        text
    }

    /// A scene's first frame says nothing about the pace: it may follow many ticks, or none.
    fn rest(&mut self, began: u32, is_first: bool) {
        let backlight = self.library.setup.wiring.backlight;
        // By now the first frame has replaced the noise that a panel wakes up with.
        if self.frames == 1 && backlight != Pin::NONE {
            self.hardware.drive(backlight, true);
        }
        let work_micros = self.hardware.micros().wrapping_sub(began);
        let rest_micros = if is_first {
            0
        } else {
            self.pace.rest_after(work_micros)
        };
        (self.cost.work_micros, self.cost.rest_micros) = (work_micros, rest_micros);
        if self.frames % 32 == 1 {
            self.cost.log();
        }
        self.frames = self.frames.wrapping_add(1);
        self.hardware.rest(rest_micros);
    }
}
