//! Where the aim lands, against where the simulated hand points. Errors are in halves of the
//! screen's height, of which a pixel of the camera is 0.0054.

use glam::DVec3;
use halation_core::wiimote::{Aim, Aimer, Bar, Source};
use halation_tests::reference::wiimote::{Make, Room};

use super::{PERIOD, Rig};

impl Rig {
    fn in_room(distance: f64, bar: Bar) -> Self {
        let mut rig = Self::started(Make::Genuine);
        (rig.fake.room, rig.fake.noise) = (Room::new(distance, bar == Bar::Above), 0.7);
        rig.aimer = Aimer::new(bar);
        rig.run(500);
        rig
    }

    fn error(&self, aim: Aim) -> f64 {
        let [x, y] = [0, 1].map(|i| aim.position[i].to_num::<f64>() - self.fake.room.aim[i]);
        x.hypot(y)
    }

    /// The worst error while `act` moves things, given the seconds so far.
    fn worst(&mut self, seconds: f64, mut act: impl FnMut(&mut Room, f64)) -> f64 {
        let times = (1..).map(|step| f64::from(step * PERIOD) / 1000.0);
        let errors = times.take_while(|&time| time <= seconds).map(|time| {
            act(&mut self.fake.room, time);
            let (_, aim) = self.step().unwrap();
            self.error(aim)
        });
        errors.fold(0.0, f64::max)
    }

    fn aim(&mut self) -> Aim {
        self.step().unwrap().1
    }
}

fn circle(room: &mut Room, radius: f64, turns: f64) {
    let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
    room.aim = [radius * sin, radius * (1.0 - cos) / 2.0];
}

#[test]
fn the_whole_screen_is_hit_at_any_roll_and_distance_with_the_bar_above_or_below() {
    let mut worst: f64 = 0.0;
    for (distance, bar) in [(1.2, Bar::Below), (2.0, Bar::Above), (4.0, Bar::Below)] {
        let mut rig = Rig::in_room(distance, bar);
        for roll in [0.0, 30.0, -90.0, 135.0, 180.0] {
            let reach = if roll == 0.0 { [1.7, 1.0] } else { [0.6; 2] };
            for [x, y] in [
                [0.0, 0.0],
                [1.0, 1.0],
                [-1.0, 1.0],
                [1.0, -1.0],
                [-1.0, -1.0],
            ] {
                (rig.fake.room.aim, rig.fake.room.roll) = ([x * reach[0], y * reach[1]], roll);
                rig.aimer = Aimer::new(bar);
                let aim = rig.run(300).unwrap().1;
                let degrees = aim.roll.turns.to_num::<f64>() * 360.0;
                assert_eq!(aim.source, Source::Bar);
                assert!((degrees - roll).to_radians().cos() > 3f64.to_radians().cos());
                assert!((aim.distance.to_num::<f64>() / distance - 1.0).abs() < 0.07);
                worst = worst.max(rig.error(aim));
            }
        }
    }
    println!("worst error at rest: {worst:.4}");
    assert!(worst < 0.1, "{worst}");
}

#[test]
fn it_is_steady_at_rest() {
    let mut rig = Rig::in_room(2.0, Bar::Below);
    rig.fake.room.aim = [1.0, 0.5];
    rig.run(1000);
    let places: Vec<_> = (0..300).map(|_| rig.aim().position).collect();
    let pairs = places.windows(2);
    let step = pairs.flat_map(|it| [0, 1].map(|i| it[0][i].dist(it[1][i])));
    let step = step.max().unwrap();
    println!("largest step at rest: {step}");
    assert!(step < 1.0 / 540.0, "{step} is a pixel of a 1080p screen");
}

#[test]
fn it_does_not_trail_at_any_speed() {
    for turns_a_second in [0.05, 0.3, 1.0, 3.0] {
        let mut rig = Rig::in_room(2.0, Bar::Below);
        let worst = rig.worst(2.0, |room, time| circle(room, 0.8, time * turns_a_second));
        println!("worst error at {turns_a_second} turns a second: {worst:.4}");
        assert!(worst < 0.03, "{turns_a_second}: {worst}");
    }
}

#[test]
fn twisting_and_shaking_do_not_move_the_aim() {
    let mut rig = Rig::in_room(2.0, Bar::Below);
    let worst = rig.worst(2.0, |room, time| {
        room.roll = 360.0 * time;
        room.swing = DVec3::X * 1.5 * (time * 25.0).sin();
    });
    assert!(worst < 0.04, "{worst}");
}

