//! What running any emulator takes.

use std::process::{Child, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use defmt_decoder::{DecodeError, Table};
use wait_timeout::ChildExt;

/// Waits for it to finish, and stops it if it has not in time.
pub fn wait(child: &mut Child, timeout: Duration) -> Result<ExitStatus> {
    if let Some(status) = child.wait_timeout(timeout)? {
        return Ok(status);
    }
    child.kill()?;
    child.wait()?;
    bail!("the emulator was stopped after {timeout:?}")
}

/// The messages in a program's defmt log.
pub fn decode_log(elf: &[u8], bytes: &[u8]) -> Result<Vec<String>> {
    let table = Table::parse(elf)?.context("the image has no defmt table")?;
    let mut decoder = table.new_stream_decoder();
    decoder.received(bytes);
    let mut messages = Vec::new();
    loop {
        match decoder.decode() {
            Ok(frame) => messages.push(frame.display_message().to_string()),
            Err(DecodeError::UnexpectedEof) => return Ok(messages),
            Err(DecodeError::Malformed) => bail!("the firmware's log is damaged"),
        }
    }
}
