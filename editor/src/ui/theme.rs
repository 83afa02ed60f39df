//! Colours, type and spacing. The chrome is grey so that colour can mean a term.

use std::sync::Arc;

use egui::{Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, vec2};

use crate::workbench::Tone;

pub const VOID: Color32 = Color32::from_rgb(0x0B, 0x0D, 0x11);
pub const FLOOR: Color32 = Color32::from_rgb(0x14, 0x18, 0x1F);
pub const BAR: Color32 = Color32::from_rgb(0x13, 0x16, 0x1B);
pub const PANEL: Color32 = Color32::from_rgb(0x18, 0x1B, 0x22);
pub const WELL: Color32 = Color32::from_rgb(0x10, 0x12, 0x17);
pub const RAISED: Color32 = Color32::from_rgb(0x24, 0x29, 0x33);
pub const HOVER: Color32 = Color32::from_rgb(0x2F, 0x35, 0x42);
pub const LINE: Color32 = Color32::from_rgb(0x29, 0x2E, 0x39);
pub const WALL: Color32 = Color32::from_rgb(0x4A, 0x53, 0x66);
pub const BRIGHT: Color32 = Color32::from_rgb(0xF4, 0xF6, 0xFA);
pub const TEXT: Color32 = Color32::from_rgb(0xCF, 0xD5, 0xE0);
pub const MUTED: Color32 = Color32::from_rgb(0x9A, 0xA3, 0xB4);
pub const FAINT: Color32 = Color32::from_rgb(0x78, 0x82, 0x95);
pub const ACCENT: Color32 = Color32::from_rgb(0x5F, 0xD4, 0xB0);
pub const SELECTED: Color32 = Color32::from_rgb(0x1E, 0x3B, 0x39);
pub const WARNING: Color32 = Color32::from_rgb(0xF2, 0xC0, 0x5C);
pub const ERROR: Color32 = Color32::from_rgb(0xFF, 0x7B, 0x72);

pub const BODY: FontId = FontId::proportional(12.5);
pub const SMALL: FontId = FontId::proportional(11.0);
pub const CODE: FontId = FontId::monospace(11.5);
const STRONG: &str = "strong";

/// Falls back on the plain face during the one frame before [`install`] takes effect.
pub fn strong(ctx: &Context, size: f32) -> FontId {
    let family = FontFamily::Name(STRONG.into());
    let is_ready = ctx.fonts(|fonts| fonts.definitions().families.contains_key(&family));
    FontId::new(size, if is_ready { family } else { FontFamily::Proportional })
}

pub fn of_tone(tone: Tone) -> Color32 {
    match tone {
        Tone::Plain => TEXT,
        Tone::Good => ACCENT,
        Tone::Warning => WARNING,
    }
}

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(|style| {
        let sizes = [(TextStyle::Body, BODY), (TextStyle::Button, BODY), (TextStyle::Small, SMALL)];
        style.text_styles.extend(sizes.into_iter().chain([(TextStyle::Monospace, CODE)]));
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        style.spacing.tooltip_width = 380.0;
        style.spacing.combo_height = 420.0;
        // A bar that only shows under the pointer gives no sign that there is more to see.
        style.spacing.scroll.dormant_handle_opacity = 0.35;
        style.spacing.scroll.floating_width = 3.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        paint(&mut style.visuals);
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Monospace].clone();
    let faces: [(_, _, &'static [u8]); 2] = [
        ("Inter", FontFamily::Proportional, include_bytes!("../../assets/Inter-Regular.otf")),
        ("Inter SemiBold", FontFamily::Name(STRONG.into()), include_bytes!("../../assets/Inter-SemiBold.otf")),
    ];
    for (name, family, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}

fn paint(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, HOVER);
    visuals.extreme_bg_color = WELL;
    visuals.weak_text_color = Some(MUTED);
    visuals.hyperlink_color = ACCENT;
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    let widgets = &mut visuals.widgets;
    let looks = [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, RAISED, TEXT),
        (&mut widgets.hovered, HOVER, BRIGHT),
        (&mut widgets.active, HOVER, BRIGHT),
        (&mut widgets.open, HOVER, BRIGHT),
    ];
    for (widget, fill, text) in looks {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.0, text));
        (widget.corner_radius, widget.expansion) = (CornerRadius::same(5), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
}
