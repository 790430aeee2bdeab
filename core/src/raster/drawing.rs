//! Vector drawings: SVG files, and text, which is set as one. `resvg` reads, shapes and paints them.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8};
use glam::{Vec2, vec2};
use resvg::tiny_skia::{Pixmap, Rect, Transform};
use resvg::usvg::{self, fontdb};

use crate::limits;
use crate::recent::Recent;

/// The size that text is set at, in the drawing's own units.
const EM: f32 = 100.0;
/// How high capitals stand in most fonts, as a share of the em. Text is centred by them, whatever its letters are.
const CAP_HEIGHT: f32 = 0.72;

static DRAWINGS: Recent<Origin, Arc<Drawing>> = Recent::new();

/// Why a drawing cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum DrawingError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is not a sound SVG file ({0})")]
    Svg(#[from] usvg::Error),
    #[error("it is not a regular file of at most {} MB", limits::FILE_BYTES >> 20)]
    NotAFile,
    #[error("it is not a TrueType or OpenType font")]
    NotAFont,
    #[error("it holds a bitmap, which has no outline; give that to an Image Texture")]
    Bitmap,
    #[error("the font has no letter {0:?}; give a Text node a Font that does, and turn an SVG's text into outlines")]
    MissingLetter(String),
    #[error("the text is longer than the limit of {} characters", limits::TEXT_LENGTH)]
    TooLong,
}

/// Which part of each line lies at the position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alignment {
    Left,
    Centre,
    Right,
}

/// Text, and how it is set. Spacings are in ems.
#[derive(Clone, Debug, PartialEq)]
pub struct Lettering {
    pub text: String,
    pub alignment: Alignment,
    pub weight: i32,
    pub letter_spacing: f32,
    pub line_spacing: f32,
}

/// All that a drawing is made from.
#[derive(Clone, Debug, PartialEq)]
struct Origin {
    /// The SVG file or the font, with when it was changed and its length.
    file: Option<(PathBuf, SystemTime, u64)>,
    lettering: Option<Lettering>,
}

impl Origin {
    fn new(path: Option<&Path>, lettering: Option<Lettering>) -> Result<Self, DrawingError> {
        let Some(path) = path else { return Ok(Self { file: None, lettering }) };
        let metadata = path.metadata()?;
        if !metadata.is_file() || metadata.len() > limits::FILE_BYTES {
            return Err(DrawingError::NotAFile);
        }
        Ok(Self { file: Some((path.to_owned(), metadata.modified()?, metadata.len())), lettering })
    }
}

/// A drawing that is ready to be painted at any size.
pub struct Drawing {
    origin: Origin,
    tree: usvg::Tree,
    /// The part that is painted, in the tree's units. In those y runs down.
    bounds: Rect,
    /// The point that lies at the node's position.
    anchor: Vec2,
    /// The length that the node's Size stands for.
    unit: f32,
}

/// It shows what the drawing is made from, which is how a filter that holds one is told from another.
impl fmt::Debug for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.origin.fmt(f)
    }
}

impl Drawing {
    /// The page of an SVG file, centred, with its longer side as the unit. Any text in it is set in the built-in font.
    pub fn of_svg(path: &Path) -> Result<Arc<Self>, DrawingError> {
        let origin = Origin::new(Some(path), None)?;
        DRAWINGS.get_or_make(origin.clone(), || {
            let tree = parse(&text_of(&std::fs::read(path)?), None)?;
            let page = vec2(tree.size().width(), tree.size().height());
            let bounds = Rect::from_xywh(0.0, 0.0, page.x, page.y).ok_or(usvg::Error::InvalidSize)?;
            Ok(Arc::new(Self { origin, tree, bounds, anchor: page / 2.0, unit: page.max_element() }))
        })
    }

    /// Text, with the em as the unit. Letters that `font` lacks come from the built-in one.
    pub fn of_text(lettering: Lettering, font: Option<&Path>) -> Result<Arc<Self>, DrawingError> {
        if lettering.text.chars().count() > limits::TEXT_LENGTH {
            return Err(DrawingError::TooLong);
        }
        let origin = Origin::new(font, Some(lettering.clone()))?;
        DRAWINGS.get_or_make(origin.clone(), || {
            let tree = parse(&lettering.as_svg(), font.map(std::fs::read).transpose()?)?;
            let lines = lettering.text.lines().count().max(1) as f32;
            let anchor = vec2(0.0, ((lines - 1.0) * lettering.line_spacing - CAP_HEIGHT) / 2.0 * EM);
            // Text with no ink has no box, and any will do for it.
            let bounds = tree.root().abs_stroke_bounding_box().or(Rect::from_xywh(0.0, 0.0, 1.0, 1.0));
            let bounds = bounds.ok_or(usvg::Error::InvalidSize)?;
            Ok(Arc::new(Self { origin, tree, bounds, anchor, unit: EM }))
        })
    }

