//! Saltation, creep and the contacts of discrete elements.

mod picture;

use halation_core::math::{Angle, Fx, Random, Vec3};
use halation_core::sand::{Bedform, Capacity, Clod, Contact, Physics, Sandbox, Soil, Wind};

use super::{Bound, Check, Effort, Image};
use crate::reference::numbers::Real;
use crate::reference::sand::{Heights, Model, restitution, rolling_speed};
use crate::scene::size;

/// The depth of the sand, in cells.
pub const DEPTH: f64 = 16.0;
/// The same in the ground's units.
pub const LEVEL: i32 = DEPTH as i32 * 256;
const RIPPLES: Model = Model {
    hop: [5.0, 2.0, 0.0],
    lift: [0.25, 0.0],
    gain: 0.0,
    creep: 0.5,
    repose: None,
};
const BARCHANS: Model = Model {
    hop: [3.0, 0.0, 1.0],
    lift: [0.5, 0.5],
    gain: 1.0,
    creep: 0.375,
    repose: Some(1e9),
};
const DUNES: Model = Model {
    hop: [0.5, 0.5, 0.0],
    lift: [0.05, 0.05],
    gain: 8.0,
    creep: 0.1875,
    repose: Some(0.62),
};

/// A sandbox's memory.
pub struct Pit {
    /// What it has room for.
    pub capacity: Capacity,
    /// Its laws.
    pub physics: Physics,
    /// What lasts.
    pub memory: Vec<u32>,
    /// What does not.
    pub scratch: Vec<u32>,
}

impl Pit {
    /// Level sand of one kind.
    pub fn new(side: u16, soil: Soil) -> Self {
        let capacity = Capacity {
            side,
            tool_side: 44,
            elements: 400,
            grains: 1000,
        };
        Self::holding(
            capacity,
            Physics {
                soil,
                ..Physics::default()
            },
        )
    }

    /// Level sand under any laws.
    pub fn holding(capacity: Capacity, physics: Physics) -> Self {
        let mut pit = Self {
            capacity,
            physics,
            memory: vec![0; capacity.words()],
            scratch: vec![0x5a5a_5a5a; capacity.scratch_words()],
        };
        pit.open().fill(1, |_| LEVEL as i16);
        pit
    }

    /// The sandbox in it.
    pub fn open(&mut self) -> Sandbox<'_> {
        Sandbox::open(
            &self.capacity,
            &self.physics,
            &mut self.memory,
            &mut self.scratch,
        )
        .unwrap()
    }
}

/// A point in cells.
pub fn at(x: f64, y: f64, z: f64) -> Vec3 {
    [x, y, z].map(Fx::from_num).into()
}

/// A wide pit with these contacts.
pub fn contact(damping: f64, friction: f64, rolling: f64) -> Pit {
    let mut pit = Pit::new(256, Soil::SAND);
    let [damping, friction, rolling] = [damping, friction, rolling].map(Fx::from_num);
    pit.physics.contact = Contact {
        damping,
        friction,
        rolling,
    };
    pit
}

/// An element above the sand, with a velocity.
pub fn clod([x, y]: [f64; 2], [along, up]: [f64; 2]) -> Clod {
    Clod {
        position: at(x, DEPTH + y, 20.0),
        velocity: at(along, up, 0.0),
        mass: 7 * 64,
        ..Clod::default()
    }
}

/// All the sand.
pub fn sum(heights: &[i16]) -> i64 {
    heights.iter().map(|&it| i64::from(it)).sum()
}

/// Runs both models from the same start, and checks that the core keeps every unit of sand.
fn blow_both(
    start: &[i16],
    unit: f64,
    (form, model): (Bedform, Model),
    degrees: i32,
    steps: u32,
) -> [Heights; 2] {
    let (mut heights, mut scratch, mut real) =
        (start.to_vec(), start.to_vec(), Heights::new(start, unit));
    for _ in 0..steps {
        Wind::new(form, Angle::from_degrees(degrees)).blow(&mut heights, 0..64, &mut scratch);
        real.blow(&model, f64::from(degrees).to_radians());
    }
    assert_eq!(sum(&heights), sum(start));
    [Heights::new(&heights, unit), real]
}

/// Heights from black to white, on one scale for both.
fn with_relief(check: Check, both: &[Heights; 2]) -> Check {
    let all = || both.iter().flat_map(|it| it.values.iter().copied());
    let (low, high) = (
        all().fold(f64::MAX, f64::min),
        all().fold(f64::MIN, f64::max),
    );
    let grey = |it: &Heights| {
        Image::grey(
            size(64, 64),
            it.values.iter().map(|it| (it - low) / (high - low)),
        )
    };
    check.showing(grey(&both[0]), grey(&both[1]))
}

