//! The few OpenGL calls that the yardstick needs, loaded from OSMesa at run time.
//!
//! The maintained binding crates leave out the fixed-function pipeline.
#![expect(unsafe_code, reason = "OpenGL is a C library")]

use std::ffi::{CString, c_char, c_void};
use std::{mem, ptr};

use anyhow::{Context, Result, ensure};
use libloading::Library;

pub const TRIANGLES: u32 = 0x0004;
pub const DEPTH_BUFFER_BIT: u32 = 0x0100;
pub const CULL_FACE: u32 = 0x0b44;
pub const LIGHTING: u32 = 0x0b50;
pub const COLOR_MATERIAL: u32 = 0x0b57;
pub const LIGHT_MODEL_AMBIENT: u32 = 0x0b53;
pub const DEPTH_TEST: u32 = 0x0b71;
pub const DITHER: u32 = 0x0bd0;
pub const TEXTURE_2D: u32 = 0x0de1;
pub const DIFFUSE: u32 = 0x1201;
pub const POSITION: u32 = 0x1203;
pub const UNSIGNED_BYTE: u32 = 0x1401;
pub const UNSIGNED_INT: u32 = 0x1405;
pub const FLOAT: u32 = 0x1406;
pub const MODELVIEW: u32 = 0x1700;
pub const PROJECTION: u32 = 0x1701;
pub const RGB: u32 = 0x1907;
pub const RGBA: u32 = 0x1908;
pub const RENDERER: u32 = 0x1f01;
pub const NEAREST: u32 = 0x2600;
pub const TEXTURE_MAG_FILTER: u32 = 0x2800;
pub const TEXTURE_MIN_FILTER: u32 = 0x2801;
pub const COLOR_BUFFER_BIT: u32 = 0x4000;
pub const LIGHT0: u32 = 0x4000;
pub const VERTEX_ARRAY: u32 = 0x8074;
pub const NORMAL_ARRAY: u32 = 0x8075;
pub const TEXTURE_COORD_ARRAY: u32 = 0x8078;
pub const DEPTH_COMPONENT16: u32 = 0x81a5;
pub const UNSIGNED_SHORT_5_6_5: u32 = 0x8363;
pub const ARRAY_BUFFER: u32 = 0x8892;
pub const ELEMENT_ARRAY_BUFFER: u32 = 0x8893;
pub const STATIC_DRAW: u32 = 0x88e4;
pub const FRAMEBUFFER_COMPLETE: u32 = 0x8cd5;
pub const COLOR_ATTACHMENT0: u32 = 0x8ce0;
pub const DEPTH_ATTACHMENT: u32 = 0x8d00;
pub const FRAMEBUFFER: u32 = 0x8d40;
pub const RENDERBUFFER: u32 = 0x8d41;
pub const RGB565: u32 = 0x8d62;

type Pointer = *const c_void;

macro_rules! functions {
    ($($field:ident = $symbol:ident($($argument:ty),*) $(-> $result:ty)?;)+) => {
        /// OpenGL's functions, for the context that [`Gl::open`] made current.
        pub struct Gl {
            $(pub $field: unsafe extern "C" fn($($argument),*) $(-> $result)?,)+
        }

        impl Gl {
            /// # Safety
            /// `find` must give the address of the OpenGL function of that name.
            unsafe fn load(find: impl Fn(&str) -> Result<Pointer>) -> Result<Self> {
                Ok(Self {
                    // SAFETY: the types are those of the OpenGL specification.
                    $($field: unsafe {
                        mem::transmute::<Pointer, unsafe extern "C" fn($($argument),*) $(-> $result)?>(
                            find(stringify!($symbol))?,
                        )
                    },)+
                })
            }
        }
    };
}

functions! {
    bind_buffer = glBindBuffer(u32, u32);
    bind_framebuffer = glBindFramebuffer(u32, u32);
    bind_renderbuffer = glBindRenderbuffer(u32, u32);
    buffer_data = glBufferData(u32, usize, *const u8, u32);
    check_framebuffer = glCheckFramebufferStatus(u32) -> u32;
    clear = glClear(u32);
    color = glColor3f(f32, f32, f32);
    disable = glDisable(u32);
    draw_elements = glDrawElements(u32, u32, u32, usize);
    enable = glEnable(u32);
    enable_array = glEnableClientState(u32);
    finish = glFinish();
    attach_renderbuffer = glFramebufferRenderbuffer(u32, u32, u32, u32);
    frustum = glFrustum(f64, f64, f64, f64, f64, f64);
    error = glGetError() -> u32;
    string = glGetString(u32) -> *const c_char;
    light = glLightfv(u32, u32, &[f32; 4]);
    light_model = glLightModelfv(u32, &[f32; 4]);
    load_identity = glLoadIdentity();
    matrix_mode = glMatrixMode(u32);
    normal_pointer = glNormalPointer(u32, u32, usize);
    read_pixels = glReadPixels(u32, u32, u32, u32, u32, u32, *mut u16);
    renderbuffer_storage = glRenderbufferStorage(u32, u32, u32, u32);
    rotate = glRotatef(f32, f32, f32, f32);
    texture_pointer = glTexCoordPointer(u32, u32, u32, usize);
    texture_image = glTexImage2D(u32, u32, u32, u32, u32, u32, u32, u32, *const u8);
    texture_parameter = glTexParameteri(u32, u32, u32);
    translate = glTranslatef(f32, f32, f32);
    vertex_pointer = glVertexPointer(u32, u32, u32, usize);
    viewport = glViewport(u32, u32, u32, u32);
}

impl Gl {
    /// Makes a context that stays current on this thread until the process ends.
    pub fn open() -> Result<Self> {
        type Create = unsafe extern "C" fn(u32, Pointer) -> Pointer;
        type MakeCurrent = unsafe extern "C" fn(Pointer, &'static mut u32, u32, i32, i32) -> u8;
        type Find = unsafe extern "C" fn(*const c_char) -> Pointer;

        // SAFETY: the types are those of GL/osmesa.h. The library and the context's own buffer
        // of one pixel are leaked, so they outlive every call.
        unsafe {
            let library = Library::new(xtask::packages::OSMESA.file());
            let library = Box::leak(Box::new(library.context("cannot load OSMesa")?));
            let context = library.get::<Create>("OSMesaCreateContext")?(RGBA, ptr::null());
            ensure!(!context.is_null(), "OSMesa made no context");
            let make_current = library.get::<MakeCurrent>("OSMesaMakeCurrent")?;
            let pixel = Box::leak(Box::new(0));
            ensure!(make_current(context, pixel, UNSIGNED_BYTE, 1, 1) != 0);
            let find = library.get::<Find>("OSMesaGetProcAddress")?;
            Self::load(|name| {
                let address = find(CString::new(name)?.as_ptr());
                ensure!(!address.is_null(), "OSMesa lacks {name}");
                Ok(address)
            })
        }
    }
}
