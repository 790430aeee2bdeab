//! A file whose channels are chosen one by one.

use std::fmt;
use std::str::FromStr;

use crate::compile::Target;
use crate::material::Map;

const COMPONENTS: [&str; 3] = ["r", "g", "b"];

/// What one channel of a file holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Channel {
    /// The same number in every texel.
    Constant(f32),
    /// A map or a node's output, stored just as in a file of its own.
    Picture {
        /// Which one.
        target: Target,
        /// Red, green or blue, for one that is not grey.
        component: Option<usize>,
        /// 1 less the value.
        is_inverted: bool,
    },
}

impl Channel {
    /// What it is taken from, unless it is a constant.
    pub fn target(&self) -> Option<&Target> {
        if let Self::Picture { target, .. } = self { Some(target) } else { None }
    }
}

/// `ao`, `1-roughness`, `normal:g`, `noise.factor` or `0.5`
impl FromStr for Channel {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(constant) = text.trim().parse::<f32>().ok().filter(|constant| constant.is_finite()) {
            return Ok(Self::Constant(constant));
        }
        let inverted = text.trim().strip_prefix('1').and_then(|rest| rest.trim_start().strip_prefix('-'));
        let name = inverted.unwrap_or(text).trim();
        let with_component = name.rsplit_once(':').and_then(|(name, letter)| {
            Some((name, Some(COMPONENTS.iter().position(|known| known.eq_ignore_ascii_case(letter))?)))
        });
        let (name, component) = with_component.unwrap_or((name, None));
        let target = match name.parse::<crate::graph::Address>() {
            Ok(address) => address.into(),
            Err(_) => {
                name.parse::<Map>().map_err(|maps| format!("{name:?} is no number, ID.SOCKET or map; {maps}"))?.into()
            }
        };
        Ok(Self::Picture { target, component, is_inverted: inverted.is_some() })
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(constant) => constant.fmt(f),
            Self::Picture { target, component, is_inverted } => {
                write!(f, "{}{target}", if *is_inverted { "1-" } else { "" })?;
                component.iter().try_for_each(|&component| write!(f, ":{}", COMPONENTS[component % 3]))
            }
        }
    }
}

/// A file of one, three or four channels, written as in `mask=metallic,ao,0,1-roughness`.
#[derive(Clone, Debug, PartialEq)]
pub struct Pack {
    pub(super) name: String,
    pub(super) channels: Vec<Channel>,
}

impl Pack {
    /// The name ends its file's name. There must be one channel, three or four.
    pub fn new(name: &str, channels: Vec<Channel>) -> Result<Self, String> {
        match (name.trim(), channels.len()) {
            (name, _) if name.is_empty() || name.contains('=') => Err("give it a name, with no = in it".to_owned()),
            (name, 1 | 3 | 4) => Ok(Self { name: name.to_owned(), channels }),
            _ => Err("it needs one, three or four channels".to_owned()),
        }
    }

    /// What its file's name ends in.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Grey alone, or red, green, blue and perhaps alpha.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }
}

impl FromStr for Pack {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write a name and then one, three or four channels, as in mask=metallic,ao,0,1-roughness";
        let (name, channels) = text.split_once('=').ok_or(FORM)?;
        let channels: Vec<_> = channels.split(',').map(str::parse).collect::<Result<_, _>>()?;
        Self::new(name, channels).map_err(|_| FORM.to_owned())
    }
}

impl fmt::Display for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.channels.iter().map(Channel::to_string).collect::<Vec<_>>().join(","))
    }
}
