//! The `halation` binary, run as a user runs it, on models that the tests make.

mod folder;

mod answers;
mod boards;
mod rendering;
mod replay;
mod starter;

#[cfg(target_os = "linux")]
mod drawing;
#[cfg(unix)]
mod files;
#[cfg(target_os = "linux")]
mod hid;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod remotes;
#[cfg(target_os = "linux")]
mod soak;
#[cfg(target_os = "linux")]
mod tuning;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod xvfb;
