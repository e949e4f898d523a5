//! Board files: TOML in, a [`Board`] out.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use anyhow::{Error, Result, anyhow, bail, ensure};
use bytemuck::Zeroable;
use halation_board::{Chip, Controller, Key, Pin, Wiring};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Board, checks};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 64 << 10;

type Value<'a> = Spanned<DeValue<'a>>;

/// One `key = value`.
struct Entry<'a> {
    text: &'a str,
    /// With its table's name, as in `pins.sck`.
    key: String,
    value: &'a Value<'a>,
}

pub fn parse(name: &str, text: &str) -> Result<Board> {
    let most = MAX_BYTES >> 10;
    ensure!(text.len() <= MAX_BYTES, "it may be at most {most} KiB");
    let tables = DeTable::parse(text)
        .map_err(|error| located(text, error.span().unwrap_or_default(), error.message()))?;
    let entries = flatten(text, "", tables.get_ref());
    let entry = |key: &str| entries.iter().find(|it| it.key == key);

    let Some(version) = entry("version") else {
        bail!("line 1: a board file starts with `version = {VERSION}`");
    };
    if version.get().ok() != Some(VERSION) {
        return Err(version.error(format!(
            "must be {VERSION}; a later one needs a newer Halation"
        )));
    }
    let mut board = match entry("extends") {
        Some(base) => Board::named(&base.get::<String>()?)
            .ok_or_else(|| base.error(format!("must be one of {}", super::names())))?,
        None => {
            let needed = ["chip", "panel.size", "pins.sck", "pins.mosi", "pins.dc"];
            if let Some(key) = needed.iter().find(|key| entry(key).is_none()) {
                bail!("`{key}` is missing: give it, or start from another board with `extends`");
            }
            unwired()
        }
    };
    (board.name, board.verified) = (name.to_owned(), "not verified".to_owned());
    for entry in &entries {
        apply(entry, &mut board)?;
    }
    match checks::check(board.chip, &board.wiring) {
        Ok(()) => Ok(board),
        // The culprit is whichever key this file has, since the board that it extends is sound.
        Err(fault) => Err(match fault.keys.iter().find_map(|key| entry(key)) {
            Some(entry) => located(text, entry.value.span(), fault.message),
            None => anyhow!(fault.message),
        }),
    }
}

fn flatten<'a>(text: &'a str, prefix: &str, table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
    let entries = table.iter().flat_map(|(key, value)| {
        let key = format!("{prefix}{}", key.get_ref());
        match value.get_ref() {
            DeValue::Table(inner) => flatten(text, &format!("{key}."), inner),
            _ => vec![Entry { text, key, value }],
        }
    });
    entries.collect()
}

fn unwired() -> Board {
    let mut wiring = Wiring {
        spi_hertz: 62_500_000,
        ..Wiring::zeroed()
    };
    for (_, pin) in pins(&mut wiring) {
        *pin = Pin::NONE;
    }
    Board {
        name: String::new(),
        description: String::new(),
        verified: String::new(),
        chip: Chip::Rp2040,
        qemu: None,
        wiring,
        source: None,
    }
}

/// Every pin, with its key.
pub fn pins(wiring: &mut Wiring) -> Vec<(String, &mut Pin)> {
    let signals = [
        ("sck", &mut wiring.sck),
        ("mosi", &mut wiring.mosi),
        ("cs", &mut wiring.cs),
        ("dc", &mut wiring.dc),
        ("reset", &mut wiring.reset),
        ("backlight", &mut wiring.backlight),
        ("sda", &mut wiring.sda),
        ("scl", &mut wiring.scl),
    ];
    let signals = signals.map(|(name, pin)| (format!("pins.{name}"), pin));
    let keys = Key::NAMED.map(|(name, _)| format!("buttons.{name}"));
    let keys = keys.into_iter().zip(&mut wiring.keys);
    signals.into_iter().chain(keys).collect()
}

