//! JUnit XML: a suite for each check file, and a case for each expectation.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::test::Tested;

type Xml = Writer<Vec<u8>>;

pub(super) fn report(results: &[Tested]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let suite =
        |xml: &mut Xml, it: &Tested| group(xml, "testsuite", &it.path, std::slice::from_ref(it), |xml| cases(xml, it));
    group(&mut xml, "testsuites", "tropism", results, |xml| results.iter().try_for_each(|it| suite(xml, it)))?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn group(
    xml: &mut Xml,
    tag: &str,
    name: &str,
    results: &[Tested],
    inside: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let verdicts = || results.iter().flat_map(|tested| tested.verdicts.iter().flatten());
    let failures = verdicts().filter(|(verdict, _)| verdict.complaint().is_some()).count();
    let errors = results.iter().filter(|tested| tested.verdicts.is_err()).count();
    let [tests, failures, errors] = [verdicts().count() + errors, failures, errors].map(|count| count.to_string());
    let time = format!("{:.3}", results.iter().map(|it| it.took.as_secs_f64()).sum::<f64>());
    let totals =
        [("name", &*legal(name)), ("tests", &tests), ("failures", &failures), ("errors", &errors), ("time", &time)];
    xml.create_element(tag).with_attributes(totals).write_inner_content(inside).map(drop)
}

fn cases(xml: &mut Xml, tested: &Tested) -> io::Result<()> {
    let path = legal(&tested.path);
    let mut case = |name: &str, line: u32, trouble: Option<(&str, String)>, recording: Option<&String>| {
        let (name, line) = (legal(name), line.to_string());
        let about = [("name", &*name), ("classname", &path), ("file", &path), ("line", &line)];
        let case = xml.create_element("testcase").with_attributes(about);
        let Some((tag, text)) = trouble.map(|(tag, text)| (tag, legal(&text))) else {
            return case.write_empty().map(drop);
        };
        let inside = |xml: &mut Xml| {
            let summary = ("message", text.lines().next().unwrap_or_default());
            xml.create_element(tag).with_attribute(summary).write_text_content(BytesText::new(&text))?;
            // Jenkins and GitLab offer a file that is named in this way.
            let Some(attachment) = recording.map(|path| legal(&format!("[[ATTACHMENT|{path}]]"))) else {
                return Ok(());
            };
            xml.create_element("system-out").write_text_content(BytesText::new(&attachment)).map(drop)
        };
        case.write_inner_content(inside).map(drop)
    };
    match &tested.verdicts {
        Err(why) => case("loads", 1, Some(("error", why.clone())), None),
        Ok(verdicts) => verdicts.iter().try_for_each(|(it, recording)| {
            case(&it.name, it.place.line, it.complaint().map(|text| ("failure", text)), recording.as_ref())
        }),
    }
}

/// XML has no way to write some characters, even escaped.
fn legal(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ")
}
