// What is wired to the emulated chip: a panel that only listens, a Nunchuk, and a debug probe.

/** @typedef {import("rp2040js").RP2040} Chip */
/** @typedef {{sck: number, mosi: number, dc: number, cs: number | null, sda: number | null}} Pins */

const SPI_FUNCTION = 1;
const I2C_FUNCTION = 3;
const WRITE_MEMORY = 0x2c;
const NUNCHUK_ADDRESS = 0x52;
const I2C_BITS_PER_BYTE = 9;

/** Keeps each command that the panel is sent, with the bytes that follow it. */
export class Panel {
  /** @type {{command: number, data: number[]}[]} */
  commands = [];
  pixelBytes = 0;

  /**
   * @param {Chip} chip
   * @param {Pins} pins
   */
  constructor(chip, pins) {
    const spi = chip.spi[(pins.sck >> 3) & 1];
    let byte = 0;
    // The pins are read as a byte ends, so moving one too early spoils it, as on a real panel.
    const sent = chip.clock.createAlarm(() => {
      const isWired = [pins.sck, pins.mosi].every(
        (pin) => chip.gpio[pin].functionSelect === SPI_FUNCTION,
      );
      if (isWired && (pins.cs === null || !chip.gpio[pins.cs].outputValue)) {
        this.receive(byte, chip.gpio[pins.dc].outputValue);
      }
      spi.completeTransmit(0);
    });
    spi.onTransmit = (value) => {
      byte = value;
      sent.schedule((spi.dataBits * 1e9) / spi.clockFrequency);
    };
  }

  /**
   * @param {number} byte
   * @param {boolean} isData
   */
  receive(byte, isData) {
    const last = this.commands.at(-1);
    if (!isData) {
      this.commands.push({ command: byte, data: [] });
    } else if (last) {
      last.data.push(byte);
      this.pixelBytes += Number(last.command === WRITE_MEMORY);
    }
  }
}

/** It answers only while it has a report, and gives nothing but FF until it has been set up. */
export class Nunchuk {
  /** @type {number[] | null} */
  report = null;
  registers = new Uint8Array(256).fill(0xff);
  pointer = 0;

  /**
   * @param {Chip} chip
   * @param {number} sda
   */
  constructor(chip, sda) {
    this.registers.set([0, 0, 0xa4, 0x20], 0xfa);
    const bus = chip.i2c[(sda >> 1) & 1];
    let isFirstByte = true;
    /** @param {() => void} finish */
    const afterByte = (finish) => {
      const cycles = I2C_BITS_PER_BYTE * (bus.sclLowPeriod + bus.sclHighPeriod);
      chip.clock.createAlarm(finish).schedule((cycles * 1e9) / chip.clkSys);
    };
    bus.onConnect = (address) => {
      isFirstByte = true;
      const isThere = this.report !== null && chip.gpio[sda].functionSelect === I2C_FUNCTION;
      afterByte(() => bus.completeConnect(isThere && address === NUNCHUK_ADDRESS));
    };
    bus.onWriteByte = (byte) => {
      if (isFirstByte) {
        this.pointer = byte;
      } else {
        this.registers[this.pointer] = byte;
      }
      isFirstByte = false;
      afterByte(() => bus.completeWrite(true));
    };
    bus.onReadByte = () => afterByte(() => bus.completeRead(this.read()));
  }

  /** @returns {number} */
  read() {
    const isSetUp = this.registers[0xf0] === 0x55 && this.registers[0xfb] === 0;
    this.registers.set(this.report ?? []);
    this.registers.set([0, 0], 0xfe);
    return isSetUp ? this.registers[this.pointer++ & 0xff] : 0xff;
  }
}

/**
 * Takes what has been logged from the first ring of an RTT control block.
 * @param {Chip} chip
 * @param {number} block
 * @returns {number[]}
 */
export function drainLog(chip, block) {
  const [ring, size, written, read] = [28, 32, 36, 40].map((at) => chip.readUint32(block + at));
  const bytes = [];
  for (let at = read; at !== written; at = (at + 1) % size) {
    bytes.push(chip.readUint8(ring + at));
  }
  chip.writeUint32(block + 40, written);
  return bytes;
}