fn ripples() -> [Check; 2] {
    let mut dice = Random::new(3);
    let start: Vec<_> = (0..64 * 64).map(|_| dice.below(65) as i16 - 32).collect();
    let mut turns = Vec::new();
    let lengths = [0, 35, 135, 250].map(|degrees| {
        let angle = f64::from(degrees).to_radians();
        let both = blow_both(&start, 256.0, (Bedform::RIPPLES, RIPPLES), degrees, 200);
        let [[found, direction], [expected, _]] = both.each_ref().map(|it| it.waves(angle));
        assert!(
            (6.5..8.5).contains(&expected),
            "the reference makes ripples"
        );
        turns.push(direction - angle);
        let error = [100.0 * (found / expected - 1.0)];
        with_relief(
            Check::new(format!("wind at {degrees}°"), "%", Bound::Worst(5.0), error),
            &both,
        )
    });
    [
        Check::worst_of("the ripples' wavelength", lengths),
        Check::new("their direction", "radians", Bound::Worst(0.15), turns),
    ]
}

fn dunes() -> [Check; 2] {
    let (mut distances, mut drifts) = (Vec::new(), Vec::new());
    for (name, models, unit, peak, steps) in [
        ("a dune", (Bedform::DUNES, DUNES), 1024.0, 4.0, 120),
        ("a barchan", (Bedform::BARCHANS, BARCHANS), 256.0, 16.0, 60),
    ] {
        let mound = |it: i32| f64::from((it % 64 - 32).pow(2) + (it / 64 - 32).pow(2));
        let start: Vec<_> = (0..64 * 64)
            .map(|it| (peak * unit * (1.0 - mound(it) / 100.0).max(0.0)) as i16)
            .collect();
        for degrees in [0, 60, 215] {
            let both = blow_both(&start, unit, models, degrees, steps);
            let moved = both.each_ref().map(|it| it.centroid().map(|it| it - 32.0));
            let [found, expected] = moved.map(|[x, z]| x.hypot(z));
            assert!(expected > 3.0, "the reference moves its dune");
            let (name, error) = (
                format!("{name}, wind at {degrees}°"),
                [100.0 * (found / expected - 1.0)],
            );
            distances.push(with_relief(
                Check::new(name, "%", Bound::Worst(5.0), error),
                &both,
            ));
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            drifts.push((moved[0][1] * cos - moved[0][0] * sin) / found);
        }
    }
    [
        Check::worst_of("how far a dune moves", distances),
        Check::new(
            "its drift across the wind",
            "radians",
            Bound::Worst(0.1),
            drifts,
        ),
    ]
}

/// The speed and the spin of an element that starts along the ground at speed 1.
pub fn roll(rolling: f64, spin: f64, steps: u32) -> [f64; 2] {
    let mut pit = contact(0.3, 0.5, rolling);
    let mut sandbox = pit.open();
    sandbox.add_element(&Clod {
        spin: at(0.0, 0.0, -spin),
        ..clod([20.0, 0.95], [1.0, 0.0])
    });
    (0..steps).for_each(|_| sandbox.move_elements());
    let last = sandbox.elements().next().expect("one was added");
    [last.velocity.x.real(), -last.spin.z.real()]
}

fn contacts() -> [Check; 2] {
    const UNIT: &str = "% of its speed";
    let bounces = [0.1, 0.3, 0.5].map(|damping| {
        let mut pit = contact(damping, 0.5, 0.2);
        let mut sandbox = pit.open();
        sandbox.add_element(&clod([20.0, 60.0], [0.2, 0.0]));
        sandbox.add_element(&clod([22.5, 60.0], [-0.2, 0.0]));
        (0..10).for_each(|_| sandbox.move_elements());
        let speeds = sandbox
            .elements()
            .zip([-0.2, 0.2])
            .map(|(it, first)| it.velocity.x.real() / first);
        Vec::from_iter(speeds.map(|it| 100.0 * (it - restitution(damping))))
    });
    let slowing = [25, 80].map(|steps| {
        100.0 * (roll(0.2, 1.0, steps)[0] - rolling_speed(1.0, 0.125, 0.2, steps.into()))
    });
    [
        Check::new(
            "two elements bounce",
            UNIT,
            Bound::Worst(5.0),
            bounces.concat(),
        ),
        Check::new("a rolling element slows", UNIT, Bound::Worst(5.0), slowing),
    ]
}

pub(super) fn measure(_: Effort) -> Vec<Check> {
    [ripples(), dunes(), contacts(), picture::measure()].concat()
}
