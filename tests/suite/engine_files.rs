//! A `.tres` or a `.glb` agrees with the maps beside it, whichever of them were baked last.

use std::fs;

use noiseloom::Map;
use noiseloom::bake::{BakeSettings, bake};
use noiseloom::graph::Graph;

use crate::baking::{bsdf, material, settings};

fn glowing(color: [f32; 3], strength: f32) -> Graph {
    material(bsdf().input("emission_color", color).input("emission_strength", strength))
}

/// All the maps for an engine; and the emission alone, with that preset and with none.
fn whole_and_partial(preset: &str) -> (BakeSettings, [BakeSettings; 2]) {
    let whole = BakeSettings { preset: Some(preset.parse().unwrap()), ..settings(2, 2) };
    let partial =
        [whole.preset, None].map(|preset| BakeSettings { preset, maps: vec![Map::Emission], ..settings(2, 2) });
    (whole, partial)
}

#[test]
fn a_tres_gets_the_new_strength_and_keeps_what_was_set_in_godot() {
    let (whole, partials) = whole_and_partial("godot");
    for partial in partials.into_iter().chain([whole.clone()]) {
        let folder = tempfile::tempdir().unwrap();
        let tres = bake(&glowing([1.0; 3], 4.0), &whole, folder.path()).unwrap().files.pop().unwrap();
        let before = fs::read_to_string(&tres).unwrap() + "uv1_triplanar = true\n";
        fs::write(&tres, &before).unwrap();
        bake(&glowing([1.0; 3], 40.0), &partial, folder.path()).unwrap();
        assert!(before.contains("multiplier = 4.0"));
        assert_eq!(fs::read_to_string(&tres).unwrap(), before.replace("multiplier = 4.0", "multiplier = 40.0"));
    }
}

#[test]
fn a_whole_bake_takes_from_a_tres_what_the_material_has_lost() {
    let (whole, _) = whole_and_partial("godot");
    let rich = bsdf().input("emission_color", [1.0; 3]).input("emission_strength", 4.0).input("alpha", 0.5);
    let [again, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    bake(&material(rich.input("coat_weight", 1.0)), &whole, again.path()).unwrap();
    let [again, fresh] = [again, fresh].map(|folder| {
        fs::read_to_string(bake(&material(bsdf()), &whole, folder.path()).unwrap().files.pop().unwrap()).unwrap()
    });
    assert_eq!(again, fresh);
}

#[test]
fn what_the_user_has_put_in_place_of_a_bakes_choice_stays() {
    let (whole, _) = whole_and_partial("godot");
    let veiled = bsdf().input("emission_color", [1.0; 3]).input("emission_strength", 4.0).input("alpha", 0.5);
    let folder = tempfile::tempdir().unwrap();
    let tres = bake(&material(veiled.clone()), &whole, folder.path()).unwrap().files.pop().unwrap();
    let edits = [
        ("\ntransparency = 1\n", "\ntransparency = 2\n"),
        ("m_emission.png", "painted_emission.png"),
        ("m_normal.png", "sculpted.png"),
    ];
    let edited = edits.iter().fold(fs::read_to_string(&tres).unwrap(), |text, (old, new)| text.replace(old, new));
    fs::write(&tres, edited).unwrap();
    for graph in [material(veiled), material(bsdf())] {
        bake(&graph, &whole, folder.path()).unwrap();
        let text = fs::read_to_string(&tres).unwrap();
        assert!(edits.iter().all(|(_, new)| text.contains(new)) && text.contains("emission_enabled"), "{text}");
    }
}

#[test]
fn a_glb_is_as_a_whole_bake_would_leave_it() {
    let (whole, partials) = whole_and_partial("gltf");
    let changed = glowing([0.0, 1.0, 0.0], 40.0);
    for partial in partials {
        let [updated, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        bake(&glowing([1.0; 3], 4.0), &whole, updated.path()).unwrap();
        bake(&changed, &partial, updated.path()).unwrap();
        bake(&changed, &whole, fresh.path()).unwrap();
        let [updated, fresh] = [updated, fresh].map(|folder| fs::read(folder.path().join("m.glb")).unwrap());
        assert!(updated == fresh);
    }
}

#[test]
fn someone_elses_file_of_that_name_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["m.glb", "m.tres"] {
        fs::write(folder.path().join(name), "not baked").unwrap();
    }
    assert_eq!(bake(&material(bsdf()), &settings(2, 2), folder.path()).unwrap().files.len(), 4);
}

#[test]
fn a_map_that_an_engine_has_in_another_file_reaches_that_one_too() {
    let (whole, _) = whole_and_partial("gltf");
    let original = bsdf().input("alpha", 0.3);
    for (map, changed) in [
        (Map::Roughness, original.clone().input("roughness", 0.9)),
        (Map::BaseColor, original.clone().input("base_color", [1.0, 0.0, 0.0])),
        (Map::Alpha, original.clone().input("alpha", 0.6)),
    ] {
        let [updated, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let changed = material(changed);
        bake(&material(original.clone()), &whole, updated.path()).unwrap();
        bake(&changed, &BakeSettings { maps: vec![map], ..settings(2, 2) }, updated.path()).unwrap();
        for file in bake(&changed, &whole, fresh.path()).unwrap().files {
            let beside = updated.path().join(file.file_name().unwrap());
            assert!(fs::read(beside).unwrap() == fs::read(&file).unwrap(), "{map}: {file:?}");
        }
    }
}
