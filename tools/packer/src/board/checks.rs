//! Whether a chip can drive a panel as a board file says.

use halation_board::{Chip, Controller, Pin, Wiring};

use super::file::pins;

/// What is wrong, and the keys that may be to blame, likeliest first.
pub struct Fault {
    pub keys: Vec<String>,
    pub message: String,
}

fn require(holds: bool, keys: &[&str], message: String) -> Result<(), Fault> {
    let keys = keys.iter().map(|&key| key.to_owned()).collect();
    holds.then_some(()).ok_or(Fault { keys, message })
}

pub fn check(chip: Chip, wiring: &Wiring) -> Result<(), Fault> {
    check_window(wiring)?;
    check_pins(chip, *wiring)?;
    match chip {
        Chip::Rp2040 | Chip::Rp2350 => check_rp_buses(wiring),
        // Any signal can be routed to any pin.
        Chip::Esp32c6 => Ok(()),
    }
}

fn check_window(wiring: &Wiring) -> Result<(), Fault> {
    let [columns, rows] = Controller::MEMORY;
    let ([width, height], [x, y]) = (wiring.unrotated_size(), wiring.offset);
    require(
        width + x <= columns && height + y <= rows,
        &["panel.offset", "panel.size", "panel.rotation"],
        format!(
            "`panel.size` plus `panel.offset` is {}x{} before rotation, and may be at most \
             {columns}x{rows}; a picture wider than {columns} needs a `rotation` of 90 or 270",
            width + x,
            height + y
        ),
    )
}

fn check_pins(chip: Chip, mut wiring: Wiring) -> Result<(), Fault> {
    let is_paired = (wiring.sda == Pin::NONE) == (wiring.scl == Pin::NONE);
    let message = "`pins.sda` and `pins.scl` must both be given, or both be \"none\"";
    require(is_paired, &["pins.sda", "pins.scl"], message.to_owned())?;

    // The ESP32-C6's higher pins serve its flash.
    let last = if chip == Chip::Esp32c6 { 23 } else { 29 };
    let all = pins(&mut wiring);
    for (place, (key, pin)) in all.iter().enumerate() {
        let Some(number) = pin.number() else {
            let is_needed = ["pins.sck", "pins.mosi", "pins.dc"].contains(&key.as_str());
            require(!is_needed, &[key], format!("`{key}` cannot be \"none\""))?;
            continue;
        };
        let message = format!("`{key}` must be from 0 to {last} on an {}", chip.name());
        require(number <= last, &[key, "chip"], message)?;
        for (other, theirs) in &all[..place] {
            let message = format!(
                "`{other}` and `{key}` are both GPIO {number}; move one, or set it to \"none\""
            );
            require(pin != theirs, &[key, other], message)?;
        }
    }
    Ok(())
}

/// Pins take their roles in turn: of every four the third is an SPI clock and the fourth its
/// data, and of every two the first is I2C's data and the second its clock.
fn check_rp_buses(wiring: &Wiring) -> Result<(), Fault> {
    let Wiring { sck, sda, .. } = *wiring;
    let one_of = |pin: Pin, keys: &[&str], suits: &dyn Fn(Pin) -> bool| {
        let suitable = (0..30).filter(|&it| suits(Pin(it)));
        let list: Vec<_> = suitable.map(|it| it.to_string()).collect();
        let beside = keys.get(1).map(|key| format!(" and with this `{key}`"));
        let message = format!(
            "`{}` must be one of {} on this chip{}",
            keys[0],
            list.join(", "),
            beside.unwrap_or_default()
        );
        require(pin == Pin::NONE || suits(pin), keys, message)
    };
    one_of(sck, &["pins.sck"], &|it| it.0 % 4 == 2)?;
    one_of(wiring.mosi, &["pins.mosi", "pins.sck"], &|it| {
        it.0 % 4 == 3 && it.rp_spi() == sck.rp_spi()
    })?;
    one_of(sda, &["pins.sda"], &|it| it.0 % 2 == 0)?;
    one_of(wiring.scl, &["pins.scl", "pins.sda"], &|it| {
        it.0 % 2 == 1 && it.rp_i2c() == sda.rp_i2c()
    })
}
