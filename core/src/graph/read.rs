//! From a file to a [`Graph`]. Only what makes the file unusable is an error here; the rest is kept for the checker.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{Animation, Exposure, FORMAT_VERSION, Graph, Group, Node, Nodes, Origin, Unread, json};
use crate::limits;
use crate::nodes::{Name, Value};

/// The keys of each kind of object, and what each must hold.
pub(super) const GRAPH_KEYS: &[(&str, &str)] = &[
    ("$schema", "text in quotes"),
    ("version", "a whole number"),
    ("name", "text in quotes"),
    ("description", "text in quotes"),
    ("category", "text in quotes"),
    ("seamless", "true or false"),
    ("seed", "a whole number from 0 to 4294967295"),
    ("animation", r#"as in {"frames": 48, "fps": 24, "loop": true}, with 1 to 10000 frames"#),
    ("shape", "one of sphere, cube, cylinder, plane, terrain"),
    ("projection", "one of solid, box, uv"),
    ("size", "the width of a tile in metres, from 0.0001 to 1000000"),
    ("bake", r#"an object, as in {"size": "1024", "preset": "godot"}"#),
    ("sections", r#"a list such as [{"name": "Wear", "parameters": ["rust_amount"]}]"#),
    ("presets", r#"an object, as in {"Old": {"rust_amount": 0.8}}"#),
    ("nodes", "an object"),
    ("groups", "an object"),
];
pub(super) const GROUP_KEYS: &[(&str, &str)] = &[
    ("description", "text in quotes"),
    ("source", r#"as in {"from": "library:moss", "version": "0f3a"}"#),
    ("inputs", SOCKETS),
    ("outputs", SOCKETS),
    ("nodes", "an object"),
];
pub(super) const NODE_KEYS: &[(&str, &str)] = &[
    ("type", "text in quotes"),
    ("label", "text in quotes"),
    ("position", "two numbers, as in [250, -40]"),
    ("parent", "the id of a frame"),
    ("muted", "true or false"),
    ("collapsed", "true or false"),
    ("hide_unused", "true or false"),
    ("expanded", "true or false"),
    ("settings", r#"an object, as in {"operation": "ADD"}"#),
    ("sockets", r#"an object, as in {"inputs": [{"id": "size", "type": "float"}], "outputs": []}"#),
    ("inputs", r#"an object, as in {"scale": 12}"#),
    ("links", r#"an object, as in {"roughness": "noise.factor"}"#),
    ("exposed", r#"an object, as in {"scale": {"name": "Patch Size", "min": 1, "max": 20}}"#),
];
/// The keys of a node whose entries are read one by one, so that a malformed one takes no others with it.
pub(super) const PARTLY_READ: [&str; 2] = ["links", "exposed"];
const SOCKETS: &str = r#"a list such as [{"id": "size", "type": "float", "default": 3}], with types from float, int, bool, vector, color, shader, menu, bundle and closure"#;

/// Why a file cannot be opened at all.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The system cannot read it.
    #[error("cannot read it: {0}")]
    Io(#[from] std::io::Error),
    /// It passes [`limits::FILE_BYTES`].
    #[error("it is larger than the limit of {} MB for a graph file", limits::FILE_BYTES >> 20)]
    TooLarge,
    /// It passes [`limits::NODES`].
    #[error("it has more nodes than the limit of {}", limits::NODES)]
    TooManyNodes,
    /// It is not Unicode text.
    #[error("it is not text in UTF-8; a graph is a JSON file, saved as UTF-8")]
    Encoding,
    /// It is not JSON, or has a key twice.
    #[error("line {}, column {}: broken JSON: {}", .0.line(), .0.column(), reason(.0))]
    Syntax(#[from] serde_json::Error),
    /// A later release saved it, in this format version.
    #[error("it has format version {0}, and this noiseloom reads up to {FORMAT_VERSION}; update noiseloom")]
    Newer(u64),
    /// It is not a graph.
    #[error("{0}")]
    Shape(String),
}

fn reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason).to_owned()
}

impl Graph {
    /// Reads a graph file. It may still have [faults](Graph::faults).
    ///
    /// The paths in it may lead only into its own folder, until [`Origin::access`] allows more.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let mut graph = Self::from_json(&read_text(path)?)?;
        graph.anchor_paths(path);
        graph.origin = Origin::of_file(path);
        if graph.name.is_empty() {
            graph.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            graph.origin.implied_name = Some(graph.name.clone());
        }
        Ok(graph)
    }

    /// Reads the text of a graph file. It may still have [faults](Graph::faults).
    ///
    /// The paths in it may lead only into the working folder, until [`Origin::access`] allows more.
    pub fn from_json(text: &str) -> Result<Self, ReadError> {
        let mut fields = Fields::of(json::parse(text)?, "the file", r#"{"version": 1, "nodes": {}}"#)?;
        match fields.0.shift_remove("version").map(|version| version.as_f64().filter(|number| number.fract() == 0.0)) {
            None => {}
            Some(Some(version)) if version > FORMAT_VERSION as f64 => return Err(ReadError::Newer(version as u64)),
            Some(Some(version)) if version >= 1.0 => {}
            Some(_) => return Err(ReadError::Shape(format!("\"version\" must be the number {FORMAT_VERSION}"))),
        }
        let nodes = fields.nodes("the file")?;
        let groups = fields
            .0
            .shift_remove("groups")
            .map_or(Ok(Fields::default()), |groups| Fields::of(groups, "\"groups\"", "{}"))?;
        let groups = groups
            .0
            .into_iter()
            .map(|(key, json)| Ok((key.as_str().into(), Arc::new(group(&key, json)?))))
            .collect::<Result<_, ReadError>>()?;
        for key in ["shape", "projection"] {
            if let Some(Json::String(choice)) = fields.0.get_mut(key) {
                choice.make_ascii_lowercase();
            }
        }
        let mut graph = Self {
            name: fields.take("name").unwrap_or_default(),
            seamless: fields.take("seamless").unwrap_or_default(),
            seed: fields.take("seed").unwrap_or_default(),
            animation: fields.take_if("animation", Animation::is_sound).unwrap_or_default(),
            frame: 0,
            schema: fields.take("$schema").unwrap_or_default(),
            description: fields.take("description").unwrap_or_default(),
            category: fields.take("category").unwrap_or_default(),
            shape: fields.take("shape").unwrap_or_default(),
            projection: fields.take("projection").unwrap_or_default(),
            size: fields.take_if("size", |&size| Self::is_sound_size(size)),
            bake: fields.take("bake").unwrap_or_default(),
            sections: fields.take("sections").unwrap_or_default(),
            presets: fields.take("presets").unwrap_or_default(),
            nodes,
            groups,
            unread: fields.0,
            origin: Origin::of_text(),
        };
        if graph.trees().map(|tree| tree.nodes.len()).sum::<usize>() > limits::NODES {
            return Err(ReadError::TooManyNodes);
        }
        for key in graph.trees().map(|tree| tree.key().cloned()).collect::<Vec<_>>() {
            graph.edit(key.as_deref()).convert_musgraves();
        }
        Ok(graph)
    }
}

/// The keys of an object that have not been understood yet.
#[derive(Default)]
struct Fields(Unread);

impl Fields {
    fn of(json: Json, what: &str, example: &str) -> Result<Self, ReadError> {
        match json {
            Json::Object(object) => Ok(Self(object)),
            other => Err(ReadError::Shape(format!(
                "{what} is {}, but must be an object, as in {example}",
                json::excerpt(&other)
            ))),
        }
    }

    fn take<T: DeserializeOwned>(&mut self, key: &str) -> Option<T> {
        self.take_if(key, |_| true)
    }

    /// Removes the key only if its value is sound.
    fn take_if<T: DeserializeOwned>(&mut self, key: &str, sound: impl Fn(&T) -> bool) -> Option<T> {
        let value = T::deserialize(self.0.get(key)?).ok().filter(sound)?;
        self.0.shift_remove(key);
        Some(value)
    }

    /// The sound entries of the object under `key`. The others stay there, to be reported and saved.
    fn sound_entries<T: DeserializeOwned>(&mut self, key: &str, sound: impl Fn(&T) -> bool) -> BTreeMap<Name, T> {
        let mut entries = BTreeMap::new();
        let Some(Json::Object(object)) = self.0.get_mut(key) else { return entries };
        object.retain(|name, json| match T::deserialize(&*json).ok().filter(&sound) {
            Some(entry) => {
                entries.insert(name.as_str().into(), entry);
                false
            }
            None => true,
        });
        if object.is_empty() {
            self.0.shift_remove(key);
        }
        entries
    }

    fn values(&mut self, key: &str) -> BTreeMap<Name, Value> {
        let value =
            |json: Json| Value::deserialize(&json).ok().filter(Value::is_finite).unwrap_or(Value::Unreadable(json));
        self.take::<Unread>(key).unwrap_or_default().into_iter().map(|(key, json)| (key.into(), value(json))).collect()
    }

    fn nodes(&mut self, owner: &str) -> Result<Nodes, ReadError> {
        let example = r#"{"noise": {"type": "noise_texture"}}"#;
        let missing =
            || ReadError::Shape(format!("{owner} has no \"nodes\"; a graph needs them, as in \"nodes\": {example}"));
        let nodes = Self::of(self.0.shift_remove("nodes").ok_or_else(missing)?, "\"nodes\"", example)?;
        nodes.0.into_iter().map(|(id, json)| Ok((id.as_str().into(), Arc::new(node(&id, json)?)))).collect()
    }
}

fn group(key: &str, json: Json) -> Result<Group, ReadError> {
    let what = format!("group {key:?}");
    let mut fields = Fields::of(json, &what, r#"{"inputs": [], "outputs": [], "nodes": {}}"#)?;
    Ok(Group {
        description: fields.take("description").unwrap_or_default(),
        source: fields.take("source"),
        inputs: fields.take("inputs").unwrap_or_default(),
        outputs: fields.take("outputs").unwrap_or_default(),
        nodes: fields.nodes(&what)?,
        unread: fields.0,
    })
}

fn node(id: &str, json: Json) -> Result<Node, ReadError> {
    let mut fields = Fields::of(json, &format!("node {id:?}"), r#"{"type": "noise_texture"}"#)?;
    let links = fields.sound_entries("links", |_: &String| true);
    let mut node = Node {
        kind: fields.take::<String>("type").unwrap_or_default().into(),
        label: fields.take("label"),
        position: fields
            .take_if("position", |position: &[f32; 2]| position.iter().all(|axis| axis.abs() <= limits::CANVAS_REACH)),
        parent: fields.take::<String>("parent").map(Name::from),
        muted: fields.take("muted").unwrap_or_default(),
        collapsed: fields.take("collapsed").unwrap_or_default(),
        hide_unused: fields.take("hide_unused").unwrap_or_default(),
        expanded: fields.take("expanded").unwrap_or_default(),
        settings: fields.values("settings"),
        sockets: fields.take("sockets").unwrap_or_default(),
        inputs: fields.values("inputs"),
        exposed: fields.sound_entries("exposed", Exposure::is_sound),
        links: links.into_iter().map(|(key, source)| (key, source.as_str().into())).collect(),
        unread: fields.0,
    };
    for setting in node.declaration().map_or(&[][..], |declaration| &declaration.settings) {
        if let Some(value) = node.settings.get_mut(setting.key)
            && let Some(option) = setting.option(value)
        {
            *value = option.id.into();
        }
    }
    Ok(node)
}

/// The text of a file, in UTF-8 or in what its byte-order mark says.
fn read_text(path: &Path) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed { Err(ReadError::Encoding) } else { Ok(text.into_owned()) }
}

/// Any other JSON file that a user has written, read as a graph's is.
pub(crate) fn read_json(path: &Path) -> Result<Json, ReadError> {
    Ok(json::parse(&read_text(path)?)?)
}
