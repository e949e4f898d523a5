//! Playing a cartridge in your own loop. Make one first:
//!
//! ```sh
//! halation pack storm --preset board -o storm.cart
//! cargo run -p halation-core --example cartridge storm.cart
//! ```

mod panel;

use std::error::Error;
use std::{env, fs};

use halation_core::cartridge::Cartridge;
use halation_core::image::{Rgb565, Size};
use halation_core::stage::{ArenaSize, Input, Settings, Stage};

fn main() -> Result<(), Box<dyn Error>> {
    // A cartridge is read in place, from a multiple of 4. Firmware has `include_cartridge!`.
    let file = fs::read(env::args_os().nth(1).ok_or("name a .cart file")?)?;
    let mut words = vec![0_u32; file.len().div_ceil(4)];
    bytemuck::cast_slice_mut(&mut words)[..file.len()].copy_from_slice(&file);
    let cartridge = Cartridge::new(bytemuck::cast_slice(&words))?;

    let settings = Settings::board(Size::new(240, 240).unwrap());
    let mut arena = vec![0; ArenaSize::of(&cartridge, &settings).least.div_ceil(4)];
    let mut stage = Stage::new(cartridge, settings, &mut arena[..])?;

    // A second and a half, with two ticks to a frame.
    let mut panel = panel::Panel::new();
    while stage.ticks() < 90 {
        stage.tick(&Input::default());
        stage.tick(&Input::default());
        stage.render_bands::<Rgb565>(|band| {
            let Ok(()) = band.send_to(&mut panel);
        })?;
    }
    panel.save("cartridge.png");
    Ok(())
}
