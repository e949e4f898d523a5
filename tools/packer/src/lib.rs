//! Packs models and scene files into cartridges.
