//! A glTF comes out changed only in its materials and any new UVs.

use std::path::Path;

use noiseloom::Access;
use noiseloom::graph::Node;
use noiseloom_core::geometry::Model;
use noiseloom_core::geometry::gltf::Dressing;
use serde_json::{Value as Json, json};

use crate::baking::{bsdf, material};
use crate::models::{Baked, load, showing_position, triangles};

pub fn json_of(glb: &Path) -> Json {
    serde_json::from_slice(&gltf::Glb::from_slice(&std::fs::read(glb).unwrap()).unwrap().json).unwrap()
}

/// The values of the accessors of [`scene`], in order.
const ARRAYS: [(&str, &[f32]); 8] = [
    ("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0]),
    ("VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]),
    ("VEC2", &[0.1, 0.4, 0.4, 0.4, 0.1, 0.1, 0.4, 0.1]),
    ("VEC3", &[1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0]),
    ("VEC3", &[0.0, 0.0, 2.0, 0.0, 0.0, 2.0, 0.0, 0.0, 2.0, 0.0, 0.0, 2.0]),
    ("SCALAR", &[0.0, 1.0]),
    ("VEC3", &[0.0, 0.0, 0.0, 0.0, 5.0, 0.0]),
    ("VEC4", &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]),
];

/// An upright quad as a strip, with two UV maps, colors and a shape key, on an animated child of a stretched parent.
fn scene() -> Json {
    let mut json = json!({
        "asset": {"version": "2.0", "copyright": "Someone"},
        "scene": 0,
        "scenes": [{"name": "Yard", "nodes": [0]}],
        "nodes": [
            {"name": "Frame", "scale": [2, 1, 1], "children": [1, 2], "extras": {"mass": 3, "bufferView": 9}},
            {"name": "Door", "mesh": 0, "rotation": [0, 0.6, 0, 0.8]},
            {"name": "Hinge", "translation": [0, 0, -3], "extensions": {"EXT_unknown": {"kept": true}}},
        ],
        "meshes": [{"name": "Leaf", "weights": [0.5], "extras": {"targetNames": ["Push"]}, "primitives": [{
            "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2, "COLOR_0": 3},
            "mode": 5, "material": 0, "targets": [{"POSITION": 4}],
        }]}],
        "materials": [{"name": "Oak", "doubleSided": true, "extras": {"sound": "knock"}}],
        "animations": [{
            "name": "Lift", "samplers": [{"input": 5, "output": 6}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }],
        "extensionsUsed": ["EXT_unknown"],
    });
    let mut offset = 0;
    let view = |(_, values): (&str, &[f32])| {
        offset += 4 * values.len();
        json!({"buffer": 0, "byteOffset": offset - 4 * values.len(), "byteLength": 4 * values.len()})
    };
    json["bufferViews"] = ARRAYS.into_iter().map(view).collect();
    let accessor = |(view, (shape, _)): (usize, (&str, _))| json!({"bufferView": view, "componentType": 5126, "type": shape, "count": if matches!(view, 5 | 6) { 2 } else { 4 }});
    json["accessors"] = ARRAYS.into_iter().enumerate().map(accessor).collect();
    json["accessors"][0]["min"] = json!([0, 0, 0]);
    json["accessors"][0]["max"] = json!([1, 1, 0]);
    json["buffers"] = json!([{"byteLength": offset}]);
    json
}

fn glb(json: &Json) -> (&'static str, Vec<u8>) {
    let bytes: Vec<_> = ARRAYS.iter().flat_map(|(_, values)| *values).flat_map(|value| value.to_le_bytes()).collect();
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    (
        "door.glb",
        gltf::Glb { header, json: json.to_string().into_bytes().into(), bin: Some(bytes.into()) }.to_vec().unwrap(),
    )
}

/// With a second door, which is an instance of the first.
fn with_instance() -> Json {
    let mut json = scene();
    json["nodes"][2]["mesh"] = json!(0);
    json
}

fn positions(baked: &Baked, file: &str) -> Vec<[glam::Vec3; 3]> {
    triangles(&load(&baked.folder.path().join(file))).into_iter().map(|(positions, _)| positions).collect()
}

#[test]
fn only_the_materials_change() {
    let baked = Baked::new(&material(bsdf()), glb(&scene()), "--size 4 --preset gltf");
    let (before, after) = (scene(), json_of(&baked.path("m.glb")));
    for key in ["scenes", "nodes", "meshes", "animations", "extensionsUsed"] {
        assert_eq!(after[key], before[key], "{key}");
    }
    assert_eq!(after["asset"]["copyright"], "Someone");
    for key in ["name", "doubleSided", "extras"] {
        assert_eq!(after["materials"][0][key], before["materials"][0][key]);
    }
    assert!(after["materials"][0]["normalTexture"].is_object());
    assert_eq!(positions(&baked, "out/m.glb"), positions(&baked, "door.glb"));
}

#[test]
fn instances_share_a_mesh_until_they_differ() {
    let meshes = |baked: &Baked| json_of(&baked.path("m.glb"))["meshes"].as_array().unwrap().len();
    assert_eq!(meshes(&Baked::new(&material(bsdf()), glb(&with_instance()), "--size 4 --preset gltf")), 1);

    let baked = Baked::new(&showing_position(), glb(&with_instance()), "--size 128 --maps emission --format exr");
    assert_eq!(meshes(&baked), 2);
    baked.assert_faces_have_own_texels(|_| "m_emission.exr".to_owned());
    assert_eq!(positions(&baked, "out/m.glb"), positions(&baked, "door.glb"));
    let [before, after] =
        [load(&baked.folder.path().join("door.glb")), baked.model()].map(|model| model.parts[1].layers.clone());
    assert!(after["UVMap.001"] == before["UVMap.001"] && after["Color"] == before["Color"]);
    assert!(after["UVMap.002"] == before["UVMap"], "the old UVs come last");
    assert_eq!(json_of(&baked.path("m.glb"))["animations"][0]["name"], "Lift");
}

#[test]
fn a_point_lies_where_its_nodes_its_shape_keys_and_its_bones_put_it() {
    // Pushed 1 along Z, turned by the angle whose cosine is 0.28, stretched by 2 along X, and then with Z up.
    let first_corner = |json: &Json| positions(&Baked::new(&material(bsdf()), glb(json), "--size 1"), "door.glb")[0][0];
    assert!(first_corner(&scene()).abs_diff_eq([1.92, -0.28, 0.0].into(), 1e-6));

    let mut skinned = scene();
    skinned["skins"] = json!([{"joints": [0, 2]}]);
    skinned["nodes"][1]["skin"] = json!(0);
    for name in ["JOINTS_0", "WEIGHTS_0"] {
        skinned["meshes"][0]["primitives"][0]["attributes"][name] = json!(7);
    }
    assert!(first_corner(&skinned).abs_diff_eq([0.0, 2.0, 0.0].into(), 1e-6), "it follows the hinge alone");
}

#[test]
fn another_uv_map_can_be_baked_to() {
    let baked = Baked::new(&material(bsdf()), glb(&scene()), "--size 4 --preset gltf --uv UVMap.001");
    let json = json_of(&baked.path("m.glb"));
    assert_eq!((&json["meshes"], &json["materials"][0]["normalTexture"]["texCoord"]), (&scene()["meshes"], &json!(1)));
    Baked::attempt(&material(bsdf()), glb(&scene()), "--uv Lightmap")
        .run
        .assert_refused("choose from: UVMap, UVMap.001");
}

#[test]
fn colors_that_are_baked_into_the_maps_do_not_tint_them_again() {
    let graph = material(bsdf().link("base_color", "paint.color")).with("paint", Node::new("color_attribute"));
    let baked = Baked::new(&graph, glb(&scene()), "--size 16 --preset gltf");
    let image = baked.image("m_base_color.png");
    assert!(image[(8, 15)][0] > 0.98 && image[(8, 0)][1] > 0.98);
    let layers = &baked.model().parts[0].layers;
    assert!(layers["Color"].values.iter().all(|color| color.min_element() == 1.0));
    assert!(layers["Color.001"] == load(&baked.folder.path().join("door.glb")).parts[0].layers["Color"]);
}

#[test]
fn a_file_without_a_scene_is_given_one() {
    let mut json = scene();
    json.as_object_mut().unwrap().retain(|key, _| !key.starts_with("scene"));
    let baked = Baked::new(&material(bsdf()), glb(&json), "--size 4 --preset gltf");
    assert_eq!(json_of(&baked.path("m.glb"))["scenes"], json!([{"nodes": [0]}]));
}

/// Every place in the JSON, as a pointer.
fn pointers(json: &Json, start: &str) -> Vec<String> {
    let inner: Vec<_> = match json {
        Json::Array(list) => list.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Json::Object(object) => object.iter().map(|(key, value)| (key.clone(), value)).collect(),
        _ => Vec::new(),
    };
    inner
        .into_iter()
        .flat_map(|(key, value)| pointers(value, &format!("{start}/{key}")))
        .chain([start.to_owned()])
        .collect()
}

#[test]
fn no_wrong_value_in_the_json_makes_it_panic() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("door.glb");
    let mut refused = 0;
    for pointer in pointers(&scene(), "") {
        for wrong in [json!(null), json!(7), json!(u64::MAX), json!([]), json!({})] {
            let mut json = scene();
            *json.pointer_mut(&pointer).unwrap() = wrong;
            std::fs::write(&file, glb(&json).1).unwrap();
            let Ok(model) = Model::load(&file, &Access::EVERYWHERE) else {
                refused += 1;
                continue;
            };
            let dressing = Dressing { materials: &[(0, 0)], uv_map: 1, has_baked_colors: true };
            if let Ok(document) = model.to_gltf(&dressing) {
                let _ = document.write(std::io::sink(), "", vec![model.plain_material(0, "")]);
            }
        }
    }
    assert!(refused > 100, "{refused}");
}
