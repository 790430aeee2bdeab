//! Godot's text form of an ORMMaterial3D. It is changed line by line, so that what a user has set in Godot stays.

use std::path::Path;

use crate::geometry::Textures;

const MATERIAL_TYPE: &str = r#"type="ORMMaterial3D""#;
const RESOURCE_HEADING: &str = "[resource]";

/// A material with no textures.
pub const EMPTY: &str = "[gd_resource type=\"ORMMaterial3D\" format=3]\n\n\n[resource]\n";

/// Whether this is a material of the maps that are baked under `name`.
pub fn is_baked(text: &str, name: &str) -> bool {
    let material = Material::parse(text);
    let is_own_map =
        |line: &String| attribute(line, "path").is_some_and(|path| stem(path).starts_with(&format!("{name}_")));
    material.head.first().is_some_and(|line| line.contains(MATERIAL_TYPE)) && material.head.iter().any(is_own_map)
}

/// The material with these files, which lie beside it, for its textures. Their names must be safe ones.
pub fn with_textures(text: &str, textures: &Textures<String>) -> String {
    let mut material = Material::parse(text);
    let transparency: &[_] = if textures.is_transparent { &["transparency = 1"] } else { &[] };
    if let Some(file) = &textures.base_color
        && material.use_texture("albedo", file, transparency)
        && textures.is_transparent
        && material.property("transparency").is_none()
    {
        material.set_property("transparency", "1");
    }
    if let Some(file) = &textures.orm {
        material.use_texture("orm", file, &["metallic = 1.0", "ao_enabled = true"]);
    }
    if let Some(file) = &textures.normal {
        material.use_texture("normal", file, &["normal_enabled = true"]);
    }
    if let Some(file) = &textures.emission
        && material.use_texture("emission", file, &["emission_enabled = true"])
    {
        material.set_property("emission_energy_multiplier", &format!("{:?}", textures.emission_strength));
    }
    [material.head, vec![RESOURCE_HEADING.to_owned()], material.properties].concat().join("\n") + "\n"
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

    /// Points a slot at the file. An empty slot also gets the `settings` that switch it on.
    /// A slot that the user has given a texture of their own is left alone, and then the result is false.
    fn use_texture(&mut self, slot: &str, file: &str, settings: &[&str]) -> bool {
        let key = format!("{slot}_texture");
        let Some(reference) = self.property(&key).map(str::to_owned) else {
            let heading = format!(r#"[ext_resource type="Texture2D" path="{file}" id="{slot}"]"#);
            let last_heading = self.head.iter().rposition(|line| line.starts_with("[ext_resource"));
            self.head.insert(last_heading.map_or(2, |last| last + 1).min(self.head.len()), heading);
            for (key, value) in settings.iter().filter_map(|setting| setting.split_once(" = ")) {
                self.set_property(key, value);
            }
            self.set_property(&key, &format!(r#"ExtResource("{slot}")"#));
            return true;
        };
        let is_referred_to =
            |line: &&mut String| attribute(line, "id").is_some_and(|id| reference.contains(&format!("\"{id}\"")));
        let Some(heading) = self.head.iter_mut().find(is_referred_to) else { return false };
        let path = attribute(heading, "path").unwrap_or_default();
        if stem(path) != stem(file) {
            return false;
        }
        if !path.ends_with(file) {
            let id = attribute(heading, "id").unwrap_or_default();
            *heading = format!(r#"[ext_resource type="Texture2D" path="{file}" id="{id}"]"#);
        }
        true
    }
}
