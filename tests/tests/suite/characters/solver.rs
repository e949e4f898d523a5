//! The solver alone, in metres.

use glam::{DVec3, dvec3};
use halation_core::math::{Angle, Fx, Vec3};
use halation_core::motion::{Capsule, Conditions, Joint, Link, Solver};
use halation_tests::reference::characters::{sag, slide};

use super::{fixed, float};

const LINK: f64 = 0.08;

/// Strands that hang from pins, joined side by side with springs.
struct Cloth {
    rest: Vec<DVec3>,
    joints: Vec<Joint>,
    links: Vec<Link>,
}

impl Cloth {
    fn new(strands: u16, links: u16, along: DVec3) -> Self {
        let mut cloth = Self {
            rest: Vec::new(),
            joints: Vec::new(),
            links: Vec::new(),
        };
        for index in 0..strands * (links + 1) {
            let (strand, row) = (index / (links + 1), index % (links + 1));
            let point = (DVec3::Z * f64::from(strand) + along * f64::from(row)) * LINK;
            cloth.rest.push(point);
            cloth
                .joints
                .push(if row == 0 { Joint::pinned } else { Joint::free }(fixed(
                    point,
                )));
            let link = |back: u16, stiffness| Link {
                ends: [index - back, index],
                length: Fx::from_num(LINK),
                stiffness,
            };
            cloth
                .links
                .extend((row > 0).then(|| link(1, Link::ABSOLUTE)));
            cloth
                .links
                .extend((row > 0 && strand > 0).then(|| link(links + 1, Fx::ONE * 1500)));
        }
        cloth
    }

    /// Returns the motion.
    fn step(
        &mut self,
        pose: impl Fn(DVec3) -> DVec3,
        capsules: &[Capsule],
        air: &Conditions,
    ) -> Vec<Vec3> {
        let motion: Vec<_> = self.rest.iter().map(|&it| fixed(pose(it))).collect();
        Solver {
            joints: &mut self.joints,
            links: &self.links,
            capsules,
        }
        .step(&motion, air);
        motion
    }

    fn point(&self, index: usize) -> DVec3 {
        float(self.joints[index].position())
    }

    /// The worst error of an absolute link, over its length.
    fn stretch(&self) -> f64 {
        let links = self.links.iter().filter(|it| it.is_absolute());
        let lengths = links.map(|it| {
            self.point(it.ends[0].into())
                .distance(self.point(it.ends[1].into()))
        });
        lengths
            .map(|it| (it / LINK - 1.0).abs())
            .fold(0.0, f64::max)
    }
}

/// Up to 40 times gravity.
fn shaken(tick: u32) -> DVec3 {
    let time = f64::from(tick) / 60.0;
    dvec3(
        (23.0 * time).sin(),
        (17.0 * time).sin(),
        (29.0 * time).sin(),
    ) * 0.4
}

fn rod(from: DVec3, to: DVec3, radius: f64) -> Capsule {
    Capsule::new([from, to].map(fixed), Fx::from_num(radius))
}

#[test]
fn absolute_links_keep_their_length_in_violent_motion() {
    let mut cloth = Cloth::new(3, 20, DVec3::NEG_Y);
    let bar = [rod(dvec3(0.1, -0.7, -1.0), dvec3(0.1, -0.7, 1.0), 0.2)];
    let mut worst = 0.0_f64;
    for tick in 0..1200 {
        cloth.step(|it| it + shaken(tick), &bar, &Conditions::default());
        worst = worst.max(cloth.stretch());
    }
    println!("stretch: {:.3}%", worst * 100.0);
    assert!(worst < 0.01, "{worst}");
}

/// How far a joint goes in a second on a long, thick capsule that slopes and creeps along itself.
fn slid(degrees: f64, creep: f64) -> f64 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let (down, start) = (dvec3(cos, -sin, 0.0), dvec3(sin, cos, 0.0));
    let air = Conditions {
        drag: Fx::ZERO,
        ..Conditions::default()
    };
    let mut joints = [Joint::free(fixed(start))];
    let ends =
        |tick: u32| [-5.0, 5.0].map(|it| fixed(down * (it + creep * f64::from(tick) / 60.0)));
    for tick in 0..60 {
        let capsules = &[Capsule::moving(ends(tick), ends(tick + 1), Fx::ONE)];
        Solver {
            joints: &mut joints,
            links: &[],
            capsules,
        }
        .step(&[fixed(start)], &air);
    }
    (float(joints[0].position()) - start).dot(down)
}

