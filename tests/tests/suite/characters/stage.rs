//! Characters in play, judged by their pictures.

use halation_core::cartridge::Cartridge;
use halation_core::image::Size;
use halation_core::math::Fx;
use halation_core::stage::{Buttons, Effects, Grip, Input, Pointer, Preset};

use super::{SIDE, Show, column, folder, middle, pack, places, post, save};

const CENTRE: f64 = (SIDE as f64 - 1.0) / 2.0;
const CHARACTER: &str = "[[character]]\nobject = 'it'\n";
const STILL: &str = "[[character]]\nobject = 'it'\nclip = 'rest'\n";

impl Show<'_> {
    fn press(&mut self, buttons: Buttons) -> &mut Self {
        let mut input = Input::default();
        input.buttons = buttons;
        self.0.tick(&input);
        self
    }

    /// Holds the pointer down through some pixels, one a tick, and lets go.
    fn drag(&mut self, pixels: &[[i32; 2]]) -> &mut Self {
        let held = pixels.iter().map(|it| (it, Grip::Primary));
        for (pixel, grip) in held.chain(pixels.last().map(|it| (it, Grip::Hover))) {
            let (mut input, size) = (Input::default(), Size::new(SIDE, SIDE).unwrap());
            input.push(Pointer::at(
                pixel.map(Fx::from_num),
                size,
                self.0.aspect(),
                grip,
            ));
            self.0.tick(&input);
        }
        self
    }
}

#[test]
fn a_bare_model_plays_its_first_clip_and_the_user_takes_the_next() {
    let packed = halation_packer::pack(folder().join(save(&post())), Preset::Desktop).unwrap();
    assert_eq!(packed.warnings, [""; 0]);
    let mut show = Show::new(packed.cartridge());
    let settings = halation_core::stage::Settings {
        plain: true,
        ..*show.0.settings()
    };
    show.0.set_settings(settings).unwrap();
    let top = |frame: Vec<u32>| places(&frame, |it| frame[it] != 0)[0][1];
    let upright = top(show.frame());
    assert!(top(show.wait(100).frame()) > upright + 10.0);
    assert!(top(show.press(Buttons::KIND).wait(100).frame()) < upright + 6.0);
}

#[test]
fn cues_cross_fade_and_repeat() {
    let cues = format!("{CHARACTER}play = [[0, 'rest'], [1, 'clip1']]\nfade = 0.5\nperiod = 2");
    let packed = pack(&save(&post()), &cues, Preset::Desktop).unwrap();
    let mut show = Show::new(packed.cartridge());
    let [start, half, end, again] = [60, 15, 15, 60].map(|ticks| column(&show.wait(ticks).frame()));
    assert!(
        (start - CENTRE).abs() < 0.6 && end < start - 25.0,
        "{start} {end}"
    );
    assert!((half - start.midpoint(end)).abs() < 1.0, "{half}");
    assert_eq!(again, start);
}

#[test]
fn a_keyframed_influence_goes_from_motion_to_physics() {
    let limp = format!(
        "{CHARACTER}once = ['clip0']\n[[character.chain]]\nbones = ['bone2']\nstiffness = 0\n\
         motion = {{ keys = [[3, 1], [4, 0]], repeat = 'once' }}"
    );
    let packed = pack(&save(&post()), &limp, Preset::Desktop).unwrap();
    let mut show = Show::new(packed.cartridge());
    let acted = column(&show.wait(150).without(Effects::PHYSICS));
    assert!(acted > CENTRE + 5.0 && (column(&show.frame()) - acted).abs() < 0.05);
    assert!(
        (column(&show.wait(600).frame()) - CENTRE).abs() < 1.0,
        "it hangs straight down"
    );
    assert_eq!(column(&show.without(Effects::PHYSICS)), acted);
}

