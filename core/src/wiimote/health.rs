//! How a remote is doing.

use super::Status;

/// How far the conversation with a remote has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Link {
    /// Nothing answers. An empty slot of a DolphinBar stays like this.
    #[default]
    Searching,
    /// It answers, and is being set up.
    Starting,
    /// Samples are arriving.
    Streaming,
}

/// What is plugged into a remote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extension {
    /// Nothing.
    #[default]
    None,
    /// Something that has not yet said what it is.
    Unready,
    /// A Nunchuk.
    Nunchuk,
    /// Something else, which is ignored.
    Other,
}

/// The charge, coarsely, since makes of remote disagree about what is full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Battery {
    /// Time for new ones.
    Low,
    /// Part used.
    Fair,
    /// Over half.
    #[default]
    Good,
}

impl Battery {
    pub(super) const fn of(status: Status) -> Self {
        match (status.low, status.battery) {
            (true, _) | (_, ..0x20) => Self::Low,
            (_, ..0x60) => Self::Fair,
            _ => Self::Good,
        }
    }
}

/// A request that the camera needs, and that failed every time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its report ID.
    pub request: u8,
    /// The remote's error code, unless it said nothing.
    pub error: Option<u8>,
}

/// What there is to tell the user about a remote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Health {
    /// Whether it works.
    pub link: Link,
    /// Its charge.
    pub battery: Battery,
    /// What is plugged in.
    pub extension: Extension,
    /// Whether the accelerometer has the remote's own calibration, and not typical figures.
    pub calibrated: bool,
    /// The first thing that went wrong in setting the camera up.
    pub fault: Option<Fault>,
}