#[test]
fn friction_holds_at_25_degrees_and_slides_at_35() {
    assert_eq!(slide(25.0, 0.5, 1.0), 0.0);
    assert!(slid(25.0, 0.0).abs() < 0.002, "{}", slid(25.0, 0.0));
    let (found, wanted) = (slid(35.0, 0.0), slide(35.0, 0.5, 1.0));
    println!("slid {found:.3} m of {wanted:.3}");
    assert!((found / wanted - 1.0).abs() < 0.05, "{found} for {wanted}");
}

#[test]
fn what_rests_on_a_moving_capsule_goes_with_it() {
    assert!((slid(0.0, 0.3) - 0.3).abs() < 0.02, "{}", slid(0.0, 0.3));
}

#[test]
fn an_influence_of_1_replays_the_motion() {
    let mut cloth = Cloth::new(2, 6, DVec3::X);
    cloth
        .joints
        .iter_mut()
        .for_each(|it| it.influence = Fx::ONE);
    let gale = Conditions {
        wind: Vec3::from_ints(20, 0, 5),
        ..Conditions::default()
    };
    let in_the_way = [rod(DVec3::ZERO, DVec3::X, 0.2)];
    for tick in 0..600 {
        let turn = glam::DQuat::from_rotation_z(f64::from(tick) / 9.0);
        let motion = cloth.step(|it| turn * it + shaken(tick), &in_the_way, &gale);
        for (joint, wanted) in cloth.joints.iter().zip(motion) {
            assert!(
                float(joint.position() - wanted).length() < 0.0005,
                "at tick {tick}"
            );
        }
    }
}

#[test]
fn a_partial_influence_sags_by_the_formula() {
    for influence in [0.25, 0.5, 0.9] {
        let mut joints = [Joint::free(Vec3::ZERO)];
        joints[0].influence = Fx::from_num(influence);
        let mut solver = Solver {
            joints: &mut joints,
            links: &[],
            capsules: &[],
        };
        (0..600).for_each(|_| solver.step(&[Vec3::ZERO], &Conditions::default()));
        let found = -float(joints[0].position()).y;
        assert!(
            (found - sag(influence)).abs() < 0.01 * influence.recip().sqrt(),
            "{found}"
        );
    }
}

#[test]
fn hair_comes_to_rest_on_a_shoulder_without_jitter() {
    let mut hair = Cloth::new(3, 10, DVec3::X);
    let shoulder = [rod(dvec3(0.2, -0.25, -1.0), dvec3(0.2, -0.25, 1.0), 0.15)];
    let mut run = |ticks| {
        (0..ticks).for_each(|_| drop(hair.step(|it| it, &shoulder, &Conditions::default())));
        hair.joints.clone()
    };
    let settled = run(900);
    assert!((0..120).all(|_| run(1) == settled));
    let tip = hair.point(10);
    assert!(
        tip.x > 0.3 && tip.y < -0.5,
        "it hangs beyond the shoulder: {tip}"
    );
}

#[test]
fn wind_blows_a_chain_its_way() {
    let mut hair = Cloth::new(1, 8, DVec3::NEG_Y);
    for tick in 0..600 {
        let wind = Conditions {
            wind: Vec3::from_ints(-8, 0, 0),
            flutter: Angle::from_degrees(6) * tick,
            ..Conditions::default()
        };
        hair.step(|it| it, &[], &wind);
        assert!(tick < 300 || hair.point(8).x < -0.25);
    }
}

#[test]
fn ten_minutes_with_teleports_never_blow_up() {
    let mut cloth = Cloth::new(3, 6, DVec3::NEG_Y);
    let gale = Conditions {
        wind: Vec3::from_ints(9, 2, -4),
        ..Conditions::default()
    };
    for tick in 0..36_000 {
        // Leaps of every size, from too small to be a cut to most of the range.
        let leap = f64::from(tick / 97 % 2) * 0.3 * 3f64.powi((tick / 194 % 11) as i32);
        let place = shaken(tick) * f64::from(tick / 600 % 2) + DVec3::X * leap;
        let body = [rod(place + DVec3::NEG_Y * 0.2, place + DVec3::NEG_Y, 0.1)];
        cloth
            .joints
            .iter_mut()
            .for_each(|it| it.influence = Fx::from_num(tick / 1000 % 5) / 4);
        cloth.step(|it| it + place, &body, &gale);
        assert!(cloth.stretch() < 0.01, "at tick {tick}");
    }
    let end = cloth.point(0);
    (0..900).for_each(|_| drop(cloth.step(|it| it + end, &[], &Conditions::default())));
    assert!(cloth.point(6).distance(end + cloth.rest[6]) < 0.02);
}