#[test]
fn turning_physics_off_leaves_the_state_alone() {
    let packed = pack(
        "figure",
        &format!("{CHARACTER}wind = [4, 0, 0]"),
        Preset::Board,
    )
    .unwrap();
    let [mut plain, mut toggled] = [(); 2].map(|()| Show::new(packed.cartridge()));
    let on = *toggled.0.settings();
    let effects = on.effects.without(Effects::PHYSICS);
    toggled
        .0
        .set_settings(halation_core::stage::Settings { effects, ..on })
        .unwrap();
    assert!(column(&plain.wait(100).frame()) > column(&toggled.wait(100).frame()) + 0.5);
    toggled.0.set_settings(on).unwrap();
    assert!(plain.wait(5).frame() == toggled.wait(5).frame());
}

#[test]
fn a_settled_figure_stands_quite_still() {
    for preset in [Preset::Board, Preset::Desktop] {
        let packed = pack("figure", STILL, preset).unwrap();
        let mut show = Show::new(packed.cartridge());
        show.drag(&[[40, 45], [44, 45], [50, 45]]).wait(900);
        // Ticks use the same scratch memory alike, so the whole arena comes to rest but for clocks.
        let before = show.0.arena_mut().clone();
        let after = show.wait(7).0.arena_mut();
        let changed = before.iter().zip(after).filter(|(a, b)| a != b).count();
        assert_eq!(changed, 2, "only the mixer's two clocks run at {preset:?}");
    }
}

#[test]
fn a_push_lands_where_it_hits() {
    let packed = pack("figure", STILL, Preset::Desktop).unwrap();
    let mut show = Show::new(packed.cartridge());
    let before = show.wait(300).frame();
    let shift = |row: i32| {
        let mut pushed = Show(show.0.clone());
        let after = pushed
            .drag(&[[45, row], [48, row], [51, row]])
            .wait(3)
            .frame();
        let rows =
            |frame: &[u32], top: usize| column(&frame[top * SIDE as usize..][..6 * SIDE as usize]);
        [21, 40].map(|top| rows(&after, top) - rows(&before, top))
    };
    let ([head, waist], [later_head, stomach]) = (shift(22), shift(42));
    assert!(head > 1.0 && head > 2.0 * waist.abs(), "{head} {waist}");
    assert!(
        stomach > 0.3 && later_head < stomach,
        "{later_head} {stomach}"
    );
}

#[test]
fn a_drag_beside_her_blows_and_a_click_still_focuses() {
    let behind = "[[object]]\nshape = 'cube'\nposition = [2.5, 3, -8]\nscale = 0.3\n";
    let text = format!("{behind}{STILL}[dof]\nf_number = 0.7\nunit = 0.2");
    let packed = pack("figure", &text, Preset::Board).unwrap();
    let mut show = Show::new(packed.cartridge());
    let before = show.wait(400).frame();
    let path = Vec::from_iter((0..12).map(|it| [90 - 7 * it, 93]));
    let blown = Show(show.0.clone()).drag(&path).wait(12).frame();
    let legs = |frame: &[u32]| column(&frame[55 * SIDE as usize..]);
    assert!(legs(&blown) < legs(&before) - 1.0);
    let focused = show.drag(&[[79, 22]]).wait(120).frame();
    let lit = |frame: &[u32]| places(frame, |it| frame[it] != 0 && it % 96 > 66).len();
    assert!(lit(&focused) < lit(&before), "the cube's blur has gone");
}

#[test]
fn volumes_and_blobs_follow_the_pose() {
    let scene = "[[object]]\nshape = 'plane'\nscale = 3\n[[light]]\ntoward = [0, 1, 0.01]\n";
    let blobs = "blobs = { bones = ['bone2', 'bone3'], radius = 0.3 }\n[shadows]\ncasters = []";
    for shadows in ["[shadows]\ncasters = ['it']\nself_shadow = false", blobs] {
        let text = format!("{scene}{CHARACTER}{shadows}");
        let packed = pack(&save(&post()), &text, Preset::Desktop).unwrap();
        let mut show = Show::new(packed.cartridge());
        let (shaded, bare) = (show.wait(95).frame(), show.without(Effects::SHADOWS));
        let [column, _] = middle(&places(&bare, |it| it > 76 * 96 && shaded[it] != bare[it]));
        assert!(
            (CENTRE + 10.0..CENTRE + 26.0).contains(&column),
            "{shadows}: {column}"
        );
    }
}

