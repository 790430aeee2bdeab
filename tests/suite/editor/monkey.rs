//! Input at random.

use eframe::egui::{Event, Key, MouseWheelUnit, PointerButton, TouchPhase, pos2, vec2};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{ALT, CTRL, NONE, SHIFT, User, chain};
use crate::support::seeded;

/// Those that would write files or close the window are left out.
#[rustfmt::skip]
const KEYS: &[Key] = &[
    Key::A, Key::D, Key::F, Key::G, Key::H, Key::J, Key::M, Key::P, Key::R, Key::T, Key::V, Key::X, Key::Y, Key::Z, Key::F2,
    Key::Tab, Key::Enter, Key::Escape, Key::Backspace, Key::Delete, Key::Home, Key::Period, Key::Space, Key::ArrowDown, Key::Plus,
];

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(6) })]

    #[test]
    fn random_input_never_panics_or_spoils_the_graph(
        actions in prop::collection::vec((0u8..12, select(vec![NONE, NONE, NONE, CTRL, SHIFT, ALT, CTRL | SHIFT, CTRL | ALT]), any::<Index>(), [0f32..1920.0, 40f32..1030.0]), 400),
    ) {
        let mut user = User::open(&chain());
        for (what, modifiers, index, [x, y]) in actions {
            let button = *index.get(&[PointerButton::Primary, PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle]);
            match what {
                0 | 1 => user.point(pos2(x, y)),
                2 => user.button(button, modifiers, x < 960.0),
                3 | 4 => user.drag_with(button, modifiers, user.pointer, pos2(x, y)),
                5 => user.click_with(modifiers, pos2(x, y)),
                6 => user.send(Event::MouseWheel { unit: MouseWheelUnit::Line, delta: vec2(0.0, x / 320.0 - 3.0), modifiers, phase: TouchPhase::Move, source: eframe::egui::MouseWheelSource::Unknown }),
                7 => user.enter(index.get::<&str>(&["ramp", "curve", "scatter", "blur", "1/0", "-1e39", "é", "group", "frame"])),
                8 => user.send(index.get(&[Event::Copy, Event::Cut, Event::Paste(chain().to_json()), Event::Paste("{}".into())]).clone()),
                _ => user.press(modifiers, *index.get(KEYS)),
            }
        }
        prop_assert_eq!(user.graph().faults(), []);
    }
}
