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

#[test]
fn a_layer_does_the_same_in_every_direction() {
    for source in [[505.0, 505.0], [500.0, 500.0], [502.0, 497.0]] {
        let mut game = scented(r#"Layer(cell: 10, spread: 100, half_distance: 60, marks: { "me": Paint() })"#);
        game.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: [1000.0; 2] })).unwrap();
        game.place(1, source);
        let ring = |radius: f32| -> Vec<[f32; 2]> {
            let spot = |step| glam::Vec2::from(source) + glam::Vec2::from_angle(step as f32 * 0.131) * radius;
            (0..48).map(|step| spot(step).into()).collect()
        };
        let sample =
            |game: &Game, radius| game.inspect(1, game.dt).unwrap().sample_field("view", &ring(radius)).unwrap().total;
        let mut waits = [0.0; 48];
        for _ in 0..330 {
            game.advance();
            // The front is where it has half of what it will have.
            waits.iter_mut().zip(sample(&game, 420.0)).for_each(|(wait, now)| *wait += f32::from(now < 1.0 / 256.0));
        }
        // A front advances a cell at a time, which takes six steps here.
        let (near, far) = (sample(&game, 60.0), sample(&game, 400.0));
        for (what, all, grain) in [("arrival", waits.to_vec(), 6.0), ("near", near, 0.0), ("far", far, 0.0)] {
            let [least, most] = [f32::total_cmp as fn(&f32, &f32) -> _, |a, b| b.total_cmp(a)]
                .map(|order| all.iter().copied().min_by(order).unwrap());
            assert!(most < least * 1.1 + grain, "{what} from {source:?} is from {least} to {most}");
        }
        assert_near(sample(&game, 60.0)[0], 0.5, 0.05);
    }
}
