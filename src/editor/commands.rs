//! The one table of commands. The menus, the keys, the command search and the help sheet all read it.

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};

use super::theme::Icon;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    Add,
    Select,
    Node,
    View,
    Help,
}

impl Menu {
    pub const ALL: [Self; 7] = [Self::File, Self::Edit, Self::Add, Self::Select, Self::Node, Self::View, Self::Help];
}

pub struct Entry {
    pub command: Command,
    pub menu: Menu,
    /// Menus draw a line between sections.
    pub section: u8,
    pub label: &'static str,
    pub icon: Icon,
    pub keys: &'static [KeyboardShortcut],
    /// How the pointer does the same.
    pub gesture: &'static str,
}

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;

macro_rules! commands {
    ($($menu:ident $section:literal { $(
        $command:ident $label:literal $icon:ident [$($first:ident $(+ $second:ident)? : $key:ident),*] $($gesture:literal)?;
    )* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command {
            $($($command,)*)*
        }

        /// In the order of [`Command`].
        pub const COMMANDS: &[Entry] = &[$($(Entry {
            command: Command::$command,
            menu: Menu::$menu,
            section: $section,
            label: $label,
            icon: Icon::$icon,
            keys: &[$(KeyboardShortcut::new($first $(.plus($second))?, Key::$key)),*],
            gesture: concat!($($gesture)?),
        },)*)*];
    };
}

commands! {
    File 1 {
        New "New" FilePlus [CTRL: N];
        Open "Open…" FolderOpen [CTRL: O] "Drop a file";
        Library "Browse the Library…" LibraryBig [CTRL: L];
    }
    File 2 {
        Save "Save" Save [CTRL: S];
        SaveAs "Save As…" SaveAll [CTRL + SHIFT: S];
        ShelveMaterial "Save Material to My Shelf" BookmarkPlus [];
    }
    File 3 {
        Bake "Bake…" Flame [CTRL: B];
        BakeAgain "Bake as Before" Repeat [CTRL: E];
        SavePng "Save PNG of Preview…" ImageDown [];
    }
    File 4 {
        ExportGodot "Export a Godot Shader…" FileCode [];
        ExportWgsl "Export a WGSL Shader…" FileCode [];
        ExportGlsl "Export a GLSL Shader…" FileCode [];
        ExportHlsl "Export an HLSL Shader…" FileCode [];
        ExportGlb "Export the Terrain as glTF…" Mountain [];
        ExportObj "Export the Terrain as OBJ…" Mountain [];
    }
    File 5 {
        CloseTab "Close Tab" X [CTRL: W];
        Quit "Quit" Power [CTRL: Q];
    }
    Edit 1 {
        Undo "Undo" Undo2 [CTRL: Z];
        Redo "Redo" Redo2 [CTRL + SHIFT: Z, CTRL: Y];
    }
    Edit 2 {
        Copy "Copy" Copy [CTRL: C];
        Paste "Paste" ClipboardPaste [CTRL: V];
        Duplicate "Duplicate" CopyPlus [SHIFT: D];
    }
    Edit 3 {
        Delete "Delete" Trash2 [NONE: X, NONE: Delete];
        Dissolve "Delete and Reconnect" Merge [CTRL: X];
    }
    Add 1 {
        Add "Add Node…" Plus [SHIFT: A] "Right Click";
        AddFile "Add a Material from a File…" FileInput [];
    }
    Add 2 {
        AddCoordinates "Add Coordinates and Mapping" Axis3d [CTRL: T];
        AddReroute "Add Reroute on Links" GitCommitHorizontal [] "Shift+Right Drag";
    }
    Select 1 {
        SelectAll "Select All" SquareDashedMousePointer [NONE: A, CTRL: A];
        SelectNone "Select None" SquareDashed [ALT: A];
        Find "Find Node…" Search [CTRL: F];
    }
    Node 1 {
        Grab "Move" Move [NONE: G];
        Tidy "Tidy Layout" Network [SHIFT: T];
    }
    Node 2 {
        Preview "Preview Node" Eye [NONE: V] "Ctrl+Shift+Click";
        Mute "Mute" CircleSlash [NONE: M];
        Collapse "Collapse" ChevronsDownUp [NONE: H];
        HideUnused "Hide Unused Sockets" EyeOff [CTRL: H];
        Rename "Rename…" Pencil [NONE: F2];
    }
    Node 3 {
        Frame "Put in New Frame" Frame [NONE: F, CTRL: J];
        Unframe "Take Out of Frame" SquareArrowOutUpRight [ALT: P];
        CutLinks "Cut Links" Scissors [] "Ctrl+Right Drag";
    }
    Node 4 {
        Group "Make Group" Group [CTRL: G];
        Ungroup "Ungroup" Ungroup [CTRL + ALT: G];
        EditGroup "Enter or Leave Group" LogIn [NONE: Tab];
        ShelveGroup "Save Group to My Shelf" BookmarkPlus [];
    }
    View 1 {
        FrameAll "Frame All" Maximize [NONE: Home];
        FrameSelected "Frame Selected" Focus [NONE: Period];
        ZoomIn "Zoom In" ZoomIn [NONE: Plus, NONE: Equals] "Wheel";
        ZoomOut "Zoom Out" ZoomOut [NONE: Minus] "Wheel";
    }
    Edit 4 {
        Seamless "Seamless" Grid2x2Check [SHIFT: S];
        NewSeed "Roll a New Seed" Dices [SHIFT: R];
        Variations "Pick a Variation…" LayoutGrid [SHIFT: V];
    }
    View 2 {
        Play "Play or Pause" Play [SHIFT: Space];
        Thumbnails "Thumbnails" Image [SHIFT: H];
        Snap "Snap to Grid" Magnet [SHIFT: Tab] "Ctrl while moving";
    }
    View 3 {
        NextTab "Next Tab" ArrowRight [CTRL: PageDown];
        PreviousTab "Previous Tab" ArrowLeft [CTRL: PageUp];
        ResetPanels "Reset the Panels" LayoutPanelLeft [];
    }
    Help 1 {
        Search "Search Commands…" Command [NONE: F3];
        Shortcuts "Shortcuts" Keyboard [NONE: F1];
    }
}

/// What only the pointer can do.
pub const GESTURES: &[(&str, &str)] = &[
    ("Pan", "Middle Drag, Space+Drag"),
    ("Select", "Click, Shift+Click, Drag"),
    ("Link", "Drag from a socket"),
    ("Add from a link", "Release it on empty canvas"),
    ("Insert in a link", "Drop a node on it"),
    ("Change a number", "Drag; Shift fine; Ctrl snaps"),
    ("Type a number", "Click; 1/3 and 2*pi work"),
    ("Reset a value", "Backspace over it"),
];

/// A hint, with the keys as this system has them.
pub fn in_own_keys(context: &egui::Context, hint: &str) -> String {
    if context.os().is_mac() { hint.replace("Ctrl", "Cmd") } else { hint.to_owned() }
}

impl Command {
    pub fn entry(self) -> &'static Entry {
        &COMMANDS[self as usize]
    }

    /// The command that an event asks for. The system turns the clipboard's keys into events of their own.
    pub fn from_event(event: &Event) -> Option<Self> {
        match *event {
            Event::Copy => Some(Self::Copy),
            Event::Cut => Some(Self::Dissolve),
            Event::Key { key, modifiers, pressed: true, repeat, .. } => {
                let matches = |shortcut: &KeyboardShortcut| {
                    shortcut.logical_key == key
                        && (modifiers.matches_exact(shortcut.modifiers) || key == Key::Plus && modifiers == SHIFT)
                };
                let command = COMMANDS.iter().find(|entry| entry.keys.iter().any(matches))?.command;
                (!repeat || matches!(command, Self::Undo | Self::Redo | Self::ZoomIn | Self::ZoomOut))
                    .then_some(command)
            }
            _ => None,
        }
    }
}

impl Entry {
    /// The ways to give the command, the main one first.
    pub fn shortcuts(&self, context: &egui::Context) -> Vec<String> {
        let keys = self.keys.iter().take(1).map(|keys| context.format_shortcut(keys));
        keys.chain((!self.gesture.is_empty()).then(|| in_own_keys(context, self.gesture))).collect()
    }
}
