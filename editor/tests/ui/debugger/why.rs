use super::*;
use tropism_editor::debugger::{Definition, filled_in, steered_by};

fn hunter() -> Game {
    let sections = r#"
        reads: { "hp": 40, "max_hp": 100 },
        params: { "keenness": 0.9 },
        senses: {
            "prey": Nearest(tag: "hen"),
            "crowd": All(tag: "hen"),
            "target": Nearest(tag: "farmer"),
            "distance": Nearest(tag: "farmer"),
        },
        memory: { "home": (start: "self.pos") },
        values: {
            "hurt": "1 - self.hp / self.max_hp",
            "urge": "keenness * (1 + hurt)
                     + min(prey.distance, 5)",
            "midway": "(prey.pos + home) / 2",
        },
        steering: { "go": Seek(target: "midway", weight: "prey.distance"), "spread": Separate(target: "crowd") },
    "#;
    Game::new(sections).with(2, "hen", [30.0, 40.0])
}

#[test]
fn a_formula_has_its_values_filled_in_across_lines_and_brackets() {
    let why = hunter().why();
    assert_eq!(filled_in(&why.values[0]), "1 - 40 / 100");
    assert_eq!(filled_in(&why.values[1]), "0.9 * (1 + 0.6) + 5");
}

#[test]
fn a_name_leads_to_its_definition() {
    let why = hunter().why();
    let product = &why.values[1].parts[0];
    assert_eq!(Definition::of(&why, product), None);
    assert_eq!(Definition::of(&why, &product.parts[0]), Some(Definition::Param("keenness")));
    assert_eq!(Definition::of(&why, &product.parts[1].parts[0]), Some(Definition::Value(&why.values[0])));
}

#[test]
fn steering_leads_through_values_to_the_senses_and_memories_that_it_reads_and_no_others() {
    let why = hunter().why();
    let mut names: Vec<&str> = steered_by(&why)
        .into_iter()
        .map(|definition| match definition {
            Definition::Sense(sense) => sense.name.as_str(),
            Definition::Memory(memory) => &memory.name,
            other => panic!("{other:?}"),
        })
        .collect();
    names.sort_unstable();
    assert_eq!(names, ["crowd", "home", "prey"]);
}
