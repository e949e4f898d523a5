//! Counts how often each instruction runs, from QEMU's log of the blocks that it executes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Read};
use std::mem;

use anyhow::Result;

use super::symbols::demangled;

/// Logs each block's code when it is translated, and a line each time that it starts.
pub const QEMU_OPTIONS: [&str; 2] = ["-d", "in_asm,exec,nochain"];

/// Every instruction that ran.
#[derive(Default)]
pub struct Profile {
    blocks: Vec<Block>,
}

#[derive(Default)]
struct Block {
    symbol: String,
    /// Each starts with its address, so they sort in the order of the code.
    instructions: Vec<String>,
    runs: u64,
    /// Whether the firmware asks here for the counts to start again.
    restarts: bool,
}

/// One function's share of a [`Profile`].
pub struct Function<'a> {
    /// Its path, with whatever was inlined into it left unnamed.
    pub name: String,
    /// How many instructions ran in it.
    pub total: u64,
    /// How often each line of its assembly ran.
    pub lines: BTreeMap<&'a str, u64>,
}

impl Profile {
    pub(super) fn read(&mut self, log: impl Read) -> Result<()> {
        let mut log = BufReader::new(log);
        let (mut line, mut translated) = (String::new(), Block::default());
        // Blocks can share a guest address, so the address of their host code names them.
        let mut places = HashMap::new();
        while log.read_line(&mut line)? > 0 {
            let first_word = |text: &str| {
                let digits = text.split(' ').next()?.strip_prefix("0x")?;
                u64::from_str_radix(digits, 16).ok()
            };
            if let Some(host) = line.strip_prefix("Trace 0: ").and_then(first_word) {
                if !translated.instructions.is_empty() {
                    places.insert(host, self.blocks.len());
                    self.blocks.push(mem::take(&mut translated));
                }
                if let Some(&place) = places.get(&host) {
                    if self.blocks[place].restarts {
                        self.blocks.iter_mut().for_each(|block| block.runs = 0);
                    }
                    self.blocks[place].runs += 1;
                }
            } else if let Some(rest) = line.strip_prefix("Stopped execution of TB chain before ") {
                if let Some(&place) = first_word(rest).and_then(|host| places.get(&host)) {
                    self.blocks[place].runs -= 1;
                }
            } else if let Some(symbol) = line.strip_prefix("IN:") {
                translated = Block::default();
                translated.symbol = symbol.trim().to_owned();
                translated.restarts = symbol.contains("restart_profile");
            } else if line.starts_with("0x") {
                translated.instructions.push(line.trim_end().to_owned());
            }
            line.clear();
        }
        Ok(())
    }

    /// The functions, costliest first.
    pub fn functions(&self) -> Vec<Function<'_>> {
        let mut symbols: BTreeMap<&str, BTreeMap<&str, u64>> = BTreeMap::new();
        for block in &self.blocks {
            let lines = symbols.entry(&block.symbol).or_default();
            for instruction in &block.instructions {
                *lines.entry(instruction).or_default() += block.runs;
            }
        }
        let function = |(symbol, lines): (&str, BTreeMap<_, u64>)| Function {
            name: demangled(symbol),
            total: lines.values().sum(),
            lines,
        };
        let mut functions: Vec<_> = symbols.into_iter().map(function).collect();
        functions.sort_by_key(|function| Reverse(function.total));
        functions
    }
}
