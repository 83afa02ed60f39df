//! Colours, type and spacing. The chrome is grey so that colour can mean a term.

use std::cell::Cell;
use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Theme, vec2,
};

use crate::documents::Tone;

thread_local! {
    /// Each window draws on its own thread.
    static IS_LIGHT: Cell<bool> = const { Cell::new(false) };
}

macro_rules! colours {
    ($($name:ident: $dark:literal, $light:literal;)*) => {
        $(pub fn $name() -> Color32 {
            let [_, red, green, blue] = u32::to_be_bytes(if is_light() { $light } else { $dark });
            Color32::from_rgb(red, green, blue)
        })*
    };
}

// In the dark theme, and in the light.
colours! {
    void: 0x0B0D11, 0xDDE1E8;
    floor: 0x14181F, 0xFAFBFC;
    bar: 0x13161B, 0xEBEDF1;
    panel: 0x181B22, 0xF5F6F8;
    well: 0x101217, 0xFFFFFF;
    raised: 0x242933, 0xE2E6EC;
    hover: 0x2F3542, 0xD5DAE3;
    line: 0x292E39, 0xD3D8E0;
    wall: 0x4A5366, 0x8D96A8;
    bright: 0xF4F6FA, 0x0E1218;
    text: 0xCFD5E0, 0x272E3A;
    muted: 0x9AA3B4, 0x4D5667;
    faint: 0x788295, 0x687284;
    accent: 0x5FD4B0, 0x0A7A5C;
    selected: 0x1E3B39, 0xCDEBE1;
    warning: 0xF2C05C, 0x9A6200;
    error: 0xFF7B72, 0xC62F28;
    string: 0xA5D6A7, 0x2B7A33;
    number: 0xF2B880, 0xB0520C;
    builtin: 0x82B8FF, 0x1D5FC2;
    keyword: 0xD2A8FF, 0x8139C9;
}

pub fn is_light() -> bool {
    IS_LIGHT.get()
}

/// Takes up the context's theme. It is called before anything is drawn.
pub fn follow(ctx: &Context) {
    IS_LIGHT.set(ctx.theme() == Theme::Light);
}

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
        Tone::Plain => text(),
        Tone::Good => accent(),
        Tone::Warning => warning(),
    }
}

pub fn rgb([red, green, blue]: [u8; 3]) -> Color32 {
    readable(Color32::from_rgb(red, green, blue))
}

/// A colour that was picked for a dark floor, darkened as far as a light one needs.
pub fn readable(colour: Color32) -> Color32 {
    const BRIGHTEST: f32 = 0.24;
    let linear = egui::Rgba::from(colour);
    let luminance = 0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b();
    if !is_light() || luminance <= BRIGHTEST {
        return colour;
    }
    // Darkening alone would leave pale colours grey.
    let mut deepened = egui::ecolor::Hsva::from(linear);
    deepened.s = 1.0 - (1.0 - deepened.s).powi(2);
    let [red, green, blue] = deepened.to_rgb();
    let scale = (BRIGHTEST / (0.2126 * red + 0.7152 * green + 0.0722 * blue)).min(1.0);
    egui::Rgba::from_rgb(red * scale, green * scale, blue * scale).into()
}

pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.set_theme(Theme::Dark);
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
    });
    for theme in [Theme::Light, Theme::Dark] {
        IS_LIGHT.set(theme == Theme::Light);
        ctx.style_mut_of(theme, |style| paint(&mut style.visuals));
    }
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
    visuals.panel_fill = panel();
    visuals.window_fill = panel();
    visuals.window_stroke = Stroke::new(1.0, hover());
    visuals.extreme_bg_color = well();
    visuals.weak_text_color = Some(muted());
    visuals.hyperlink_color = accent();
    visuals.selection.bg_fill = selected();
    visuals.selection.stroke = Stroke::new(1.0, accent());
    let widgets = &mut visuals.widgets;
    let looks = [
        (&mut widgets.noninteractive, panel(), text()),
        (&mut widgets.inactive, raised(), text()),
        (&mut widgets.hovered, hover(), bright()),
        (&mut widgets.active, hover(), bright()),
        (&mut widgets.open, hover(), bright()),
    ];
    for (widget, fill, text) in looks {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.0, text));
        (widget.corner_radius, widget.expansion) = (CornerRadius::same(5), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, line());
}
