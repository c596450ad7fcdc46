//! A file's JSON and its buffers.

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};

use crate::base::text;

const GLB_MAGIC: &[u8] = b"glTF";
const GLB_HEADER_BYTES: usize = 12;
const SUPPORTED_EXTENSIONS: [&str; 5] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Reads a file that a model names.
pub type ExternalFileReader<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

pub struct GltfDocument<'a> {
    pub root: Root,
    read_external: ExternalFileReader<'a>,
    buffers: Vec<Vec<u8>>,
}

/// Unwraps an enumerated property, or returns an error that names `key`.
pub fn valid<T: Copy>(key: &str, value: &Checked<T>) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => bail!("`{key}` has a value that glTF does not allow"),
    }
}

pub fn find<'a, T>(noun: &str, list: &'a [T], index: Index<T>) -> Result<&'a T> {
    list.get(index.value()).with_context(|| format!("there is no {noun} {index}"))
}

impl<'a> GltfDocument<'a> {
    pub fn read(
        bytes: Vec<u8>,
        read_external: ExternalFileReader<'a>,
        max_triangles: u64,
    ) -> Result<Self> {
        let (json, mut blob) = split_glb(bytes)?;
        let root: Root = serde_json::from_str(&text::decode(&json)?).map_err(|error| {
            let cause =
                if error.is_eof() { "the file is cut off" } else { "it is not valid glTF 2.0" };
            anyhow::Error::new(error).context(cause)
        })?;
        ensure!(
            root.asset.version.starts_with("2."),
            "it is glTF {}; export it as 2.0",
            root.asset.version
        );
        for extension in &root.extensions_required {
            check_extension(extension)?;
        }

        super::limits::check(&root, max_triangles)?;

        let mut document = Self { root, read_external, buffers: Vec::new() };
        for (index, buffer) in document.root.buffers.iter().enumerate() {
            let mut bytes = match &buffer.uri {
                Some(uri) => document.fetch("buffer", uri)?,
                None => blob.take().with_context(|| format!("buffer {index} has no data"))?,
            };
            let found = bytes.len() as u64;
            let promised = buffer.byte_length.0;
            ensure!(
                found >= promised,
                "buffer {index} is cut off: it has {found} of its {promised} bytes"
            );
            bytes.truncate(promised as usize);
            bytes.shrink_to_fit();
            document.buffers.push(bytes);
        }
        Ok(document)
    }

    /// Returns the bytes of a data URI, or of the file that `uri` names.
    pub fn fetch(&self, noun: &str, uri: &str) -> Result<Vec<u8>> {
        if uri.starts_with("data:") {
            let engine = base64::engine::general_purpose::STANDARD_NO_PAD;
            let data = uri.split_once(',').map_or("", |(_, data)| data.trim_end_matches('='));
            return engine.decode(data).with_context(|| format!("an embedded {noun} is damaged"));
        }
        ensure!(
            !uri.contains("://"),
            "the {noun} `{uri}` is not a file beside the model; export it with the model"
        );
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        (self.read_external)(&name)
            .with_context(|| format!("the {noun} `{name}` is missing or unusable"))
    }

    /// Returns a buffer view's bytes, and its stride if it has one.
    pub fn buffer_view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = find("buffer view", &self.root.buffer_views, index)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        let buffer = self.buffers.get(view.buffer.value());
        let bytes = buffer.and_then(|bytes| bytes.get(start..)?.get(..view.byte_length.0 as usize));
        let bytes =
            bytes.with_context(|| format!("buffer view {index} lies outside its buffer"))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|stride| *stride > 0)))
    }
}

/// Returns the JSON, and the binary chunk if the file is a `.glb`.
fn split_glb(bytes: Vec<u8>) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    if !bytes.starts_with(GLB_MAGIC) {
        return Ok((bytes, None));
    }
    let length = bytes
        .get(8..)
        .and_then(|rest| rest.first_chunk())
        .context("the file is cut off in its header")?;
    let found = bytes.len();
    let promised = u32::from_le_bytes(*length) as usize;
    ensure!(found >= promised, "the file is cut off: it has {found} of its {promised} bytes");
    ensure!(promised >= GLB_HEADER_BYTES, "its header is damaged");
    let glb = gltf::Glb::from_slice(&bytes[..promised]).context("it is not a valid .glb")?;
    Ok((glb.json.into_owned(), glb.bin.map(|bin| bin.into_owned())))
}

fn check_extension(extension: &str) -> Result<()> {
    let remedy = match extension {
        _ if SUPPORTED_EXTENSIONS.contains(&extension) => return Ok(()),
        "KHR_draco_mesh_compression" => "without Draco compression",
        "KHR_texture_basisu" => "with PNG or JPEG textures instead of KTX2",
        "EXT_texture_webp" => "with PNG or JPEG textures",
        _ => "without it",
    };
    bail!("it needs the extension {extension}, which is not supported; export it {remedy}")
}
