//! A folder with a model in it, and ways to run `halation` there.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};

/// A pyramid whose sides differ, so that every turn shows. It has six triangles.
const PYRAMID: &str = "mtllib pyramid.mtl
v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0.3 1.6 0
vt 0 0\nvt 1 0\nvt 0.5 1
usemtl tiles\nf 4/1 3/2 5/3\nf 2/1 1/2 5/3
usemtl lamp\nf 3 2 5\nf 1 4 5
usemtl base\nf 1 2 3 4
";
const MATERIALS: &str = "newmtl tiles\nKd 1 1 1\nmap_Kd tiles.png
newmtl lamp\nKd 0.2 0.1 0\nKe 6 3 1
newmtl base\nKd 0.1 0.2 0.9
";

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Looks again and again until `look` finds something.
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A child process that ends with its test.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let child = command.spawn();
        Self(child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")))
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) -> bool {
        let kill = format!("kill -{name} {}", self.0.id());
        let sent = Command::new("sh").args(["-c", &kill]).status();
        sent.is_ok_and(|status| status.success())
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        wait_for("the program to end", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A temporary folder that holds `pyramid.obj`, its materials and its texture.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("pyramid.obj", PYRAMID);
        folder.write("pyramid.mtl", MATERIALS);
        let tile = |x, y| Rgb([x as u8 * 16, y as u8 * 16, (x / 4 + y / 4) as u8 % 2 * 255]);
        let tiles = RgbImage::from_fn(16, 16, tile);
        tiles.save(folder.path("tiles.png")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// Every file's name, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// A program that runs in this folder, with no display.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).stdin(Stdio::null());
        command.env_remove("DISPLAY").env("RUST_BACKTRACE", "1");
        command
    }

    /// `halation`, with arguments as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_halation"));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Expects `halation` to fail within the limits that some `ulimit` options set, and returns its
    /// message. A process that passes a limit of time or memory is ended by a signal instead.
    #[cfg(unix)]
    pub fn fails_within(&self, limits: &[&str], arguments: &str) -> String {
        let limits: String = limits.iter().map(|it| format!("ulimit {it}; ")).collect();
        let script = format!("{limits}exec \"$0\" {arguments}");
        let mut shell = self.program("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_halation")]);
        finished(shell.output().unwrap(), 1).1
    }

    /// Runs `halation`, expects an exit status, and returns its standard output and error.
    pub fn run(&self, arguments: &str, status: i32) -> (String, String) {
        finished(self.command(arguments).output().unwrap(), status)
    }

    /// Expects `halation` to fail, to say `words`, and to leave no new file.
    pub fn refuses(&self, arguments: &str, status: i32, words: &str) {
        let before = self.names();
        let (answer, message) = self.run(arguments, status);
        assert!(message.contains(words), "{arguments}: {message}");
        assert_eq!((answer.as_str(), self.names()), ("", before), "{arguments}");
    }

    /// The picture that `render` makes with these arguments.
    pub fn render(&self, arguments: &str) -> RgbImage {
        self.run(&format!("render {arguments} -o rendered.png"), 0);
        self.picture("rendered.png")
    }
}

/// Checks a program's exit status, and returns its standard output and error.
pub fn finished(output: Output, status: i32) -> (String, String) {
    let [answer, message] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(!message.to_lowercase().contains("backtrace"), "{message}");
    (answer, message)
}
