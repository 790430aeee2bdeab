//! Gives every face of a model texels of its own. Its UVs are kept if they will do, and it is unwrapped if not.

mod overlap;
mod sets;
mod stacks;
mod unwrap;

use std::collections::BTreeMap;

use glam::{Vec2, Vec4Swizzles};

use super::body::Body;
use super::{FaceId, Spot, Subject};
use crate::geometry::{Face, Model, ModelError};
use sets::groups;
pub use sets::{Sets, TextureSet};
use stacks::Stacks;

/// What the user wants of the UVs.
#[derive(Clone, Copy, Default)]
pub struct UvRequest<'a> {
    /// The name of the map to bake to. Empty, it is the one that each object renders with.
    pub map: &'a str,
    /// Whether they must stay as they are, even if faces then share texels.
    pub is_fixed: bool,
    pub sets: Sets,
    /// Whether a UDIM layout gives a set for each tile. If not, it counts as overlapping.
    pub allows_udims: bool,
}

/// Says for each pair of points whether the texel of the first would do for the second too.
pub type Judge<'a> = &'a dyn Fn(&Subject, &[[Spot; 2]]) -> Vec<bool>;

/// What has been done to a model's UVs.
#[derive(Default)]
pub struct Arrangement {
    /// Each face has the number of one.
    pub sets: Vec<TextureSet>,
    pub has_new_uvs: bool,
    pub notes: Vec<String>,
}

/// What becomes of the faces that are to share a set.
enum Verdict {
    /// They fit one picture once each has been moved by whole tiles.
    OneTile,
    /// By the number of each tile.
    Udims(BTreeMap<u32, Vec<FaceId>>),
    /// For this reason.
    Unusable(&'static str),
}

/// The lower left corner of the tile of UV space that a face belongs to.
pub(super) fn tile_of([a, b, c]: [Vec2; 3]) -> Vec2 {
    ((a + b + c) / 3.0).floor()
}

pub(super) fn is_within_tile(uvs: [Vec2; 3]) -> bool {
    /// Packing to the very border often leaves a corner this far past it.
    const SLACK: f32 = 1e-3;
    uvs.iter().all(|uv| (uv - tile_of(uvs) - 0.5).abs().max_element() <= 0.5 + SLACK)
}

/// A UV as whole numbers, which are equal for two that differ only by rounding, or nearly always so.
fn rounded(uv: Vec2) -> [i32; 2] {
    (uv * 65_536.0 + 0.37).floor().as_ivec2().to_array()
}

/// The same for two triangles that lie on each other, whichever way round their corners go.
pub(super) fn outline(uvs: [Vec2; 3]) -> [[i32; 2]; 3] {
    let mut corners = uvs.map(rounded);
    corners.sort_unstable();
    corners
}

impl Body {
    /// A face's UVs, moved into the first tile.
    fn folded_uvs(&self, face: FaceId) -> [Vec2; 3] {
        let uvs = self.uvs(face);
        uvs.map(|uv| uv - tile_of(uvs))
    }

    /// Twice a face's area in UV space. It is negative if the face is mirrored there.
    fn uv_area(&self, face: FaceId) -> f32 {
        let [a, b, c] = self.uvs(face);
        (b - a).perp_dot(c - a)
    }
}

impl Subject {
    /// Gives each face its texture set, and each corner its place in the atlas and its tangent.
    pub fn arrange(&mut self, request: UvRequest<'_>, judge: Judge<'_>) -> Result<Arrangement, ModelError> {
        self.start_from(request.map)?;
        let mut arrangement = Arrangement::default();
        let mut uvs: Vec<Vec<_>> =
            self.model().parts.iter().map(|part| part.corners.iter().map(|corner| corner.uv).collect()).collect();
        let mut members = Vec::new();
        let mut copies = Vec::new();
        for (name, faces) in groups(self.model(), request.sets) {
            let stacks = Stacks::find(self, &faces, judge);
            copies.extend(faces.iter().copied().filter(|&face| stacks.original_of(face).is_some()));
            let whose = if name.is_empty() { "the model".to_owned() } else { format!("{name:?}") };
            match self.verdict(&faces, &stacks, request, judge) {
                Verdict::Udims(tiles) => {
                    for (udim, faces) in tiles {
                        arrangement.sets.push(TextureSet { name: name.clone(), udim: Some(udim) });
                        members.push(faces);
                    }
                    continue;
                }
                Verdict::OneTile => {}
                Verdict::Unusable(reason) if request.is_fixed => {
                    arrangement.notes.push(format!("{whose} keeps its UVs as asked, though {reason}"));
                }
                Verdict::Unusable(reason) => {
                    unwrap::unwrap(&self.body, &faces, &stacks, &mut uvs)?;
                    arrangement.has_new_uvs = true;
                    arrangement
                        .notes
                        .push(format!("{whose} has been given new UVs, since {reason}; use the .glb, which has them"));
                }
            }
            arrangement.sets.push(TextureSet { name, udim: None });
            members.push(faces);
        }
        if request.is_fixed && FaceId::all(self.model()).all(|face| self.body.uv_area(face) == 0.0) {
            return Err(ModelError::NoUvs);
        }

        self.body.change_uvs(|model| {
            for (set, faces) in (0..).zip(members) {
                faces.iter().for_each(|&face| face_mut(model, face).set = set);
            }
            copies.iter().for_each(|&face| face_mut(model, face).is_copy = true);
            for (part, uvs) in model.parts.iter_mut().zip(&uvs) {
                part.set_atlas(uvs);
                part.complete_tangents();
                // A material from Blender has to go on seeing what it saw there.
                if !model.is_from_blender && part.default_uvs.is_none() {
                    part.adopt_atlas();
                }
            }
        });
        Ok(arrangement)
    }

