//! Real scene files are changed step by step, then packed and played.
//!
//! The packer's messages list the keys and words that it knows and the range of each number. Steps
//! take their choices from those, and so reach every key, at the very ends of its range.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use halation_core::stage::Preset;
use halation_packer::board::Board;
use halation_packer::{BUILT_IN, Packed, Target, pack_text};
use halation_tests::monkey::Dice;

use super::campaign::{Bench, campaigns};
use super::damage::{self, line_at, numeral, numerals, replaced};
use super::play;

campaigns!(changed_scene_files, 25);

/// The name and text of each built-in scene, and then of each in tests/scenes.
pub static SCENES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes");
    let files = fs::read_dir(folder).unwrap().filter_map(|entry| {
        let path = Some(entry.unwrap().path()).filter(|it| it.is_file())?;
        let name = path.file_stem()?.display().to_string();
        Some((name, fs::read_to_string(path).ok()?))
    });
    let mut files: Vec<_> = files.collect();
    files.sort();
    let built_in = BUILT_IN.iter().map(|it| (it.name.into(), it.text.into()));
    built_in.chain(files).collect()
});

/// The forms that values take, where N is a number.
const FORMS: [&str; 11] = [
    "N",
    "[N, N, N]",
    "[N, N]",
    "true",
    "\"?\"",
    "{}",
    "[{}]",
    "[[N, N], [N, N], [N, N]]",
    "[[N, N, N], [N, N, N]]",
    "{ keys = [[0, N], [0.2, N]] }",
    "[]",
];

struct Walk<'a> {
    text: String,
    target: Target,
    dice: &'a mut Dice,
    bench: &'a Bench,
}

/// What follows "expected" in a message, between backticks.
fn expected(message: &str) -> Vec<&str> {
    let list = message.split_once("expected").unwrap_or_default().1;
    let list = list.lines().next().unwrap_or_default();
    list.split('`').skip(1).step_by(2).collect()
}

impl Walk<'_> {
    fn pack(&self, text: &str) -> Result<Packed, String> {
        pack_text(text, Path::new(""), self.target).map_err(|error| format!("{error:#}"))
    }

    /// Puts a form's value between two texts in place of a part, and keeps that if it packs.
    fn put(
        &mut self,
        part: &Range<usize>,
        [before, after]: [&str; 2],
        form: &str,
    ) -> Option<Packed> {
        let pieces = form.split('N').map(String::from);
        let mut value = pieces.reduce(|all, piece| all + numeral(self.dice) + &piece)?;
        for _ in 0..4 {
            let text = replaced(&self.text, part.clone(), &[before, &value, after].concat());
            let line = text[line_at(&text, part.start)].trim();
            self.bench
                .note(format_args!("at {}: {line:.200}", part.start));
            match self.pack(&text) {
                Ok(packed) => {
                    self.text = text;
                    return Some(packed);
                }
                Err(message) => value = self.mend(&value, &message)?,
            }
        }
        None
    }

    /// The value as a message says that it should be.
    fn mend(&mut self, value: &str, message: &str) -> Option<String> {
        if let Some((_, range)) = message.split_once("it must be from ") {
            let (least, most) = range.lines().next()?.split_once(" to ")?;
            let places = numerals(value).into_iter().rev();
            let end =
                |value: String, at| replaced(&value, at, self.dice.pick::<&str>(&[least, most]));
            return Some(places.fold(value.into(), end));
        }
        let words = expected(message);
        let word = words.get(self.dice.below(words.len()))?;
        value.contains('?').then(|| value.replace('?', word))
    }

    fn add_key(&mut self) -> Option<Packed> {
        let openings = ["]\n", "{ "].map(|it| self.text.match_indices(it));
        let is_table = |&(at, opening): &(usize, &str)| {
            opening == "{ " || self.text[line_at(&self.text, at)].starts_with('[')
        };
        let tables: Vec<_> = openings.into_iter().flatten().filter(is_table).collect();
        let (at, end) = match tables.get(self.dice.below(tables.len() + 1)) {
            Some(&(at, "{ ")) => (at + 2, ", "),
            Some(&(at, _)) => (at + 2, "\n"),
            None => (0, "\n"),
        };
        let probe = replaced(&self.text, at..at, &format!("unheard_of = 0{end}"));
        let message = self.pack(&probe).err()?;
        let keys = expected(&message);
        let key = format!("{} = ", keys.get(self.dice.below(keys.len()))?);
        let forms = FORMS.iter().skip(self.dice.count(FORMS.len()) - 1);
        { forms.chain(&FORMS[..3]) }.find_map(|form| self.put(&(at..at), [&key, end], form))
    }

    fn step(&mut self) -> Option<Packed> {
        let line = line_at(&self.text, self.dice.below(self.text.len()));
        match self.dice.below(16) {
            0 => self.put(&line, ["", ""], ""),
            1 => {
                let donor = &self.dice.pick(&SCENES).1;
                let paragraphs: Vec<_> = donor.split("\n\n").collect();
                let (end, paragraph) = (self.text.len(), *self.dice.pick(&paragraphs));
                self.put(&(end..end), ["\n", paragraph], "")
            }
            2 => {
                let mut bytes = self.text.clone().into_bytes();
                self.bench.note(damage::file(self.dice, &mut bytes));
                self.pack(&String::from_utf8_lossy(&bytes)).ok()
            }
            3..9 => {
                let places = numerals(&self.text);
                let form = self.dice.pick(&["N", "N", "N", "N", "N", "nan", "-inf"]);
                let place = places.get(self.dice.below(places.len()))?;
                self.put(place, ["", ""], form)
            }
            _ => self.add_key(),
        }
    }
}

/// Mostly a preset. Fitting a board packs many times over.
pub fn target(dice: &mut Dice) -> Target {
    match dice.one_in(16) {
        true => Board::find("pico-lcd-1.3").unwrap().budget().into(),
        false => (*dice.pick(&Preset::ALL)).into(),
    }
}

fn changed_scene_files(dice: &mut Dice, bench: &Bench) -> Option<()> {
    // The built-in scenes are slow to pack.
    let first = BUILT_IN.len() * usize::from(!dice.one_in(4));
    let (name, text) = dice.pick(&SCENES[first..]);
    let (steps, target) = (dice.count(6), target(dice));
    bench.note(format_args!("{name} for {:?}", target.preset));
    let mut walk = Walk {
        text: text.clone(),
        target,
        dice,
        bench,
    };
    let packed = (0..steps)
        .filter_map(|_| walk.step())
        .reduce(|_, last| last)?;
    play::cartridge(packed.cartridge(), dice, bench)
}