#[test]
fn a_bone_carries_an_object() {
    let ball = "[material.red]\ncolor = [1, 0, 0]\n[[object]]\nname = 'ball'\nshape = 'sphere'\nmaterial = 'red'\nscale = 0.1\nposition = [0, 0.6, 0]\n";
    let text = format!("{ball}{CHARACTER}carry.ball = 'bone3'");
    let packed = pack(&save(&post()), &text, Preset::Desktop).unwrap();
    let frame = Show::new(packed.cartridge()).wait(94).frame();
    let [x, y] = middle(&places(&frame, |it| {
        frame[it] != 0 && frame[it] & 0xffff == 0
    }));
    // A quarter turn puts it 1 to the right and 0.1 below the target, at 37 pixels to the unit.
    assert!(
        (x - CENTRE - 37.0).abs() < 1.5 && (y - CENTRE - 3.7).abs() < 1.5,
        "{x} {y}"
    );
}

#[test]
fn the_debug_view_comes_and_goes() {
    let packed = pack("figure", STILL, Preset::Board).unwrap();
    let mut show = Show::new(packed.cartridge());
    let green =
        |frame: Vec<u32>| places(&frame, |it| frame[it] >> 8 & 255 > 100 + (frame[it] >> 16)).len();
    assert_eq!(green(show.frame()), 0);
    assert!(green(show.press(Buttons::DEBUG).frame()) > 100);
    assert_eq!(green(show.wait(1).press(Buttons::DEBUG).frame()), 0);
}

#[test]
fn she_keeps_her_shape_through_ten_minutes_of_teleports() {
    let leaps = "transform = [{ spin = 200 }, { translate = { ease = 'step', keys = \
        [[0, [0, 0, 0]], [1, [0.6, 0, 0]], [1.5, [7000, -300, 0]], [2, [0, 0, -9]], [3, [0, 0, 0]]] } }]";
    let text = format!("{leaps}\n{CHARACTER}clip = 'walk'\nwind = [3, 0, 0]");
    let packed = pack("figure", &text, Preset::Board).unwrap();
    let mut show = Show::new(packed.cartridge());
    show.wait(40);
    for _ in 0..10 {
        let frame = show.wait(3600).frame();
        let lit = places(&frame, |it| frame[it] != 0);
        assert!((500..2200).contains(&lit.len()), "{}", lit.len());
        assert!(
            lit.iter()
                .all(|it| (it[0] - CENTRE).abs() < 46.0 && it[1] > 15.0)
        );
    }
}

#[test]
fn damaged_records_never_panic() {
    let text = format!(
        "transform = [{{ spin = 90 }}]\n{CHARACTER}play = [[0, 'walk'], [0.02, 'lift']]\nblobs = {{}}\n[shadows]"
    );
    let packed = pack("figure", &text, Preset::Board).unwrap();
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(packed.bytes());
    let mut played = 0;
    for trial in 0..400_usize {
        let mut damaged = words.clone();
        for hit in 0..6 {
            let index = 60 + (trial * 7919 + hit * 104_729) % (words.len() - 60);
            damaged[index] = [0, u32::MAX, 1 << 31, u32::MAX >> 1, 300][(trial + hit) % 5];
        }
        if let Ok(cartridge) = Cartridge::without_checksum(bytemuck::cast_slice(&damaged)) {
            let mut show = Show::new(cartridge);
            show.press(Buttons::DEBUG)
                .drag(&[[45, 40], [50, 40]])
                .frame();
            played += 1;
        }
    }
    assert!(played > 200);
}
