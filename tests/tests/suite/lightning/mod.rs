//! Lightning: the potential, the bolts, their light, their pixels, and the act.

mod bolts;
mod drawing;
mod field;
mod light;
mod playing;

use halation_core::lightning::{Bolt, Field, Shape};
use halation_tests::accuracy::lightning::{Site, fixed, settle};

fn grown(field: &Field<'_>, shape: &Shape, seed: u32) -> Bolt<Vec<u32>> {
    let mut bolt = Bolt::new(vec![0; shape.words()]).unwrap();
    bolt.grow(field, shape, seed);
    bolt
}
