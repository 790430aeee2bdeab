//! Godot's text form of an ORMMaterial3D. It is changed line by line, so that what a user has set in Godot stays.

use std::path::Path;

use super::description::{Coverage, Description, Image, Slots};
use crate::material::Map;

const MATERIAL_TYPE: &str = r#"type="ORMMaterial3D""#;
const RESOURCE_HEADING: &str = "[resource]";
/// It lists the properties that the last bake set for its lobes, so that the next can take them away and leave the user's.
const LOBE_PROPERTIES: &str = "metadata/noiseloom_lobes";
/// What the last bake chose for `transparency`, so that the next can tell that from the user's choice.
const OWN_TRANSPARENCY: &str = "metadata/noiseloom_transparency";
/// Values of `transparency`.
const ALPHA_BLEND: &str = "1";
const ALPHA_SCISSOR: &str = "2";

/// The slots that only some materials fill: how the name of each one's file usually ends, and its other properties.
const OPTIONAL_SLOTS: [(&str, &str, &[&str]); 2] = [
    ("emission_texture", "_emission", &["emission_enabled", "emission_energy_multiplier"]),
    ("heightmap_texture", "_height", &["heightmap_enabled", "heightmap_deep_parallax", "heightmap_scale"]),
];

/// A material with no textures.
pub const EMPTY: &str = "[gd_resource type=\"ORMMaterial3D\" format=3]\n\n\n[resource]\n";

/// Whether this is a material of the maps whose names start with `name`.
pub fn is_baked(text: &str, name: &str) -> bool {
    let material = Material::parse(text);
    let is_own_map = |line: &String| attribute(line, "path").is_some_and(|path| stem(path).starts_with(name));
    material.head.first().is_some_and(|line| line.contains(MATERIAL_TYPE)) && material.head.iter().any(is_own_map)
}

/// The material without the maps that an earlier bake gave it, and that a whole bake no longer has.
pub fn without_lost_maps(text: &str, baked: &Description) -> String {
    let mut material = Material::parse(text);
    let images = [baked.textures.emission, baked.textures.height];
    for ((key, ending, others), image) in OPTIONAL_SLOTS.into_iter().zip(images) {
        let path = material.heading_of(key).and_then(|heading| attribute(&material.head[heading], "path"));
        if image.is_none() && (material.has_baked(key) || path.is_some_and(|path| stem(path).ends_with(ending))) {
            others.iter().chain([&key]).for_each(|key| material.remove_property(key));
        }
    }
    material.text()
}

/// The material with what the bake knows. `file_name` gives that of an image, which lies beside it and must be a safe one.
pub fn described(text: &str, baked: &Description, file_name: impl Fn(Image) -> String) -> String {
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

fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

struct Material {
    /// The lines before the properties, among them one for each texture.
    head: Vec<String>,
    properties: Vec<String>,
}

impl Material {
    fn parse(text: &str) -> Self {
        let mut lines = text.lines().map(str::to_owned);
        let head = lines.by_ref().take_while(|line| line != RESOURCE_HEADING).collect();
        Self { head, properties: lines.collect() }
    }

    fn text(self) -> String {
        [self.head, vec![RESOURCE_HEADING.to_owned()], self.properties].concat().join("\n") + "\n"
    }

    /// Which line of the head names the texture in a slot.
    fn heading_of(&self, key: &str) -> Option<usize> {
        let reference = self.property(key)?;
        let is_referred_to =
            |line: &String| attribute(line, "id").is_some_and(|id| reference.contains(&format!("\"{id}\"")));
        self.head.iter().position(is_referred_to)
    }

    /// Whether a slot still has the id that a bake gave it. Godot gives another to a texture that the user picks.
    fn has_baked(&self, key: &str) -> bool {
        self.property(key) == Some(&format!(r#"ExtResource("{}")"#, key.trim_end_matches("_texture")))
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
        let Some(value) = self.property(key).map(str::to_owned) else { return };
        self.properties.retain(|line| line.split_once(" = ").is_none_or(|(other, _)| other != key));
        let is_still_used = self.properties.iter().any(|line| line.ends_with(&value));
        let is_its_heading =
            |line: &str| attribute(line, "id").is_some_and(|id| value == format!("ExtResource(\"{id}\")"));
        self.head.retain(|line| is_still_used || !is_its_heading(line));
    }

    fn set_transparency(&mut self, coverage: Coverage) {
        let is_own = self.property("transparency") == self.property(OWN_TRANSPARENCY);
        let mode = match coverage {
            Coverage::Mask if is_own || self.property("transparency").is_none() => Some(ALPHA_SCISSOR),
            Coverage::Blend if matches!(self.property("transparency"), None | Some(ALPHA_SCISSOR)) => Some(ALPHA_BLEND),
            Coverage::Opaque if is_own => None,
            _ => return,
        };
        for key in ["transparency", OWN_TRANSPARENCY] {
            match mode {
                Some(mode) => self.set_property(key, mode),
                None => self.remove_property(key),
            }
        }
    }

    fn replace_lobes(&mut self, properties: &[(&str, Property)], file_name: impl Fn(Image) -> String) {
        let keys: Vec<_> = properties.iter().map(|(key, _)| *key).collect();
        let earlier = self.property(LOBE_PROPERTIES).unwrap_or_default().trim_matches('"').to_owned();
        earlier.split(' ').filter(|key| !keys.contains(key)).for_each(|key| self.remove_property(key));
        for (key, property) in properties {
            match property {
                Property::On => self.set_property(key, "true"),
                Property::Number(number) => self.set_property(key, &format!("{number:?}")),
                Property::Texture(image) => drop(self.use_texture(key, &file_name(*image), &[])),
            }
        }
        match keys.is_empty() {
            true => self.remove_property(LOBE_PROPERTIES),
            false => self.set_property(LOBE_PROPERTIES, &format!("\"{}\"", keys.join(" "))),
        }
    }

    /// Points a slot at the file. An empty slot also gets the `settings` that switch it on.
    /// A slot that the user has given a texture of their own is left alone, and then the result is false.
    fn use_texture(&mut self, key: &str, file: &str, settings: &[&str]) -> bool {
        let slot = key.trim_end_matches("_texture");
        if self.property(key).is_none() {
            let heading = format!(r#"[ext_resource type="Texture2D" path="{file}" id="{slot}"]"#);
            let last_heading = self.head.iter().rposition(|line| line.starts_with("[ext_resource"));
            self.head.insert(last_heading.map_or(2, |last| last + 1).min(self.head.len()), heading);
            for (key, value) in settings.iter().filter_map(|setting| setting.split_once(" = ")) {
                self.set_property(key, value);
            }
            self.set_property(key, &format!(r#"ExtResource("{slot}")"#));
            return true;
        }
        let is_baked = self.has_baked(key);
        let Some(heading) = self.heading_of(key).map(|line| &mut self.head[line]) else { return false };
        let path = attribute(heading, "path").unwrap_or_default();
        if stem(path) != stem(file) && !is_baked {
            return false;
        }
        if !path.ends_with(file) {
            let id = attribute(heading, "id").unwrap_or_default();
            *heading = format!(r#"[ext_resource type="Texture2D" path="{file}" id="{id}"]"#);
        }
        true
    }
}