fn apply(entry: &Entry<'_>, board: &mut Board) -> Result<()> {
    let wiring = &mut board.wiring;
    let longest = Controller::MEMORY[1];
    match entry.key.as_str() {
        "version" | "extends" => {}
        "description" => board.description = entry.get()?,
        "verified" => board.verified = entry.get()?,
        "qemu" => board.qemu = Some(entry.get()?),
        "chip" => board.chip = entry.choice(&Chip::ALL.map(|it| (it.name(), it)))?,
        "panel.controller" => {
            let known = [
                ("st7789", (Controller::ST7789, u32::MAX)),
                ("ili9341", (Controller::ILI9341, 40_000_000)),
            ];
            // Keys come in alphabetical order, so `spi_mhz` still has the last word.
            let (controller, safe_hertz) = entry.choice(&known)?;
            (wiring.controller, wiring.spi_hertz) = (controller, wiring.spi_hertz.min(safe_hertz));
        }
        "panel.size" => wiring.size = entry.pair(64..=longest)?,
        "panel.offset" => wiring.offset = entry.pair(0..=longest)?,
        "panel.rotation" => {
            let is_square = |it: &u16| [0, 90, 180, 270].contains(it);
            let degrees = entry.checked(is_square, "0, 90, 180 or 270")?;
            wiring.quarter_turns = (degrees / 90) as u8;
        }
        "panel.mirrored" => wiring.mirrored = entry.get::<bool>()?.into(),
        "panel.inverted" => wiring.inverted = entry.get::<bool>()?.into(),
        "panel.color_order" => wiring.bgr = entry.choice(&[("rgb", 0), ("bgr", 1)])?,
        "panel.spi_mhz" => {
            let megahertz = entry.checked(|it: &f64| (1.0..=80.0).contains(it), "from 1 to 80")?;
            wiring.spi_hertz = f64::round(megahertz * 1e6) as u32;
        }
        key => match pins(wiring).into_iter().find(|(name, _)| name == key) {
            Some((_, pin)) => *pin = entry.pin()?,
            None => return Err(entry.error(unknown(key))),
        },
    }
    Ok(())
}

fn unknown(key: &str) -> String {
    let known = match key.split_once('.') {
        Some(("panel", _)) => {
            "controller, size, offset, rotation, mirrored, inverted, color_order and spi_mhz"
        }
        Some(("pins", _)) => "sck, mosi, cs, dc, reset, backlight, sda and scl",
        Some(("buttons", _)) => "a, b, x, y, up, down, left and right",
        _ => "version, extends, description, chip, [panel], [pins] and [buttons]",
    };
    format!("is unknown; there are {known}")
}

impl<'a> Entry<'a> {
    fn error(&self, complaint: impl Display) -> Error {
        let message = format!("`{}` {complaint}", self.key);
        located(self.text, self.value.span(), message)
    }

    fn get<T: Deserialize<'a>>(&self) -> Result<T> {
        T::deserialize(self.value.clone().into_deserializer())
            .map_err(|error| self.error(format!("has {}", error.message())))
    }

    fn checked<T: Deserialize<'a>>(&self, holds: impl Fn(&T) -> bool, wanted: &str) -> Result<T> {
        let value = self.get().ok().filter(holds);
        value.ok_or_else(|| self.error(format!("must be {wanted}")))
    }

    fn pair(&self, range: RangeInclusive<u16>) -> Result<[u16; 2]> {
        let (least, most) = (range.start(), range.end());
        let holds = |it: &Vec<u16>| it.len() == 2 && it.iter().all(|it| range.contains(it));
        let pair = self.checked(holds, &format!("two whole numbers from {least} to {most}"))?;
        Ok([pair[0], pair[1]])
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let given = self.value.get_ref().as_str().unwrap_or_default();
        let found = choices.iter().find(|it| it.0.eq_ignore_ascii_case(given));
        let names: Vec<_> = choices.iter().map(|it| format!("\"{}\"", it.0)).collect();
        let complaint = format!("must be {}", names.join(" or "));
        Ok(found.ok_or_else(|| self.error(complaint))?.1)
    }

    fn pin(&self) -> Result<Pin> {
        if self.value.get_ref().as_str() == Some("none") {
            return Ok(Pin::NONE);
        }
        let wanted = "a GPIO's number from 0 to 29, or \"none\"";
        self.checked(|it| *it <= 29, wanted).map(Pin)
    }
}

fn located(text: &str, span: Range<usize>, message: impl Display) -> Error {
    let number = text.get(..span.start).unwrap_or(text).matches('\n').count();
    anyhow!("line {}: {message}", number + 1)
}
