//! The library as a game uses it. Nothing here names the core.

use noiseloom::bake::{BakeSettings, Format, Samples, Size, bake};
use noiseloom::{Error, Instance, Map, Material, Request, Sampler, library};

use crate::support::{assert_close, nodes};

/// Roughness is u, and base color is the UV.
fn gradient() -> Material {
    Material::from_graph(nodes(
        r#""at": {"type": "texture_coordinate"},
        "xyz": {"type": "separate_xyz", "links": {"vector": "at.uv"}},
        "bsdf": {"type": "principled_bsdf", "links": {"base_color": "at.uv", "roughness": "xyz.x"},
                 "exposed": {"metallic": {"name": "Metal", "min": 0, "max": 1}}},
        "out": {"type": "material_output", "links": {"surface": "bsdf.bsdf"}}"#,
    ))
    .unwrap()
}

#[test]
fn a_render_has_the_values_of_a_bake_to_files() {
    let mut graph = library::material("cobbles").unwrap();
    graph.seed = 7;
    let folder = tempfile::tempdir().unwrap();
    let maps = vec![Map::BaseColor, Map::Normal, Map::Height];
    let size = Size::new(40, 24).unwrap();
    let settings = BakeSettings { size, maps: maps.clone(), format: Some(Format::Exr), ..BakeSettings::default() };
    let files = bake(&graph, &settings, &folder).unwrap().files;

    let material = Material::load("library:cobbles").unwrap();
    let rendered = material.instance().seed(7).render(&Request::new(40, 24).maps(maps)).unwrap();
    assert_eq!(rendered.images.len(), files.len());
    for (image, file) in rendered.images.iter().zip(files) {
        let stored = image::open(file).unwrap().into_rgb32f();
        let expected = stored.pixels().flat_map(|texel| texel.0.into_iter().take(image.map.components()));
        let decoded = |value: f32| if image.map == Map::Normal { value * 2.0 - 1.0 } else { value };
        assert_close(&image.values, &expected.map(decoded).collect::<Vec<_>>(), 1e-4);
    }
}

#[test]
fn rows_run_from_the_top_and_an_instance_changes_only_itself() {
    let material = gradient();
    let mut shiny = material.instance();
    shiny.set("metal", 0.75).unwrap();
    let request = Request::new(4, 2).samples(Samples::ONE);
    let [maps, plain] = [shiny, material.instance()].map(|instance| instance.render(&request).unwrap());
    let color = maps.get(Map::BaseColor).unwrap();
    assert_eq!([color.texel(1, 0), color.texel(4, 0), color.texel(0, 2)], [Some(&[0.375, 0.75, 0.0][..]), None, None]);
    assert_eq!(maps.get(Map::Metallic).unwrap().values, [0.75; 8]);
    assert_eq!(plain.get(Map::Metallic).unwrap().values, [0.0; 8]);
    assert_eq!(maps.images.iter().map(|image| image.map).collect::<Vec<_>>(), material.maps());
}

#[test]
fn threads_share_a_sampler() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Material, Instance, Sampler, Error)>();

    let sampler = gradient().instance().sampler(&[Map::Roughness, Map::BaseColor]).unwrap();
    std::thread::scope(|scope| {
        for (v, count) in [(0.25, 0), (-3.0, 1), (0.5, 17), (2.0, 10_000)] {
            let sampler = &sampler;
            scope.spawn(move || {
                let points: Vec<_> = (0..count).map(|step| [step as f32 / 64.0, v]).collect();
                let mut values = vec![f32::NAN; 4 * count];
                sampler.sample(&points, &mut values).unwrap();
                assert_eq!(values, points.iter().flat_map(|&[u, v]| [u, u, v, 0.0]).collect::<Vec<_>>());
            });
        }
    });
}

#[test]
fn each_mistake_has_an_error_of_its_own() {
    let load = |text: &str| Material::from_graph(nodes(text)).unwrap_err();
    assert!(matches!(Material::from_json("{"), Err(Error::Read(_))));
    assert!(matches!(load(""), Error::NoOutput));
    assert!(matches!(load(r#""out": {"type": "material_output"}"#), Error::NothingFor(Map::BaseColor)));
    assert!(matches!(load(r#""out": {"type": "material_output", "links": {"surface": "x.y"}}"#), Error::Faults(_)));

    let mut instance = gradient().instance();
    assert!(matches!(instance.set("metl", 1.0), Err(Error::UnknownParameter { known, .. }) if known == ["metal"]));
    assert!(matches!(instance.set("metal", 2.0), Err(Error::BadValue { .. })));
    assert!(matches!(instance.set("metal", "shiny"), Err(Error::BadValue { .. })));
    assert!(matches!(instance.render(&Request::new(0, 4)), Err(Error::BadSize)));
    assert!(matches!(instance.sampler(&[Map::Height]), Err(Error::NothingFor(Map::Height))));
    let sampler = instance.sampler(&[Map::Normal]).unwrap();
    assert!(matches!(sampler.sample(&[[0.0; 2]], &mut [0.0]), Err(Error::WrongLength { needed: 3, given: 1 })));
}

#[test]
fn a_parameter_is_listed_with_its_range() {
    let [metal] = &gradient().parameters()[..] else { panic!("there is one parameter") };
    assert_eq!((&*metal.name, &*metal.label, &metal.range), ("metal", "Metal", &(0.0..=1.0)));
}
