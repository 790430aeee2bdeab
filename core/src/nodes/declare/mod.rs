//! What a node declaration is made of. One declaration feeds the node's widgets, JSON keys, checks,
//! search entries, reference page and tests.

mod setting;
mod socket;
mod value;

pub use setting::{
    Choice, ChoiceInfo, CurveSet, FileKind, MAX_CURVE_POINTS, MAX_STOPS, MAX_STROKE_POINTS, Prominence, Setting,
    SettingKind, Settings,
};
pub use socket::{Name, Socket, SocketType, Unit};
pub use value::{CONSTANT_LUMINANCE, CurvePoint, Handle, Stop, Value};

use super::{Context, Signal};

/// Where a node is listed, and the color of its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    Input,
    Texture,
    Pattern,
    Filter,
    Color,
    Vector,
    Converter,
    Shader,
    /// Nodes that take and give whole materials.
    Material,
    Output,
    Flow,
    Layout,
}

impl Category {
    pub const ALL: [Self; 12] = [
        Self::Input,
        Self::Texture,
        Self::Pattern,
        Self::Filter,
        Self::Color,
        Self::Vector,
        Self::Converter,
        Self::Shader,
        Self::Material,
        Self::Output,
        Self::Flow,
        Self::Layout,
    ];
}

/// Turns a node into operations, and gives one signal for each declared output.
pub type Lower = for<'p> fn(&Context<'_, 'p>) -> Vec<Signal<'p>>;

/// What the compiler does with a node beyond lowering it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Compute,
    MaterialOutput,
    Reroute,
    Frame,
    Group,
    GroupInput,
    GroupOutput,
    /// It computes, but most of what feeds it is lowered in a tile.
    Projection,
    Flow(Flow),
}

/// A node that steers values and computes none. Beside those that it declares, it has sockets that the user gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    RepeatInput,
    RepeatOutput,
    ClosureInput,
    ClosureOutput,
    EvaluateClosure,
    CombineBundle,
    SeparateBundle,
    JoinBundle,
    MenuSwitch,
    Conversion,
}

impl Flow {
    /// For the end of a zone, its start.
    pub fn start(self) -> Option<Self> {
        match self {
            Self::RepeatOutput => Some(Self::RepeatInput),
            Self::ClosureOutput => Some(Self::ClosureInput),
            _ => None,
        }
    }
}

/// One bit for each setting, input and output that the node's settings leave in use.
#[derive(Clone, Copy)]
pub struct Usage {
    pub settings: u64,
    pub inputs: u64,
    pub outputs: u64,
}

