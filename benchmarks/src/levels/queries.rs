use fastrand::Rng;

use super::RADIUS;
use super::mesh::Peer;
use super::tiles::Tiles;
use crate::timing::Timer;

pub fn run() {
    println!("\nOne route, with nothing kept from any other");
    for tiles in Tiles::all() {
        let (mut random, world, peer) = (Rng::with_seed(1), tiles.load(), Peer::new(&tiles, 0.0));
        let random_queries = || (0..500).map(|_| [(); 2].map(|()| tiles.random_place(&mut random))).collect();
        let queries = Some(tiles.queries.clone()).filter(|own| !own.is_empty()).unwrap_or_else(random_queries);
        let wide_peer = Peer::new(&tiles, RADIUS);
        let (mut ours, mut theirs) = (Timer::new("Tropism"), Timer::new("polyanya"));
        let (mut worst, mut compared) = ([0.0_f32; 2], [0; 2]);
        for (number, &[from, to]) in queries.iter().enumerate() {
            let length =
                |radius| world.ground().route(from.into(), to.into(), radius).expect("every query has a route").length;
            let (wide, exact) = (ours.time(|| length(RADIUS)), theirs.time(|| peer.length([from, to])));
            // Round corners make its search a hundred times slower, so only some are compared.
            let wide_shortest =
                (number % queries.len().div_ceil(60) == 0).then(|| wide_peer.length([from, to])).flatten();
            for (index, (own, shortest)) in [(length(0.0), exact), (wide, wide_shortest)].into_iter().enumerate() {
                if let Some(shortest) = shortest.filter(|&shortest| shortest > 0.0) {
                    assert!(own > shortest * 0.99, "{from} to {to} is {own} long, and polyanya's shortest {shortest}");
                    (worst[index], compared[index]) = (worst[index].max(own / shortest), compared[index] + 1);
                }
            }
        }
        let [ours, theirs] = [ours, theirs].map(|timer| timer.mean() / 1e3);
        println!(
            "  {:<14} {:>5} queries {ours:>7.1} µs, polyanya {theirs:>7.1} µs {:>5.2}x; at worst {:.3} of the shortest for a \
             point ({} compared), {:.3} for a radius of {RADIUS} ({})",
            tiles.name,
            queries.len(),
            ours / theirs,
            worst[0],
            compared[0],
            worst[1],
            compared[1],
        );
    }
}
