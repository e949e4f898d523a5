//! Numbers, vectors and colours that check themselves as they are read, so that the parser's
//! errors carry the line and the accepted range.

use std::fmt;
use std::marker::PhantomData;

use glam::{DVec3, Vec3};
use serde::de::{self, Deserialize, Deserializer, Visitor, value::SeqAccessDeserializer};

/// The farthest from the origin that anything may be put.
pub const REACH: i32 = 8000;

/// A number from `MIN / PER` to `MAX`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number<const MIN: i32, const MAX: i32, const PER: i32 = 1>(pub f64);

/// A number from 0.001 to `MAX`.
pub type Positive<const MAX: i32> = Number<1, MAX, 1000>;
pub type Fraction = Number<0, 1>;
pub type Coordinate = Number<{ -REACH }, REACH>;
pub type Length = Positive<REACH>;
pub type Seed = Count<0, 1_000_000>;
pub type Seconds = Number<1, 86_400, 10>;
pub type Strength = Number<0, 64>;
/// A place on the screen, where the picture goes from -1 to 1.
pub type Screen = Number<-4, 4>;

impl<const MIN: i32, const MAX: i32, const PER: i32> Number<MIN, MAX, PER> {
    pub fn new<E: de::Error>(number: f64) -> Result<Self, E> {
        let least = f64::from(MIN) / f64::from(PER);
        if (least..=f64::from(MAX)).contains(&number) {
            return Ok(Self(number));
        }
        Err(E::custom(format!(
            "{number} is out of range: it must be from {least} to {MAX}"
        )))
    }
}

impl<'de, const MIN: i32, const MAX: i32, const PER: i32> Deserialize<'de>
    for Number<MIN, MAX, PER>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(deserializer, "a number", |loose| match loose {
            Loose::Number(number) => Some(Self::new(number)),
            _ => None,
        })
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug)]
pub struct Count<const MIN: i32, const MAX: i32>(pub u32);

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for Count<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(deserializer, "a whole number", |loose| match loose {
            Loose::Number(number) if number.fract() == 0.0 => {
                Some(Number::<MIN, MAX>::new(number).map(|it| Self(it.0 as u32)))
            }
            _ => None,
        })
    }
}

/// `N` lengths, or one for all.
#[derive(Clone, Copy, Debug)]
pub struct Size<const N: usize>(pub [f64; N]);

impl<'de, const N: usize> Deserialize<'de> for Size<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = match N {
            2 => "a length, or two as in [4, 3]",
            _ => "a length, or three as in [4, 1, 3]",
        };
        read(deserializer, expected, |loose| {
            let lengths = loose.each()?;
            let checked = lengths
                .into_iter()
                .try_for_each(|it| Length::new(it).map(drop));
            Some(checked.map(|()| Self(lengths)))
        })
    }
}

/// Degrees about x, y and z, or one number for y alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rotation(pub DVec3);

impl<'de> Deserialize<'de> for Rotation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = "degrees about y, or about x, y and z as in [90, 0, 0]";
        read(deserializer, expected, |loose| {
            let degrees = match loose {
                Loose::Number(number) => [0.0, number, 0.0],
                _ => loose.list()?,
            };
            let checked = degrees
                .into_iter()
                .try_for_each(|it| Number::<-360, 360>::new(it).map(drop));
            Some(checked.map(|()| Self(degrees.into())))
        })
    }
}

/// Two numbers.
#[derive(Clone, Copy, Debug)]
pub struct Pair<T>(pub [T; 2]);

impl<'de, const MIN: i32, const MAX: i32, const PER: i32> Deserialize<'de>
    for Pair<Number<MIN, MAX, PER>>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(deserializer, "two numbers, as in [1, 0.5]", |loose| {
            let [x, y] = loose.list()?.map(Number::new);
            Some(x.and_then(|x| Ok(Self([x, y?]))))
        })
    }
}

/// A list of exactly two things, such as a time and a value.
#[derive(Clone, Copy, Debug)]
pub struct Both<A, B>(pub A, pub B);

impl<'de, A: Deserialize<'de>, B: Deserialize<'de>> Deserialize<'de> for Both<A, B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Two(PhantomData))
    }
}

struct Two<A, B>(PhantomData<(A, B)>);

