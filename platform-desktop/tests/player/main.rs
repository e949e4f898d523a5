//! The `halation` binary, run as a user runs it, on models that the tests make.

mod folder;

mod answers;
mod rendering;
mod replay;

#[cfg(unix)]
mod files;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod xvfb;
