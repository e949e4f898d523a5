//! The desktop's yardstick and the reference pictures: the workloads on Mesa's llvmpipe.
//!
//! Mesa reads its thread count once, so each measurement is a process of its own.
#![expect(unsafe_code, reason = "OpenGL is a C library")]

use std::ffi::CStr;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use halation_core::image::Size;
use halation_packer::model::Model;
use halation_workloads::Workload;
use halation_workloads::timing::{self, Renderer};

use super::models;
use super::opengl::{self as gl, Gl};

/// One measurement.
#[derive(Args)]
pub struct Options {
    #[arg(value_parser = super::options::workload_parser())]
    workload: Workload,
    #[arg(value_parser = crate::emulate::size)]
    size: Size,
    milliseconds: u64,
}

/// The command that measures llvmpipe. It lacks its last argument, the time to spend.
pub(super) fn command(workload: Workload, size: Size, threads: u16) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    let size = format!("{}x{}", size.width(), size.height());
    command.args(["llvmpipe", workload.name(), &size]);
    // With no threads of its own, it draws on the caller's.
    let own_threads = if threads == 1 { 0 } else { threads };
    command.env("LP_NUM_THREADS", own_threads.to_string());
    command.env("GALLIUM_DRIVER", "llvmpipe");
    Ok(command)
}

impl Options {
    /// Answers as [`timing::measure`] does.
    pub fn run(&self) -> Result<()> {
        let model = models::model(self.workload);
        let mut yardstick = Yardstick {
            gl: Gl::open()?,
            workload: self.workload,
            size: [self.size.width(), self.size.height()].map(u32::from),
            indices: 3 * u32::try_from(model.source_triangles())?,
            pixels: vec![0; self.size.pixels()],
        };
        yardstick.set_target()?;
        yardstick.set_scene();
        yardstick.upload(&model);
        timing::measure(&mut yardstick, Duration::from_millis(self.milliseconds))?;
        // SAFETY: the context is current.
        let error = unsafe { (yardstick.gl.error)() };
        ensure!(error == 0, "OpenGL reported error {error:#x}");
        Ok(())
    }
}

struct Yardstick {
    gl: Gl,
    workload: Workload,
    size: [u32; 2],
    indices: u32,
    pixels: Vec<u16>,
}

impl Yardstick {
    fn set_target(&self) -> Result<()> {
        let (gl, [width, height]) = (&self.gl, self.size);
        ensure!(width % 2 == 0, "OpenGL would pad rows of an odd width");
        // SAFETY: the context is current, so it has a renderer's name.
        unsafe {
            let name = CStr::from_ptr((gl.string)(gl::RENDERER)).to_string_lossy();
            ensure!(name.starts_with("llvmpipe"), "Mesa draws with {name}");
            (gl.bind_framebuffer)(gl::FRAMEBUFFER, 1);
            for (name, format, attachment) in [
                (1, gl::RGB565, gl::COLOR_ATTACHMENT0),
                (2, gl::DEPTH_COMPONENT16, gl::DEPTH_ATTACHMENT),
            ] {
                (gl.bind_renderbuffer)(gl::RENDERBUFFER, name);
                (gl.renderbuffer_storage)(gl::RENDERBUFFER, format, width, height);
                (gl.attach_renderbuffer)(gl::FRAMEBUFFER, attachment, gl::RENDERBUFFER, name);
            }
            ensure!((gl.check_framebuffer)(gl::FRAMEBUFFER) == gl::FRAMEBUFFER_COMPLETE);
            (gl.viewport)(0, 0, width, height);
        }
        Ok(())
    }

    /// The numbers are written out again here, so that a slip in the workloads shows.
    fn set_scene(&self) {
        let (gl, [width, height]) = (&self.gl, self.size);
        let (near, far) = (0.5, 50.0);
        let top = near * (45_f64 / 2.0).to_radians().tan();
        let right = top * f64::from(width) / f64::from(height);
        let strength = match self.workload {
            Workload::TorusBloom => 2.0,
            _ => 1.0,
        };
        let grey = |level: f32| [level * strength, level * strength, level * strength, 1.0];
        // SAFETY: the context is current.
        unsafe {
            (gl.matrix_mode)(gl::PROJECTION);
            (gl.frustum)(-right, right, -top, top, near, far);
            (gl.matrix_mode)(gl::MODELVIEW);
            (gl.light)(gl::LIGHT0, gl::POSITION, &[0.4, 0.7, 0.6, 0.0]);
            (gl.light)(gl::LIGHT0, gl::DIFFUSE, &grey(0.8));
            (gl.light_model)(gl::LIGHT_MODEL_AMBIENT, &grey(0.2));
            for feature in [gl::DEPTH_TEST, gl::CULL_FACE, gl::COLOR_MATERIAL] {
                (gl.enable)(feature);
            }
            (gl.enable)(gl::LIGHTING);
            (gl.enable)(gl::LIGHT0);
            (gl.disable)(gl::DITHER);
        }
    }