    /// The lower left and the upper right corner of what is painted: in units, from the anchor, with y running up.
    pub fn corners(&self) -> [Vec2; 2] {
        let bounds = self.bounds;
        [vec2(bounds.left(), bounds.bottom()), vec2(bounds.right(), bounds.top())]
            .map(|corner| (corner - self.anchor) * vec2(1.0, -1.0) / self.unit)
    }

    /// Premultiplied sRGB and alpha, row after row from the top, stretched between the corners.
    pub fn painted(&self, [width, height]: [u32; 2]) -> Vec<[u8; 4]> {
        let mut pixmap = Pixmap::new(width, height).expect("the size is positive, and far below the limit");
        let scale = vec2(width as f32 / self.bounds.width(), height as f32 / self.bounds.height());
        if scale.is_finite() {
            let placed = Transform::from_scale(scale.x, scale.y).pre_translate(-self.bounds.x(), -self.bounds.y());
            resvg::render(&self.tree, placed, &mut pixmap.as_mut());
        }
        pixmap.data().as_chunks().0.to_vec()
    }
}

impl Lettering {
    fn as_svg(&self) -> String {
        let Self { weight, .. } = self;
        let anchor = ["start", "middle", "end"][self.alignment as usize];
        let spacing = self.letter_spacing * EM;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1" xml:space="preserve" font-size="{EM}"
                font-weight="{weight}" text-anchor="{anchor}" letter-spacing="{spacing}">"#
        );
        for (number, line) in self.text.lines().enumerate() {
            // Each letter goes in by its number, so that none is read as markup.
            let letters = line.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
            let letters: String = letters.map(|letter| format!("&#{};", u32::from(letter))).collect();
            let _ = write!(svg, r#"<text y="{}">{letters}</text>"#, number as f32 * self.line_spacing * EM);
        }
        svg + "</svg>"
    }
}

/// An XML file names its own encoding, as in `<?xml version="1.0" encoding="iso-8859-1"?>`.
fn text_of(xml: &[u8]) -> String {
    let declaration = String::from_utf8_lossy(xml.split(|&byte| byte == b'>').next().unwrap_or_default());
    let label = declaration.split_once("encoding=").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
    let named = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    // A declaration that could be read this way is not in UTF-16, whatever it says.
    named.map_or(UTF_8, Encoding::output_encoding).decode(xml).0.into_owned()
}

/// No file that the drawing names is opened, and no font of the system's is used, so it is the same on any machine.
fn parse(svg: &str, font: Option<Vec<u8>>) -> Result<usvg::Tree, DrawingError> {
    let mut fonts = fontdb::Database::new();
    if let Some(font) = font {
        fonts.load_font_data(font);
        if fonts.is_empty() {
            return Err(DrawingError::NotAFont);
        }
    }
    fonts.load_font_source(fontdb::Source::Binary(Arc::new(damascene_fonts_inter::INTER_VARIABLE)));
    let first_font = fonts.faces().next().map(|face| face.id);

    let has_bitmap = AtomicBool::new(false);
    let refuse = || {
        has_bitmap.store(true, Ordering::Relaxed);
        None
    };
    let options = usvg::Options {
        image_href_resolver: usvg::ImageHrefResolver {
            resolve_data: Box::new(|_, _, _| refuse()),
            resolve_string: Box::new(|_, _| refuse()),
        },
        font_resolver: usvg::FontResolver { select_font: Box::new(|_, _| first_font), ..Default::default() },
        fontdb: Arc::new(fonts),
        ..Default::default()
    };
    let tree = usvg::Tree::from_str(svg, &options)?;
    if has_bitmap.load(Ordering::Relaxed) {
        return Err(DrawingError::Bitmap);
    }
    missing_letter(tree.root()).map_or(Ok(tree), |letter| Err(DrawingError::MissingLetter(letter)))
}

fn missing_letter(group: &usvg::Group) -> Option<String> {
    group.children().iter().find_map(|node| match node {
        usvg::Node::Group(inner) => missing_letter(inner),
        usvg::Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            glyphs.find(|glyph| glyph.id.0 == 0).map(|glyph| glyph.text.clone())
        }
        _ => None,
    })
}
