use tropism::{Bounds, Grid, Wall};

use crate::support::{Game, assert_near};

/// Bot 1 stands at (15, 15) of a square of 200, and sees the layer as the field `view`.
pub fn scented(layer: &str) -> Game {
    let mut game = Game::empty(&format!(r#"layers: {{ "scent": {layer} }}, fields: {{ "view": "scent(it)" }}"#));
    game.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: [200.0; 2] })).unwrap();
    game.bot(1, [15.0; 2]);
    game
}

fn scent(game: &Game, id: u64, point: [f32; 2]) -> f32 {
    game.inspect(id, game.dt).unwrap().sample_field("view", &[point]).unwrap().total[0]
}

#[test]
fn a_layer_spreads_at_its_speed_and_halves_with_distance() {
    let mut game = scented(r#"Layer(cell: 10, spread: 60, half_distance: 40, marks: { "me": Paint() })"#);
    game.run(62);
    assert_near(scent(&game, 1, [55.0, 15.0]), 0.5, 1e-3);
    assert!(scent(&game, 1, [75.0, 15.0]) > 0.0);
    assert_eq!(scent(&game, 1, [85.0, 15.0]), 0.0);
}

#[test]
fn a_layer_fades_by_its_half_life() {
    let mut game = scented(r#"Layer(cell: 10, half_life: 0.5, marks: { "once": Paint(value: 8, when: "time == 0") })"#);
    game.run(61);
    assert_near(scent(&game, 1, [15.0; 2]), 2.0, 0.01);
}

#[test]
fn a_layer_goes_round_walls_and_never_through() {
    let mut game = scented(r#"Layer(cell: 10, spread: 600, half_distance: 50, marks: { "me": Paint(radius: 60) })"#);
    game.set_walls(&[Wall { from: [52.0, 0.0], to: [52.0, 200.0], radius: 0.0 }]).unwrap();
    game.run(60);
    assert!(scent(&game, 1, [51.0, 15.0]) > 0.9);
    assert_eq!(scent(&game, 1, [53.0, 15.0]), 0.0);
    game.set_walls(&[Wall { from: [52.0, 0.0], to: [52.0, 150.0], radius: 0.0 }]).unwrap();
    game.run(60);
    assert!(scent(&game, 1, [55.0, 145.0]) > 4.0 * scent(&game, 1, [55.0, 15.0]));
}

#[test]
fn a_bot_erases_what_it_looks_at() {
    let mut game = scented(
        r#"Layer(cell: 10, marks: { "all": Paint(radius: 999, when: "time == 0"), "look": Erase(radius: 100, cone: 60) })"#,
    );
    game.run(2);
    assert_eq!([[85.0, 15.0], [15.0, 85.0], [155.0, 15.0]].map(|point| scent(&game, 1, point)), [0.0, 1.0, 1.0]);
}

#[test]
fn each_team_can_have_its_own() {
    let mut game = scented(r#"Layer(cell: 10, per_team: true, marks: { "me": Paint() })"#);
    game.bot(2, [105.0; 2]);
    game.set_team(2, 1).unwrap();
    game.advance();
    assert_eq!([1, 2].map(|id| [scent(&game, id, [15.0; 2]), scent(&game, id, [105.0; 2])]), [[1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn the_game_can_supply_one() {
    let mut game = scented("Supplied");
    let grid = Grid { origin: [0.0; 2], cell: 10.0, columns: 2, values: vec![0.0, 4.0, 0.0, 4.0] };
    assert!(game.set_layer("scent", None, Grid { columns: 3, ..grid.clone() }).is_err());
    game.set_layer("scent", None, grid).unwrap();
    game.advance();
    assert_eq!([[10.0, 10.0], [15.0, 5.0], [99.0, 5.0]].map(|point| scent(&game, 1, point)), [2.0, 4.0, 0.0]);
}
