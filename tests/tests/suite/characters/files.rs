//! What scene files and models are told about their mistakes.

use glam::DVec4;
use halation_core::cartridge::characters::{CharacterRecord, SkinRecord};
use halation_core::stage::Preset;

use super::{Show, column, pack, post, save};

#[test]
fn mistakes_name_their_line_and_their_cause() {
    let model = save(&post());
    let cases = [
        (
            "clip = 'run'",
            "no clip named \"run\"; the file has clip0, clip1",
        ),
        ("play = [[2, 'clip0'], [1, 'clip1']]", "The seconds rise"),
        (
            "chain = [{ bones = ['tail*'] }]",
            "no bone named \"tail*\"; the file has bone0",
        ),
        ("chain = [{ motion = 0.5 }]", "needs `bones`"),
        ("chain = [{ bones = ['bone*', 'bone1'] }]", "named twice"),
        ("sheet = [{ bones = ['bone1'], motion = 2 }]", "from 0 to 1"),
        ("motion.bone1 = 0.5", "is for bones in a `chain`"),
        ("collider = [{ radius = 1 }]", "a collider needs `bones`"),
        ("carry.it = 'bone1'", "another object"),
        ("blobs = {}", "need a `[shadows]` table"),
    ];
    for (line, cause) in cases {
        let text = format!("[[character]]\nobject = 'it'\n{line}");
        let error = format!("{:#}", pack(&model, &text, Preset::Board).err().unwrap());
        assert!(
            error.contains("line 10") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_faulty_clip_is_left_out_with_a_warning() {
    let mut puppet = post();
    puppet.clips[0][0].values[1] = DVec4::NAN;
    let packed = pack(&save(&puppet), "", Preset::Board).unwrap();
    assert!(packed.warnings[0].contains("animation \"clip0\" is ignored"));
    assert!(
        column(&Show::new(packed.cartridge()).frame()) < 25.0,
        "the next plays"
    );
}

#[test]
fn too_many_bones_stand_still_with_a_warning() {
    let mut puppet = post();
    puppet.nodes.resize(300, puppet.nodes[3].clone());
    let packed = pack(&save(&puppet), "", Preset::Board).unwrap();
    assert!(packed.warnings[0].contains("300 bones, and the limit is 255"));
    assert!(packed.cartridge().records::<SkinRecord>().is_empty());
}

#[test]
fn copies_share_a_character_and_other_objects_have_their_own() {
    let model = save(&post());
    let text = format!(
        "row = {{ count = 3, step = [0, 0, -1] }}\n[[object]]\nname = 'other'\nmodel = '{model}'\n\
         [[character]]\nobject = 'other'\nclip = '2'"
    );
    let packed = pack(&model, &text, Preset::Board).unwrap();
    let cartridge = packed.cartridge();
    assert_eq!(cartridge.records::<CharacterRecord>().len(), 2);
    let skins: &[SkinRecord] = cartridge.records();
    let owner = |mesh| skins.iter().find(|it| it.mesh == mesh).unwrap().character;
    let owners = Vec::from_iter(cartridge.instances().iter().map(|it| owner(it.mesh)));
    assert_eq!(owners, [1, 1, 1, 0]);
}
