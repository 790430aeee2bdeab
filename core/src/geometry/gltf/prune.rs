//! Takes out of a document what nothing refers to any more.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::Document;

/// In a path through the JSON, it stands for every item of a list or value of an object.
const EACH: &str = "*";

type Paths<'a> = &'a [&'a [&'a str]];

const TO_MESHES: Paths<'_> = &[&["nodes", EACH, "mesh"]];
pub const TO_MATERIALS: Paths<'_> = &[&["meshes", EACH, "primitives", EACH, "material"]];
const TO_ACCESSORS: Paths<'_> = &[
    &["meshes", EACH, "primitives", EACH, "attributes", EACH],
    &["meshes", EACH, "primitives", EACH, "indices"],
    &["meshes", EACH, "primitives", EACH, "targets", EACH, EACH],
    &["skins", EACH, "inverseBindMatrices"],
    &["animations", EACH, "samplers", EACH, "input"],
    &["animations", EACH, "samplers", EACH, "output"],
    &["nodes", EACH, "extensions", "EXT_mesh_gpu_instancing", "attributes", EACH],
];

/// Its mappings are to the materials that a bake replaces.
const VARIANTS: &str = "KHR_materials_variants";

/// Calls `visit` on each value at the end of the path.
pub fn follow(json: &mut Json, path: &[&str], visit: &mut dyn FnMut(&mut Json)) {
    let Some((&step, rest)) = path.split_first() else { return visit(json) };
    let next: Vec<_> = match json {
        Json::Array(list) if step == EACH => list.iter_mut().collect(),
        Json::Object(object) if step == EACH => object.values_mut().collect(),
        _ => json.get_mut(step).into_iter().collect(),
    };
    next.into_iter().for_each(|json| follow(json, rest, visit));
}

/// Calls `visit` on each value of this key, at any depth. Extras are the user's own, and are left alone.
fn find(json: &mut Json, wanted: &str, visit: &mut dyn FnMut(&mut Json)) {
    match json {
        Json::Array(list) => list.iter_mut().for_each(|item| find(item, wanted, visit)),
        Json::Object(object) => {
            for (key, value) in object.iter_mut().filter(|(key, _)| *key != "extras") {
                find(value, wanted, visit);
                if key == wanted {
                    visit(value);
                }
            }
        }
        _ => {}
    }
}

fn remove(json: &mut Json, key: &str) {
    json.as_object_mut().map(|object| object.shift_remove(key));
}

impl Document {
    pub(super) fn prune(&mut self) {
        self.drop_what_changes_materials();
        for (list, paths) in [("meshes", TO_MESHES), ("materials", TO_MATERIALS), ("accessors", TO_ACCESSORS)] {
            self.prune_list(list, |json, visit| paths.iter().for_each(|path| follow(json, path, visit)));
        }
        self.prune_list("bufferViews", |json, visit| find(json, "bufferView", visit));
        self.list_extensions();
        if let Some(root) = self.json.as_object_mut() {
            root.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
        }
    }

    /// `references` visits each number that is a place in the list.
    fn prune_list(&mut self, list: &str, references: impl Fn(&mut Json, &mut dyn FnMut(&mut Json))) {
        let mut used = BTreeSet::new();
        references(&mut self.json, &mut |reference| used.extend(reference.as_u64()));
        let used = Vec::from_iter(used);
        self.json[list] = used.iter().filter_map(|&place| self.list(list).get(place as usize).cloned()).collect();
        references(&mut self.json, &mut |reference| {
            *reference = json!(reference.as_u64().and_then(|place| used.binary_search(&place).ok()));
        });
    }

    fn drop_what_changes_materials(&mut self) {
        find(&mut self.json, "extensions", &mut |extensions| remove(extensions, VARIANTS));
        let is_of_material = |channel: &Json| {
            let pointer = channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].as_str();
            pointer.is_some_and(|pointer| pointer.starts_with("/materials/"))
        };
        follow(&mut self.json, &["animations", EACH, "channels"], &mut |channels| {
            channels.as_array_mut().into_iter().for_each(|list| list.retain(|channel| !is_of_material(channel)));
        });
        if let Some(animations) = self.json["animations"].as_array_mut() {
            animations.retain(|animation| animation["channels"].as_array().is_some_and(|list| !list.is_empty()));
        }
    }

    /// A file has to list exactly the extensions that it uses.
    fn list_extensions(&mut self) {
        let mut used = BTreeSet::new();
        find(&mut self.json, "extensions", &mut |extensions| {
            used.extend(extensions.as_object().into_iter().flatten().map(|(name, _)| name.clone()));
        });
        let is_used = |name: &&Json| name.as_str().is_some_and(|name| used.contains(name));
        self.json["extensionsRequired"] = self.list("extensionsRequired").iter().filter(is_used).cloned().collect();
        self.json["extensionsUsed"] = json!(used);
    }
}
