//! Godot's text form of an ORMMaterial3D. It is changed line by line, so that what a user has set in Godot stays.

use std::path::Path;

use indexmap::IndexMap;

use super::description::{Coverage, Description, Image, Slots};
use crate::material::Map;

const MATERIAL_TYPE: &str = r#"type="ORMMaterial3D""#;
const RESOURCE_HEADING: &str = "[resource]";
/// It lists what the last bake set, so that the next can tell that from what the user has. See [`Material::own`].
const OWN_PROPERTIES: &str = "metadata/noiseloom";
const TRANSPARENCY: &str = "transparency";
/// Values of `transparency`.
const ALPHA_BLEND: &str = "1";
const ALPHA_SCISSOR: &str = "2";

/// The slots that only some materials fill, each with the properties that go when it does.
const EMISSION: [&str; 3] = ["emission_texture", "emission_enabled", "emission_energy_multiplier"];
const HEIGHT: [&str; 4] = ["heightmap_texture", "heightmap_enabled", "heightmap_deep_parallax", "heightmap_scale"];
/// How the names of the lobes' properties start.
const LOBES: [&str; 6] = ["metallic_specular", "clearcoat", "anisotropy", "rim", "refraction", "subsurf_scatter"];

/// A material with no textures.
pub const EMPTY: &str = "[gd_resource type=\"ORMMaterial3D\" format=3]\n\n\n[resource]\n";

/// Whether this is a material of the maps whose names start with `name`.
pub fn is_baked(text: &str, name: &str) -> bool {
    let material = Material::parse(text);
    let is_own_map = |line: &String| attribute(line, "path").is_some_and(|path| stem(path).starts_with(name));
    material.head.first().is_some_and(|line| line.contains(MATERIAL_TYPE)) && material.head.iter().any(is_own_map)
}

/// The material with what the bake knows. A whole bake also takes away the maps that an earlier one gave it, and that it
/// no longer has. `file_name` gives that of an image, which lies beside it and must be a safe one.
pub fn described(text: &str, baked: &Description, is_whole: bool, file_name: impl Fn(Image) -> String) -> String {
    let mut material = Material::parse(text);
    let textures = &baked.textures;
    if let Some(file) = textures.base_color.map(&file_name)
        && material.use_texture("albedo_texture", &file, &[])
    {
        material.set_transparency(baked.coverage);
    }
    if let Some(file) = textures.orm.map(&file_name) {
        material.use_texture("orm_texture", &file, &["metallic = 1.0", "ao_enabled = true"]);
    }
    if let Some(file) = textures.normal.map(&file_name) {
        material.use_texture("normal_texture", &file, &["normal_enabled = true"]);
    }
    if let Some(file) = textures.emission.map(&file_name)
        && material.use_texture("emission_texture", &file, &["emission_enabled = true"])
    {
        material.set_property("emission_energy_multiplier", &format!("{:?}", baked.emission_strength));
    }
    if let Some(file) = textures.height.map(&file_name)
        && material.use_texture(
            "heightmap_texture",
            &file,
            &["heightmap_enabled = true", "heightmap_deep_parallax = true"],
        )
    {
        // Godot counts it in hundredths of a tile.
        material.set_property("heightmap_scale", &format!("{:?}", baked.relief * 100.0));
    }
    for (properties, image) in [(&EMISSION[..], textures.emission), (&HEIGHT[..], textures.height)] {
        if is_whole && image.is_none() && material.is_own(properties[0]) {
            properties.iter().for_each(|key| material.remove_property(key));
        }
    }
    if let Some(size) = baked.size {
        material.set_property("metadata/size_in_metres", &format!("Vector2({}, {})", size.x, size.y));
    }
    if let Some(lobes) = &baked.lobes {
        material.replace_lobes(&lobe_properties(lobes), file_name);
    }
    material.text()
}

enum Property {
    On,
    Number(f32),
    Texture(Image),
}

