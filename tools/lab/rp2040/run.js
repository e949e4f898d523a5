// Runs flash.bin as job.json says, and prints what happened as JSON. tools/lab/src/rp2040 is the
// other end, and documents both.

import { readFileSync } from "node:fs";
import { stdout } from "node:process";
import { Simulator } from "rp2040js";
import { Nunchuk, Panel, drainLog } from "./devices.js";

/**
 * @typedef {object} Job
 * @property {import("./devices.js").Pins & {backlight: number | null}} pins
 * @property {{grounded: number[], nunchuk: number[] | null}[]} frames
 * @property {number} pictureBytes
 * @property {number | null} rest
 * @property {number | null} log
 * @property {[number, number]} stack
 */

const FLASH = 0x10000000;
const RAM = 0x20000000;
/** Past boot2, which only sets up the flash chip. rp2040js has no boot ROM to run it from. */
const VECTORS = FLASH + 0x100;
const PAINT = 0xcc;

/** @type {Job} */
const job = JSON.parse(readFileSync("job.json", "utf8"));
const { rp2040: chip, clock } = new Simulator();
const { core } = chip;
const panel = new Panel(chip, job.pins);
const nunchuk = job.pins.sda === null ? null : new Nunchuk(chip, job.pins.sda);
/** @type {{cycles: number, busy: number}[]} */
const frames = [];
/** @type {number[]} */
const log = [];
/** @type {string | null} */
let fault = null;

/** @param {string} cause */
function fail(cause) {
  fault ??= `${cause} at 0x${core.PC.toString(16)}`;
}

function reset() {
  chip.flash.set(readFileSync("flash.bin"));
  chip.sram.fill(PAINT);
  core.VTOR = VECTORS;
  core.SP = chip.readUint32(VECTORS);
  core.PC = chip.readUint32(VECTORS + 4) & ~1;
  chip.onBreak = () => fail("it panicked");
  const ignore = () => {};
  chip.logger = {
    debug: ignore,
    info: ignore,
    // Start-up touches registers that are not emulated, which is harmless.
    warn: (_, message) => /address|Instruction/.test(message) && fail(message),
    error: (_, message) => fail(message),
  };
}

/** Sets the keys and the Nunchuk for the frame that is about to start. */
function holdControls() {
  const held = job.frames[Math.min(frames.length, job.frames.length - 1)];
  chip.gpio.forEach((pin, number) => {
    pin.setInputValue(pin.pullupEnabled && !held.grounded.includes(number));
  });
  if (nunchuk) {
    nunchuk.report = held.nunchuk;
  }
}

function run() {
  const wantedBytes = job.pictureBytes * job.frames.length;
  const wantedFrames = job.rest === null ? 0 : job.frames.length;
  // Where a rest is entered, or where it will return to.
  let [watched, isResting] = [job.rest, false];
  let [cycles, busy] = [0, 0];
  while (fault === null && (panel.pixelBytes < wantedBytes || frames.length < wantedFrames)) {
    if (core.waiting) {
      const nanos = clock.nanosToNextAlarm;
      clock.tick(nanos);
      cycles += (nanos * chip.clkSys) / 1e9;
      if (core.waiting && nanos === 0 && clock.nanosToNextAlarm === 0) {
        fail("it sleeps with nothing to wake it");
      }
      continue;
    }
    const spent = core.executeInstruction();
    clock.tick((spent * 1e9) / chip.clkSys);
    cycles += spent;
    busy += spent;
    if (core.PC !== watched) {
      continue;
    }
    isResting = !isResting;
    watched = isResting ? core.LR & ~1 : job.rest;
    if (!isResting) {
      // Rests before any pixel are the panel's start-up.
      if (panel.pixelBytes > 0) {
        frames.push({ cycles: Math.round(cycles), busy });
      }
      [cycles, busy] = [0, 0];
      log.push(...(job.log === null ? [] : drainLog(chip, job.log)));
      holdControls();
    }
  }
}

reset();
run();
const stack = chip.sram.subarray(job.stack[0] - RAM, job.stack[1] - RAM);
const backlight = job.pins.backlight === null ? null : chip.gpio[job.pins.backlight];
stdout.write(
  JSON.stringify({
    fault,
    frames,
    hertz: chip.clkSys,
    isLit: backlight === null || (backlight.outputEnable && backlight.outputValue),
    stackBytes: stack.length - stack.findIndex((byte) => byte !== PAINT),
    log: log.concat(job.log === null ? [] : drainLog(chip, job.log)),
    commands: panel.commands,
  }),
);