#[test]
fn either_light_can_be_lost_in_motion() {
    let mut rig = Rig::in_room(2.0, Bar::Below);
    let lights = rig.fake.room.lights;
    let worst = rig.worst(3.0, |room, time| {
        circle(room, 0.8, time);
        room.lights = lights;
        room.lights[(time * 7.0) as usize % 3] = None;
    });
    assert!(worst < 0.04, "{worst}");
}

#[test]
fn the_aim_goes_on_as_one_light_leaves_the_cameras_edge() {
    let mut rig = Rig::in_room(0.8, Bar::Below);
    let worst = rig.worst(1.0, |room, time| room.aim[0] = 2.2 * time);
    assert_eq!(rig.aim().source, Source::OneLight);
    assert!(worst < 0.1, "{worst}");
}

#[test]
fn gravity_follows_a_roll_while_one_light_is_lost() {
    let mut rig = Rig::in_room(2.0, Bar::Below);
    rig.fake.room.aim = [0.6, 0.4];
    rig.run(500);
    let hidden = rig.fake.room.lights[0].take();
    rig.worst(0.5, |room, time| room.roll = 80.0 * time);
    let aim = rig.run(800).unwrap().1;
    assert!(rig.error(aim) < 0.06, "{}", rig.error(aim));
    rig.fake.room.lights[0] = hidden;
    assert_eq!(rig.aim().source, Source::Bar);
}

#[test]
fn reflections_and_lamps_are_ignored_while_the_bars_lights_flicker() {
    let bar = Room::new(2.0, false).lights;
    let [left, right] = [0, 1].map(|end| bar[end].unwrap());
    let table = [left, right].map(|it| it - DVec3::Y * 0.15);
    let lamps = [
        DVec3::new(-0.3, 0.1, 0.0),
        right + DVec3::new(0.35, 0.04, 0.0),
    ];
    for others in [table, lamps] {
        let mut rig = Rig::in_room(2.0, Bar::Below);
        let lights = [left, right, others[0], others[1]].map(Some);
        (rig.fake.room.lights, rig.aimer) = (lights, Aimer::new(Bar::Below));
        let worst = rig.worst(4.0, |room, time| {
            circle(room, 0.5, time / 2.0);
            room.lights = lights;
            if time > 0.1 {
                room.lights[(time * 9.0) as usize % 4] = None;
            }
        });
        assert!(worst < 0.04, "{others:?}: {worst}");
    }
}

#[test]
fn a_reflection_that_was_seen_first_gives_way_to_the_bar() {
    let mut rig = Rig::in_room(2.0, Bar::Below);
    let [left, right, ..] = rig.fake.room.lights;
    let [a, b] = [left, right].map(|end| Some(end? - DVec3::Y * 0.2));
    rig.fake.room.lights = [None, None, a, b];
    rig.run(1000);
    rig.fake.room.lights = [left, right, a, b];
    let aim = rig.run(300).unwrap().1;
    assert!(rig.error(aim) < 0.02);
}

#[test]
fn the_aim_holds_through_a_dropout_and_turns_to_tilt_without_a_bar() {
    let mut rig = Rig::in_room(2.0, Bar::Below);
    let before = rig.aim();
    let lights = std::mem::take(&mut rig.fake.room.lights);
    (rig.fake.room.aim, rig.fake.room.roll) = ([0.0, 1.27], -12.0);
    let held = rig.run(2500).unwrap().1;
    assert_eq!(
        (held.source, held.position),
        (Source::Held, before.position)
    );

    // The tip is 10 degrees up.
    let tilted = rig.run(1000).unwrap().1;
    let [right, up] = tilted.position.map(|it| it.to_num::<f64>());
    assert_eq!(tilted.source, Source::Tilt);
    assert!((right + 0.5).hypot(up - 0.5) < 0.12, "{right} {up}");

    rig.fake.room.lights = lights;
    let aim = rig.aim();
    assert!(aim.source == Source::Bar && rig.error(aim) < 0.03);
}

#[test]
fn after_a_dropout_in_motion_one_end_is_not_taken_for_the_other() {
    let mut rig = Rig::in_room(2.0, Bar::Below);
    let lights = std::mem::take(&mut rig.fake.room.lights);
    rig.run(100);
    // That is one bar's width.
    (rig.fake.room.lights, rig.fake.room.aim) = (lights, [0.72, 0.0]);
    let worst = rig.worst(0.2, |_, _| {});
    assert!(worst < 0.03, "{worst}");
}
