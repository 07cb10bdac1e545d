//! One piece of work done by several sides, and the table of their times.

use std::fmt::{Debug, Write};
use std::rc::Rc;
use std::time::{Duration, Instant};

use aws_sdk_dynamodb::Client;
use dynamo_model::Db;
use support::{Body, Canned};
use tokio::runtime::Runtime;

use crate::shapes::{Bench, Modyne};

pub const OURS: &str = "dynamo-model";
pub const MODYNE: &str = "modyne";
pub const FACADE: &str = "dynamodb-facade";
pub const SERDE: &str = "SDK + serde_dynamo";
const PEERS: [&str; 3] = [MODYNE, FACADE, SERDE];

/// What every side works with: one client, and so one SDK configuration.
pub struct World {
    pub runtime: Runtime,
    pub canned: Canned,
    pub client: Client,
    pub db: Db<Bench>,
    pub modyne: Modyne,
}

impl World {
    pub fn new() -> &'static Self {
        let (runtime, canned) =
            (tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap(), Canned::default());
        let client = canned.client();
        dynamodb_facade::init_global_client(client.clone());
        Box::leak(Box::new(Self {
            runtime,
            canned,
            db: Db::new(client.clone()),
            modyne: Modyne(client.clone()),
            client,
        }))
    }
}

pub struct Side {
    pub name: &'static str,
    /// Does the work once, and gives the time from the call to its result. With `true`, it checks the result.
    run: Box<dyn Fn(bool) -> Duration>,
    times: Vec<Duration>,
}

pub struct Case {
    pub name: String,
    world: &'static World,
    reply: Option<Body>,
    pub sides: Vec<Side>,
}

/// Adds sides that must all give `expected`.
pub struct Sides<T> {
    case: Case,
    expected: Rc<T>,
}

impl World {
    pub fn case<T>(&'static self, name: impl Into<String>, reply: impl Into<Body>, expected: T) -> Sides<T> {
        Sides {
            case: Case { name: name.into(), world: self, reply: Some(reply.into()), sides: Vec::new() },
            expected: Rc::new(expected),
        }
    }
}

impl<T: PartialEq + Debug + 'static> Sides<T> {
    /// A side that is a plain function of an input, whose making is not timed. It is timed `repeats` at a time.
    pub fn function<I>(
        mut self,
        name: &'static str,
        repeats: u32,
        input: impl Fn() -> I + 'static,
        work: impl Fn(I) -> T + 'static,
    ) -> Self {
        let expected = self.expected.clone();
        let run = move |check: bool| {
            let inputs: Vec<I> = (0..repeats).map(|_| input()).collect();
            let mut results = Vec::with_capacity(inputs.len());
            let start = Instant::now();
            results.extend(inputs.into_iter().map(|input| work(divan::black_box(input))));
            let time = start.elapsed();
            assert!(!check || results[0] == *expected, "{name} gives another result");
            divan::black_box(results);
            time / repeats
        };
        self.case.sides.push(Side { name, run: Box::new(run), times: Vec::new() });
        self
    }

    pub fn side(self, name: &'static str, work: impl AsyncFn() -> T + 'static) -> Self {
        self.side_with(name, || (), async move |()| work().await)
    }

    /// A side that takes its input by value.
    pub fn side_with<I>(
        self,
        name: &'static str,
        input: impl Fn() -> I + 'static,
        work: impl AsyncFn(I) -> T + 'static,
    ) -> Self {
        let world = self.case.world;
        self.function(name, 1, input, move |input| world.runtime.block_on(work(input)))
    }

    pub fn done(self) -> Case {
        self.case
    }
}

impl Case {
    /// Sets up its reply, and checks every side's result.
    pub fn prepare(&self) {
        self.reply.iter().for_each(|reply| self.world.canned.reply(reply.clone()));
        self.sides.iter().for_each(|side| _ = (side.run)(true));
    }

    /// Runs each side a few times, in turn, so that a change in the machine's load meets them all alike.
    pub fn round(&mut self) {
        for side in &mut self.sides {
            side.times.extend((0..4).map(|_| (side.run)(false)).skip(1));
        }
    }
}

impl Side {
    /// The best time, which is the one that other work on the machine disturbed least.
    fn best(&self) -> Option<f64> {
        self.times.iter().min().map(|time| time.as_secs_f64() * 1e6)
    }
}

/// The best time of each side in microseconds, as Markdown.
pub fn table(cases: &[Case]) -> String {
    let show = |time: f64| format!("{time:.*}", if time < 10.0 { 2 } else { usize::from(time < 100.0) });
    let mut table =
        format!("| Work, in µs | {OURS} | {} | Ratio | Also |\n|---|--:|--:|--:|--:|--:|---|\n", PEERS.join(" | "));
    for case in cases {
        let time = |name: &str| case.sides.iter().find(|side| side.name == name)?.best();
        let Some(ours) = time(OURS) else { continue };
        let others = case.sides.iter().filter(|side| side.name != OURS && !PEERS.contains(&side.name));
        let others: Vec<_> = others.filter_map(|side| Some((side.name, side.best()?))).collect();
        let fastest = PEERS.into_iter().filter_map(time).reduce(f64::min).or(others.first().map(|(_, time)| *time));
        let peers = PEERS.map(|peer| time(peer).map(show).unwrap_or_default()).join(" | ");
        let others = Vec::from_iter(others.iter().map(|(name, time)| format!("{name}: {}", show(*time)))).join("; ");
        writeln!(
            table,
            "| {} | {} | {peers} | {:.2} | {others} |",
            case.name,
            show(ours),
            fastest.unwrap_or(f64::NAN) / ours
        )
        .unwrap();
    }
    table
}
