//! Selecting the fonts with which a PNG is rendered.

use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb::{Database, FaceInfo, Family, Query, Source, Style, Weight};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, FontdbResolver};
use skrifa::{FontRef, MetadataProvider};

use crate::graphics::font::FONT_FAMILIES;

/// The family that is embedded in the binary, for machines without fonts.
pub const FALLBACK_FAMILY: &str = "DejaVu Sans";

pub static SYSTEM_FONTS: LazyLock<FontSet> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    FontSet::new(database)
});

/// A font database that always includes [`FALLBACK_FAMILY`].
pub struct FontSet {
    database: Arc<Database>,
    /// The regular face of each family, in order of preference.
    regular_faces: Vec<FaceInfo>,
    resolver: FontdbResolver,
}

impl FontSet {
    pub fn new(mut database: Database) -> Self {
        for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
            database.load_font_source(Source::Binary(Arc::new(font)));
        }
        let is_regular = |face: &FaceInfo| {
            let families = [Family::Name(get_family_name(face))];
            let query = Query {
                families: &families,
                weight: Weight::NORMAL,
                style: Style::Normal,
                ..Query::default()
            };
            database.query(&query) == Some(face.id)
        };
        let mut regular_faces: Vec<FaceInfo> =
            database.faces().filter(|face| is_regular(face)).cloned().collect();
        regular_faces.sort_by_cached_key(|face| {
            let name = get_family_name(face);
            let rank = FONT_FAMILIES.iter().chain([&FALLBACK_FAMILY]).position(|family| *family == name);
            (rank.unwrap_or(usize::MAX), !name.contains("Sans"), face.monospaced, name.to_owned())
        });
        let database = Arc::new(database);
        let resolver_database = Arc::clone(&database);
        Self { database, regular_faces, resolver: FontdbResolver::new(move || resolver_database) }
    }

    /// The most preferred family that has a glyph for every character of `text`.
    pub fn find_family(&self, text: &str) -> Option<&str> {
        let has_all_glyphs = |data: &[u8], face_index| {
            FontRef::from_index(data, face_index).map(|font| font.charmap()).is_ok_and(|charmap| {
                text.chars().all(|character| is_ignorable(character) || charmap.map(character).is_some())
            })
        };
        self.regular_faces
            .iter()
            .find(|face| self.database.with_face_data(face.id, has_all_glyphs) == Some(true))
            .map(get_family_name)
    }
}

impl FontResolver for FontSet {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        self.resolver.select_font(font)
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.resolver.load(key)
    }
}

fn get_family_name(face: &FaceInfo) -> &str {
    face.families.first().map_or("", |(name, _)| name)
}

/// Whether `character` needs no glyph, like joiners, direction marks and variation selectors.
pub fn is_ignorable(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}
