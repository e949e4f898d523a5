//! Exposure, bloom, star glare and depth of field.

use anyhow::Result;

use super::Builder;
use super::schema::tables;
use super::values::Number;
use crate::studio::{fixed, glare};

tables! {
    Exposure {
        ev: Number<-4, 4>,
        ratio: Number<1, 16>,
    }
    Bloom {
        threshold: Number<0, 16>,
        strength: Number<0, 8>,
    }
    Star {
        strength: Number<0, 8>,
    }
    Dof {
        strength: Number<0, 8>,
    }
}

impl Builder<'_> {
    pub(super) fn add_lens(&mut self) -> Result<()> {
        let (file, writer) = (self.file, &mut self.writer);
        let mut exposure = glare::exposure(self.brightest);
        exposure.gain = fixed((-file.exposure.ev.unwrap_or_default().0).exp2());
        exposure.ratio = file.exposure.ratio.map_or(exposure.ratio, |it| fixed(it.0));
        writer.push(exposure);

        let mut bloom = glare::bloom(self.brightest);
        bloom.threshold = file
            .bloom
            .threshold
            .map_or(bloom.threshold, |it| fixed(it.0));
        bloom.strength = file.bloom.strength.map_or(bloom.strength, |it| fixed(it.0));
        if bloom.strength > 0 {
            writer.push(bloom);
        }

        Ok(())
    }
}
