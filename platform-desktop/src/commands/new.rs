//! `halation new`.

use anyhow::{Result, ensure};
use halation_core::stage::Preset;
use halation_packer::output::{Output, has_extension};
use halation_packer::{import, pack_text, starter};

use crate::cli::{New, UsageError};
use crate::options::{path_word, shell_command};
use crate::{console, interrupt};

/// Writes a scene file around a model, once that is known to play.
pub fn run(arguments: &New) -> Result<()> {
    let model = &arguments.model;
    let path = (arguments.output.clone()).unwrap_or_else(|| model.with_extension("toml"));
    let (name, folder) = (path.display(), path.parent().unwrap_or(&path));
    ensure!(
        has_extension(&path, "toml"),
        UsageError(format!(
            "cannot write a scene to {name}; end the name with .toml"
        ))
    );
    // Loaded alone, its faults are not blamed on a line of a file that does not exist yet.
    import::load(model)?;
    ensure!(
        path.symlink_metadata().is_err(),
        "{name} already exists; name another file with -o"
    );
    let output = Output::new(&path, &[])?;
    let text = starter::around(model, folder)?;
    let packed = pack_text(&text, folder, Preset::Desktop)?;
    packed.warnings.iter().for_each(console::warn);
    interrupt::watch()?;
    interrupt::write(&output, |file| Ok(file.write_all(text.as_bytes())?))?;
    let command = shell_command([path_word(&path)]);
    console::note(format_args!(
        "Saved {name}. Edit it while it plays:\n\n    {command}\n"
    ));
    Ok(())
}