fn lobe_properties(lobes: &Slots) -> Vec<(&'static str, Property)> {
    use Property::{Number, On, Texture};

    let number = |map: Map| Number(lobes[map].factor[0]);
    let mut properties = Vec::new();
    if lobes.uses(Map::Specular) {
        // Godot's reflectance is 0.16 times the square, and Blender's 0.08 times the level.
        properties.push(("metallic_specular", Number((lobes[Map::Specular].typical[0] / 2.0).sqrt())));
    }
    let mut add = |lobe: Map, own: Vec<(&'static str, Property)>, texture: (&'static str, Option<Image>)| {
        if lobes.uses(lobe) {
            properties.extend(own);
            properties.extend(texture.1.map(|image| (texture.0, Texture(image))));
        }
    };

    // One texture holds both numbers of the coat, and one both of the anisotropy.
    let coat = lobes[Map::Coat].image.or(lobes[Map::CoatRoughness].image);
    let [strength, roughness] = [Map::Coat, Map::CoatRoughness].map(|map| coat.map_or(number(map), |_| Number(1.0)));
    let own = vec![("clearcoat_enabled", On), ("clearcoat", strength), ("clearcoat_roughness", roughness)];
    add(Map::Coat, own, ("clearcoat_texture", coat));

    let flow = lobes[Map::Anisotropy].image.or(lobes[Map::AnisotropyDirection].image);
    // Without a flow map, the sign says whether highlights run along u or along v.
    let [x, y, _] = lobes[Map::AnisotropyDirection].factor;
    let strength = flow.map_or(lobes[Map::Anisotropy].factor[0] * (x * x - y * y), |_| 1.0);
    add(
        Map::Anisotropy,
        vec![("anisotropy_enabled", On), ("anisotropy", Number(strength))],
        ("anisotropy_flowmap", flow),
    );

    let own = vec![("rim_enabled", On), ("rim", number(Map::Sheen)), ("rim_tint", Number(0.0))];
    add(Map::Sheen, own, ("rim_texture", lobes[Map::Sheen].image));

    // It shifts the picture behind by a share of the screen. Godot's default of 0.05 suits an index of 1.5.
    let shift = (lobes[Map::Ior].typical[0] - 1.0) * 0.1 * lobes[Map::Transmission].factor[0];
    let own = vec![("refraction_enabled", On), ("refraction_scale", Number(shift))];
    add(Map::Transmission, own, ("refraction_texture", lobes[Map::Transmission].image));

    let own = vec![("subsurf_scatter_enabled", On), ("subsurf_scatter_strength", number(Map::Subsurface))];
    add(Map::Subsurface, own, ("subsurf_scatter_texture", lobes[Map::Subsurface].image));
    properties
}

/// The value of `key="…"` in a heading.
fn attribute<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_once(&format!(" {key}=\""))?.1.split('"').next()
}

