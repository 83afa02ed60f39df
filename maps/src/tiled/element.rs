use std::str::FromStr;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use quick_xml::reader::Reader;
use tropism_text::quoted;

use crate::error::{Error, Result, Within};
use crate::limits::{MAX_ELEMENTS, MAX_GROUP_DEPTH};

/// Leaves room for what a layer holds inside the deepest group.
const MAX_DEPTH: usize = 2 * MAX_GROUP_DEPTH;

/// An XML element, with all that is in it.
#[derive(Default)]
pub struct Element {
    pub name: String,
    pub line: usize,
    pub children: Vec<Element>,
    pub text: String,
    /// The `<tile>`s of a layer's data, which may be millions, and so are not kept as children.
    pub tile_ids: Vec<u32>,
    attributes: Vec<(String, String)>,
}

impl Element {
    /// Reads a document's root.
    pub fn parse(text: &str) -> Result<Self> {
        let mut reader = Reader::from_str(text);
        let mut tree = Tree { open: vec![Self::default()], count: 0 };
        let (mut line, mut counted) = (1, 0);
        loop {
            let position = (reader.buffer_position() as usize).clamp(counted, text.len());
            line += text.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
            counted = position;
            match reader.read_event().map_err(damaged) {
                Ok(Event::Eof) => return tree.into_root(),
                event => event.and_then(|event| tree.take(event, line)).within(|| format!("line {line}"))?,
            }
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Empty if it is missing.
    pub fn string(&self, name: &str) -> String {
        self.attribute(name).unwrap_or("").to_owned()
    }

    pub fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse = |value: &str| value.trim().parse().map_err(|_| self.bad_value(name, value));
        self.attribute(name).map(parse).transpose()
    }

    /// Zero if it is missing.
    pub fn number<T: FromStr + Default>(&self, name: &str) -> Result<T> {
        Ok(self.optional(name)?.unwrap_or_default())
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        match self.attribute(name) {
            None => Ok(None),
            Some("1" | "true") => Ok(Some(true)),
            Some("0" | "false") => Ok(Some(false)),
            Some(value) => Err(self.bad_value(name, value)),
        }
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// Removes the children of this name, and reads each.
    pub fn take_each<T>(&mut self, name: &str, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.children.extract_if(.., |child| child.name == name).map(read).collect()
    }

    pub fn bad_value(&self, name: &str, value: &str) -> Error {
        Error::new(format!("line {}: the `{name}` of a `<{}>` cannot be {}", self.line, self.name, quoted(value)))
    }
}

/// The elements that have started and not ended, after one that stands for the document.
struct Tree {
    open: Vec<Element>,
    count: usize,
}

impl Tree {
    fn take(&mut self, event: Event, line: usize) -> Result<()> {
        let Some(parent) = self.open.last_mut() else { return Ok(()) };
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                if tag.name().as_ref() == b"tile" && matches!(parent.name.as_str(), "data" | "chunk") {
                    parent.tile_ids.push(tile_id(tag)?);
                    if matches!(event, Event::Empty(_)) {
                        return Ok(());
                    }
                }
                self.start(tag, line)?;
                if matches!(event, Event::Empty(_)) {
                    self.end();
                }
            }
            Event::End(_) => self.end(),
            Event::Text(text) if text.trim_ascii().is_empty() => {}
            Event::Text(text) => parent.text.push_str(&text.decode().map_err(damaged)?),
            Event::CData(text) => parent.text.push_str(&text.decode().map_err(damaged)?),
            // No text that is used here can hold `&amp;` and its like.
            Event::GeneralRef(reference) => parent.text.extend(reference.resolve_char_ref().map_err(damaged)?),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: &BytesStart, line: usize) -> Result<()> {
        if self.open.len() > MAX_DEPTH {
            return Err(Error::new(format!("elements are nested more than {MAX_DEPTH} deep")));
        }
        self.count += 1;
        if self.count > MAX_ELEMENTS {
            return Err(Error::new(format!("the file has more than the limit of {MAX_ELEMENTS} elements")));
        }
        let mut attributes = Vec::new();
        // Tiled writes fewer than twenty, and the check for repeats is not linear.
        for attribute in tag.attributes().take(64) {
            let attribute = attribute.map_err(damaged)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
            attributes.push((String::from_utf8_lossy(attribute.key.as_ref()).into_owned(), value.into_owned()));
        }
        let name = String::from_utf8_lossy(tag.name().as_ref()).into_owned();
        self.open.push(Element { name, line, attributes, ..Element::default() });
        Ok(())
    }

    fn end(&mut self) {
        if let (Some(element), Some(parent)) = (self.open.pop(), self.open.last_mut()) {
            parent.children.push(element);
        }
    }

    fn into_root(mut self) -> Result<Element> {
        let innermost = self.open.pop().unwrap_or_default();
        if !self.open.is_empty() {
            let (name, line) = (quoted(&innermost.name), innermost.line);
            return Err(damaged(format!("the file ends inside the {name} that starts on line {line}")));
        }
        innermost.children.into_iter().next().ok_or_else(|| damaged("it has no elements"))
    }
}

fn tile_id(tag: &BytesStart) -> Result<u32> {
    let Some(gid) = tag.try_get_attribute("gid").map_err(damaged)? else { return Ok(0) };
    let text = String::from_utf8_lossy(&gid.value);
    text.trim().parse().map_err(|_| Error::new(format!("{} is not a tile id", quoted(&text))))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the XML is damaged: {cause}"))
}
