//! What each command does.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use eframe::egui::{self, Pos2, vec2};
use noiseloom_core::graph::{Address, EditError, Node};
use noiseloom_core::nodes::{Category, Name};

use super::Editor;
use super::canvas::{self, GAP, Knife};
use super::commands::Command;
use super::dock::Dock;
use super::request::{Intent, Purpose};
use super::variations::Variations;
use crate::export::Kind;

impl Editor {
    /// Whether the command has anything to act on.
    pub(super) fn can(&self, command: Command) -> bool {
        use Command::*;
        match command {
            ShelveGroup => self.active_group().is_some(),
            Play => self.session.is_animated(),
            Undo => self.session.document().can_undo(),
            Redo => self.session.document().can_redo(),
            Preview | Rename | Ungroup => self.session.active.is_some(),
            Copy | Duplicate | Delete | Dissolve | AddCoordinates | Grab | Mute | Collapse | HideUnused | Frame
            | Group | Unframe | FrameSelected => !self.session.selection.is_empty(),
            _ => true,
        }
    }

    /// For a command that switches something, whether that is on.
    pub(super) fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Thumbnails => self.canvas.options.thumbnails,
            Command::Snap => self.canvas.options.snap,
            Command::Seamless => self.session.graph().seamless,
            _ => false,
        }
    }

    pub(super) fn perform(&mut self, context: &egui::Context, command: Command) {
        if !self.can(command) {
            return;
        }
        context.request_repaint();
        self.session.end_gesture();
        self.session.message = None;
        self.canvas.refresh(&self.session);
        let selection = self.session.selection.clone();
        match command {
            Command::New => self.attempt(context, Intent::New),
            Command::Open => self.files.ask(Purpose::Open, &self.session),
            Command::Save => self.files.save(&mut self.session, None),
            Command::SaveAs => self.files.ask(Purpose::Save(None), &self.session),
            Command::Library => self.browser = Some(super::Browser::new(context, self.shelf.items())),
            Command::Bake => self.bake.open(&self.session),
            Command::BakeAgain => self.bake.repeat(&self.session),
            Command::SavePng => self.files.ask(Purpose::Picture(self.preview.target(&self.session)), &self.session),
            Command::Quit => self.attempt(context, Intent::Quit),
            Command::CloseTab => self.attempt(context, Intent::CloseTab),
            Command::NextTab => self.step_to_tab(1),
            Command::PreviousTab => self.step_to_tab(-1),
            Command::ResetPanels => self.dock = Dock::default(),
            Command::ShelveMaterial => self.shelve_material(),
            Command::ShelveGroup => self.shelve_group(),
            Command::AddFile => self.files.ask(Purpose::Part, &self.session),
            Command::Variations => self.variations = Some(Variations::new(context, &mut self.session)),
            Command::ExportWgsl => self.files.ask(Purpose::Export(Kind::Wgsl), &self.session),
            Command::ExportGlsl => self.files.ask(Purpose::Export(Kind::Glsl), &self.session),
            Command::ExportHlsl => self.files.ask(Purpose::Export(Kind::Hlsl), &self.session),
            Command::ExportGodot => self.files.ask(Purpose::Export(Kind::Gdshader), &self.session),
            Command::ExportGlb => self.files.ask(Purpose::Export(Kind::Glb), &self.session),
            Command::ExportObj => self.files.ask(Purpose::Export(Kind::Obj), &self.session),
            Command::Undo => self.session.undo(),
            Command::Redo => self.session.redo(),
            Command::Copy => self.copy(context),
            Command::Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Command::Duplicate => self.duplicate(),
            Command::Delete => self.session.edit(|tree| tree.remove(&selection)),
            Command::Dissolve => self.session.edit(|tree| tree.dissolve(&selection)),
            Command::Add => self.open_add_menu(None),
            Command::AddCoordinates => self.add_coordinates(),
            Command::AddReroute => self.canvas.arm(Knife::Reroute),
            Command::SelectAll => self.session.selection = self.session.tree().nodes.keys().cloned().collect(),
            Command::SelectNone => self.session.select([]),
            Command::Find => self.open_find(),
            Command::Grab => self.canvas.grab(&self.session),
            Command::Tidy => self.tidy(),
            Command::Preview => self.look_at_active(),
            Command::Mute => self.toggle(|node| &mut node.muted),
            Command::Collapse => self.toggle(|node| &mut node.collapsed),
            Command::HideUnused => self.toggle(|node| &mut node.hide_unused),
            Command::Rename => self.open_rename(context),
            Command::Frame => self.frame_selection(context),
            Command::Unframe => {
                self.session.edit(|tree| selection.iter().for_each(|id| tree.update(id, |node| node.parent = None)))
            }
            Command::CutLinks => self.canvas.arm(Knife::Cut),
            Command::Group => self.group_selection(),
            Command::Ungroup => self.ungroup_active(),
            Command::EditGroup => self.toggle_group(),
            Command::FrameAll => self.canvas.frame(self.canvas.scene.bounds(self.canvas.scene.shapes.keys())),
            Command::FrameSelected => self.canvas.frame(self.canvas.scene.bounds(&selection)),
            Command::ZoomIn => self.canvas.zoom_by(1.25),
            Command::ZoomOut => self.canvas.zoom_by(0.8),
            Command::Thumbnails => self.canvas.options.thumbnails ^= true,
            Command::Snap => self.canvas.options.snap ^= true,
            Command::Seamless => self.session.edit(|tree| tree.graph.seamless ^= true),
            Command::NewSeed => {
                self.session.edit(|tree| tree.graph.seed = 1 + (RandomState::new().hash_one(()) % 9999) as u32)
            }
            Command::Play => self.playback.toggle(context, &self.session),
            Command::Search => self.open_command_search(context),
            Command::Shortcuts => self.shows_shortcuts ^= true,
        }
    }

    /// Sets a flag on the whole selection, or clears it if it was set on all.
    fn toggle(&mut self, flag: fn(&mut Node) -> &mut bool) {
        let selection = self.session.selection.clone();
        self.session.edit(|tree| {
            let mut all_set = true;
            selection.iter().for_each(|id| tree.update(id, |node| all_set &= *flag(node)));
            selection.iter().for_each(|id| tree.update(id, |node| *flag(node) = !all_set));
        });
    }

    fn tidy(&mut self) {
        let everything = self.session.selection.len() < 2;
        let ids = if everything {
            self.session.tree().nodes.keys().cloned().collect()
        } else {
            self.session.selection_with_contents()
        };
        let origin = self.canvas.scene.bounds(&ids).map_or(Pos2::ZERO, |rect| rect.min);
        let shape = everything.then(|| self.canvas.view.area.aspect_ratio());
        self.session.edit(|tree| canvas::tidy(tree, &ids, origin, shape));
        if everything {
            self.canvas.reset();
        }
    }

    fn frame_selection(&mut self, context: &egui::Context) {
        let tree = self.session.tree();
        let selection = &self.session.selection;
        let outermost: Vec<_> = selection
            .iter()
            .filter(|id| !tree.frames_around(id).any(|frame| selection.contains(frame)))
            .cloned()
            .collect();
        let parents: HashSet<_> = outermost.iter().map(|id| tree.nodes[id].parent.clone()).collect();
        let parent = if parents.len() == 1 { parents.into_iter().next().flatten() } else { None };
        let corner = self.canvas.scene.bounds(selection).map_or(Pos2::ZERO, |rect| rect.min.round());
        let frame = self.session.try_edit(|tree| {
            let frame =
                tree.add(Node { parent, label: Some("Frame".to_owned()), ..Node::new("frame").at(corner.into()) });
            outermost.iter().for_each(|id| tree.update(id, |node| node.parent = Some(frame.clone())));
            Ok(frame)
        });
        self.session.select(frame);
        self.canvas.refresh(&self.session);
        self.open_rename(context);
    }

    /// Puts one Mapping before all the selected textures, fed by what fed them or else by new coordinates.
    fn add_coordinates(&mut self) {
        let tree = self.session.tree();
        let selection = &self.session.selection;
        let is_texture =
            |node: &Node| node.declaration().is_some_and(|declaration| declaration.category == Category::Texture);
        let vector = |id: &Name| {
            Some(Address::new(id.clone(), "vector"))
                .filter(|input| tree.input_port(input).is_ok_and(|port| port.in_use))
        };
        let inputs: Vec<_> = tree
            .nodes
            .iter()
            .filter(|(id, node)| selection.contains(*id) && is_texture(node))
            .filter_map(|(id, _)| vector(id))
            .collect();
        let corner =
            self.canvas.scene.bounds(inputs.iter().map(|input| &input.node)).map_or(Pos2::ZERO, |rect| rect.min);
        let column = vec2(canvas::NODE_WIDTH + GAP, 0.0);
        self.session.try_edit(|tree| {
            let first = inputs.first().ok_or_else(|| EditError("Select a texture node first".to_owned()))?;
            let texture = tree.tree().nodes[&first.node].clone();
            let beside = |kind, columns: f32| Node {
                parent: texture.parent.clone(),
                ..Node::new(kind).at((corner - column * columns).into())
            };
            let source = texture.links.get("vector").cloned().unwrap_or_else(|| {
                Address::new(
                    tree.add(beside("texture_coordinate", 2.0)),
                    texture.declaration().map_or("generated", |kind| kind.default_coordinates),
                )
            });
            let mapping = Address::new(tree.add(beside("mapping", 1.0)), "vector");
            tree.connect(&source, &mapping)?;
            inputs.iter().try_for_each(|input| tree.connect(&mapping, input))
        });
    }
}
