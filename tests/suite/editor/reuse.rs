//! Materials and building blocks as nodes, and the user's shelf.

use eframe::egui::{Key, vec2};
use noiseloom::Map;
use noiseloom::graph::{Graph, Node};

use super::{CTRL, NONE, SHIFT, User, chain};
use crate::baking::{bsdf, material};
use crate::support::{mean, output, texels};

fn in_new_document() -> User {
    let mut user = User::open(&chain());
    user.press(CTRL, Key::N);
    user
}

fn paint(grey: f32) -> Graph {
    Graph { name: "paint".to_owned(), ..material(bsdf().input("base_color", [grey; 3])) }
}

#[test]
fn a_mossy_snowy_wall_is_six_nodes() {
    let mut user = in_new_document();
    user.select("bsdf");
    user.press(NONE, Key::X);
    let corner = user.rect("Canvas").min;
    for (name, down) in [("brick wall", 30.0), ("moss", 330.0), ("snow", 620.0)] {
        user.add(name, corner + vec2(100.0, down));
    }
    user.drag(user.header("output"), corner + vec2(980.0, 30.0));
    user.wire("brick_wall.material", "output.surface");
    for (across, above) in [(400.0, "moss.material"), (700.0, "snow.material")] {
        user.add("layer", corner + vec2(across, 30.0));
        user.wire(above, &format!("{}.above", user.selected()[0]));
    }
    assert_eq!([user.source("layer.below"), user.source("layer_2.below")], ["brick_wall.material", "layer.material"]);
    user.click("Mode");
    user.click("On Ledges");
    assert_eq!(user.graph().nodes.len(), 6);

    let colors = texels(user.graph(), Map::BaseColor, 64);
    let share =
        |is_of: fn([f32; 3]) -> bool| mean(&colors.iter().map(|&color| f32::from(is_of(color))).collect::<Vec<_>>());
    let brick = share(|[red, green, _]| red > 1.4 * green);
    let moss = share(|[red, green, _]| green > 1.1 * red);
    let snow = share(|[.., blue]| blue > 0.6);
    assert!(brick > 0.4 && moss > 0.05 && snow > 0.1, "{brick} {moss} {snow}");
}

#[test]
fn a_block_opens_to_show_how_it_is_made() {
    let mut user = in_new_document();
    user.add("moisture", user.nowhere() - vec2(0.0, 200.0));
    assert!(user.sees("tide mark") && user.sees("Copied from library:moisture"));
    user.press(NONE, Key::Tab);
    assert!(!user.writings("Wetness").is_empty());
}

#[test]
fn a_file_is_copied_in_and_updated_only_when_the_user_says_so() {
    let mut user = User::open(&chain());
    let source = user.folder.path().join("paint.json");
    paint(0.25).save(&source).unwrap();
    user.point(user.nowhere());
    user.run("material from a file");
    user.enter("paint.json");
    user.click_at(user.nowhere());
    user.press(CTRL, Key::S);
    assert!(!user.sees("Update from Source"));

    paint(0.875).save(&source).unwrap();
    let mut user = User::open_in(user.crash(), Some("graph.json"));
    let color = |user: &User| texels(user.graph(), output("paint.material"), 1)[0];
    assert!(user.sees("can be updated: paint"));
    assert_eq!(color(&user), [0.25; 3]);
    user.select("paint");
    user.click("Update from Source");
    assert_eq!(color(&user), [0.875; 3]);
    user.press(CTRL, Key::Z);
    assert_eq!(color(&user), [0.25; 3]);

    std::fs::remove_file(source).unwrap();
    assert_eq!(Graph::load(user.file()).unwrap().faults(), []);
}

#[test]
fn groups_and_materials_on_the_shelf_are_found_from_other_graphs() {
    let mut user = User::open(&chain());
    user.select("noise");
    user.click_with(SHIFT, user.header("math"));
    user.press(CTRL, Key::G);
    user.press(NONE, Key::Tab);
    user.right_click(user.header("group"));
    user.click_containing("Save Group to My Shelf");
    user.run("material to my shelf");
    user.run("material to my shelf");
    assert!(user.sees("Replace It on the Shelf?"));
    user.click("Cancel");
    assert_eq!(crate::baking::names(&user.folder.path().join("noiseloom/shelf")), ["chain.json", "noise_texture.json"]);

    let expected = texels(&chain(), Map::Roughness, 4);
    user.press(CTRL, Key::N);
    user.press(SHIFT, Key::S);
    user.add("noise texture my shelf", user.nowhere());
    assert_eq!(texels(user.graph(), output("noise_texture.roughness"), 4), expected);
    user.add("chain", user.nowhere() + vec2(300.0, 0.0));
    user.wire("chain.material", "output.surface");
    assert_eq!(texels(user.graph(), Map::Roughness, 4), expected);
}

#[test]
fn ctrl_g_names_a_group_and_its_sockets_after_what_they_are() {
    let stain = Node { label: Some("Stain".to_owned()), ..Node::new("math") };
    let mut user = User::open(&chain().with("math", stain.at([260.0, 0.0]).link("value", "noise.factor")));
    user.select("math");
    user.press(CTRL, Key::G);
    let group = &user.graph().groups["stain"];
    assert_eq!([&*group.inputs[0].id, &*group.outputs[0].id], ["noise", "roughness"]);
}
