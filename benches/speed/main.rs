//! Client time from a call to its typed result, beside the peers. `docs/performance.md` has the method.

mod case;
mod compile;
mod conversions;
mod latency;
mod loopback;
mod reads;
mod shapes;
mod writes;

use std::cell::RefCell;

use case::{Case, World};

thread_local! {
    static CASES: RefCell<Vec<Case>> = const { RefCell::new(Vec::new()) };
}

fn names() -> Vec<String> {
    CASES.with_borrow(|cases| cases.iter().map(|case| case.name.clone()).collect())
}

/// divan schedules and filters the cases. What it prints is the time of a round of all sides; the table after it
/// has the time of each side.
#[divan::bench(args = names(), sample_size = 1, min_time = 1, sample_count = 15)]
fn round(bencher: divan::Bencher, name: &str) {
    CASES.with_borrow_mut(|cases| {
        let case = cases.iter_mut().find(|case| case.name == name).unwrap();
        case.prepare();
        bencher.bench_local(|| case.round());
    });
}

fn main() {
    if std::env::var_os(loopback::SERVE).is_some() {
        return loopback::serve();
    }
    let world = World::new();
    CASES.set([reads::cases, writes::cases, conversions::cases].into_iter().flat_map(|cases| cases(world)).collect());
    divan::main();
    CASES.with_borrow(|cases| println!("{}", case::table(cases)));

    // These take seconds a run, so they are run a few times and not sampled.
    let filters: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let sections =
        [("latency", latency::table as fn(_) -> _), ("loopback", loopback::table), ("compile", compile::table)];
    for (name, table) in sections {
        if filters.iter().any(|filter| filter == name)
            || (filters.is_empty() && std::env::args().any(|argument| argument == "--bench"))
        {
            println!("{}", table(world));
        }
    }
}
