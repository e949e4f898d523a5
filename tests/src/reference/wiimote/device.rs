//! What a remote does with each packet. It panics on any that a real one might take badly.

use std::collections::{BTreeMap, VecDeque};

use super::Room;

/// The counts for 0 g and 1 g. They are far from typical, so that skipping calibration shows.
const ZERO: [u16; 3] = [489, 530, 503];
const ONE: [u16; 3] = [586, 641, 610];

/// Whose remote it is, and what else talks to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Make {
    /// Nintendo's, with nothing in between.
    Genuine,
    /// The same beside Linux's driver, which sets its own mode just after ours follows a status,
    /// and looks for a MotionPlus while we read.
    BesideLinux,
    /// It acknowledges only writes, sends acknowledgements that nobody asked for, and its EEPROM
    /// cannot be read.
    Clone,
    /// A -TR that refuses all but a request for its status.
    Refusing,
    /// A DolphinBar's slot with no remote, which repeats a stale report.
    EmptySlot,
}

/// Something in the extension port.
#[derive(Clone, Copy, Debug)]
pub struct Accessory {
    /// The six bytes at 0xfa.
    pub id: [u8; 6],
    /// The six bytes that it reports.
    pub data: [u8; 6],
    /// How many times it must be started before it answers with anything but ones.
    pub starts_needed: u32,
}

impl Accessory {
    /// A Nunchuk with its stick to the right and Z down.
    pub const NUNCHUK: Self = Self {
        id: [0, 0, 0xa4, 0x20, 0, 0],
        data: [0xe0, 0x80, 0x80, 0x80, 0xb3, 0b10],
        starts_needed: 1,
    };
}

/// A simulated remote. The public fields are what a hand does to it, and what it feels and sees.
#[derive(Clone, Debug)]
pub struct FakeRemote {
    /// Where it is.
    pub room: Room,
    /// The two bytes of buttons.
    pub buttons: [u8; 2],
    /// What a status reports.
    pub battery: u8,
    /// The most that noise moves a dot, in pixels, and an axis, in counts.
    pub noise: f64,
    /// The EEPROM.
    pub eeprom: [u8; 0x30],
    /// Whether the motor runs.
    pub rumble: bool,
    /// The lights, with the first in bit 0.
    pub lights: u8,
    /// The reporting mode, unless reports have stopped.
    pub mode: Option<u8>,
    make: Make,
    accessory: Option<Accessory>,
    switches: [bool; 2],
    registers: BTreeMap<u32, Vec<u8>>,
    driver_is_due: bool,
    replies: VecDeque<Vec<u8>>,
    random: u64,
}

impl FakeRemote {
    /// One that has just been switched on, 2 m from a screen with the bar below.
    pub fn new(make: Make) -> Self {
        let part = |counts: [u16; 3]| {
            let low = counts.iter().fold(0, |all, count| all << 2 | count & 3);
            [counts[0] >> 2, counts[1] >> 2, counts[2] >> 2, low].map(|it| it as u8)
        };
        let mut block = [&part(ZERO)[..], &part(ONE), &[0x40]].concat();
        block.push((block.iter().map(|&it| u32::from(it)).sum::<u32>() + 0x55) as u8);
        let mut eeprom = [0; 0x30];
        eeprom[0x16..0x2a].copy_from_slice(&block.repeat(2));
        Self {
            room: Room::new(2.0, false),
            buttons: [0; 2],
            battery: 0xb0,
            noise: 0.0,
            eeprom,
            rumble: false,
            lights: 0,
            mode: None,
            make,
            accessory: None,
            switches: [false; 2],
            registers: BTreeMap::new(),
            driver_is_due: false,
            replies: VecDeque::new(),
            random: 1,
        }
    }

    /// The length of the output report with this ID.
    pub fn packet_length(id: u8) -> usize {
        match id {
            0x10 | 0x11 | 0x13 | 0x15 | 0x1a => 2,
            0x12 => 3,
            0x16 => 22,
            0x17 => 7,
            _ => panic!("no remote is sent {id:#x}"),
        }
    }

    /// Plugs something in, or pulls it out. The reports stop until the mode is set again.
    pub fn plug(&mut self, accessory: Option<Accessory>) {
        (self.accessory, self.mode) = (accessory, None);
        self.registers.retain(|address, _| address >> 16 != 0xa4);
        self.status();
    }

    /// Whether the camera has power.
    pub fn camera_is_on(&self) -> bool {
        self.switches == [true; 2]
    }

    /// Takes an output report.
    pub fn receive(&mut self, packet: &[u8]) {
        let (id, flags) = (packet[0], packet[1]);
        assert_eq!(packet.len(), Self::packet_length(id), "{packet:02x?}");
        match self.make {
            Make::EmptySlot => return,
            Make::Refusing if id != 0x15 => return self.reply(0x22, &[id, 2]),
            _ => self.rumble = flags & 1 != 0,
        }
        let address = || u32::from_be_bytes([0, packet[2], packet[3], packet[4]]);
        match id {
            0x11 => self.lights = flags >> 4,
            0x12 if std::mem::take(&mut self.driver_is_due) => self.mode = None,
            0x12 => self.mode = (flags & 4 != 0).then_some(packet[2]),
            0x13 | 0x1a => self.switches[usize::from(id == 0x1a)] = flags & 4 != 0,
            0x15 => self.status(),
            0x16 => {
                assert_eq!(flags & !1, 4, "only registers may be written");
                self.write(address(), &packet[6..][..packet[5].into()]);
            }
            0x17 => self.read(flags & !1, address(), packet[6].into()),
            _ => {}
        }
        if self.make == Make::Clone {
            self.reply(0x22, &[0x11, 0]);
        } else if flags & 2 != 0 {
            self.reply(0x22, &[id, 0]);
        }
    }