/// A way to find a node by another name, set up to suit that name.
pub struct Alias {
    pub name: &'static str,
    pub settings: Vec<(&'static str, Value)>,
}

/// Settings and inputs that give a well-known look.
pub struct Preset {
    pub name: &'static str,
    pub settings: Vec<(&'static str, Value)>,
    pub inputs: Vec<(&'static str, f32)>,
}

/// The keys of the inputs that place a node's figure, which the 2D view has handles for.
#[derive(Clone, Copy)]
pub struct Placement {
    pub position: [&'static str; 2],
    /// Where in UV space a position of 0 lies, along each axis.
    pub origin: f32,
    /// How wide it is, in UV units.
    pub size: &'static str,
    /// How high it is, if that has an input of its own.
    pub height: Option<&'static str>,
    pub rotation: &'static str,
    /// How many columns and rows of it there are. No rows stands for as many as columns.
    pub repeats: Option<[&'static str; 2]>,
}

impl Placement {
    pub(crate) const USUAL: Self = Self {
        position: ["position_x", "position_y"],
        origin: 0.0,
        size: "size",
        height: None,
        rotation: "rotation",
        repeats: None,
    };
}

/// Everything that there is to know about one type of node.
pub struct NodeType {
    /// The `type` in a graph file.
    pub id: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub category: Category,
    pub role: Role,
    /// Whether it gives other values in each frame.
    pub is_animated: bool,
    /// Whether the menus offer it. One that is there only so that Blender's materials open is found by search alone.
    pub is_listed: bool,
    /// For a texture, the output of Texture Coordinate that its Vector stands for while it is unlinked.
    pub default_coordinates: &'static str,
    pub placement: Option<Placement>,
    pub aliases: Vec<Alias>,
    pub presets: Vec<Preset>,
    pub settings: Vec<Setting>,
    pub inputs: Vec<Socket>,
    pub outputs: Vec<Socket>,
    pub usage: fn(Settings<'_>) -> Usage,
    pub lower: Lower,
}

impl NodeType {
    pub(super) fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub(super) fn unlisted(self) -> Self {
        Self { is_listed: false, ..self }
    }

    pub(super) fn animated(self) -> Self {
        Self { is_animated: true, ..self }
    }

    pub(super) fn default_coordinates(self, output: &'static str) -> Self {
        Self { default_coordinates: output, ..self }
    }

    pub(super) fn placed(self, placement: Placement) -> Self {
        Self { placement: Some(placement), ..self }
    }

    pub(super) fn alias(self, name: &'static str) -> Self {
        self.alias_with(name, [])
    }

    pub(super) fn alias_with<const N: usize>(
        mut self,
        name: &'static str,
        settings: [(&'static str, Value); N],
    ) -> Self {
        self.aliases.push(Alias { name, settings: settings.into() });
        self
    }

    pub(super) fn preset(
        mut self,
        name: &'static str,
        settings: Vec<(&'static str, Value)>,
        inputs: Vec<(&'static str, f32)>,
    ) -> Self {
        self.presets.push(Preset { name, settings, inputs });
        self
    }

    /// Whether Blender works out an output of this type before rendering, if it has done so with all the inputs.
    /// Such a constant is converted at every socket on its way, as a value that varies is not.
    pub fn folds(&self, output: SocketType) -> bool {
        let is_sampled = matches!(self.category, Category::Texture | Category::Pattern | Category::Filter);
        // Of the nodes without inputs, it folds all but Color.
        !is_sampled && (!self.inputs.is_empty() || output != SocketType::Color && output.is_numeric())
    }

    pub fn setting(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.key == key)
    }

    /// The settings that have an effect, given the values of the others.
    pub fn settings_in_use(&self, values: Settings<'_>) -> impl Iterator<Item = &Setting> {
        let in_use = (self.usage)(values).settings;
        self.settings.iter().enumerate().filter(move |(index, _)| in_use >> index & 1 == 1).map(|(_, setting)| setting)
    }
}

impl PartialEq for NodeType {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// The types that an output can be declared with.
#[allow(non_upper_case_globals)]
pub(super) mod output_types {
    use super::SocketType;

    pub const float: SocketType = SocketType::Float;
    pub const vector: SocketType = SocketType::Vector;
    pub const normal: SocketType = SocketType::Vector;
    pub const color: SocketType = SocketType::Color;
    pub const whole: SocketType = SocketType::Int;
    pub const flag: SocketType = SocketType::Bool;
    pub const menu: SocketType = SocketType::Menu;
    pub const bundle: SocketType = SocketType::Bundle;
    pub const closure: SocketType = SocketType::Closure;
    pub const zone: SocketType = SocketType::Zone;
    pub const shader: SocketType = SocketType::Shader;
}

/// The bits past the flags are set, which are those of any shared outputs.
pub(super) fn bits<const N: usize>(flags: [bool; N]) -> u64 {
    !flags.into_iter().enumerate().map(|(index, flag)| u64::from(!flag) << index).sum::<u64>()
}

/// `base_color` → `Base Color`
pub fn title_case(key: &str) -> String {
    let capitalise =
        |word: &str| word.chars().enumerate().map(|(i, c)| if i == 0 { c.to_ascii_uppercase() } else { c }).collect();
    key.split('_').map(capitalise).collect::<Vec<String>>().join(" ")
}

/// `Base Color` → `base_color`
pub fn snake_case(label: &str) -> String {
    let words: Vec<_> =
        label.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}

/// Declares a node, as a function that returns its [`NodeType`].
///
/// A setting, input or output is `name: constructor(default).modifier(…) if condition;`. The
/// constructor is a function of [`Setting`] or [`Socket`], and the method of the same name on
/// [`Settings`], [`Context`] or [`Signal`] gives the value its Rust type. Conditions and the body see
/// the settings by name, and the body the inputs too. It gives the outputs as a tuple. Doc comments
/// become tooltips, so they address the artist. A socket's name is its key in files, unless `.key(…)` gives another.
///
/// `shared_outputs(name: Type)` adds the outputs that several nodes have alike. The body then gives a pair: its own
/// outputs, and a value of that type.
macro_rules! node {
    (
        $(#[doc = $help:literal])+
        $id:ident($label:literal, $category:ident) $(.$modifier:ident $modifier_arguments:tt)*;
        $(settings { $(
            $(#[doc = $setting_help:literal])+
            $setting:ident: $setting_kind:ident($($setting_default:expr)?) $(.$setting_modifier:ident $setting_arguments:tt)*
            $(if $setting_used:expr)?;
        )* })?
        $(inputs { $(
            $(#[doc = $input_help:literal])+
            $input:ident: $input_kind:ident($($input_default:expr)?) $(.$input_modifier:ident $input_arguments:tt)*
            $(if $input_used:expr)?;
        )* })?
        $(outputs { $(
            $(#[doc = $output_help:literal])+
            $output:ident: $output_kind:ident() $(.$output_modifier:ident $output_arguments:tt)*
            $(if $output_used:expr)?;
        )* })?
        $(shared_outputs($shared:ident: $shared_type:ident);)?
        |$context:ident| $body:expr
    ) => {
        #[allow(unused_variables, unused_imports, unused_parens, unused_mut, clippy::let_unit_value, clippy::double_parens)]
        pub fn $id() -> $crate::nodes::NodeType {
            use $crate::nodes::declare::{self, Setting, Socket};
            declare::NodeType {
                id: stringify!($id),
                label: $label,
                help: concat!($($help),+).trim_ascii(),
                category: declare::Category::$category,
                role: declare::Role::Compute,
                is_animated: false,
                is_listed: true,
                default_coordinates: "generated",
                placement: None,
                aliases: Vec::new(),
                presets: Vec::new(),
                settings: vec![$($(
                    Setting::$setting_kind($($setting_default)?)
                        .named(stringify!($setting), concat!($($setting_help),+))
                        $(.$setting_modifier $setting_arguments)*
                ),*)?],
                inputs: vec![$($(
                    Socket::$input_kind($($input_default)?)
                        .named(stringify!($input), concat!($($input_help),+))
                        $(.$input_modifier $input_arguments)*
                ),*)?],
                outputs: [
                    vec![$($(
                        Socket::output($crate::nodes::declare::output_types::$output_kind)
                            .named(stringify!($output), concat!($($output_help),+))
                            $(.$output_modifier $output_arguments)*
                    ),*)?],
                    $($shared_type::sockets())?
                ].concat(),
                usage: |values| {
                    $($(let $setting = values.$setting_kind(stringify!($setting) $(, $setting_default)?);)*)?
                    declare::Usage {
                        settings: declare::bits([$($(true $(& $setting_used)?),*)?]),
                        inputs: declare::bits([$($(true $(& $input_used)?),*)?]),
                        outputs: declare::bits([$($(true $(& $output_used)?),*)?]),
                    }
                },
                lower: |$context| {
                    $($(let $setting = $context.settings.$setting_kind(stringify!($setting) $(, $setting_default)?);)*)?
                    let mut inputs = $context.inputs();
                    $($(let $input = inputs.$input_kind();)*)?
                    let (($($($output),*)?) $(, $shared)?) = $body;
                    let mut signals = vec![$($($crate::nodes::Signal::$output_kind($output)),*)?];
                    $(signals.extend($shared.signals($context));)?
                    signals
                },
            }
            $(.$modifier $modifier_arguments)*
        }
    };
}

/// Declares a node of [`Role::Flow`], as [`node!`] does. It has no body, since the compiler knows what it does.
macro_rules! flow_node {
    (
        $(#[doc = $help:literal])+
        $id:ident($label:literal, $flow:ident) $(.$modifier:ident $modifier_arguments:tt)*;
        inputs { $(
            $(#[doc = $input_help:literal])+
            $input:ident: $input_kind:ident($($input_default:expr)?) $(.$input_modifier:ident $input_arguments:tt)*;
        )* }
        outputs { $(
            $(#[doc = $output_help:literal])+
            $output:ident: $output_kind:ident();
        )* }
    ) => {
        #[allow(unused_imports)]
        pub fn $id() -> $crate::nodes::NodeType {
            use $crate::nodes::declare::{self, Socket};
            node! {
                $(#[doc = $help])+
                $id($label, Flow).role($crate::nodes::Role::Flow($crate::nodes::Flow::$flow)) $(.$modifier $modifier_arguments)*;
                |cx| ()
            }
            declare::NodeType {
                inputs: vec![$(
                    Socket::$input_kind($($input_default)?)
                        .named(stringify!($input), concat!($($input_help),+))
                        $(.$input_modifier $input_arguments)*
                ),*],
                outputs: vec![$(
                    Socket::output(declare::output_types::$output_kind).named(stringify!($output), concat!($($output_help),+))
                ),*],
                usage: |_| declare::Usage { settings: 0, inputs: u64::MAX, outputs: u64::MAX },
                ..$id()
            }
        }
    };
}

/// Declares the options of a setting: `Variant = "IDENTIFIER" "Label",`.
macro_rules! choices {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variant:ident = $id:literal $label:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name {
            $($variant,)*
        }
        choices!(impl $name { $($variant = $id $label,)* });
    };
    (impl $name:ident { $($variant:ident = $id:literal $label:literal,)* }) => {
        impl $crate::nodes::Choice for $name {
            const ALL: &[Self] = &[$(Self::$variant,)*];
            const INFO: &[$crate::nodes::ChoiceInfo] = &[$($crate::nodes::ChoiceInfo { id: $id, label: $label },)*];
        }
    };
}
