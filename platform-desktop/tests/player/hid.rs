//! Simulated remotes behind the real hidapi: umockdev lists them, and each is a pseudo-terminal.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread;
use std::time::Duration;

use halation_tests::reference::wiimote::{FakeRemote, Make};
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::pty::{OpenptyResult, openpty};
use nix::sys::termios::{SetArg, cfmakeraw, tcgetattr, tcsetattr};

use crate::folder::Folder;

/// A device's bus and product, as Linux writes them.
pub const BLUETOOTH: [&str; 2] = ["0005", "0306"];
pub const BLUETOOTH_TR: [&str; 2] = ["0005", "0330"];
pub const DOLPHINBAR_SLOT: [&str; 2] = ["0003", "0306"];

/// Linux has at most 64 of these, so no test can reach a real one.
fn node(index: usize) -> String {
    format!("hidraw{}", 100 + index)
}

/// `halation` in a world that lists these devices. Each can be opened while it is [`Plugged`].
pub fn command(folder: &Folder, devices: &[[&str; 2]], arguments: &str) -> Command {
    let mut command = folder.program("umockdev-run");
    let (mut list, mut script) = (String::new(), String::new());
    folder.write("ioctl", "HIDIOCGRDESCSIZE 0 07000000\n");
    for (index, [bus, product]) in devices.iter().enumerate() {
        let (node, parent) = (node(index), format!("{bus}:057E:{product}.000{index}"));
        list += &format!(
            "P: /devices/virtual/{parent}/hidraw/{node}\nN: {node}\nE: SUBSYSTEM=hidraw\n\
             E: DEVNAME=/dev/{node}\nL: device=../../../{parent}\n\n\
             P: /devices/virtual/{parent}\nE: SUBSYSTEM=hid\n\
             E: HID_ID={bus}:0000057E:0000{product}\nE: HID_NAME=Nintendo RVL-CNT-01\n\
             E: HID_UNIQ=fake{index}\nH: report_descriptor=05010905A101C0\n\n"
        );
        script += &format!("ln -sfT \"$PWD/{node}\" \"$UMOCKDEV_DIR/dev/{node}\"; ");
        command.args(["-i", &format!("/dev/{node}=ioctl")]);
    }
    folder.write("devices", list);
    command.env("TMPDIR", folder.path(""));
    command.args([
        "-d",
        "devices",
        "--",
        "sh",
        "-c",
        &(script + "exec \"$@\""),
        "sh",
    ]);
    command.arg(env!("CARGO_BIN_EXE_halation"));
    command.args(shlex::split(arguments).unwrap());
    command
}

/// A device that answers until it is dropped.
pub struct Plugged {
    remote: Arc<Mutex<Watched>>,
    link: PathBuf,
}

/// A remote, and what has happened to it.
pub struct Watched {
    pub fake: FakeRemote,
    pub has_rumbled: bool,
}

impl Plugged {
    /// Brings one of the listed devices to life.
    pub fn new(folder: &Folder, index: usize, make: Make) -> Self {
        let terminal = openpty(None, None).unwrap();
        let mut settings = tcgetattr(&terminal.slave).unwrap();
        cfmakeraw(&mut settings);
        tcsetattr(&terminal.slave, SetArg::TCSANOW, &settings).unwrap();
        fcntl(&terminal.master, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).unwrap();
        // A child that kept this open would never see the remote go.
        fcntl(&terminal.master, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
        let link = folder.path(&node(index));
        symlink(nix::unistd::ttyname(&terminal.slave).unwrap(), &link).unwrap();

        let remote = Arc::new(Mutex::new(Watched {
            fake: FakeRemote::new(make),
            has_rumbled: false,
        }));
        let weak = Arc::downgrade(&remote);
        thread::spawn(move || serve(terminal, &weak));
        Self { remote, link }
    }

    pub fn lock(&self) -> MutexGuard<'_, Watched> {
        self.remote.lock().unwrap()
    }
}

impl Drop for Plugged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.link);
    }
}

/// A terminal keeps no boundaries, so packets are cut by their IDs and reports are padded.
fn serve(terminal: OpenptyResult, remote: &Weak<Mutex<Watched>>) {
    let (mut port, mut received) = (File::from(terminal.master), Vec::new());
    while let Some(remote) = remote.upgrade() {
        thread::sleep(Duration::from_millis(10));
        let end = port.read_to_end(&mut received).unwrap_err();
        assert_eq!(end.kind(), ErrorKind::WouldBlock);
        let remote = &mut *remote.lock().unwrap();
        while let Some(length) = received.first().map(|&id| FakeRemote::packet_length(id))
            && length <= received.len()
        {
            remote.fake.receive(received.drain(..length).as_slice());
            remote.has_rumbled |= remote.fake.rumble;
        }
        for mut report in remote.fake.reports() {
            report.resize(22, 0xee);
            // It is full once nobody reads.
            let _ = port.write_all(&report);
        }
    }
}
