//! What one part of the window asks of another.
//!
//! A panel cannot reach the others while it is drawn. It puts a [`Request`] on the session's queue, and the editor
//! carries that out between drawing one thing and the next.

use std::path::PathBuf;

use noiseloom_core::compile::Target;
use noiseloom_core::files::Denied;
use noiseloom_core::graph::{Address, Side};
use noiseloom_core::nodes::{FileKind, SocketType};

pub enum Request {
    /// Open the search for a node to add, perhaps at the end of a link.
    AddNode(Option<LooseEnd>),
    /// Open the menu of the selected nodes.
    NodeMenu,
    PreviewActiveNode,
    PickFile(Purpose),
    /// Ask the user whether the graph may use a file that some work needed.
    AskForAccess(Denied),
    /// Open or close a document, once any unsaved work has been seen to.
    Attempt(Intent),
    /// Show the tab at this place, and perhaps close it.
    ShowTab {
        place: usize,
        closes: bool,
    },
    /// Carry out a command, as its menu item does.
    Perform(super::commands::Command),
    /// The document is now another material of the same model, which stays in view as it is.
    ResetCanvas,
    /// Another document has been opened, so the views start afresh.
    ResetViews,
}

/// A link that was released on empty canvas.
#[derive(Clone)]
pub struct LooseEnd {
    pub side: Side,
    pub address: Address,
    pub kind: SocketType,
}

/// Something that opens or closes a document.
#[derive(Clone)]
pub enum Intent {
    New,
    Open(PathBuf),
    /// Go on to the material of the open model that has this number.
    EditSlot(usize),
    CloseProp,
    CloseTab,
    Quit,
}

/// What a path is wanted for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    /// With what to do once it is saved.
    Save(Option<Intent>),
    Picture(Target),
    Export(crate::export::Kind),
    /// A graph to add as one node.
    Part,
    /// A studio's own engine preset.
    Preset,
    Folder,
    Environment,
    Model,
    /// A more detailed one to bake from.
    DetailedModel,
    /// Blender's executable, to open this file with.
    Blender(PathBuf),
    /// For this setting of a node.
    NodeFile(FileKind, Address),
    /// A picture to take the stops of this setting from.
    Palette(Address),
}
