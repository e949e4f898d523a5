//! What is wrong with the remotes, and how to put it right.

use halation_core::wiimote::{Battery, Extension, Fault, Link, PRODUCTS, Source};

use super::{Device, Survey};

const RULES_FILE: &str = "/etc/udev/rules.d/70-wiimote.rules";

const PAIRING: &str = if cfg!(target_os = "macos") {
    "macOS 12 and later cannot pair one by themselves; use the WiimotePair program."
} else if cfg!(windows) {
    "Press the red SYNC button under the battery cover, add it under Bluetooth devices, \
     and leave the PIN empty."
} else {
    "Press the red SYNC button under the battery cover. Then, within 20 seconds, in bluetoothctl: \
     scan on, pair ADDRESS, connect ADDRESS, trust ADDRESS. After that, any button reconnects it."
};

/// A problem and its cure.
#[derive(Clone, PartialEq)]
pub struct Advice {
    pub problem: String,
    /// Paragraphs. One that starts with spaces is to be copied as it is.
    pub cure: Vec<String>,
}

fn advice(problem: impl Into<String>, cure: &[&str]) -> Advice {
    Advice {
        problem: problem.into(),
        cure: cure.iter().map(|&it| it.into()).collect(),
    }
}

/// Everything that keeps a remote from playing.
pub fn on_connections(survey: &Survey) -> Vec<Advice> {
    if let Some(failure) = &survey.failure {
        let cure = "Close other programs that use game controllers, and try again.";
        return vec![advice(format!("Cannot list devices: {failure}"), &[cure])];
    }
    if survey.devices.is_empty() {
        let bar = "With a DolphinBar, press its MODE button until light 4 is on: the other modes \
                   hide the remotes. Then press SYNC on the bar and on the remote.";
        return vec![advice("No Wii Remote is connected", &[PAIRING, bar])];
    }
    let is_live = |it: &Device| it.is_usb && it.health.link != Link::Searching;
    let bar_is_used = survey.devices.values().any(is_live);
    let mut all = Vec::new();
    for device in survey.devices.values() {
        let found = match (&device.refusal, device.health.link) {
            (Some(cause), _) => refused(cause),
            (_, Link::Searching) if device.is_usb && bar_is_used => continue,
            (_, Link::Searching) => silent(device),
            (_, Link::Starting) => match device.health.fault {
                Some(fault) => faulty("A remote", fault),
                None => continue,
            },
            (_, Link::Streaming) if device.seat.is_some() => continue,
            (_, Link::Streaming) => advice(
                "A fifth remote is waiting",
                &["Four can play. It gets the first place that comes free."],
            ),
        };
        // A DolphinBar's four slots share their troubles.
        if all.iter().all(|it: &Advice| it.cure != found.cure) {
            all.push(found);
        }
    }
    all
}

/// Everything that keeps a playing remote from its best.
pub fn on_players(survey: &Survey) -> Vec<Advice> {
    let mut all = Vec::new();
    for (seat, Device { health, latest, .. }) in survey.players() {
        let who = format!("Remote {}", seat + 1);
        let mut add = |problem, cure| all.push(advice(format!("{who} {problem}"), &[cure]));
        if health.battery == Battery::Low {
            add("has low batteries", "Change them.");
        }
        match health.extension {
            Extension::Unready => add(
                "gets no answer from its extension",
                "Pull it out and push it firmly in again.",
            ),
            Extension::Other => add(
                "has an extension that is not a Nunchuk",
                "It is ignored; the remote itself works.",
            ),
            Extension::None | Extension::Nunchuk => {}
        }
        let sees_something = latest.sample.dots.iter().any(Option::is_some);
        match (latest.aim.source, health.fault, sees_something) {
            (Source::Tilt, Some(fault), false) => all.push(faulty(&who, fault)),
            (Source::Tilt, _, false) => add(
                "sees no sensor bar, so it points by tilt",
                "Power the bar, and aim at it from 1 to 4 m. Two candles 20 cm apart also work.",
            ),
            (Source::Tilt, _, true) => add(
                "sees light but no sensor bar, so it points by tilt",
                "It needs both ends in sight, and level. Stand 1 to 4 m away, and shade it from \
                 the sun and from lamps.",
            ),
            _ => {}
        }
    }
    all
}

fn refused(cause: &str) -> Advice {
    let problem = format!("Cannot open a remote: {cause}");
    if !cfg!(target_os = "linux") {
        let cure = "Close Dolphin, Steam and whatever else may hold it. On macOS, allow this \
                    terminal under Privacy & Security, Input Monitoring.";
        return advice(problem, &[cure]);
    }
    let mut cure = vec![format!(
        "To give yourself permission, save this as {RULES_FILE}:"
    )];
    for product in PRODUCTS {
        let bluetooth = format!(r#"KERNELS=="0005:057E:{product:04X}.*""#);
        let usb = format!(r#"ATTRS{{idVendor}}=="057e", ATTRS{{idProduct}}=="{product:04x}""#);
        let rule = |test| format!(r#"    SUBSYSTEM=="hidraw", {test}, TAG+="uaccess""#);
        cure.extend([bluetooth, usb].map(rule));
    }
    cure.push("Then run:".into());
    cure.push("    sudo udevadm control --reload && sudo udevadm trigger".into());
    Advice { problem, cure }
}

fn silent(device: &Device) -> Advice {
    if device.is_usb {
        let cure = "Press a button on a remote that the bar knows, or SYNC on the bar and then on \
                    the remote. Close Steam, which may hold the bar.";
        return advice("A DolphinBar is in mode 4, but has no remote", &[cure]);
    }
    let cure = "Press one of its buttons. If its lights stay dark, change the batteries; \
                if they blink, remove it from the Bluetooth devices and pair it again.";
    let windows = "Windows' own Bluetooth may garble what is sent to it. A DolphinBar avoids that.";
    let problem = format!("{} is connected, but does not answer", device.name);
    advice(problem, &[cure, windows][..1 + usize::from(cfg!(windows))])
}

fn faulty(who: &str, Fault { request, error }: Fault) -> Advice {
    let outcome = match error {
        Some(code) => format!("refuses request {request:#x} with error {code}"),
        None => format!("does not answer request {request:#x}"),
    };
    let cure = "Close other programs that use it, and pair it again with the red SYNC button: \
                a -TR remote does not work after 1+2.";
    advice(format!("{who} {outcome}"), &[cure])
}