    fn reply(&mut self, id: u8, body: &[u8]) {
        let report = [&[id], &self.buttons[..], body].concat();
        self.replies.push_back(report);
    }

    fn status(&mut self) {
        let flags = u8::from(self.accessory.is_some()) << 1 | u8::from(self.switches[0]) << 3;
        self.reply(0x20, &[self.lights << 4 | flags, 0, 0, self.battery]);
        self.driver_is_due = self.make == Make::BesideLinux;
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        let is_unpaced = self.replies.iter().any(|it| it[0] == 0x22 && it[3] == 0x16);
        assert!(!is_unpaced, "a write came before the last was acknowledged");
        let is_there = match address >> 16 {
            0xb0 => self.camera_is_on(),
            _ => self.accessory.is_some(),
        };
        if is_there {
            self.registers.insert(address, bytes.into());
        }
        let is_start = address == 0xa4_00fb && self.holds(0xa4_00f0, &[0x55]);
        if let Some(accessory) = self.accessory.as_mut().filter(|_| is_start) {
            accessory.starts_needed = accessory.starts_needed.saturating_sub(1);
        }
        self.reply(0x22, &[0x16, if is_there { 0 } else { 7 }]);
    }

    fn holds(&self, address: u32, bytes: &[u8]) -> bool {
        self.registers.get(&address).is_some_and(|it| it == bytes)
    }

    fn ready_accessory(&self) -> Option<Accessory> {
        self.accessory.filter(|it| it.starts_needed == 0)
    }

    fn read(&mut self, space: u8, address: u32, length: usize) {
        if self.make == Make::BesideLinux {
            self.reply(0x21, &[0xf7, 0, 0xfa]);
            self.reply(0x21, &[0x50, 0, 0xfa, 0, 0, 0xa6, 0x20, 0, 5]);
        }
        let bytes = match (space, address, self.ready_accessory()) {
            (0, ..) if self.make == Make::Clone => return,
            (0, ..) => self.eeprom[address as usize..][..length].to_vec(),
            (4, 0xa4_00fa, Some(accessory)) => accessory.id.to_vec(),
            (4, ..) => vec![0xff; length],
            _ => panic!("there is no address space {space}"),
        };
        let header = [(length as u8 - 1) << 4, (address >> 8) as u8, address as u8];
        self.reply(0x21, &[&header, &bytes[..]].concat());
    }

    /// The replies that are due and then, if reports are on, the next one. None is padded.
    pub fn reports(&mut self) -> Vec<Vec<u8>> {
        match (self.make, self.mode) {
            (Make::EmptySlot, _) => self.reply(0x30, &[0x81, 0x7c, 0x9a]),
            (_, Some(mode)) => {
                assert_eq!(mode, 0x37, "only this mode is simulated");
                let report = self.sense();
                self.replies.push_back(report);
            }
            _ => {}
        }
        self.replies.drain(..).collect()
    }

    fn noisy(&mut self, value: f64) -> f64 {
        self.random = (self.random.wrapping_mul(6_364_136_223_846_793_005)).wrapping_add(1);
        let unit = (self.random >> 40) as f64 / f64::from(1 << 23) - 1.0;
        (value + unit * self.noise).round()
    }

    fn sense(&mut self) -> Vec<u8> {
        let felt = self.room.acceleration();
        let count = |i: usize| f64::from(ZERO[i]) + felt[i] * f64::from(ONE[i] - ZERO[i]);
        let [x, y, z] = [0, 1, 2].map(|i| self.noisy(count(i)).clamp(0.0, 1023.0) as u16);
        let low = [(x & 3) << 5, (y & 2) << 4 | (z & 2) << 5];
        let mut report = vec![0x37];
        report.extend([0, 1].map(|i| self.buttons[i] | low[i] as u8));
        report.extend([x, y, z].map(|it| (it >> 2) as u8));

        let is_set_up = self.camera_is_on()
            && self.holds(0xb0_0000, &[2, 0, 0, 0x71, 1, 0, 0xaa, 0, 0x64])
            && self.holds(0xb0_001a, &[0x63, 3])
            && self.holds(0xb0_0033, &[1])
            && self.holds(0xb0_0030, &[8]);
        let mut dots = self.room.dots().map(|dot| {
            let dot = dot.map(|dot| dot.map(|it| self.noisy(it)));
            let is_inside =
                |&[x, y]: &[f64; 2]| (0.0..1024.0).contains(&x) && (0.0..768.0).contains(&y);
            let dot = dot.filter(|dot| is_set_up && is_inside(dot));
            dot.map_or([1023; 2], |dot| dot.map(|it| it as u16))
        });
        // The slots say nothing about which light is which.
        dots.rotate_left((self.random >> 62) as usize);
        for &[[x1, y1], [x2, y2]] in dots.as_chunks().0 {
            let high = (y1 >> 8) << 6 | (x1 >> 8) << 4 | (y2 >> 8) << 2 | x2 >> 8;
            report.extend([x1, y1, high, x2, y2].map(|it| it as u8));
        }
        report.extend(self.ready_accessory().map_or([0xff; 6], |it| it.data));
        report
    }
}
