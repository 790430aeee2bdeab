//! Makes a new atlas, at an even density of texels.

use glam::Vec2;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use uvunwrap::{Atlas, Density, MeshInput, Options};

use super::stacks::Stacks;
use crate::geometry::ModelError;
use crate::mesh::FaceId;
use crate::mesh::body::Body;

/// Islands are packed 4 texels apart on the first of these pages that they make good use of.
///
/// The size of the maps has no say, so that maps of different sizes fit the same UVs.
const PAGE_SIDES: [u32; 4] = [1024, 2048, 4096, 8192];

/// The faces of one part, in the world.
struct Placed {
    positions: Vec<[f32; 3]>,
    indices: Vec<u32>,
}

/// Puts new UVs for the faces into `uvs`, which has one for each corner of each part. Stacked faces stay stacked.
pub fn unwrap(body: &Body, faces: &[FaceId], stacks: &Stacks, uvs: &mut [Vec<Vec2>]) -> Result<(), ModelError> {
    let own: Vec<_> = faces.iter().copied().filter(|&face| stacks.original_of(face).is_none()).collect();
    let by_part: Vec<_> = own.chunk_by(|a, b| a.part == b.part).collect();
    let area: f64 = own.iter().map(|&face| f64::from(body.area(face))).sum();
    let atlas = pack(&Vec::from_iter(by_part.iter().map(|faces| placed(body, faces))), area as f32)?;

    // The page has been cut off below its last island.
    let scale = Vec2::new(atlas.width as f32, atlas.height as f32) / atlas.width.max(atlas.height) as f32;
    let corners_of = |face: FaceId| 3 * face.triangle as usize..3 * face.triangle as usize + 3;
    for (faces, mesh) in by_part.into_iter().zip(&atlas.meshes) {
        for (&face, indices) in faces.iter().zip(mesh.indices.as_chunks::<3>().0) {
            let new = indices.map(|index| Vec2::from(mesh.vertices[index as usize].uv) * scale);
            uvs[face.part as usize][corners_of(face)].copy_from_slice(&new);
        }
    }
    for (face, original) in faces.iter().filter_map(|&face| Some((face, stacks.original_of(face)?))) {
        let shared = original.corners.map(|corner| uvs[original.face.part as usize][corners_of(original.face)][corner]);
        uvs[face.part as usize][corners_of(face)].copy_from_slice(&shared);
    }
    Ok(())
}

/// Vertices are apart where the normals are, and the library likes to put its seams there.
fn placed(body: &Body, faces: &[FaceId]) -> Placed {
    let part = body.part(faces[0]);
    let mut vertices = IndexSet::<_, FxBuildHasher>::default();
    let corners = faces.iter().flat_map(|face| part.triangle(face.triangle as usize));
    let bits = |vector: glam::Vec3| (vector + 0.0).to_array().map(f32::to_bits);
    // Measured from the part's own origin, a small part far away keeps its digits.
    let key = |corner: &crate::geometry::Vertex| {
        (bits(part.placement.transform_vector3(corner.position)), bits(corner.normal))
    };
    let indices = corners.map(|corner| vertices.insert_full(key(corner)).0 as u32).collect();
    Placed { positions: vertices.into_iter().map(|(position, _)| position.map(f32::from_bits)).collect(), indices }
}

fn pack(meshes: &[Placed], area: f32) -> Result<Atlas, ModelError> {
    /// With less of the square in use than this, a few long islands have probably set the scale.
    const POOR_USE: f32 = 0.45;

    let inputs: Vec<_> = meshes.iter().map(|mesh| MeshInput::new(&mesh.positions, &mesh.indices)).collect();
    let share_used = |atlas: &Atlas| area * (atlas.texels_per_unit / atlas.width.max(atlas.height) as f32).powi(2);
    let whole = on_one_page(&inputs, 0.0)?;
    if share_used(&whole) > POOR_USE {
        return Ok(whole);
    }
    // More seams have to be worth it.
    let cut = on_one_page(&inputs, 2.0 * area.sqrt()).ok();
    Ok(cut.filter(|cut| share_used(cut) > 1.25 * share_used(&whole)).unwrap_or(whole))
}

/// No island's outline is made longer than `longest_outline`, unless that is 0.
fn on_one_page(inputs: &[MeshInput<'_>], longest_outline: f32) -> Result<Atlas, ModelError> {
    /// With fewer texels than this to an island, the gaps between them take most of the page.
    const TEXELS_AN_ISLAND: u32 = 250;

    let mut islands = 0;
    for page_size in PAGE_SIDES {
        let is_last = Some(&page_size) == PAGE_SIDES.last();
        let is_roomy = |islands: u32| islands <= page_size * page_size / TEXELS_AN_ISLAND || is_last;
        if !is_roomy(islands) {
            continue;
        }
        let options = Options {
            density: Density::Auto { page_size },
            padding: 2,
            max_area_distortion: 1.5,
            max_boundary_length: longest_outline,
            ..Options::default()
        };
        let atlas = uvunwrap::generate(inputs, &options).map_err(|error| ModelError::Unwrapping(error.to_string()))?;
        islands = atlas.chart_count;
        if islands == 0 {
            return Err(ModelError::Unwrapping("its faces have no area".to_owned()));
        }
        if atlas.page_count == 1 && is_roomy(islands) {
            return Ok(atlas);
        }
    }
    Err(ModelError::Unwrapping(format!("its {islands} islands do not fit one picture; try --sets object")))
}
