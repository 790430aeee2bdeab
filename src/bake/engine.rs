//! The files that make a material of the maps, for the engines whose formats are open.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::Plan;
use super::finish::Ranges;
use super::plan::Sheet;
use super::preset::MaterialFile;
use crate::compile::Map;
use crate::files::PendingFile;
use crate::geometry::{Shape, Textures, write_glb};

/// `images` are the finished files of the plan's outputs.
pub fn write(
    kind: MaterialFile,
    plan: &Plan,
    sheet: &Sheet,
    ranges: &Ranges,
    images: &[PendingFile],
    file: &PendingFile,
) -> io::Result<()> {
    let find = |map: Map| plan.outputs.iter().position(|output| output.holds(map) && output.is_whole);
    let orm = plan
        .settings
        .preset
        .and_then(|preset| plan.outputs.iter().position(|output| output.channels == preset.pack.channels));
    let [base_color, normal, emission] = [Map::BaseColor, Map::Normal, Map::Emission].map(find);
    let is_transparent = base_color.is_some_and(|index| plan.outputs[index].holds(Map::Alpha));
    let emission_strength = ranges.get(&Map::Emission.into()).map_or(1.0, |range| range[1]);
    match kind {
        MaterialFile::Glb => {
            let [base_color, orm, normal, emission] =
                [base_color, orm, normal, emission].map(|index| index.map(|index| images[index].handle()).transpose());
            let textures = Textures {
                base_color: base_color?,
                orm: orm?,
                normal: normal?,
                emission: emission?,
                emission_strength,
                is_transparent,
            };
            write_glb(
                file.handle()?,
                &plan.graph.name,
                plan.model.as_ref().unwrap_or(&Shape::Plane.mesh(1).into()),
                textures,
            )
        }
        MaterialFile::Tres => {
            let emission_settings =
                format!("emission_enabled = true\nemission_energy_multiplier = {emission_strength:?}\n");
            let slots = [
                ("albedo", base_color, if is_transparent { "transparency = 1\n" } else { "" }),
                ("orm", orm, "metallic = 1.0\nao_enabled = true\n"),
                ("normal", normal, "normal_enabled = true\n"),
                ("emission", emission, &emission_settings),
            ];
            let (mut text, mut properties) =
                ("[gd_resource type=\"ORMMaterial3D\" format=3]\n\n".to_owned(), String::new());
            for (slot, index, settings) in
                slots.into_iter().filter_map(|(slot, index, settings)| Some((slot, index?, settings)))
            {
                // A safe file name holds no quote, backslash or line break.
                let _ = writeln!(
                    text,
                    r#"[ext_resource type="Texture2D" path="{}" id="{slot}"]"#,
                    sheet.file_name(&plan.outputs[index])
                );
                let _ = writeln!(properties, r#"{settings}{slot}_texture = ExtResource("{slot}")"#);
            }
            write!(file.handle()?, "{text}\n[resource]\n{properties}")
        }
    }
}
