//! What an embedding program pays for an event and for a character: `cargo bench -p harm-engine`.
//!
//! A time is the median over batches of 500 events or characters, which a busy machine seldom interrupts.

mod fight;
mod workload;

use std::time::Instant;

use allocation_counter::measure;
use fight::{Bout, Fight, Pairs, Targeting};
use harm_engine::{Error, Game};
use workload::{Workload, apply, everyone};

/// How many characters are timed together.
const BATCH: usize = 500;

/// How much is measured.
struct Plan {
    crowd_sizes: &'static [usize],
    fight_sizes: &'static [usize],
    /// For each row.
    events: usize,
}

const BENCHMARK: Plan = Plan {
    crowd_sizes: &[10_000, 100_000],
    fight_sizes: &[2, 100_000],
    events: 1_000_000,
};

/// `cargo test --all-targets` runs this program too, and only needs to see that it works.
const SMOKE_TEST: Plan = Plan {
    crowd_sizes: &[BATCH],
    fight_sizes: &[2, BATCH],
    events: 2 * BATCH,
};

const HEADINGS: &str = "\
| Game | Characters | Event, ns | Allocations | Adding one, ns | Bytes, fresh | Bytes, wounded |
|---|--:|--:|--:|--:|--:|--:|";

const FIGHT_HEADINGS: &str = "\
| Characters | Pairs | Attack by id, ns | Attack by name, ns | Allocations |
|--:|---|--:|--:|--:|";

struct EventCost {
    /// Of one event.
    nanoseconds: u128,
    /// Of all of them.
    allocations: u64,
}

fn main() -> Result<(), Error> {
    let is_benchmark = std::env::args().any(|flag| flag == "--bench");
    let plan = if is_benchmark { BENCHMARK } else { SMOKE_TEST };

    println!("{HEADINGS}");
    for workload in workload::all()? {
        for &size in plan.crowd_sizes {
            let event = time_events(&workload, size, plan.events)?;
            let adding = time_adding(&workload, size)?;
            let fresh = bytes_for_each(size, || workload.crowd(size));
            let wounded = bytes_for_each(size, || workload.wounded_crowd(size));
            println!(
                "| {} | {size} | {} | {} | {adding} | {fresh} | {wounded} |",
                workload.system, event.nanoseconds, event.allocations
            );
        }
    }

    println!("\n{FIGHT_HEADINGS}");
    for &size in plan.fight_sizes {
        let mut fight = Fight::new(size)?;
        for pairs in [Pairs::Same, Pairs::Spread] {
            let bouts = fight.bouts(pairs, plan.events)?;
            let by_id = time_attacks(&mut fight, &bouts, Targeting::ById);
            let by_name = time_attacks(&mut fight, &bouts, Targeting::ByName);
            let allocations = by_id.allocations + by_name.allocations;
            println!(
                "| {size} | {pairs:?} | {} | {} | {allocations} |",
                by_id.nanoseconds, by_name.nanoseconds
            );
        }
    }
    Ok(())
}

/// Plays the bouts, after one batch to warm up.
fn time_attacks(fight: &mut Fight, bouts: &[Bout], targeting: Targeting) -> EventCost {
    fight.play(&bouts[..BATCH], targeting);

    let mut times = Vec::with_capacity(bouts.len() / BATCH);
    let memory = measure(|| {
        for batch in bouts.chunks(BATCH) {
            times.push(time_batch(|| fight.play(batch, targeting)));
        }
    });
    EventCost {
        nanoseconds: median(times),
        allocations: memory.count_total,
    }
}

/// Deals the blow to a whole crowd, round after round. The first round only warms up.
fn time_events(workload: &Workload, size: usize, events: usize) -> Result<EventCost, Error> {
    let mut game = workload.crowd(size)?;
    let everyone = everyone(&game);
    apply(&mut game, &everyone, &workload.blow);

    // With room for every time, so that keeping one is not counted as an allocation.
    let mut times = Vec::with_capacity(events / BATCH);
    let mut allocations = 0;
    for _ in 0..events / size {
        workload.recover(&mut game, &everyone);
        let round = measure(|| {
            for batch in everyone.chunks(BATCH) {
                times.push(time_batch(|| apply(&mut game, batch, &workload.blow)));
            }
        });
        allocations += round.count_total;
    }
    Ok(EventCost {
        nanoseconds: median(times),
        allocations,
    })
}

/// The nanoseconds that it takes to add one character, while a game grows to this size.
fn time_adding(workload: &Workload, size: usize) -> Result<u128, Error> {
    let mut game = workload.crowd(0)?;
    let names: Vec<String> = (0..size).map(|number| format!("Extra {number}")).collect();

    let mut times = vec![];
    for batch in names.chunks(BATCH) {
        times.push(time_batch(|| {
            for name in batch {
                assert!(game.add_character(name, &[]).is_ok());
            }
        }));
    }
    Ok(median(times))
}

/// The memory that a game of this size holds, for each character.
fn bytes_for_each(size: usize, make_game: impl FnOnce() -> Result<Game, Error>) -> i64 {
    // The game must outlive the measuring, or its memory would be counted as freed.
    let mut kept = None;
    let memory = measure(|| kept = Some(make_game()));
    memory.bytes_current / size as i64
}

/// The nanoseconds for each one of a batch.
fn time_batch(work: impl FnOnce()) -> u128 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() / BATCH as u128
}

fn median(mut times: Vec<u128>) -> u128 {
    times.sort_unstable();
    times[times.len() / 2]
}
