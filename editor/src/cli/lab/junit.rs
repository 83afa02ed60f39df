//! JUnit XML: a suite for each check file, and a case for each expectation.

use super::test::Tested;

pub(super) fn report(results: &[Tested]) -> String {
    let suites: String = results.iter().map(suite).collect();
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    format!("{declaration}\n<testsuites name=\"tropism\" {}>\n{suites}</testsuites>\n", totals(results))
}

fn totals(results: &[Tested]) -> String {
    let verdicts = || results.iter().flat_map(|tested| tested.verdicts.iter().flatten());
    let failures = verdicts().filter(|(verdict, _)| verdict.complaint().is_some()).count();
    let errors = results.iter().filter(|tested| tested.verdicts.is_err()).count();
    let (tests, time) = (verdicts().count() + errors, results.iter().map(|it| it.took.as_secs_f64()).sum::<f64>());
    format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{time:.3}""#)
}

fn suite(tested: &Tested) -> String {
    let path = escaped(&tested.path);
    let case = |name: &str, line: u32, inside: String| {
        let start = format!(r#"    <testcase name="{}" classname="{path}" file="{path}" line="{line}""#, escaped(name));
        if inside.is_empty() { format!("{start}/>\n") } else { format!("{start}>\n{inside}    </testcase>\n") }
    };
    let trouble = |tag: &str, text: &str| {
        let summary = escaped(text.lines().next().unwrap_or_default());
        format!("      <{tag} message=\"{summary}\">{}</{tag}>\n", escaped(text))
    };
    let mut cases = tested.verdicts.as_ref().err().map_or(String::new(), |why| case("loads", 1, trouble("error", why)));
    for (verdict, recording) in tested.verdicts.iter().flatten() {
        let mut inside = verdict.complaint().map_or(String::new(), |complaint| trouble("failure", &complaint));
        // Jenkins and GitLab offer a file that is named in this way.
        inside.extend(
            recording.iter().map(|it| format!("      <system-out>[[ATTACHMENT|{}]]</system-out>\n", escaped(it))),
        );
        cases += &case(&verdict.name, verdict.place.line, inside);
    }
    format!("  <testsuite name=\"{path}\" {}>\n{cases}  </testsuite>\n", totals(std::slice::from_ref(tested)))
}

fn escaped(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() && c != '\n' || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    let text = text.replace(is_forbidden, " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
