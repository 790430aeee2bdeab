//! A program's tables, as WGSL that needs no buffer.
//!
//! naga and glslang copy a constant array wherever it is indexed, and a driver can then take minutes over a shader. So a
//! smooth table becomes a few polynomials, and one with an entry for each octave a chain of choices. Only the rest are
//! arrays, and in WGSL those are packed small enough to be private variables, which are not copied.

use std::collections::BTreeSet;
use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};

use super::{polynomials, vector};
use crate::eval::wgsl::{TableRead, TableReads};
use crate::export::ExportError;
use crate::limits;
use crate::program::{Action, Executable};

/// The functions for the kernels' `reads`, and `fn table_entry_N` for each table that is read on its own.
///
/// WGSL that `is_translated` gets no private variables, which Godot's language lacks.
pub fn accessors(executable: &Executable, reads: &TableReads, is_translated: bool) -> Result<String, ExportError> {
    let program = &executable.program;
    let instructions = program.functions.iter().chain([&program.setup]).flat_map(|function| &function.instructions);
    let fetched =
        instructions.filter_map(|step| if let Action::Fetch { table } = step.action { Some(table) } else { None });
    let mut stored = reads.get(&TableRead::Anywhere).cloned().unwrap_or_default();

    let mut own_accessors = String::new();
    for number in BTreeSet::from_iter(fetched) {
        let body = polynomials::accessor_body(&executable.tables[number as usize]).unwrap_or_else(|| {
            stored.insert(number);
            format!("    return table_entry({number}u, column, row);\n")
        });
        let _ = write!(own_accessors, "\nfn table_entry_{number}(column: f32, row: f32) -> vec4f {{\n{body}}}\n");
    }
    for (read, tables) in reads {
        if let TableRead::EachRound { stride, offset } = *read {
            own_accessors += &by_round(executable, tables, stride, offset);
        }
    }
    Ok(if stored.is_empty() { own_accessors } else { arrays(executable, &stored, is_translated)? + &own_accessors })
}

/// `fn table_round_STRIDE_OFFSET`. Which table it is, is known once the driver has inlined it.
fn by_round(executable: &Executable, tables: &BTreeSet<u32>, stride: usize, offset: usize) -> String {
    let mut tables_by_body: IndexMap<String, Vec<String>> = IndexMap::new();
    for &number in tables {
        let entries = executable.tables[number as usize].entries.iter().skip(offset).step_by(stride.max(1));
        let mut previous = [0.0; 4];
        let mut body = String::new();
        for (round, &entry) in
            entries.enumerate().filter(|&(_, &entry)| std::mem::replace(&mut previous, entry) != entry)
        {
            let _ = writeln!(body, "        entry = select(entry, {}, octave >= {round}i);", vector(entry));
        }
        tables_by_body.entry(body).or_default().push(format!("(table == {number}u)"));
    }
    let cases = tables_by_body.iter().filter(|(body, _)| !body.is_empty());
    let cases =
        String::from_iter(cases.map(|(body, tables)| format!("    if {} {{\n{body}    }}\n", tables.join(" | "))));
    format!(
        "
fn table_round_{stride}_{offset}(table: u32, octave: i32) -> vec4f {{
    var entry = vec4f(0.0);
{cases}    return entry;
}}
"
    )
}

/// The entries of these tables, and `fn table_entry` to read them. Most entries come many times, and each is stored once.
fn arrays(executable: &Executable, stored: &BTreeSet<u32>, is_translated: bool) -> Result<String, ExportError> {
    /// All that WebGPU promises a shader, and all that some browsers give it.
    const PRIVATE_BYTES: usize = 8192;

    let mut distinct = IndexSet::new();
    let mut choices: Vec<usize> = Vec::new();
    let mut places = String::new();
    for &number in stored {
        let table = &executable.tables[number as usize];
        let place = format!("vec3u({}, {}, {})", choices.len(), table.width, table.height());
        let _ = writeln!(places, "    if table == {number}u {{ place = {place}; }}");
        choices.extend(table.entries.iter().map(|&entry| distinct.insert_full(vector(entry)).0));
    }
    if choices.len() > limits::SHADER_TEXELS {
        return Err(ExportError::TooManyTexels);
    }

    let pair = |pair: &[usize]| format!("{}u", pair[0] | pair.get(1).unwrap_or(&0) << 16);
    let pairs = Vec::from_iter(choices.chunks(2).map(pair));
    let bytes = distinct.len() * size_of::<[f32; 4]>() + pairs.len() * size_of::<u32>();
    let keyword = if bytes <= PRIVATE_BYTES && !is_translated { "var<private>" } else { "const" };
    Ok(format!(
        "{}{}
fn table_entry(table: u32, column: f32, row: f32) -> vec4f {{
    var place = vec3u(0, 1, 1);
{places}    let at = min(vec2u(max(vec2f(column, row), vec2f(0.0))), place.yz - vec2u(1));
    let index = place.x + at.y * place.y + at.x;
    return table_value((table_choice(index >> 1u) >> ((index & 1u) * 16u)) & 65535u);
}}
",
        paged("table_value", "vec4f", keyword, &Vec::from_iter(distinct)),
        paged("table_choice", "u32", keyword, &pairs),
    ))
}

/// Arrays of these items, and a function of this name that gives one.
fn paged(name: &str, kind: &str, keyword: &str, items: &[String]) -> String {
    /// WGSL promises arrays of only 2047 constants, and WebGL takes none of 64 KB.
    const PAGE: usize = 1024;

    let mut pages = String::new();
    let mut cases = String::new();
    for (number, page) in items.chunks(PAGE).enumerate() {
        let listed = String::from_iter(page.chunks(2).map(|line| format!("    {},\n", line.join(", "))));
        let _ = writeln!(pages, "\n{keyword} {name}s_{number} = array<{kind}, {}>(\n{listed});", page.len());
        let [start, end] = [number * PAGE, number * PAGE + page.len()];
        let _ = writeln!(cases, "    if index < {end}u {{ return {name}s_{number}[index - {start}u]; }}");
    }
    format!("{pages}\nfn {name}(index: u32) -> {kind} {{\n{cases}    return {kind}(0);\n}}\n")
}
