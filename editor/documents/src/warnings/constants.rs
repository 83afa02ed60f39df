//! Numbers that make no sense for what they measure, and names that are really lists.

use tropism_text::formula::{self, Dialect, Expr, ExprKind, Operator};
use tropism_text::schema::{Shape, Space, Unit};
use tropism_text::{Node, NodeKind, Report, Span, quoted};

use super::Review;
use crate::FileKind;
use crate::syntax::{Key, find, number_text};
use crate::walk::walk;

pub fn check(review: &mut Review<'_>) {
    let file = review.file;
    walk(&file.tree.root, file.kind, &mut |site| match (site.shape, &site.node.kind) {
        (Shape::Formula(unit) | Shape::Number(unit @ Unit::Degrees, ..), NodeKind::Number(number)) => {
            check_number(review, site.setting, unit, *number as f32, &site.node.span);
        }
        (Shape::Formula(unit), NodeKind::Text(text)) if !review.is_full() => {
            let dialect = if file.kind == FileKind::Arena { Dialect::Arena } else { Dialect::Behaviour };
            let expr = formula::parse(text, &site.node.span, dialect, &Report::default());
            check_formula(review, site.setting, unit, &expr);
        }
        _ => {}
    });
    for tag in file.mentions.iter().filter(|it| it.space == Space::Tag) {
        let parts: Vec<&str> = tag.name.split([',', '|', ';']).map(str::trim).filter(|part| !part.is_empty()).collect();
        match parts[..] {
            [_, _, ..] => {
                let message = format!("{} is one tag, and not {}", quoted(&tag.name), parts.len());
                review.warn(
                    &tag.span,
                    message,
                    format!("a sense's `tag` and a kind's `tags` take a list: {parts:?}"),
                    &[],
                );
            }
            [part] if part != tag.name => {
                review.warn(
                    &tag.span,
                    format!("{} is not the tag {}", quoted(&tag.name), quoted(part)),
                    format!("write {part:?}"),
                    &[],
                );
            }
            _ => {}
        }
    }
}

fn check_formula(review: &mut Review<'_>, setting: &str, unit: Unit, expr: &Expr) {
    match &expr.kind {
        ExprKind::Number(number) => check_number(review, setting, unit, *number, &expr.span),
        ExprKind::Name(name)
            if unit != Unit::Any && !review.has(Space::Local, tropism_text::schema::Role::Declares, name) =>
        {
            param(review, name).into_iter().for_each(|number| check_number(review, setting, unit, number, &expr.span));
        }
        _ if unit == Unit::Degrees && is_in_radians(expr) => {
            review.warn(
                &expr.span,
                format!("`{setting}` is in degrees, and this looks like radians"),
                "write the degrees, as in 90",
                &[],
            );
        }
        _ => {}
    }
    match &expr.kind {
        ExprKind::Call(function, arguments)
            if matches!(function.text.as_str(), "chance" | "per_frame" | "per_second") =>
        {
            arguments.iter().for_each(|share| check_formula(review, &function.text, Unit::Share, share));
        }
        _ => expr.parts().into_iter().for_each(|part| check_formula(review, setting, Unit::Any, part)),
    }
}

/// A multiple of `pi`, or a conversion. In `60 + 30 * sin(time * pi)` the radians are another matter.
fn is_in_radians(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(name) => name == "pi",
        ExprKind::Call(function, _) => function.text == "radians",
        ExprKind::Binary(Operator::Multiply, sides) => {
            sides.iter().any(is_in_radians) && !expr.span.text().contains("180")
        }
        ExprKind::Binary(Operator::Divide, sides) => is_in_radians(&sides[0]) && !is_in_radians(&sides[1]),
        _ => false,
    }
}

fn param(review: &Review<'_>, name: &str) -> Option<f32> {
    let value = |entry: &Node| match entry.get("value").unwrap_or(entry).kind {
        NodeKind::Number(number) => Some(number as f32),
        _ => None,
    };
    review.lineage.iter().find_map(|file| value(find(&file.tree.root, &Key::path(&["params", name]))?))
}

fn check_number(review: &mut Review<'_>, setting: &str, unit: Unit, number: f32, span: &Span) {
    let (rule, hint) = match unit {
        Unit::Any | Unit::Condition => return,
        Unit::Share if number > 1.0 && number <= 100.0 => {
            ("goes from 0 to 1", format!("for {number}%, write {}", number_text(number / 100.0)))
        }
        Unit::Share if number > 1.0 => ("goes from 0 to 1", "1 is all".to_owned()),
        _ if number < 0.0 => ("makes no sense below 0", "remove the minus sign".to_owned()),
        Unit::Degrees if number > 360.0 => {
            ("is in degrees, of which 360 are all round", "write 360 or less".to_owned())
        }
        // Whole and half degrees are likelier to be a narrow beam.
        Unit::Degrees if number < 6.3 && (number * 2.0).fract() != 0.0 && number > 0.25 => {
            ("is in degrees", format!("if that is in radians, write {}", number.to_degrees().round()))
        }
        _ => return,
    };
    review.warn(span, format!("`{setting}` {rule}, and this is {}", number_text(number)), hint, &[]);
}