    /// Takes the UV map of this name as the atlas.
    fn start_from(&mut self, map: &str) -> Result<(), ModelError> {
        let choices = self.model().uv_maps();
        if !map.is_empty() && !choices.iter().any(|name| name == map) {
            return Err(ModelError::Missing { kind: "UV map", name: map.to_owned(), choices });
        }
        self.body.change_uvs(|model| {
            for part in &mut model.parts {
                let uvs = part.uv_map(map).map(|layer| layer.values.iter().map(|uv| uv.xy()).collect());
                part.set_atlas(&uvs.unwrap_or_else(|| vec![Vec2::ZERO; part.corners.len()]));
                part.complete_tangents();
            }
        });
        Ok(())
    }

    fn verdict(&self, faces: &[FaceId], stacks: &Stacks, request: UvRequest<'_>, judge: Judge<'_>) -> Verdict {
        /// Of the surface. Slivers that a modifier has left without UVs are too thin to see.
        const NEGLIGIBLE: f64 = 1e-3;

        let body = &self.body;
        let area =
            |faces: &mut dyn Iterator<Item = &FaceId>| faces.map(|&face| f64::from(body.area(face))).sum::<f64>();
        let is_bare = |face: &&FaceId| body.uv_area(**face) == 0.0;
        let lacks_map = |face: &FaceId| body.part(*face).uv_map(request.map).is_none();
        let is_missing = faces.iter().any(lacks_map)
            || area(&mut faces.iter().filter(is_bare)) > NEGLIGIBLE * area(&mut faces.iter());
        if is_missing && !request.is_fixed {
            return Verdict::Unusable(if faces.iter().all(lacks_map) {
                "it had none"
            } else {
                "some of its faces had none"
            });
        }
        if !faces.iter().all(|&face| is_within_tile(body.uvs(face))) {
            return Verdict::Unusable("some of its faces run past the edge of the UV square");
        }

        let unstacked: Vec<_> = faces.iter().copied().filter(|&face| stacks.original_of(face).is_none()).collect();
        let overlaps = overlap::find(body, &unstacked);
        // Copies are often moved to the next tile, to keep them out of a baker's way.
        let is_in_several_tiles = udims(body, &unstacked).is_some_and(|tiles| tiles.len() > 1);
        let udims = udims(body, faces).filter(|_| request.allows_udims && is_in_several_tiles);
        let is_sound = |tile: &Vec<FaceId>| {
            let is_copy = |face: FaceId| {
                stacks.original_of(face).is_some_and(|original| tile.binary_search(&original.face).is_ok())
            };
            overlap::find(body, &Vec::from_iter(tile.iter().copied().filter(|&face| !is_copy(face))))
                .is_harmless(self, judge)
        };
        match udims {
            Some(tiles) if request.is_fixed || tiles.values().all(is_sound) => Verdict::Udims(tiles),
            _ if !overlaps.is_harmless(self, judge) => Verdict::Unusable("faces that differ share texels"),
            _ if is_missing => Verdict::Unusable("some of its faces have none"),
            _ => Verdict::OneTile,
        }
    }
}

fn face_mut(model: &mut Model, face: FaceId) -> &mut Face {
    &mut model.parts[face.part as usize].faces[face.triangle as usize]
}

/// The faces of each tile by its number, unless one lies in a tile that has no number.
fn udims(body: &Body, faces: &[FaceId]) -> Option<BTreeMap<u32, Vec<FaceId>>> {
    let mut tiles = BTreeMap::<_, Vec<_>>::new();
    for &face in faces {
        let tile = tile_of(body.uvs(face)).as_ivec2();
        if !(0..10).contains(&tile.x) || !(0..100).contains(&tile.y) {
            return None;
        }
        tiles.entry((1001 + tile.x + 10 * tile.y) as u32).or_default().push(face);
    }
    Some(tiles)
}
