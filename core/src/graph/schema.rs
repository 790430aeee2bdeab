//! The JSON Schema of graph files, made from the registry, with which a text editor completes and checks them.

use serde_json::{Value as Json, json};

use super::{FORMAT_VERSION, Graph, Node, Port};
use crate::limits;
use crate::nodes::{MAX_STOPS, NodeType, Role, Setting, SettingKind, SocketType, registry};

/// The schema. It knows the shape of a file; links that dangle or form a cycle are left to [`Graph::faults`].
pub fn schema() -> Json {
    let text = json!({"type": "string"});
    let flag = json!({"type": "boolean"});
    let number = json!({"type": "number"});
    let nodes = json!({"type": "object", "additionalProperties": {"$ref": "#/$defs/node"}});
    let sockets = json!({"type": "array", "items": closed(json!({
        "id": text, "label": text, "type": {"enum": ["float", "int", "bool", "vector", "color", "shader", "menu", "bundle", "closure"]},
        "default": {}, "min": number, "max": number, "hide_value": flag,
    }), &["id", "type"])});
    let mut node = closed(
        json!({
            "type": {"enum": registry().iter().map(|kind| kind.id).collect::<Vec<_>>()},
            "label": text, "position": numbers(2, 2), "parent": text, "muted": flag, "collapsed": flag, "hide_unused": flag,
            "expanded": flag,
            "settings": {"type": "object"},
            "sockets": closed(json!({"inputs": sockets, "outputs": sockets}), &[]),
            "inputs": {"type": "object"},
            "links": {"type": "object", "additionalProperties": {"type": "string", "pattern": ".\\.."}},
            "exposed": {"type": "object", "additionalProperties": closed(json!({"name": text, "min": number, "max": number, "whole": flag}), &["name"])},
        }),
        &["type"],
    );
    node["allOf"] = registry().iter().map(rule_for).collect();
    let source = closed(json!({"from": text, "version": text}), &["from", "version"]);
    let group = json!({"description": text, "source": source, "inputs": sockets, "outputs": sockets, "nodes": nodes});
    let group = closed(group, &["nodes"]);
    let mut root = closed(
        json!({
            "$schema": text, "version": {"const": FORMAT_VERSION}, "name": text, "description": text, "category": text, "seamless": flag,
            "seed": {"type": "integer", "minimum": 0, "maximum": u32::MAX},
            "animation": closed(json!({"frames": {"type": "integer", "minimum": 1, "maximum": limits::FRAMES}, "fps": number, "loop": flag}), &[]),
            "shape": {"enum": crate::geometry::Shape::ALL},
            "projection": {"enum": super::Projection::ALL},
            "size": {"type": "number", "exclusiveMinimum": 0},
            "bake": {"type": "object"},
            "sections": {"type": "array", "items": closed(json!({"name": text, "parameters": {"type": "array", "items": text}}), &["parameters"])},
            "presets": {"type": "object", "additionalProperties": {"type": "object"}},
            "nodes": nodes,
            "groups": {"type": "object", "additionalProperties": group},
        }),
        &["nodes"],
    );
    root["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    root["title"] = json!("noiseloom graph");
    root["$defs"] = json!({"node": node});
    root
}

fn closed(properties: Json, required: &[&str]) -> Json {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn numbers(least: usize, most: usize) -> Json {
    json!({"type": "array", "items": {"type": "number"}, "minItems": least, "maxItems": most})
}

fn rule_for(kind: &NodeType) -> Json {
    let settings = kind.settings.iter().map(|setting| (setting.key, described(setting_schema(setting), setting.help)));
    let mut then = json!({"description": kind.help, "properties": {"settings": closed(settings.collect(), &[])}});
    let graph = Graph::default();
    if let Some(interface) =
        graph.root().interface(&Node::new(kind.id)).filter(|_| !matches!(kind.role, Role::Reroute | Role::Flow(_)))
    {
        // Under other settings, a key can stand for any input of the same label.
        let input = |port: &Port| {
            let twins = interface.inputs.iter().filter(|other| other.socket.stem == port.socket.stem);
            (
                port.key.to_string(),
                described(
                    json!({"anyOf": twins.map(|twin| value_schema(twin.socket.kind)).collect::<Vec<_>>()}),
                    port.socket.help,
                ),
            )
        };
        then["properties"]["inputs"] = closed(interface.inputs.iter().map(input).collect(), &[]);
        then["properties"]["links"] = closed(interface.inputs.iter().map(|port| (&*port.key, true)).collect(), &[]);
    }
    json!({"if": {"properties": {"type": {"const": kind.id}}}, "then": then})
}

fn described(mut schema: Json, help: &str) -> Json {
    schema["description"] = help.into();
    schema
}

fn value_schema(kind: SocketType) -> Json {
    match kind {
        SocketType::Float => json!({"type": "number"}),
        SocketType::Int => json!({"type": "integer"}),
        SocketType::Bool => json!({"type": "boolean"}),
        SocketType::Vector => numbers(3, 3),
        SocketType::Color => numbers(3, 4),
        SocketType::Text | SocketType::Menu => json!({"type": "string"}),
        SocketType::Shader | SocketType::Bundle | SocketType::Closure | SocketType::Zone => json!({"not": {}}),
    }
}

fn setting_schema(setting: &Setting) -> Json {
    match &setting.kind {
        SettingKind::Choice(options) => json!({"enum": options.iter().map(|option| option.id).collect::<Vec<_>>()}),
        SettingKind::Flag => value_schema(SocketType::Bool),
        SettingKind::Number(_) => value_schema(SocketType::Float),
        SettingKind::Color | SettingKind::Vector => value_schema(SocketType::Color),
        SettingKind::Text | SettingKind::Lines | SettingKind::Path(_) => value_schema(SocketType::Text),
        SettingKind::Integer(range) => json!({"type": "integer", "minimum": range.start(), "maximum": range.end()}),
        SettingKind::Stops => {
            let stop = closed(
                json!({"position": {"type": "number", "minimum": 0, "maximum": 1}, "color": numbers(3, 4)}),
                &["position", "color"],
            );
            json!({"type": "array", "items": stop, "minItems": 1, "maxItems": MAX_STOPS})
        }
        SettingKind::Curves(set) => {
            let count = set.channels.len();
            json!({"type": "array", "items": curve_schema(2), "minItems": count, "maxItems": count})
        }
        SettingKind::Strokes => json!({"type": "array", "items": curve_schema(1), "minItems": 1}),
    }
}

fn curve_schema(least_points: usize) -> Json {
    let handle_type = json!({"enum": ["AUTO", "AUTO_CLAMPED", "VECTOR"]});
    let point = json!({"x": {"type": "number"}, "y": {"type": "number"}, "handle_type": handle_type});
    json!({"type": "array", "items": closed(point, &["x", "y"]), "minItems": least_points})
}
