//! Limits on a file's size. Everything is counted from the JSON, before any of it is allocated.

use anyhow::{Result, ensure};
use gltf::json::mesh::{Mesh, Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Root};

/// This limit counts each mesh once, however many instances it has.
const MAX_TRIANGLES: u64 = 5_000_000;
const MAX_VERTICES: u64 = 3 * MAX_TRIANGLES;
const MAX_BUFFER_MIB: u64 = 512;

/// `max_instanced` counts a mesh's triangles again for each node that shows it.
pub fn check(root: &Root, max_instanced: u64) -> Result<()> {
    let count = |index: Option<&Index<Accessor>>| {
        index
            .and_then(|index| root.accessors.get(index.value()))
            .map_or(0, |accessor| accessor.count.0)
    };
    let vertices = |primitive: &Primitive| {
        primitive.attributes.values().map(|index| count(Some(index))).max().unwrap_or(0)
    };
    let triangles = |primitive: &Primitive| {
        let indices = count(
            primitive
                .indices
                .as_ref()
                .or(primitive.attributes.get(&Checked::Valid(Semantic::Positions))),
        );
        if primitive.mode == Checked::Valid(Mode::Triangles) { indices / 3 } else { indices }
    };
    let triangles_per_mesh: Vec<u64> = root
        .meshes
        .iter()
        .map(|mesh: &Mesh| saturating_sum(mesh.primitives.iter().map(triangles)))
        .collect();
    let instanced =
        root.nodes.iter().filter_map(|node| triangles_per_mesh.get(node.mesh?.value()).copied());
    // A node with a skin or morph weights has a copy of its mesh to itself.
    let posed_nodes =
        root.nodes.iter().filter(|node| node.skin.is_some() || node.weights.is_some());
    let copies = posed_nodes.filter_map(|node| node.mesh).map(|mesh| mesh.value());
    let stored = (0..root.meshes.len()).chain(copies.filter(|&mesh| mesh < root.meshes.len()));
    let vertices_per_mesh: Vec<u64> = root
        .meshes
        .iter()
        .map(|mesh| saturating_sum(mesh.primitives.iter().map(vertices)))
        .collect();
    for (found, limit, what) in [
        (saturating_sum(instanced), max_instanced, "triangles"),
        (
            saturating_sum(stored.clone().map(|mesh| triangles_per_mesh[mesh])),
            MAX_TRIANGLES,
            "triangles",
        ),
        (saturating_sum(stored.map(|mesh| vertices_per_mesh[mesh])), MAX_VERTICES, "vertices"),
        (
            saturating_sum(root.buffers.iter().map(|buffer| buffer.byte_length.0)) >> 20,
            MAX_BUFFER_MIB,
            "MiB of buffers",
        ),
    ] {
        ensure!(found <= limit, "it has {found} {what}, and the limit is {limit}; simplify it");
    }
    Ok(())
}

fn saturating_sum(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}