impl<'de, A: Deserialize<'de>, B: Deserialize<'de>> Visitor<'de> for Two<A, B> {
    type Value = Both<A, B>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a pair: [seconds, value] in `keys`, or [height, colour] in `gradient`")
    }

    fn visit_seq<S: de::SeqAccess<'de>>(self, mut list: S) -> Result<Both<A, B>, S::Error> {
        let length = list.size_hint().unwrap_or_default();
        match (list.next_element()?, list.next_element()?, length) {
            (Some(first), Some(second), 2) => Ok(Both(first, second)),
            _ => Err(de::Error::invalid_length(length, &self)),
        }
    }
}

/// `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vector(pub DVec3);

impl Vector {
    fn new<E: de::Error>(numbers: [f64; 3]) -> Result<Self, E> {
        numbers
            .into_iter()
            .try_for_each(|it| Coordinate::new(it).map(drop))?;
        Ok(Self(numbers.into()))
    }
}

impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(deserializer, "three numbers, as in [0, 1.5, -2]", |loose| {
            loose.list().map(Self::new)
        })
    }
}

/// A [`Vector`], or one number for all three.
#[derive(Clone, Copy, Debug)]
pub struct Amount(pub DVec3);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(
            deserializer,
            "a number, or three as in [2, 1, 1]",
            |loose| Some(Vector::new(loose.each()?).map(|vector| Self(vector.0))),
        )
    }
}

/// A unit vector, from `"x"`, `"y"`, `"z"` or any [`Vector`] but zero.
#[derive(Clone, Copy, Debug)]
pub struct Axis(pub DVec3);

impl<'de> Deserialize<'de> for Axis {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(
            deserializer,
            r#""x", "y", "z", or three numbers that are not all 0"#,
            |loose| {
                let vector = match loose {
                    Loose::Text(name) => {
                        DVec3::AXES[["x", "y", "z"].iter().position(|it| *it == name)?]
                    }
                    _ => loose.list()?.into(),
                };
                vector.try_normalize().map(Self).map(Ok)
            },
        )
    }
}

/// A display-referred colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rgb(pub Vec3);

impl<'de> Deserialize<'de> for Rgb {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(
            deserializer,
            r##"a colour, as in "#ff8000", [1, 0.5, 0] or 0.5"##,
            |loose| {
                let channels = match loose {
                    Loose::Text(text) => hexadecimal(&text)?,
                    _ => loose.each()?,
                };
                let checked = channels
                    .into_iter()
                    .try_for_each(|it| Strength::new(it).map(drop));
                Some(checked.map(|()| Self(DVec3::from(channels).as_vec3())))
            },
        )
    }
}

fn hexadecimal(text: &str) -> Option<[f64; 3]> {
    let is_colour =
        |digits: &&str| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
    let digits = text.strip_prefix('#').filter(is_colour)?;
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(rgb.map(|byte| f64::from(byte) / 255.0))
}

/// Any of the forms that these values are written in.
enum Loose {
    Number(f64),
    List(Vec<f64>),
    Text(String),
}

impl Loose {
    fn list<const N: usize>(self) -> Option<[f64; N]> {
        match self {
            Self::List(numbers) => numbers.try_into().ok(),
            _ => None,
        }
    }

    /// A list, or one number for each of its places.
    fn each<const N: usize>(self) -> Option<[f64; N]> {
        match self {
            Self::Number(number) => Some([number; N]),
            _ => self.list(),
        }
    }
}

/// `convert` gives `None` for the wrong form, and an error for the wrong value.
fn read<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    expected: &'static str,
    convert: impl FnOnce(Loose) -> Option<Result<T, D::Error>>,
) -> Result<T, D::Error> {
    let loose = deserializer.deserialize_any(Expecting(expected))?;
    convert(loose).unwrap_or_else(|| Err(de::Error::custom(format!("expected {expected}"))))
}

struct Expecting(&'static str);

impl<'de> Visitor<'de> for Expecting {
    type Value = Loose;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Loose, E> {
        Ok(Loose::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Loose, E> {
        Ok(Loose::Number(number as f64))
    }

    fn visit_str<E>(self, text: &str) -> Result<Loose, E> {
        Ok(Loose::Text(text.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Loose, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Loose::List)
    }
}
