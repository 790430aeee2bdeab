//! The Mesh Maps node: what texture painters bake from a model before they start.

use crate::material::Map;
use crate::nodes::prelude::*;
use crate::surface::MapSizes;

node! {
    /// Finds a model's edges, hollows and thin places, for wear, dirt and light that shines through. The plane has none.
    mesh_maps("Mesh Maps", Input).alias("Mesh Curvature").alias("Thickness").alias("World Normal").alias("ID Map");
    inputs {
        /// How far from an edge it still shows, as a share of the model's size.
        radius: float(MapSizes::USUAL.curvature).positive(0.1);
        /// The depth at which Thickness is 1, as a share of the model's size.
        depth: float(MapSizes::USUAL.thickness).positive(1.0);
    }
    outputs {
        /// 0.5 where the model is flat, 1 on a square edge and 0 in a square corner.
        curvature: float();
        /// Bright on edges alone.
        edges: float();
        /// Bright in corners alone.
        hollows: float();
        /// The model's own shade, as in the AO map.
        ao: float().label("AO");
        /// 0 where the model is thin, and 1 where it is deep.
        thickness: float();
        /// From 0 to 1 across the box round the whole model.
        position: vector();
        /// The direction that the model faces. Its Z tells what snow and dust settle on.
        world_normal: normal();
        /// One color for each material.
        material_id: color().label("Material ID").advanced();
        /// One color for each object.
        object_id: color().label("Object ID").advanced();
        /// One color for each connected piece of mesh.
        island_id: color().label("Island ID").advanced();
    }
    |cx| {
        let map = |map: Map| cx.surface.model_map(map, MapSizes { curvature: radius, thickness: depth });
        let [curvature, thickness] = [Map::Curvature, Map::ModelThickness].map(|grey| map(grey).0[0]);
        let bend = curvature.mul_add(2.0, -1.0);
        let ao = cx.surface.model_openness().unwrap_or(cx.literal(1.0));
        let [position, normal, material, object, island] =
            [Map::Position, Map::WorldNormal, Map::MaterialId, Map::ObjectId, Map::IslandId].map(map);
        (curvature, bend.max(0.0), (-bend).max(0.0), ao, thickness, position, normal, material, object, island)
    }
}
