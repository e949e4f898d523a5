//! Times one job on the desktop: `stopwatch JOB THREADS MILLISECONDS`.
//!
//! It is a program of its own so that tuning rebuilds only the engine in release mode.

use std::error::Error;
use std::time::Duration;
use std::{env, fs};

use halation_workloads::job::{Job, Request};
use halation_workloads::{Engine, timing};
use rayon::ThreadPoolBuilder;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [job, threads, milliseconds] = &arguments[..] else {
        return Err("usage: stopwatch JOB THREADS MILLISECONDS".into());
    };
    let (threads, budget) = (
        threads.parse()?,
        Duration::from_millis(milliseconds.parse()?),
    );
    let aligned: Vec<u32> = bytemuck::pod_collect_to_vec(&fs::read(job)?);
    let job = Job::read(bytemuck::cast_slice(&aligned)).ok_or("not a job")?;
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
    if job.request.has(Request::SCENE) {
        return Ok(pool.install(|| timing::play(&job, threads as u16, budget))?);
    }
    let mut engine = Engine::new(&job, threads).ok_or("not a workload")?;
    Ok(pool.install(|| timing::measure(&mut engine, budget))?)
}
