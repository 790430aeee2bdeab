//! What travels along a link while a graph is compiled, and Blender's conversions between types.

use std::rc::Rc;

use indexmap::IndexMap;

use super::declare::CONSTANT_LUMINANCE;
use super::{Name, SocketType};
use crate::kernels::{Mask, Real};
use crate::material::{Map, Shader, reduce};
use crate::program::{Builder, Float, Vector};

/// Cycles' luminance weights for linear Rec. 709.
const LUMINANCE: [f32; 3] = [0.212_639_1, 0.715_169_1, 0.072_192_74];

/// The symbolic value of one socket.
#[derive(Clone)]
pub enum Signal<'p> {
    Data {
        kind: SocketType,
        /// A number is held three times over.
        value: Vector<'p>,
        /// Blender works it out before rendering, and so converts it at every socket on its way.
        constant: bool,
        /// It is the direction that a surface faces, and is shown as a normal map is.
        is_normal: bool,
    },
    Shader(Box<Shader<'p>>),
    /// Where it is read as a number, which only a faulty link does, it is 0.
    Packet(&'p Builder, Packet<'p>),
}

/// What the nodes that steer values hand to each other. It is all known while the graph is compiled.
#[derive(Clone)]
pub enum Packet<'p> {
    Menu(Name),
    Bundle(Rc<IndexMap<Name, Signal<'p>>>),
    /// The Closure Output that ends it: the number of one use of a tree, and its place there.
    Closure {
        scope: usize,
        node: usize,
    },
}

impl<'p> Signal<'p> {
    pub fn data(kind: SocketType, value: Vector<'p>) -> Self {
        Self::Data { kind, value, constant: false, is_normal: false }
    }

    pub fn float(value: Float<'p>) -> Self {
        Self::data(SocketType::Float, Vector::splat(value))
    }

    pub fn whole(value: Float<'p>) -> Self {
        Self::data(SocketType::Int, Vector::splat(value))
    }

    pub fn flag(value: Float<'p>) -> Self {
        Self::data(SocketType::Bool, Vector::splat(value))
    }

    pub fn menu((builder, item): (&'p Builder, Name)) -> Self {
        Self::Packet(builder, Packet::Menu(item))
    }

    pub fn vector(value: Vector<'p>) -> Self {
        Self::data(SocketType::Vector, value)
    }

    pub fn normal(value: Vector<'p>) -> Self {
        Self::Data { kind: SocketType::Vector, value, constant: false, is_normal: true }
    }

    pub fn color(value: Vector<'p>) -> Self {
        Self::data(SocketType::Color, value)
    }

    pub fn shader(shader: Shader<'p>) -> Self {
        Self::Shader(Box::new(shader))
    }

    pub fn kind(&self) -> SocketType {
        match self {
            Self::Data { kind, .. } => *kind,
            Self::Shader(_) => SocketType::Shader,
            Self::Packet(_, Packet::Menu(_)) => SocketType::Menu,
            Self::Packet(_, Packet::Bundle(_)) => SocketType::Bundle,
            Self::Packet(_, Packet::Closure { .. }) => SocketType::Closure,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Data { constant: true, .. })
    }

    pub fn is_normal(&self) -> bool {
        matches!(self, Self::Data { is_normal: true, .. })
    }

    pub fn into_constant(self) -> Self {
        match self {
            Self::Data { kind, value, is_normal, .. } => Self::Data { kind, value, constant: true, is_normal },
            other => other,
        }
    }

    /// A shader shows as its base color.
    pub fn to_vector(&self) -> Vector<'p> {
        match self {
            Self::Data { value, .. } => *value,
            Self::Shader(shader) => reduce(&[**shader]).surface.get(Map::BaseColor),
            Self::Packet(builder, _) => builder.vector([0.0; 3]),
        }
    }

    pub fn to_float(&self) -> Float<'p> {
        let Vector([x, y, z]) = self.to_vector();
        match self.kind() {
            SocketType::Vector => (x + y + z) / 3.0,
            SocketType::Color | SocketType::Shader => {
                let [red, green, blue] = if self.is_constant() { CONSTANT_LUMINANCE } else { LUMINANCE };
                if x.is(y) && y.is(z) { x * (red + green + blue) } else { z.mul_add(blue, y.mul_add(green, x * red)) }
            }
            _ => x,
        }
    }

    /// Anything but a shader acts as an emission of that color.
    pub fn to_shader(&self) -> Shader<'p> {
        match self {
            Self::Data { value, .. } => Shader::emitting(*value),
            Self::Shader(shader) => **shader,
            Self::Packet(builder, _) => Shader::empty(builder),
        }
    }

    /// The signal after it has gone through a socket that computes nothing, such as a group's.
    pub fn through(self, socket: SocketType) -> Self {
        let Self::Data { kind, value, constant: true, is_normal } = self else { return self };
        let value = match socket {
            SocketType::Vector | SocketType::Color => value,
            SocketType::Float => Vector::splat(self.to_float()),
            SocketType::Int if value.0[0].exact_whole().is_some() => value,
            SocketType::Int => Vector::splat(self.to_float().trunc()),
            SocketType::Bool if kind == SocketType::Vector => Vector::splat(value.is_zero().select(0.0, 1.0)),
            SocketType::Bool => Vector::splat(self.to_float().greater(0.0).0),
            _ => return self,
        };
        Self::Data { kind: socket, value, constant: true, is_normal: is_normal && socket == SocketType::Vector }
    }
}
