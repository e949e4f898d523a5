//! The cartridges of real scenes are taken apart, damaged and sealed again with a right checksum.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use bytemuck::{bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned};
use halation_core::cartridge::{Cartridge, Header, Record, Section, Span};
use halation_core::stage::Preset;
use halation_tests::monkey::Dice;

use super::campaign::{Bench, campaigns};
use super::scenes::SCENES;
use super::{damage, play};

campaigns!(damaged_cartridges, 400);

type Tag = [u8; 4];
type Sections = BTreeMap<Tag, Vec<u8>>;

/// Each scene's name and sections. A board's are small, and a desktop's have what a board's lack.
static ORIGINALS: LazyLock<Vec<(String, Sections)>> = LazyLock::new(|| {
    let all = SCENES.iter().flat_map(|(name, text)| {
        Preset::ALL.map(|preset| {
            let packed = halation_packer::pack_text(text, Path::new(""), preset).unwrap();
            (format!("{name} for {preset:?}"), take_apart(packed.bytes()))
        })
    });
    all.collect()
});

fn take_apart(bytes: &[u8]) -> Sections {
    let (header, body) = bytes.split_at(size_of::<Header>());
    let count = pod_read_unaligned::<Header>(header).sections as usize;
    let table: &[Section] = cast_slice(&body[..count * size_of::<Section>()]);
    let section = |it: &Section| (it.tag, bytes[range(it.span)].to_vec());
    table.iter().map(section).collect()
}

fn seal(sections: &Sections) -> Vec<u8> {
    let mut body = Vec::new();
    let mut offset = (size_of::<Header>() + sections.len() * size_of::<Section>()) as u32;
    for (&tag, bytes) in sections {
        let length = bytes.len() as u32;
        let span = Span { offset, length };
        body.extend(bytes_of(&Section { tag, span }));
        offset += length;
    }
    sections.values().for_each(|it| body.extend_from_slice(it));
    let header = Header::sealing(&body, sections.len() as u32);
    [bytes_of(&header), &body].concat()
}

fn range(Span { offset, length }: Span) -> Range<usize> {
    offset as usize..offset as usize + length as usize
}

/// One of the arrays of `data` that some records seem to point at.
fn array_of(records: &[u8], data: &[u8], dice: &mut Dice) -> Option<Range<usize>> {
    let words: Vec<u32> = pod_collect_to_vec(records);
    let span = |&[offset, length]: &[u32; 2]| range(Span { offset, length });
    let is_array = |it: &Range<usize>| it.start.is_multiple_of(4) && it.len() > 2;
    let arrays = words.array_windows().map(span).filter(is_array);
    let arrays: Vec<_> = arrays.filter(|it| it.end <= data.len()).collect();
    arrays.get(dice.below(arrays.len())).cloned()
}

/// Damages one section, or an array that it points at, and says how.
fn damage(sections: &mut Sections, tag: Tag, dice: &mut Dice) -> Option<String> {
    let (records, data) = (sections.get(&tag)?, sections.get(&u8::TAG));
    let data = data.map_or(&[][..], Vec::as_slice);
    let array = array_of(records, data, dice).filter(|_| dice.one_in(2));
    if let Some(outer) = array {
        let inner = array_of(&data[outer.clone()], data, dice).filter(|_| dice.one_in(4));
        let array = inner.unwrap_or(outer);
        let bytes = &mut sections.get_mut(&u8::TAG)?[array.clone()];
        let changes = (0..dice.count(32)).map(|_| damage::number(dice, bytes));
        return Some(format!("data {array:?}: {}", Vec::from_iter(changes)[0]));
    }
    let records = sections.get_mut(&tag)?;
    Some(match dice.below(32) {
        0 => {
            records.clear();
            "emptied".into()
        }
        1 => {
            *records = records.repeat(dice.count(20));
            format!("repeated to {} bytes", records.len())
        }
        _ => damage::number(dice, records),
    })
}

/// An original that has a section.
fn holder(tag: Tag, dice: &mut Dice) -> &'static (String, Sections) {
    let holders = ORIGINALS.iter().filter(|it| it.1.contains_key(&tag));
    dice.pick::<&_>(&Vec::from_iter(holders))
}

fn damaged_cartridges(dice: &mut Dice, bench: &Bench) -> Option<()> {
    // The kind of section comes first, so that rare ones get their share.
    let tags: BTreeSet<_> = ORIGINALS.iter().flat_map(|it| it.1.keys()).collect();
    let tags: Vec<Tag> = tags.into_iter().copied().collect();
    let mut tag = *dice.pick(&tags);
    let (name, mut sections) = holder(tag, dice).clone();
    bench.note(name);
    for _ in 0..dice.count(12) {
        if let Some(change) = damage(&mut sections, tag, dice) {
            bench.note(format_args!("{}: {change}", tag.escape_ascii()));
        }
        if dice.one_in(4) {
            tag = *dice.pick(&tags);
            sections.entry(tag).or_insert_with(|| {
                let (name, donor) = holder(tag, dice);
                bench.note(format_args!("{} from {name}", tag.escape_ascii()));
                donor[&tag].clone()
            });
        }
    }
    let mut bytes = seal(&sections);
    let mut read = Cartridge::new as fn(_) -> _;
    if dice.one_in(32) {
        let table = size_of::<Header>() + sections.len() * size_of::<Section>();
        bench.note(damage::number(dice, &mut bytes[..table]));
        read = Cartridge::without_checksum;
    }
    let words: Vec<u32> = pod_collect_to_vec(&bytes);
    play::cartridge(read(cast_slice(&words)).ok()?, dice, bench)
}
