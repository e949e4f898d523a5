//! The sky, haze and light from all around.
