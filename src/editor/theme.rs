//! The editor's colors, fonts and spacing.

use std::sync::Arc;

use eframe::egui::epaint::text::VariationCoords;
use eframe::egui::{
    self, Color32, CornerRadius, FontData, FontFamily, FontId, FontTweak, Margin, RichText, Shadow, Stroke, TextStyle,
    vec2,
};
pub use lucide_icons::Icon;

use noiseloom_core::nodes::{Category, SocketType};

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const CANVAS: Color32 = hex(0x16171a);
pub const GRID: Color32 = hex(0x2c2e34);
pub const PANEL: Color32 = hex(0x212328);
pub const RAISED: Color32 = hex(0x2c2e35);
pub const BORDER: Color32 = hex(0x0e0f11);
pub const FIELD: Color32 = hex(0x1a1b1f);
pub const BUTTON: Color32 = hex(0x3a3d46);
pub const HOVERED: Color32 = hex(0x484c57);
pub const SLIDER: Color32 = hex(0x34527d);
pub const ACCENT: Color32 = hex(0x4478c4);
pub const SELECTED: Color32 = hex(0xf09a3e);
pub const TEXT: Color32 = hex(0xdfe1e6);
pub const WEAK: Color32 = hex(0x969ba6);
pub const WARNING: Color32 = hex(0xe8bd5a);
pub const ERROR: Color32 = hex(0xf2685f);

pub fn of_category(category: Category) -> Color32 {
    hex(match category {
        Category::Input => 0x83374d,
        Category::Texture => 0x8a5226,
        Category::Pattern => 0x86406f,
        Category::Filter => 0x25706f,
        Category::Color => 0x73702a,
        Category::Vector => 0x494687,
        Category::Converter => 0x2a6485,
        Category::Shader => 0x2f6e3c,
        Category::Material => 0x3f6a63,
        Category::Output => 0x5c2a33,
        Category::Flow => 0x74502c,
        Category::Layout => 0x35574f,
    })
}

pub fn of_socket(kind: SocketType) -> Color32 {
    hex(match kind {
        SocketType::Float | SocketType::Text => 0xa6a8ad,
        SocketType::Int => 0x5f9e64,
        SocketType::Bool => 0xcca6d6,
        SocketType::Vector => 0x8378e0,
        SocketType::Color => 0xd4cf3a,
        SocketType::Shader => 0x63c763,
        SocketType::Menu => 0x8a8f99,
        SocketType::Bundle => 0x4f9e9a,
        SocketType::Closure => 0xb5a36a,
        SocketType::Zone => 0xc98a52,
    })
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Icons have a family of their own, since the text font uses some of the same code points.
pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn icon(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(icon_font(14.0))
}

pub fn heading(text: &str) -> RichText {
    RichText::new(text).font(bold(14.0)).color(TEXT)
}

/// The button that a dialog is there for.
pub fn primary(text: &str) -> egui::Button<'_> {
    egui::Button::new(RichText::new(text).color(Color32::WHITE)).fill(ACCENT).min_size(vec2(80.0, 26.0))
}

pub fn secondary(text: &str) -> egui::Button<'_> {
    egui::Button::new(text).min_size(vec2(80.0, 26.0))
}

/// A button that shows an icon, and its name on hovering.
pub fn tool(ui: &mut egui::Ui, symbol: Icon, name: &str, on: bool) -> egui::Response {
    ui.add(egui::Button::selectable(on, icon(symbol)).min_size(vec2(26.0, 22.0)))
        .accessible_name(name)
        .on_hover_text(name)
}

pub fn panel(margin: Margin) -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(margin)
}

/// Takes effect from the next frame.
pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(style);
}

pub fn is_installed(context: &egui::Context) -> bool {
    context.fonts(|fonts| fonts.families().contains(&bold(1.0).family))
}

fn fonts() -> egui::FontDefinitions {
    let inter = |weight| {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    let mut fonts = egui::FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, data, family) in [
        ("regular", inter(420.0), FontFamily::Proportional),
        ("bold", inter(600.0), bold(1.0).family),
        ("icons", FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES), icon_font(1.0).family),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts.families.insert(family, [&[name.to_owned()], fallbacks.as_slice()].concat());
    }
    fonts
}

fn style(style: &mut egui::Style) {
    for (kind, font) in [
        (TextStyle::Body, FontId::proportional(12.5)),
        (TextStyle::Button, FontId::proportional(12.5)),
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Heading, bold(14.0)),
    ] {
        style.text_styles.insert(kind, font);
    }
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.scroll.floating_allocated_width = 8.0;
    style.spacing.tooltip_width = 300.0;
    style.spacing.combo_height = 420.0;
    style.interaction.selectable_labels = false;
    // The canvas does its own hit testing, and a near miss must not reach a widget as well.
    style.interaction.interact_radius = 0.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = PANEL;
    visuals.window_fill = hex(0x26282e);
    visuals.extreme_bg_color = FIELD;
    visuals.weak_text_color = Some(WEAK);
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.window_stroke = Stroke::new(1.0, BUTTON);
    visuals.menu_corner_radius = CornerRadius::same(7);
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 18, spread: 0, color: Color32::from_black_alpha(120) };
    visuals.selection.bg_fill = ACCENT;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.inactive, BUTTON),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, ACCENT),
        (&mut widgets.open, HOVERED),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.2, TEXT);
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
    }
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = hex(0x34373f);
}
