//! Models that are made on the spot, for scene files to name.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use halation_packer::output::Output;

/// Where they are kept.
pub fn folder() -> &'static Path {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/tmp");
    std::fs::create_dir_all(folder).expect("the build folder can be written");
    Path::new(folder)
}

/// Writes a file, and returns its name. That comes from its bytes, so threads cannot clash.
pub fn save(extension: &str, bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let name = format!("{:016x}.{extension}", hasher.finish());
    let path = folder().join(&name);
    if !path.exists() {
        let written =
            Output::new(&path, &[]).and_then(|it| it.write(|file| Ok(file.write_all(bytes)?)));
        written.expect("the build folder can be written");
    }
    name
}
