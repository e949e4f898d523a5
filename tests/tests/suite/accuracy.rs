//! Every measurement of `cargo xtask accuracy`, held to its bound.

use halation_tests::accuracy::{Effort, SUBJECTS};

fn check(name: &str, effort: Effort) {
    let subject = SUBJECTS.iter().find(|it| it.name == name).unwrap();
    let checks = (subject.measure)(effort);
    checks.iter().for_each(|it| println!("{it}"));
    let broken = checks.iter().filter(|it| !it.holds());
    let broken: Vec<_> = broken.map(ToString::to_string).collect();
    assert!(
        !checks.is_empty() && broken.is_empty(),
        "{broken:#?}\n`cargo xtask accuracy --only {name}` shows the pictures"
    );
}

macro_rules! tests {
    ($($name:ident, $measure:path, $about:literal;)+) => {$(
        #[test]
        fn $name() {
            check(stringify!($name), Effort::Quick);
        }
    )+};
}

halation_tests::with_subjects!(tests);

#[test]
#[ignore = "tries 6 billion inputs"]
fn every_input_of_every_function() {
    check("functions", Effort::Long);
}

#[test]
#[ignore = "casts 150 million rays"]
fn large_frames_and_many_matrices() {
    for name in ["algebra", "shading", "dof"] {
        check(name, Effort::Long);
    }
}
