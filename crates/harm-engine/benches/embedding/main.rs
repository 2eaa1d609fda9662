//! What an embedding program pays for an event and for a character: `cargo bench -p harm-engine`.
//!
//! A time is the median over batches of 500 characters, which a busy machine seldom interrupts.

mod workload;

use std::time::Instant;

use allocation_counter::measure;
use harm_engine::Error;
use workload::{Workload, apply, everyone};

const BATCH: usize = 500;
const EVENTS: usize = 1_000_000;

fn main() -> Result<(), Error> {
    // `cargo test --all-targets` runs this too, and only needs to see that it works.
    let (sizes, events) = match std::env::args().any(|flag| flag == "--bench") {
        true => (&[10_000, 100_000][..], EVENTS),
        false => (&[BATCH][..], 2 * BATCH),
    };
    println!(
        "| Game | Characters | Event, ns | Allocations | Adding one, ns | Bytes, fresh | Bytes, wounded |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for workload in workload::all()? {
        for &size in sizes {
            let ((event, allocations), adding) = (
                time_events(&workload, size, events)?,
                time_adding(&workload, size)?,
            );
            let [fresh, wounded] = [Workload::crowd, Workload::wounded_crowd].map(|make| {
                let mut kept = None;
                measure(|| kept = Some(make(&workload, size))).bytes_current / size as i64
            });
            println!(
                "| {} | {size} | {event} | {allocations} | {adding} | {fresh} | {wounded} |",
                workload.system
            );
        }
    }
    Ok(())
}

/// The nanoseconds for one blow, and the allocations of all, after one round to warm up.
fn time_events(workload: &Workload, size: usize, events: usize) -> Result<(u128, u64), Error> {
    let mut game = workload.crowd(size)?;
    let (everyone, mut times, mut allocations) =
        (everyone(&game), Vec::with_capacity(events / BATCH), 0);
    apply(&mut game, &everyone, &workload.blow);
    for _ in 0..events / size {
        workload.recover(&mut game, &everyone);
        let round = || {
            times.extend(
                everyone
                    .chunks(BATCH)
                    .map(|batch| timed(|| apply(&mut game, batch, &workload.blow))),
            )
        };
        allocations += measure(round).count_total;
    }
    Ok((median(times), allocations))
}

fn time_adding(workload: &Workload, size: usize) -> Result<u128, Error> {
    let (mut game, names) = (
        workload.crowd(0)?,
        Vec::from_iter((0..size).map(|at| format!("Extra {at}"))),
    );
    let mut add = |names: &[String]| {
        assert!(
            names
                .iter()
                .all(|name| game.add_character(name, &[]).is_ok())
        )
    };
    Ok(median(
        names
            .chunks(BATCH)
            .map(|names| timed(|| add(names)))
            .collect(),
    ))
}

fn timed(batch: impl FnOnce()) -> u128 {
    let start = Instant::now();
    batch();
    start.elapsed().as_nanos() / BATCH as u128
}

fn median(mut times: Vec<u128>) -> u128 {
    times.sort_unstable();
    times[times.len() / 2]
}
