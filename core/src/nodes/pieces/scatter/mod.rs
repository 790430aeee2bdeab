//! The Scatter node.
//!
//! Each cell of a layout has one copy. A loop goes over the cells whose copies could reach the point, and finds the copy
//! on top. Everything but the height is then worked out for that copy alone.

mod cargo;
mod layout;
mod maps;
mod pile;
mod poisson;

use super::piece::Piece;
use super::random::combined_seed;
use cargo::Cargo;
use layout::{Layout, Placing};
use maps::Maps;
use pile::{Combine, Scatter};

const MOST_STAMPS: i32 = 6;

node! {
    /// Strews copies of a stamp over the tile: pebbles, scratches, leaves, rivets. A map that is linked to any of the
    /// copies' inputs is read once for each, at its centre.
    scatter("Scatter", Pattern)
        .alias("Splatter")
        .alias("Tile Sampler")
        .alias("Tiler")
        .alias_with("Shape Splatter", [("combine", "GROUND".into())])
        .alias_with("Splatter Circular", [("placing", "CIRCLE".into())])
        .alias_with("Poisson Scatter", [("placing", "POISSON".into())])
        .preset("Strewn", vec![("placing", "POISSON".into())], unevenness(1.0))
        .preset("Even Grid", vec![("placing", "GRID".into())], unevenness(0.0))
        .preset("Even Ring", vec![("placing", "CIRCLE".into())], unevenness(0.0));
    settings {
        /// One copy to each cell of a grid; at random but never close together; or round a circle, facing outward.
        placing: choice(Placing::Grid);
        /// Where copies overlap, the brightest shows or they add up; or each lies at a level of its own, in a pile;
        /// or that pile lies on a ground.
        combine: choice(Combine::Max);
        /// What each stamp has beside its height.
        carries: choice(Cargo::Nothing).label("Stamp Type");
        /// How many stamps there are. Each copy is one of them, at random.
        stamps: integer(1).whole_range(1, MOST_STAMPS);
    }
    inputs {
        /// The stamp, such as a Shape. Its whole tile is one copy, and where it is 0 there is nothing.
        input: float(1.0).label("Stamp").hide_value().passes_if(|_, output| !matches!(output, 1 | 2));
        /// The color of the stamp.
        color: color([0.8; 3]).stamp() if carries == Cargo::Color;
        /// The material of the stamp.
        shader: shader().stamp() if carries == Cargo::Material;
        /// Another stamp.
        input_2: float(1.0).label("Stamp 2").hide_value() if stamps > 1;
        /// The color of that stamp.
        color_2: color([0.8; 3]).stamp() if stamps > 1 && carries == Cargo::Color;
        /// The material of that stamp.
        shader_2: shader().stamp() if stamps > 1 && carries == Cargo::Material;
        /// Another stamp.
        input_3: float(1.0).label("Stamp 3").hide_value() if stamps > 2;
        /// The color of that stamp.
        color_3: color([0.8; 3]).stamp() if stamps > 2 && carries == Cargo::Color;
        /// The material of that stamp.
        shader_3: shader().stamp() if stamps > 2 && carries == Cargo::Material;
        /// Another stamp.
        input_4: float(1.0).label("Stamp 4").hide_value() if stamps > 3;
        /// The color of that stamp.
        color_4: color([0.8; 3]).stamp() if stamps > 3 && carries == Cargo::Color;
        /// The material of that stamp.
        shader_4: shader().stamp() if stamps > 3 && carries == Cargo::Material;
        /// Another stamp.
        input_5: float(1.0).label("Stamp 5").hide_value() if stamps > 4;
        /// The color of that stamp.
        color_5: color([0.8; 3]).stamp() if stamps > 4 && carries == Cargo::Color;
        /// The material of that stamp.
        shader_5: shader().stamp() if stamps > 4 && carries == Cargo::Material;
        /// Another stamp.
        input_6: float(1.0).label("Stamp 6").hide_value() if stamps > 5;
        /// The color of that stamp.
        color_6: color([0.8; 3]).stamp() if stamps > 5 && carries == Cargo::Color;
        /// The material of that stamp.
        shader_6: shader().stamp() if stamps > 5 && carries == Cargo::Material;
        /// The height that the copies lie on, such as another Scatter's Result. Where it is higher, it buries them.
        ground: float(0.0).hide_value() if combine == Combine::Ground;
        /// The color between the copies.
        background: color([0.0; 3]).passes_if(|_, output| output == 1) if carries == Cargo::Color;
        /// The material between the copies.
        base: shader().key("background").passes_if(|_, output| output == 2) if carries == Cargo::Material;
        /// How many cells lie across the tile, or round the circle.
        count: whole(8).range(1.0, 1024.0).slider(1.0, 64.0);
        /// How many cells lie up the tile. At 0 it is as many as across.
        rows: whole(0).range(0.0, 1024.0).slider(0.0, 64.0).advanced() if placing == Placing::Grid;
        /// How far each row is shifted beside the one below, in cells. It is rounded so that the rows repeat.
        row_offset: factor(0.0).advanced() if placing == Placing::Grid;
        /// That of the circle, in UV units.
        radius: float(0.35).range(0.0, 0.5) if placing == Placing::Circle;
        /// The share of the cells that get a copy.
        density: factor(1.0);
        /// How far a copy may stray from the middle of its cell.
        jitter: factor(1.0) if placing == Placing::Grid;
        /// The width of a copy, in cells. A larger one takes longer.
        size: float(1.0).positive(4.0);
        /// The height of a copy beside its width.
        aspect: float(1.0).positive(2.0).advanced();
        /// How much smaller a copy may be.
        size_variation: factor(0.3);
        /// Turns every copy counter-clockwise.
        rotation: float(0.0).angle();
        /// How far a copy may turn, as a share of a whole turn.
        rotation_variation: factor(1.0);
        /// How much darker a copy may be. In a pile, the share of the height that the levels take.
        value_variation: factor(0.3);
        /// How far above the ground a copy of full size stands, where its stamp is 1.
        thickness: float(0.3).positive(1.0) if combine == Combine::Ground;
        /// At 0 a copy stays level, as a stick does. At 1 it follows the ground, as a wet leaf does.
        drape: factor(0.5) if combine == Combine::Ground;
        /// Each whole number gives another arrangement.
        seed: whole(0).slider(0.0, 100.0);
    }
    outputs {
        /// The copies, and any ground that they lie on.
        result: float();
        /// The color of the copy on top.
        top_color: color().key("color") if carries == Cargo::Color;
        /// The material of the copy on top.
        top_shader: shader().key("shader") if carries == Cargo::Material;
    }
    shared_outputs(piece: Piece);
    |cx| {
        let stamps = stamps.clamp(1, MOST_STAMPS) as usize;
        let layout = Layout::new(cx, placing, [count, rows], [row_offset, radius], jitter, combined_seed(cx, seed));
        let maps = Maps { density, size, aspect, size_variation, rotation, rotation_variation, value_variation, thickness, drape, ground };
        let heights = &[input, input_2, input_3, input_4, input_5, input_6][..stamps];
        let (result, top) = Scatter::new(cx, layout, maps, combine, heights).pile();
        let colors = &[color, color_2, color_3, color_4, color_5, color_6][..stamps];
        let shaders = &[shader, shader_2, shader_3, shader_4, shader_5, shader_6][..stamps];
        let color = if carries == Cargo::Color { cargo::color(cx, &top, colors, background) } else { background };
        let shader = if carries == Cargo::Material { cargo::material(cx, &top, shaders, base) } else { base };
        ((result, color, shader), top.as_piece(cx))
    }
}

/// The inputs of a preset, as shares of their defaults.
fn unevenness(share: f32) -> Vec<(&'static str, f32)> {
    let defaults = [("size_variation", 0.3), ("rotation_variation", 1.0), ("value_variation", 0.3), ("jitter", 1.0)];
    defaults.map(|(key, default)| (key, default * share)).to_vec()
}
