//! Gives each material of a model the graph that its file has for it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

use noiseloom_core::bake::Prop;
use noiseloom_core::files::{Grant, Use, anchor, folder_of};
use noiseloom_core::geometry::gltf::{Image, Look, Texture};
use noiseloom_core::geometry::{Model, Slot};
use noiseloom_core::graph::{Graph, Node, Origin};

/// A model with graphs that look as its own materials do. Images that lie inside its file are written into `images`.
pub fn prop_with_own_materials(path: &Path, model: Model, images: &Path) -> io::Result<Prop> {
    let graph_of = |(number, slot): (usize, &Slot)| {
        let mut graph = Prop::plain_graph(&slot.name);
        graph.origin = Origin { file: None, ..Origin::of_file(path) };
        graph.origin.access.grant(Grant::new(images, Use::Read));
        match model.look_of(number) {
            Some(look) => Wiring { graph, model_folder: &folder_of(path), images }.of_look(&look),
            None => Ok(graph),
        }
    };
    let graphs = model.slots.iter().enumerate().map(graph_of).collect::<io::Result<_>>()?;
    Ok(Prop::with_graphs(path, model, graphs))
}

/// A graph that is being given a glTF's factors and textures.
struct Wiring<'a> {
    graph: Graph,
    model_folder: &'a Path,
    images: &'a Path,
}

impl Wiring<'_> {
    fn of_look(mut self, look: &Look) -> io::Result<Graph> {
        let [red, green, blue, alpha] = look.base_color;
        let mut shader = Node::new("principled_bsdf")
            .input("base_color", [red, green, blue])
            .input("metallic", look.metallic)
            .input("roughness", look.roughness);
        if look.has_holes {
            shader = shader.input("alpha", alpha);
        }
        if look.emission != [0.0; 3] {
            shader = shader.input("emission_color", look.emission).input("emission_strength", 1.0);
        }
        if let Some(texture) = &look.base_color_texture {
            self.add_image("base_color", texture, "sRGB")?;
            shader = shader.link("base_color", &self.scaled("base_color.color", [red, green, blue]));
            if look.has_holes {
                shader = shader.link("alpha", &self.scaled("base_color.alpha", [alpha; 3]));
            }
        }
        if let Some(texture) = &look.metallic_roughness_texture {
            self.add_image("packed", texture, "Non-Color")?;
            self.add("channels", Node::new("separate_color").link("color", "packed.color"));
            shader = shader.link("roughness", &self.scaled("channels.green", [look.roughness; 3]));
            shader = shader.link("metallic", &self.scaled("channels.blue", [look.metallic; 3]));
        }
        if let Some(texture) = &look.normal_texture {
            self.add_image("normals", texture, "Non-Color")?;
            self.add(
                "normal_map",
                Node::new("normal_map").setting("uv_map", &*texture.uv_map).link("color", "normals.color"),
            );
            shader = shader.link("normal", "normal_map.normal");
        }
        if let Some(texture) = look.emission_texture.as_ref().filter(|_| look.emission != [0.0; 3]) {
            self.add_image("emission", texture, "sRGB")?;
            shader = shader.link("emission_color", &self.scaled("emission.color", look.emission));
        }
        Ok(self.graph.with("principled_bsdf", shader))
    }

    fn add(&mut self, id: &str, node: Node) {
        self.graph.nodes.insert(id.into(), node.into());
    }

    fn add_image(&mut self, id: &str, texture: &Texture, color_space: &str) -> io::Result<()> {
        let file = match &texture.image {
            Image::Beside(path) => anchor(self.model_folder, Path::new(path)),
            Image::Embedded(bytes) => {
                // Named by its contents, it is written once however often it is opened.
                let mut hasher = DefaultHasher::new();
                bytes.hash(&mut hasher);
                let extension = image::guess_format(bytes).map_or("png", |format| format.extensions_str()[0]);
                let file = self.images.join(format!("{:016x}.{extension}", hasher.finish()));
                std::fs::create_dir_all(self.images)?;
                noiseloom_core::files::save(&file, bytes)?;
                file
            }
        };
        let uvs = format!("uvs {}", texture.uv_map.replace('.', " "));
        self.add(&uvs, Node::new("uv_map").setting("uv_map", &*texture.uv_map));
        let image =
            Node::new("image_texture").setting("image", &*file.to_string_lossy()).setting("color_space", color_space);
        self.add(id, image.link("vector", &format!("{uvs}.uv")));
        Ok(())
    }

    /// The output that gives another one times a factor.
    fn scaled(&mut self, output: &str, factor: [f32; 3]) -> String {
        if factor == [1.0; 3] {
            return output.to_owned();
        }
        let id = format!("{}_factor", output.replace('.', "_"));
        let product = Node::new("vector_math").setting("operation", "MULTIPLY").input("vector_2", factor);
        self.add(&id, product.link("vector", output));
        format!("{id}.vector")
    }
}
