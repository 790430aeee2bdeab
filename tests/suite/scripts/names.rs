//! Variations, templates, sizes of single maps, and a studio's own presets.

use std::fs;

use super::{GRAPH, listed, studio, succeeding};
use crate::command_line::{noiseloom, put};

#[test]
fn each_seed_of_each_variant_has_its_own_files_with_the_values_of_a_bake_by_hand() {
    let folder = studio();
    let answers =
        succeeding(folder.path(), "bake m.json --size 4 --maps base_color,roughness --seeds 7..8 --all-variants");
    let colors: Vec<_> = listed(&answers).into_iter().step_by(2).collect();
    let expected = ["New_7", "New_8", "Old _ Worn_7", "Old _ Worn_8"].map(|tag| format!("m_{tag}_base_color.png"));
    assert_eq!(colors, expected);
    assert_eq!((&answers[3]["seed"], &answers[3]["variant"]), (&8.into(), &"Old / Worn".into()));

    succeeding(folder.path(), "bake m.json --size 4 --seed 8 --set wear=0.8");
    let read = |name: String| fs::read(folder.path().join("baked").join(name)).unwrap();
    for map in ["base_color", "roughness"] {
        assert_eq!(read(format!("m_Old _ Worn_8_{map}.png")), read(format!("m_{map}.png")));
        assert_ne!(read(format!("m_New_7_{map}.png")), read(format!("m_{map}.png")));
    }
    noiseloom(folder.path(), "bake m.json --variant nwe").assert_refused("New");
}

#[test]
fn a_template_names_the_images_and_the_material_that_refers_to_them() {
    let folder = studio();
    for (options, image, material) in [
        ("--name T-{name}-{map}-{size} --seeds 3", "T-m_3-normal-4.png", "T-m_3-4.tres"),
        ("--name {map}.{seed}.{variant} --variant new", "normal.0.New.png", "0.New.tres"),
        ("--name wall", "wall_normal.png", "wall.tres"),
        ("--name aux", "aux_normal.png", "aux_.tres"),
        ("--name COM1.{map}", "COM1_.normal.png", "COM1_.tres"),
    ] {
        let answers = succeeding(folder.path(), &format!("bake m.json --size 4 --preset godot {options}"));
        let names = listed(&answers);
        assert_eq!([names[2], names[5]], [image, material]);
        assert!(
            fs::read_to_string(folder.path().join("baked").join(material)).unwrap().contains(&format!("\"{image}\""))
        );
    }
    for template in ["../{name}", "{nmae}", "{map}{map}", "a{", "a:b", "{map}.png"] {
        assert_eq!(noiseloom(folder.path(), &format!("bake m.json --name {template}")).status, 2, "{template}");
    }
}

#[test]
fn a_template_that_has_the_presets_prefix_does_not_get_it_twice() {
    let answers = succeeding(studio().path(), "bake m.json --size 4 --preset unreal --name T_{name}_{seed}");
    assert_eq!(listed(&answers)[0], "T_m_0_BC.png");
}

#[test]
fn a_preset_that_is_amiss_gets_a_note() {
    let folder = studio();
    put(folder.path(), "m.json", super::GRAPH.replace(r#""wear": 0.2"#, r#""waer": 0.2"#).replace("0.8", r#""much""#));
    let baked = succeeding(folder.path(), "bake m.json --size 4 --variant New");
    assert!(baked[0]["notes"][0].as_str().unwrap().contains("waer"));
    noiseloom(folder.path(), "bake m.json --size 4 --variant New --strict").assert_refused("waer");
    assert_eq!(succeeding(folder.path(), "check m.json")[0]["notes"].as_array().unwrap().len(), 2);
}

#[test]
fn an_export_goes_into_a_folder_that_is_named_in_place_of_its_file() {
    let folder = studio();
    for (out, language) in [("shaders/", "wgsl"), ("shaders", "glsl")] {
        noiseloom(folder.path(), &format!("export m.json --to {language} --out {out}")).assert_succeeded();
        assert!(folder.path().join(format!("shaders/m.{language}")).is_file());
    }
}

#[test]
fn no_file_is_called_after_a_windows_device() {
    let folder = studio();
    fs::write(folder.path().join("m.json"), GRAPH.replacen('{', r#"{"name": "Con","#, 1)).unwrap();
    assert_eq!(noiseloom(folder.path(), "export m.json --to wgsl").stdout, "Con_.wgsl\n");
}

#[test]
fn a_map_of_its_own_size_is_what_a_bake_of_that_size_gives() {
    for model in ["", "--mesh library:flange"] {
        let folder = studio();
        let common = format!("bake m.json --preset godot {model}");
        let mixed = succeeding(folder.path(), &format!("{common} --size 32 --map-size height=16 --map-size ORM=8"));
        for (size, map) in [(32, "normal"), (16, "height"), (8, "orm")] {
            let alone = succeeding(folder.path(), &format!("{common} --size {size} --out alone"));
            let [own, expected] =
                ["baked", "alone"].map(|out| fs::read(folder.path().join(format!("{out}/m_{map}.png"))).unwrap());
            assert!(own == expected, "{map} {model}");
            assert!(map != "height" || mixed[0]["height_range"] == alone[0]["height_range"]);
        }
        assert!(fs::read_to_string(folder.path().join("baked/m.tres")).unwrap().contains("m_orm.png"));
    }
    let folder = studio();
    noiseloom(folder.path(), "bake m.json --preset godot --map-size ao=8").assert_refused("orm");
    noiseloom(folder.path(), "bake m.json --map-size hieght=8").assert_refused("height");
}

#[test]
fn a_printed_preset_gives_the_files_of_the_built_in_one_however_it_is_saved() {
    let folder = studio();
    for id in ["unreal", "gltf"] {
        let printed = noiseloom(folder.path(), &format!("preset {id}")).stdout;
        put(folder.path(), "ours.json", format!("\u{feff}[{}]", printed.replace('\n', "\r\n")));
        let own = succeeding(folder.path(), "bake m.json --size 4 --preset ours.json --out own");
        for name in listed(&succeeding(folder.path(), &format!("bake m.json --size 4 --preset {id}"))) {
            let [own, built_in] = ["own", "baked"].map(|out| fs::read(folder.path().join(out).join(name)).unwrap());
            assert!(own == built_in, "{name}");
        }
        assert_eq!(listed(&own).len(), if id == "gltf" { 6 } else { 5 });
    }
}

#[test]
fn a_studios_preset_has_its_own_names_and_packs_and_a_graph_can_remember_it() {
    let folder = studio();
    let preset = r#"{"packs": ["rm=roughness,metallic,0"], "prefix": "../tx_", "suffixes": {"normal": "n/"}}"#;
    put(folder.path(), "rules/ours.json", preset);
    put(
        folder.path(),
        "art/m.json",
        GRAPH.replacen('{', r#"{"bake": {"preset": "../rules/ours.json", "size": 2},"#, 1),
    );
    let answers = succeeding(folder.path(), "bake art/m.json");
    assert_eq!(listed(&answers)[1..3], ["tx_m_rm.png", "tx_m_n_.png"]);
    noiseloom(&folder.path().join("art"), "bake m.json").assert_refused("--allow");

    for (text, reason) in
        [(r#"{"pack": []}"#, "packs"), (r#"{"material": "glb"}"#, "packed channels"), ("[]", "one preset")]
    {
        put(folder.path(), "wrong.json", text);
        noiseloom(folder.path(), "bake m.json --preset wrong.json").assert_refused(reason);
    }
}
