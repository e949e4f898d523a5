//! Values that may have keyframes: `2.5`, or `{ keys = [[0, 2.5], [4, 9]] }`.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};

use super::values::{Both, Number};

const MAX_KEYS: usize = 1024;

/// A `T`, or keyframes of it.
#[derive(Clone, Debug)]
pub struct Keyed<T> {
    /// Ticks, which rise, and values. There is at least one.
    pub keys: Vec<(u32, T)>,
    pub ease: Ease,
    pub repeat: Repeat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ease {
    /// A curve through the keys that never overshoots them.
    #[default]
    Smooth,
    Linear,
    Step,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Repeat {
    #[default]
    Loop,
    /// There and back.
    Swing,
    Once,
}

impl<T> Keyed<T> {
    pub fn constant(value: T) -> Self {
        Self {
            keys: vec![(0, value)],
            ease: Ease::default(),
            repeat: Repeat::default(),
        }
    }

    /// The value at tick 0.
    pub fn first(&self) -> &T {
        &self.keys[0].1
    }

    /// The same keyframes of something that follows from each value.
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Keyed<U> {
        Keyed {
            keys: self
                .keys
                .iter()
                .map(|(tick, it)| (*tick, convert(it)))
                .collect(),
            ease: self.ease,
            repeat: self.repeat,
        }
    }
}

/// Keyframes as they are written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keys<T> {
    pub keys: Vec<Both<Number<0, 86_400>, T>>,
    pub ease: Option<Ease>,
    pub repeat: Option<Repeat>,
}

impl<T> TryFrom<Keys<T>> for Keyed<T> {
    type Error = String;

    fn try_from(Keys { keys, ease, repeat }: Keys<T>) -> Result<Self, String> {
        let ticks = |seconds: f64| (seconds * 60.0).round() as u32;
        let keys: Vec<_> = keys
            .into_iter()
            .map(|Both(at, it)| (ticks(at.0), it))
            .collect();
        if !(1..=MAX_KEYS).contains(&keys.len()) {
            return Err(format!(
                "`keys` has from 1 to {MAX_KEYS} pairs of seconds and a value"
            ));
        }
        if !keys.is_sorted_by(|a, b| a.0 < b.0) {
            return Err("the seconds of `keys` must rise by at least 1/60 each time".into());
        }
        Ok(Self {
            keys,
            ease: ease.unwrap_or_default(),
            repeat: repeat.unwrap_or_default(),
        })
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Keyed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Either(PhantomData))
    }
}

struct Either<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
    type Value = Keyed<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value, or keyframes as in { keys = [[0, 1], [2.5, 3]] }")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Keyed<T>, E> {
        T::deserialize(number.into_deserializer()).map(Keyed::constant)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Keyed<T>, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Keyed<T>, E> {
        T::deserialize(text.into_deserializer()).map(Keyed::constant)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Keyed<T>, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(list)).map(Keyed::constant)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Keyed<T>, A::Error> {
        let keys = Keys::deserialize(MapAccessDeserializer::new(table))?;
        keys.try_into().map_err(de::Error::custom)
    }
}