fn texture_heading(file: &str, id: &str) -> String {
    format!(r#"[ext_resource type="Texture2D" path="{file}" id="{id}"]"#)
}

/// The id that a bake gives to the texture of a slot.
fn id_for(key: &str) -> &str {
    key.trim_end_matches("_texture")
}

fn reference_for(key: &str) -> String {
    format!(r#"ExtResource("{}")"#, id_for(key))
}

fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

struct Material {
    /// The lines before the properties, among them one for each texture.
    head: Vec<String>,
    properties: Vec<String>,
    /// The properties that a bake set, each with its [`Material::mark_of`] at that time.
    own: IndexMap<String, String>,
}

impl Material {
    fn parse(text: &str) -> Self {
        let mut lines = text.lines().map(str::to_owned);
        let head = lines.by_ref().take_while(|line| line != RESOURCE_HEADING).collect();
        let mut material = Self { head, properties: lines.collect(), own: IndexMap::new() };
        match material.property(OWN_PROPERTIES) {
            Some(list) => {
                let entries = list.trim_matches('"').split('/').filter_map(|entry| entry.split_once('='));
                material.own = entries.map(|(key, mark)| (key.to_owned(), mark.to_owned())).collect();
            }
            // Version 0.1.0 kept no list. Its textures are known by their ids, since Godot gives others to the user's.
            None => {
                for key in [EMISSION[0], HEIGHT[0]] {
                    if material.property(key) == Some(&reference_for(key)) {
                        material.claim(key);
                    }
                }
            }
        }
        material
    }

    fn text(mut self) -> String {
        // No file name has a slash in it.
        let list = Vec::from_iter(self.own.iter().map(|(key, mark)| format!("{key}={mark}"))).join("/");
        self.set_property(OWN_PROPERTIES, &format!("\"{list}\""));
        [self.head, vec![RESOURCE_HEADING.to_owned()], self.properties].concat().join("\n") + "\n"
    }

    /// What changes when the user changes a property, and not when Godot saves it again: the stem of a texture's file,
    /// or a mode. A number has none, since Godot rounds it.
    fn mark_of(&self, key: &str) -> Option<&str> {
        let value = self.property(key)?;
        match self.heading_of(key) {
            Some(heading) => attribute(&self.head[heading], "path").map(stem),
            None if value.contains('.') => Some(""),
            None => Some(value),
        }
    }

    /// Records that a property is the bake's, as it now stands.
    fn claim(&mut self, key: &str) {
        if let Some(mark) = self.mark_of(key) {
            self.own.insert(key.to_owned(), mark.to_owned());
        }
    }

    /// Whether a property is still as a bake left it.
    fn is_own(&self, key: &str) -> bool {
        self.mark_of(key).is_some_and(|mark| self.own.get(key).is_some_and(|recorded| recorded == mark))
    }

    /// Which line of the head names the texture in a slot.
    fn heading_of(&self, key: &str) -> Option<usize> {
        let reference = self.property(key)?;
        let is_referred_to =
            |line: &String| attribute(line, "id").is_some_and(|id| reference.contains(&format!("\"{id}\"")));
        self.head.iter().position(is_referred_to)
    }

    fn property(&self, key: &str) -> Option<&str> {
        self.properties.iter().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "))
    }

    fn set_property(&mut self, key: &str, value: &str) {
        let start = format!("{key} = ");
        match self.properties.iter_mut().find(|line| line.starts_with(&start)) {
            Some(line) => *line = start + value,
            None => self.properties.push(start + value),
        }
    }

    /// Removes a property, and the heading of the texture that only it refers to.
    fn remove_property(&mut self, key: &str) {
        self.own.shift_remove(key);
        let Some(value) = self.property(key).map(str::to_owned) else { return };
        self.properties.retain(|line| line.split_once(" = ").is_none_or(|(other, _)| other != key));
        let is_still_used = self.properties.iter().any(|line| line.ends_with(&value));
        let is_its_heading =
            |line: &str| attribute(line, "id").is_some_and(|id| value == format!("ExtResource(\"{id}\")"));
        self.head.retain(|line| is_still_used || !is_its_heading(line));
    }

    fn set_transparency(&mut self, coverage: Coverage) {
        if self.property(TRANSPARENCY).is_some() && !self.is_own(TRANSPARENCY) {
            return;
        }
        match coverage {
            Coverage::Mask => self.set_property(TRANSPARENCY, ALPHA_SCISSOR),
            Coverage::Blend => self.set_property(TRANSPARENCY, ALPHA_BLEND),
            Coverage::Opaque => self.remove_property(TRANSPARENCY),
        }
        self.claim(TRANSPARENCY);
    }

    fn replace_lobes(&mut self, properties: &[(&str, Property)], file_name: impl Fn(Image) -> String) {
        let is_of_a_lobe = |key: &str| LOBES.iter().any(|start| key.starts_with(start));
        let is_lost = |key: &&String| is_of_a_lobe(key) && properties.iter().all(|(kept, _)| kept != key);
        let lost = Vec::from_iter(self.own.keys().filter(is_lost).filter(|key| self.is_own(key)).cloned());
        lost.iter().for_each(|key| self.remove_property(key));
        for (key, property) in properties {
            match property {
                Property::On => self.set_property(key, "true"),
                Property::Number(number) => self.set_property(key, &format!("{number:?}")),
                Property::Texture(image) if self.use_texture(key, &file_name(*image), &[]) => {}
                Property::Texture(_) => continue,
            }
            self.claim(key);
        }
    }

    /// Points a slot at the file. An empty slot also gets the `settings` that switch it on.
    /// A slot that the user has given a texture of their own is left alone, and then the result is false.
    fn use_texture(&mut self, key: &str, file: &str, settings: &[&str]) -> bool {
        if self.property(key).is_none() {
            let heading = texture_heading(file, id_for(key));
            let last_heading = self.head.iter().rposition(|line| line.starts_with("[ext_resource"));
            self.head.insert(last_heading.map_or(2, |last| last + 1).min(self.head.len()), heading);
            for (key, value) in settings.iter().filter_map(|setting| setting.split_once(" = ")) {
                self.set_property(key, value);
            }
            self.set_property(key, &reference_for(key));
            self.claim(key);
            return true;
        }
        let is_own = self.is_own(key);
        let Some(heading) = self.heading_of(key).map(|line| &mut self.head[line]) else { return false };
        let path = attribute(heading, "path").unwrap_or_default();
        if stem(path) != stem(file) && !is_own {
            return false;
        }
        if !path.ends_with(file) {
            *heading = texture_heading(file, attribute(heading, "id").unwrap_or_default());
        }
        self.claim(key);
        true
    }
}
