//! Cartridges come back as they were packed, and damage is noticed.

use halation_core::cartridge::{Cartridge, CartridgeError, Header, Section};
use halation_core::image::Rgb565;
use halation_core::stage::{Preset, Settings, StageError};
use halation_packer::model::{Material, Model};
use halation_packer::{Packed, bake, load, pack, pack_baked, pack_model, shapes};

use crate::playing::{frame, size, stage};

const HEADER: usize = size_of::<Header>();

fn ball() -> Model {
    Model::single(shapes::sphere(8, 4), Material::default())
}

fn refusal(bytes: &[u8]) -> Option<CartridgeError> {
    Packed::from_bytes(bytes)
        .err()
        .map(|error| error.downcast().unwrap())
}

fn table(bytes: &[u8]) -> Vec<Section> {
    let header: Header = bytemuck::pod_read_unaligned(&bytes[..HEADER]);
    bytemuck::pod_collect_to_vec(
        &bytes[HEADER..][..header.sections as usize * size_of::<Section>()],
    )
}

fn reseal(bytes: &mut [u8]) {
    let header = Header::sealing(&bytes[HEADER..], table(bytes).len() as u32);
    bytes[..HEADER].copy_from_slice(bytemuck::bytes_of(&header));
}

#[test]
fn packing_twice_gives_the_same_bytes() {
    let [first, second] = [(); 2].map(|()| pack("affine", Preset::Board).unwrap());
    assert!(first.bytes() == second.bytes());
}

#[test]
fn meshes_and_materials_come_back_as_they_went_in() {
    let baked = bake::model(&ball(), &bake::Options::default()).unwrap();
    let packed = pack_baked(&baked).unwrap();
    let cartridge = packed.cartridge();
    assert_eq!(cartridge.mesh(0), Some(baked.meshes[0].view()));
    assert_eq!(cartridge.material(0), Some(baked.material(0)));
    assert_eq!(cartridge.mesh(1), None);
    let refused = halation_core::stage::Stage::new(cartridge, Settings::board(size(8, 8)), [0; 0]);
    assert_eq!(refused.err(), Some(StageError::NoCamera));
}

#[test]
fn every_changed_bit_and_every_cut_is_noticed() {
    let packed = pack_baked(&bake::model(&ball(), &bake::Options::default()).unwrap()).unwrap();
    let good = packed.bytes();
    for bit in 0..good.len() * 8 {
        let mut bytes = good.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let error = refusal(&bytes).unwrap_or_else(|| panic!("bit {bit} went unnoticed"));
        match bit {
            0..64 => assert_eq!(error, CartridgeError::Foreign),
            64 => assert_eq!(error, CartridgeError::Damaged),
            65..96 => assert_eq!(error, CartridgeError::Newer),
            128.. => assert_eq!(error, CartridgeError::Damaged),
            _ => {}
        }
    }
    for length in Header::MAGIC.len()..good.len() {
        assert_eq!(refusal(&good[..length]), Some(CartridgeError::Truncated));
    }
}

#[test]
fn erased_flash_may_follow_but_the_start_must_be_aligned() {
    let packed = pack_model(ball(), Preset::Board).unwrap();
    let flash = [packed.bytes(), &[0xff; 99]].concat();
    assert!(Packed::from_bytes(&flash).unwrap().bytes() == packed.bytes());
    let shifted: Vec<u32> = bytemuck::pod_collect_to_vec(&[&[0], packed.bytes()].concat());
    let refused = Cartridge::new(&bytemuck::cast_slice(&shifted)[1..]);
    assert_eq!(refused.err(), Some(CartridgeError::Misaligned));
}

#[test]
fn a_section_with_an_unknown_tag_is_skipped() {
    let packed = pack_model(ball(), Preset::Board).unwrap();
    let mut bytes = packed.bytes().to_vec();
    let index = table(&bytes)
        .iter()
        .position(|it| &it.tag == b"FROM")
        .unwrap();
    bytes[HEADER + index * size_of::<Section>()..][..4].copy_from_slice(b"SAND");
    reseal(&mut bytes);
    let settings = Settings::board(size(32, 24));
    let [before, after] = [packed, Packed::from_bytes(&bytes).unwrap()]
        .map(|it| frame::<Rgb565>(&mut stage(&it, settings)));
    assert!(before == after);
}

#[test]
fn a_cartridge_keeps_its_preset_and_is_not_packed_for_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cart");
    for [own, other] in [Preset::ALL, [Preset::Board, Preset::Desktop]] {
        for packed in [pack("affine", own), pack_model(ball(), own)] {
            std::fs::write(&path, packed.unwrap().bytes()).unwrap();
            assert_eq!(load(&path, other).unwrap().cartridge().preset(), own);
            assert_eq!(pack(&path, own).unwrap().cartridge().preset(), own);
            let message = pack(&path, other).unwrap_err().to_string();
            let cure = format!("--preset {}", other.name());
            assert!(message.ends_with(&cure), "{message}");
        }
    }
}

#[test]
fn leaving_out_the_checksum_leaves_every_other_check() {
    let packed = pack_model(ball(), Preset::Board).unwrap();
    let sections = table(packed.bytes());
    let preset = sections.iter().find(|it| &it.tag == b"PSET").unwrap();
    let refusals = |code| {
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(packed.bytes());
        words[preset.span.offset as usize / 4] = code;
        let bytes = bytemuck::cast_slice(&words);
        [Cartridge::new(bytes), Cartridge::without_checksum(bytes)].map(Result::err)
    };
    let damaged = Some(CartridgeError::Damaged);
    assert_eq!(refusals(1), [None, None]);
    assert_eq!(refusals(0), [damaged, None]);
    assert_eq!(refusals(2), [damaged, damaged]);
}
