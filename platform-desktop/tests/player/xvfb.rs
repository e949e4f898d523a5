//! The player's real window, on an X server of the test's own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use image::{Rgb, RgbImage};

use crate::folder::{Folder, Running, finished, wait_for};

/// An Xvfb whose screen is a file.
struct Server {
    process: Running,
    display: String,
    screen: tempfile::TempDir,
}

impl Server {
    fn start() -> Self {
        let screen = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        // With -displayfd it finds a free display, and prints the number when it is ready.
        xvfb.args("-displayfd 1 -screen 0 800x600x24 -nocursor -noreset -nolisten tcp".split(' '));
        xvfb.arg("-fbdir").arg(screen.path());
        let mut process = Running::start(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(process.0.stdout.as_mut().unwrap())
            .lines()
            .next();
        Self {
            process,
            display: format!(":{}", number.expect("Xvfb did not start").unwrap()),
            screen,
        }
    }

    fn xdotool(&self, arguments: &str) -> Command {
        let mut command = Command::new("xdotool");
        command
            .env("DISPLAY", &self.display)
            .args(arguments.split(' '));
        command
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Asked politely, it removes its socket.
        if self.process.signal("TERM") {
            let _ = self.process.0.wait();
        }
    }
}

/// A running `halation play`, at the screen's top left corner. Its messages go to `log`.
pub struct Window {
    pub player: Running,
    server: Server,
    id: String,
}

impl Window {
    /// The mouse starts outside the window.
    pub fn open(folder: &Folder, arguments: &str) -> Self {
        Self::of(folder, folder.command(arguments))
    }

    /// The window of a command that starts `halation`.
    pub fn of(folder: &Folder, mut play: Command) -> Self {
        let server = Server::start();
        finished(server.xdotool("mousemove 799 599").output().unwrap(), 0);
        play.env("DISPLAY", &server.display).stdout(Stdio::null());
        let mut player = Running::start(play.stderr(File::create(folder.path("log")).unwrap()));
        let id = wait_for("the window", || {
            assert_eq!(player.0.try_wait().unwrap(), None, "the player has ended");
            let search = server
                .xdotool("search --onlyvisible --name Halation")
                .output();
            let found = String::from_utf8(search.unwrap().stdout).unwrap();
            found.lines().next().map(String::from)
        });
        let window = Self { player, server, id };
        window.send("windowmove WINDOW 0 0 windowfocus WINDOW");
        window
    }

    /// Runs xdotool's commands. WINDOW stands for this window.
    pub fn send(&self, commands: &str) {
        let commands = commands.replace("WINDOW", &self.id);
        finished(self.server.xdotool(&commands).output().unwrap(), 0);
    }

    /// Waits until the title names this scene.
    pub fn wait_for_title(&self, scene: &str) {
        wait_for(scene, || {
            let mut ask = self.server.xdotool(&format!("getwindowname {}", self.id));
            let (title, _) = finished(ask.output().unwrap(), 0);
            title.starts_with(scene).then_some(())
        });
    }

    /// Starts a window manager, and has it close the window as a title bar's button would.
    pub fn close(&mut self) -> Option<i32> {
        let mut evilwm = Command::new("evilwm");
        evilwm.args(["-fn", "fixed", "-display", &self.server.display]);
        let _manager = Running::start(&mut evilwm);
        let ended = wait_for("the window to close", || {
            let close = "mousemove 10 10 mousemove 20 20 key ctrl+alt+Escape";
            finished(self.server.xdotool(close).output().unwrap(), 0);
            self.player.0.try_wait().unwrap()
        });
        ended.code()
    }

    /// The screen's top left corner, read from Xvfb's XWD file.
    pub fn pixels(&self, (width, height): (u32, u32)) -> RgbImage {
        let xwd = fs::read(self.server.screen.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(xwd.as_chunks().0[index]);
        let (header_bytes, row_bytes, colors) = (field(0), field(12), field(19));
        RgbImage::from_fn(width, height, |x, y| {
            let at = (header_bytes + 12 * colors + y * row_bytes + 4 * x) as usize;
            Rgb([xwd[at + 2], xwd[at + 1], xwd[at]])
        })
    }

    /// Waits until the window shows exactly this.
    pub fn wait_to_show(&self, picture: &RgbImage) {
        wait_for("the window to show a picture", || {
            (self.pixels(picture.dimensions()) == *picture).then_some(())
        });
    }
}
