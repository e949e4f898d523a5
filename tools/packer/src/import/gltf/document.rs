//! A glTF file's JSON and the bytes behind it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::schema::{Census, Preamble, Root, follow};
use crate::import::{MAX_NODES, files, warn};

const SUPPORTED_EXTENSIONS: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

pub struct Document<'a> {
    pub root: Root,
    folder: &'a Path,
    extension: &'static str,
    binary_chunk: Option<&'a [u8]>,
    /// Read on first use: animation data may lie in a file that is not needed.
    buffers: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Document<'a> {
    /// Parses either form of the format, and refuses what needs an extension that is not read.
    pub fn parse(bytes: &'a [u8], folder: &'a Path, warnings: &mut Vec<String>) -> Result<Self> {
        let (extension, (json, binary_chunk)) = if bytes.starts_with(b"glTF") {
            (".glb", split_glb(bytes)?)
        } else {
            (".gltf", (bytes, None))
        };
        let json = files::text(json);
        let json = json.trim_end_matches('\0');
        let preamble: Preamble = serde_json::from_str(json).context("it is not a glTF file")?;
        check_version(preamble.asset.version.to_string().trim_matches('"'))?;
        for extension in &preamble.extensions_required {
            check_extension(extension, warnings)?;
        }
        const INVALID: &str = "it is not valid glTF 2.0";
        let Census { nodes } = serde_json::from_str(json).context(INVALID)?;
        ensure!(
            nodes.len() <= MAX_NODES,
            "it has {} nodes, and the limit is {MAX_NODES}; join some objects",
            nodes.len()
        );
        let root: Root = serde_json::from_str(json).context(INVALID)?;
        let buffers = vec![OnceCell::new(); root.buffers.len()];
        Ok(Self {
            root,
            folder,
            extension,
            binary_chunk,
            buffers,
        })
    }

    /// A buffer view's bytes and stride.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = follow(&self.root.buffer_views, index, "buffer view")?;
        let buffer = self.buffer(view.buffer)?;
        let bytes = buffer
            .get(view.byte_offset..)
            .and_then(|rest| rest.get(..view.byte_length));
        let bytes = bytes.with_context(|| {
            format!(
                "buffer view {index} reaches past the {} bytes of buffer {}; is a file cut short?",
                buffer.len(),
                view.buffer
            )
        })?;
        Ok((bytes, view.byte_stride))
    }

    /// The bytes in a `data:` URI, or in the file that a relative one names.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (header, payload) = data.split_once(',').context("a data URI has no comma")?;
            let payload: Vec<u8> = percent_decode_str(payload).collect();
            if !header.ends_with(";base64") {
                return Ok(payload);
            }
            let end = payload
                .iter()
                .rposition(|&byte| byte != b'=')
                .map_or(0, |last| last + 1);
            return STANDARD_NO_PAD
                .decode(&payload[..end])
                .context("a data URI is damaged");
        }
        let path = self.path(uri).with_context(|| {
            format!("{uri} is not a local file; download it beside the model and name it by a relative path")
        })?;
        files::require(&path, self.extension)?;
        files::read(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Every file that it names. One that is not read, such as a normal map, is still part of it.
    pub fn files(&self) -> Vec<PathBuf> {
        let buffers = self.root.buffers.iter().map(|it| &it.uri);
        let uris = buffers.chain(self.root.images.iter().map(|it| &it.uri));
        uris.flatten().filter_map(|uri| self.path(uri)).collect()
    }

    fn path(&self, uri: &str) -> Option<PathBuf> {
        let name = uri.strip_prefix("file://").unwrap_or(uri);
        let is_local = !name.starts_with("data:") && !name.contains("://");
        is_local.then(|| files::locate(self.folder, &percent_decode_str(name).decode_utf8_lossy()))
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let buffer = follow(&self.root.buffers, index, "buffer")?;
        if let Some(bytes) = self.buffers[index].get() {
            return Ok(bytes);
        }
        let bytes = match (&buffer.uri, self.binary_chunk) {
            (Some(uri), _) => self.fetch(uri)?,
            (None, Some(chunk)) if index == 0 => return Ok(chunk),
            (None, _) => bail!("buffer {index} has no data"),
        };
        Ok(self.buffers[index].get_or_init(|| bytes))
    }
}

/// The JSON chunk of a binary file, and its binary chunk if it has one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const CUT_SHORT: &str = "the file is cut short; copy or export it again";
    let word = |at: usize| {
        let word = bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .context(CUT_SHORT)?;
        anyhow::Ok(u32::from_le_bytes(*word) as usize)
    };
    check_version(&word(4)?.to_string())?;
    let (mut at, end) = (12, word(8)?);
    let (mut json, mut binary) = (None, None);
    while at < end {
        let length = word(at)?;
        let data = bytes
            .get(at + 8..)
            .and_then(|rest| rest.get(..length))
            .context(CUT_SHORT)?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        at += 8 + length;
    }
    Ok((json.context("it has no JSON chunk")?, binary))
}

fn check_version(version: &str) -> Result<()> {
    ensure!(
        version.split('.').next() == Some("2"),
        "it is glTF {version}, and only glTF 2.0 is read; export it again as glTF 2.0"
    );
    Ok(())
}

fn check_extension(name: &str, warnings: &mut Vec<String>) -> Result<()> {
    match name {
        _ if SUPPORTED_EXTENSIONS.contains(&name) => {}
        _ if name.starts_with("KHR_materials_") => {
            warn(
                warnings,
                format!("{name} is ignored, so materials look plainer"),
            );
        }
        "KHR_draco_mesh_compression" => bail!(
            "its meshes are compressed with Draco ({name}); export it again without compression \
             (in Blender, import it and export glTF with Data > Compression off)"
        ),
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => bail!(
            "its meshes are compressed with meshopt ({name}); export it again without compression \
             (with gltfpack, leave out -c and -cc)"
        ),
        "KHR_texture_basisu" => bail!(
            "its textures are KTX2 Basis Universal ({name}); export it again with PNG or JPEG textures"
        ),
        _ => bail!("it needs the extension {name}, which is not read; export it again without it"),
    }
    Ok(())
}