    fn upload(&self, model: &Model) {
        let (gl, primitive) = (&self.gl, &model.meshes[0].primitives[0]);
        let positions = primitive.positions.iter().map(|p| p.as_vec3().to_array());
        let normals = primitive.normals.iter().map(|normal| normal.to_array());
        let uvs = primitive.uvs.iter().flatten().map(|uv| uv.to_array());
        let arrays: [Vec<f32>; 3] = [
            positions.flatten().collect(),
            normals.flatten().collect(),
            uvs.flatten().collect(),
        ];
        let color = model.materials[0].color;
        // SAFETY: the context is current, and OpenGL copies just the lengths that it is given.
        unsafe {
            let buffer = |target, name, bytes: &[u8]| {
                (gl.bind_buffer)(target, name);
                (gl.buffer_data)(target, bytes.len(), bytes.as_ptr(), gl::STATIC_DRAW);
            };
            let triangles = bytemuck::cast_slice(&primitive.triangles);
            buffer(gl::ELEMENT_ARRAY_BUFFER, 1, triangles);
            buffer(gl::ARRAY_BUFFER, 2, bytemuck::cast_slice(&arrays[0]));
            (gl.vertex_pointer)(3, gl::FLOAT, 0, 0);
            (gl.enable_array)(gl::VERTEX_ARRAY);
            buffer(gl::ARRAY_BUFFER, 3, bytemuck::cast_slice(&arrays[1]));
            (gl.normal_pointer)(gl::FLOAT, 0, 0);
            (gl.enable_array)(gl::NORMAL_ARRAY);
            (gl.color)(color.x, color.y, color.z);

            let Some(image) = model.images.first() else {
                return;
            };
            buffer(gl::ARRAY_BUFFER, 4, bytemuck::cast_slice(&arrays[2]));
            (gl.texture_pointer)(2, gl::FLOAT, 0, 0);
            (gl.enable_array)(gl::TEXTURE_COORD_ARRAY);
            let ((width, height), texels) = (image.dimensions(), image.as_ptr());
            let (flat, rgba, bytes) = (gl::TEXTURE_2D, gl::RGBA, gl::UNSIGNED_BYTE);
            (gl.texture_image)(flat, 0, rgba, width, height, 0, rgba, bytes, texels);
            (gl.texture_parameter)(flat, gl::TEXTURE_MIN_FILTER, gl::NEAREST);
            (gl.texture_parameter)(flat, gl::TEXTURE_MAG_FILTER, gl::NEAREST);
            (gl.enable)(flat);
        }
    }
}

impl Renderer for Yardstick {
    fn draw(&mut self, k: i32) {
        let (gl, k) = (&self.gl, k as f32);
        let (distance, tilt) = match self.workload {
            Workload::RoomFill => (0.0, 10.0 * k),
            _ => (3.6, 25.0 + 20.0 * k),
        };
        // SAFETY: the context is current, and the buffers hold the whole mesh.
        unsafe {
            (gl.clear)(gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT);
            (gl.load_identity)();
            (gl.translate)(0.0, 0.0, -distance);
            (gl.rotate)(30.0 * k, 0.0, 1.0, 0.0);
            (gl.rotate)(tilt, 1.0, 0.0, 0.0);
            (gl.draw_elements)(gl::TRIANGLES, self.indices, gl::UNSIGNED_INT, 0);
            (gl.finish)();
        }
    }

    fn pixels(&mut self) -> &[u16] {
        let ([width, height], words) = (self.size, gl::UNSIGNED_SHORT_5_6_5);
        let pixels = self.pixels.as_mut_ptr();
        // SAFETY: `pixels` has a word for each pixel, and rows of an even width are not padded.
        unsafe { (self.gl.read_pixels)(0, 0, width, height, gl::RGB, words, pixels) };
        // OpenGL starts at the bottom row.
        self.pixels.reverse();
        let rows = self.pixels.chunks_mut(width as usize);
        rows.for_each(<[u16]>::reverse);
        &self.pixels
    }
}
