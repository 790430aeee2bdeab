//! Blender's Normal, Tangent and Vector Transform.

use crate::nodes::prelude::*;

node! {
    /// A fixed direction, and how far the surface faces it. Use it to put snow or dust on one side.
    normal("Normal", Vector).alias("Facing Direction");
    settings {
        /// The fixed direction.
        direction: vector([0.0, 0.0, 1.0]);
    }
    inputs {
        /// The direction to compare with it. Link the Geometry node's Normal here.
        normal: vector([0.0, 0.0, 1.0]).passes_if(|_, output| output == 0);
    }
    outputs {
        /// The fixed direction, at length 1.
        fixed: vector().key("normal");
        /// 1 where the two agree, 0 at right angles, and −1 where they are opposed.
        dot: float();
    }
    |cx| {
        let fixed = Vector(direction.map(|component| cx.parameter(component))).unit();
        (fixed, fixed.dot(normal.unit()))
    }
}

choices! {
    enum Direction {
        Radial = "RADIAL" "Radial",
        UvMap = "UV_MAP" "UV Map",
    }
}

choices! {
    enum Axis {
        X = "X" "X",
        Y = "Y" "Y",
        Z = "Z" "Z",
    }
}

node! {
    /// A direction along the surface, for the brushing of an anisotropic shader.
    tangent("Tangent", Input);
    settings {
        /// In rings round an axis of the object, or the way that u grows.
        direction_type: choice(Direction::Radial).label("Direction");
        /// The axis that the rings go round.
        axis: choice(Axis::Z) if direction_type == Direction::Radial;
        /// The name of a model's UV map. Empty, it is the one that the model renders with.
        uv_map: text().label("UV Map") if direction_type == Direction::UvMap;
    }
    outputs {
        /// The direction.
        tangent: vector();
    }
    |cx| {
        let normal = cx.surface.shading_normal;
        match (direction_type, axis) {
            (Direction::UvMap, _) => normal.cross(cx.surface.uv_frame(uv_map)[0].cross(normal).unit()),
            // Blender's rings run the other way round Y.
            (Direction::Radial, Axis::Y) => -cx.surface.radial_tangent(1, normal),
            (Direction::Radial, axis) => cx.surface.radial_tangent(axis as usize, normal),
        }
    }
}

choices! {
    enum Kind {
        Point = "POINT" "Point",
        Vector = "VECTOR" "Vector",
        Normal = "NORMAL" "Normal",
    }
}

choices! {
    enum Space {
        World = "WORLD" "World",
        Object = "OBJECT" "Object",
        Camera = "CAMERA" "Camera",
    }
}

node! {
    /// Takes a vector from one space to another. The plane's own space is the world's.
    vector_transform("Vector Transform", Vector);
    settings {
        /// What the vector is. A normal that changes its space comes out at length 1.
        vector_type: choice(Kind::Vector).label("Type");
        /// The space that it is in.
        convert_from: choice(Space::World).label("From");
        /// The space to take it to.
        convert_to: choice(Space::Object).label("To");
    }
    inputs {
        /// The vector.
        vector: vector([0.5; 3]).passes();
    }
    outputs {
        /// The same one in the other space.
        vector: vector();
    }
    |cx| {
        let surface = cx.surface;
        let Vector([x, y, z]) = match vector_type {
            _ if convert_from != Space::Object || convert_to == Space::Object => vector,
            Kind::Point => surface.point_to_world(vector),
            Kind::Vector => surface.direction_to_world(vector),
            Kind::Normal => surface.normal_to_world(vector),
        };
        let crosses_camera = (convert_from == Space::Camera) != (convert_to == Space::Camera);
        if crosses_camera {
            cx.note("a map has no camera, so it is taken to lie at the origin and look down");
        }
        let moved = Vector([x, y, if crosses_camera { -z } else { z }]);
        let moved = match vector_type {
            _ if convert_to != Space::Object || convert_from == Space::Object => moved,
            Kind::Point => surface.point_to_object(moved),
            Kind::Vector => surface.direction_to_object(moved),
            Kind::Normal => surface.normal_to_object(moved),
        };
        if vector_type == Kind::Normal && convert_from != convert_to { moved.unit() } else { moved }
    }
}
