//! The threads that do the waiting.

use std::thread;
use std::time::{Duration, Instant};

use halation_core::wiimote::{Aimer, Bar, Link, Millis, PRODUCTS, Remote, Report, VENDOR};
use hidapi::{BusType, DeviceInfo, HidApi, HidDevice};

use super::{Device, Reading, Shared};

const SCAN_PERIOD: Duration = Duration::from_secs(1);
/// How long a read waits, in milliseconds, with a remote there and without.
const BUSY_WAIT: i32 = 10;
const IDLE_WAIT: i32 = 100;
/// In the name of a Balance Board, which has a remote's IDs.
const BALANCE_BOARD: &str = "WBC";

/// Opens each device that appears, until the table closes.
pub fn scan(shared: &Shared, bar: Bar) {
    while !shared.lock().is_closing {
        let api = HidApi::new();
        let found = api.iter().flat_map(|api| {
            let remotes = api.device_list().filter(|info| is_remote(info));
            remotes.map(move |info| (api, info, info.path().to_string_lossy().into_owned()))
        });
        let found: Vec<_> = found.collect();
        {
            let survey = &mut shared.lock().survey;
            survey.failure = api.as_ref().err().map(ToString::to_string);
            // An open device is removed by its own thread.
            survey.devices.retain(|path, device| {
                device.refusal.is_none() || found.iter().any(|(.., found)| found == path)
            });
        }
        for (api, info, path) in found {
            let known = shared.lock().survey.devices.get(&path).cloned();
            if known.is_none_or(|device| device.refusal.is_some()) {
                open(shared, api, info, path, bar);
            }
        }
        thread::sleep(SCAN_PERIOD);
    }
}

fn is_remote(info: &DeviceInfo) -> bool {
    let name = info.product_string().unwrap_or_default();
    info.vendor_id() == VENDOR
        && PRODUCTS.contains(&info.product_id())
        && !name.contains(BALANCE_BOARD)
}

fn open(shared: &Shared, api: &HidApi, info: &DeviceInfo, path: String, bar: Bar) {
    // A DolphinBar's slots have the same IDs and serial number, and differ only in their paths.
    let opened = api.open_path(info.path());
    let is_usb = matches!(info.bus_type(), BusType::Usb);
    let address = info.serial_number().filter(|it| !is_usb && !it.is_empty());
    let name = info.product_string().filter(|it| !it.is_empty());
    let device = Device {
        name: name.unwrap_or("Wii Remote").into(),
        identity: address.unwrap_or(&path).into(),
        is_usb,
        refusal: opened.as_ref().err().map(ToString::to_string),
        ..Device::default()
    };
    shared.lock().survey.devices.insert(path.clone(), device);
    if let Ok(hid) = opened {
        let shared = shared.clone();
        thread::spawn(move || {
            converse(&shared, &hid, &path, bar);
            shared.lock().remove(&path);
        });
    }
}

/// Carries one device's packets, until it goes or the table closes.
fn converse(shared: &Shared, hid: &HidDevice, path: &str, bar: Bar) {
    let (mut remote, mut aimer) = (Remote::default(), Aimer::new(bar));
    let start = Instant::now();
    let now = || start.elapsed().as_millis() as Millis;
    // An empty slot fails writes, and Windows may count a good one as 0 bytes. The protocol's
    // timeouts tell whether anything is there.
    let send = |packet: &[u8]| drop(hid.write(packet));
    loop {
        while let Some(packet) = remote.poll(now()) {
            send(&packet);
        }
        let is_there = remote.health().link != Link::Searching;
        let mut bytes = [0; Report::MAX_BYTES];
        let wait = if is_there { BUSY_WAIT } else { IDLE_WAIT };
        let Ok(length) = hid.read_timeout(&mut bytes, wait) else {
            return;
        };
        let reading = remote.receive(&bytes[..length], now()).map(|sample| {
            let aim = aimer.update(&sample, now());
            Reading { sample, aim }
        });

        let mut table = shared.lock();
        if table.is_closing {
            break;
        }
        let seat = table.update(path, remote.health(), reading);
        let shake_until = seat.and_then(|seat| table.seats[seat].shake_until);
        remote.set_rumble(shake_until.is_some_and(|until| Instant::now() < until));
        remote.set_lights(seat.map_or(0, |seat| 1 << seat));
    }
    if remote.health().link != Link::Searching {
        Remote::farewell().iter().for_each(|packet| send(packet));
    }
}
