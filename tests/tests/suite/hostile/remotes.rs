//! A Wii Remote's reports are damaged, dropped and delayed in the middle of a real conversation.

use halation_core::wiimote::{Aimer, Bar, Link, Remote};
use halation_tests::monkey::Dice;
use halation_tests::reference::wiimote::{Accessory, FakeRemote, Make};

use super::campaign::{Bench, campaigns};
use super::damage;

campaigns!(damaged_reports, 200);

const NOISY_STEPS: usize = 300;
/// Five seconds.
const QUIET_STEPS: usize = 500;

/// It also checks that the link comes back once the damage stops.
fn damaged_reports(dice: &mut Dice, bench: &Bench) -> Option<()> {
    let make = *dice.pick(&[Make::Genuine, Make::BesideLinux, Make::Clone]);
    let (mut fake, mut remote) = (FakeRemote::new(make), Remote::default());
    let mut aimer = Aimer::new(*dice.pick(&[Bar::Above, Bar::Below]));
    let (rarity, mut now) = (dice.count(30), dice.word());
    bench.note(format_args!(
        "{make:?}, with one report in {rarity} damaged"
    ));
    for step in 0..NOISY_STEPS + QUIET_STEPS {
        let mut strikes = |rarity| step < NOISY_STEPS && dice.one_in(rarity);
        let [stalls, plugs, is_noisy] = [100, 60, rarity].map(&mut strikes);
        now = now.wrapping_add(if stalls { dice.wild(32) as u32 } else { 10 });
        if plugs {
            let data = [(); 6].map(|()| dice.wild(8) as u8);
            let nunchuk = Accessory {
                data,
                ..Accessory::NUNCHUK
            };
            fake.plug((!dice.one_in(3)).then_some(nunchuk));
        }
        let packets: Vec<_> = std::iter::from_fn(|| remote.poll(now)).take(9).collect();
        assert!(packets.len() < 5, "it floods the remote");
        packets.iter().for_each(|packet| fake.receive(packet));
        for mut report in fake.reports() {
            for _ in 0..dice.count(8) * usize::from(is_noisy) {
                damage::file(dice, &mut report);
            }
            if let Some(sample) = remote.receive(&report, now) {
                aimer.update(&sample, now);
            }
        }
    }
    assert_eq!(remote.health().link, Link::Streaming);
    Some(())
}
