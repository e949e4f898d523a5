//! What is wrong in scene files and cartridges.

use halation_core::cartridge::shadows::*;
use halation_core::cartridge::{Cartridge, Record};
use halation_core::math::Random;

use super::*;

#[test]
fn mistakes_are_named() {
    for (table, expected) in [
        ("casters = ['nobody']", "no object named \"nobody\""),
        ("casters = ['empty']", "no opaque model or shape"),
        ("lights = [2]", "The scene has 1"),
        ("lights = [1, 1, 1, 1, 1]", "up to 4 lights"),
        ("strength = 2", "from 0 to 1"),
        ("blob = [{ radius = 1 }]", "needs `under`"),
        ("blob = [{ under = 'empty' }]", "needs a `radius`"),
        ("foliage.texture = 'absent.png'", "absent.png"),
        (
            "foliage = { texture = 'a.png', seed = 1 }",
            "without a `texture`",
        ),
    ] {
        let rest = format!("[[object]]\nname = 'empty'\n[shadows]\n{table}");
        let error = pack(ABOVE, SUN, &rest, Preset::Desktop).err().unwrap();
        let error = format!("{error:#}");
        assert!(error.contains(expected) && error.contains(table), "{error}");
    }
}

/// Which words of a cartridge one kind of record fills.
fn words_of<T: Record>(packed: &Packed) -> std::ops::Range<usize> {
    let records = packed.cartridge().records::<T>();
    let start = records.as_ptr().addr() - packed.bytes().as_ptr().addr();
    start / 4..(start + size_of_val(records)) / 4
}

#[test]
fn damaged_records_do_not_panic() {
    let rest = object("box", &cube([1.0; 3], [0.0, 1.5, 0.0]))
        + "[[light]]\nposition = [1, 4, 2]\nrange = 12
        [shadows]\nlights = [1, 2]\nself_shadow = false\nfoliage = {}\nblob = [{ under = 'box' }]";
    let (mut random, mut drawn) = (Random::new(0), 0);
    for is_parallel in [false, true] {
        let packed = pack(
            Eye {
                is_parallel,
                ..ABOVE
            },
            SUN,
            &rest,
            Preset::Board,
        )
        .unwrap();
        let places = [
            words_of::<ShadowRecord>(&packed),
            words_of::<CasterRecord>(&packed),
            words_of::<MarkRecord>(&packed),
            words_of::<BlobRecord>(&packed),
            words_of::<FoliageRecord>(&packed),
            words_of::<halation_core::cartridge::LightRecord>(&packed),
            words_of::<halation_core::cartridge::DialRecord>(&packed),
            words_of::<halation_core::cartridge::CameraRecord>(&packed),
            words_of::<halation_core::cartridge::MeshRecord>(&packed),
        ];
        for place in places.into_iter().flatten() {
            for value in [0, 1, u32::MAX, 1 << 31, u32::MAX >> 1, random.word()] {
                let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(packed.bytes());
                words[place] = value;
                let Ok(cartridge) = Cartridge::without_checksum(bytemuck::cast_slice(&words))
                else {
                    continue;
                };
                let settings = Settings {
                    effects: Effects::SHADOWS,
                    ..Settings::board(Size::new(33, 16).unwrap())
                };
                let arena = vec![!0; ArenaSize::of(&cartridge, &settings).least / 4];
                let mut stage = Stage::new(cartridge, settings, arena).unwrap();
                stage.render::<Xrgb8888>(&mut [0; 33 * 16]).unwrap();
                drawn += 1;
            }
        }
    }
    assert!(drawn > 1000);
}

#[test]
fn a_caster_that_glows_is_marked_and_has_no_volume() {
    let rest = "[material.paper]\nshading = 'unlit'\nstrength = 2
        [[object]]\nname = 'lamp'\nshape = 'cube'\nmaterial = 'paper'
        [shadows]\ncasters = ['lamp']";
    let packed = pack(ABOVE, SUN, rest, Preset::Desktop).unwrap();
    assert_eq!(packed.cartridge().records::<MarkRecord>().len(), 1);
    assert!(packed.cartridge().records::<CasterRecord>().is_empty());
}
