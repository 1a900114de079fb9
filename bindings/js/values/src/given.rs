//! An argument as JavaScript gave it. Nothing is coerced: a value of the wrong type is refused.

use js_sys::{Array, Function, Number, Object};
use prall::{BodyId, Pose};
use prall_common::argument::{Argument, Entries, Invalid, require, take, unknown};
use prall_common::dimension::Dim;
use prall_common::numbers::{Numbers, describe};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::handle::handle_bits;
use crate::names::snake_case;

#[wasm_bindgen(raw_module = "../arrays.js")]
extern "C" {
    #[wasm_bindgen(js_name = numbersOf)]
    fn numbers_of(list: &JsValue) -> Option<Vec<f64>>;
    #[wasm_bindgen(js_name = numbersOfRows)]
    fn numbers_of_rows(rows: &JsValue, width: usize) -> Option<Vec<f64>>;
    fn abridged(value: &JsValue) -> String;
}

pub struct Given(pub JsValue);

impl Given {
    pub fn wrong(&self, name: &str, expected: &str) -> Thrown {
        Invalid::new(name, format!("must be {expected}, but is {}", abridged(&self.0))).into()
    }

    pub fn stated(&self) -> Option<&Self> {
        Some(self).filter(|value| !value.is_nothing())
    }

    pub fn number(&self, name: &str) -> Result<f64> {
        self.numbers(name)
    }

    pub fn number_or(&self, name: &str, default: f64) -> Result<f64> {
        self.stated().map_or(Ok(default), |value| value.number(name))
    }

    pub fn function(&self, name: &str) -> Result<&Function> {
        self.0.dyn_ref().ok_or_else(|| self.wrong(name, "a function"))
    }

    /// The fields of an object of options, which may be left out.
    pub fn options(&self, name: &str) -> Result<Entries<Self>> {
        self.stated().map_or(Ok(Vec::new()), |options| options.entries(name))
    }

    /// The numbers of a list of rows, or of a flat list as three.js keeps them.
    pub fn rows(&self, name: &str, width: usize) -> Result<Vec<f64>> {
        let flat = numbers_of(&self.0).filter(|numbers| numbers.len() % width == 0);
        let numbers = flat.or_else(|| numbers_of_rows(&self.0, width));
        numbers.ok_or_else(|| self.wrong(name, &format!("rows of {width} numbers")))
    }

    pub fn points<T: Numbers>(&self, name: &str) -> Result<Vec<T>> {
        Ok(self.rows(name, T::WIDTH)?.chunks(T::WIDTH).map(T::from_numbers).collect())
    }

    /// `{ position, rotation }`, or a bare position. Without a rotation it has `usual`.
    pub fn pose<D: Dim>(&self, name: &str, usual: D::Rotation) -> Result<Pose<D>> {
        if !self.0.is_object() || numbers_of(&self.0).is_some() {
            return Ok(Pose::new(self.numbers::<D::Vector>(name)?, usual));
        }
        let mut fields = self.entries(name)?;
        let position: D::Vector = require(&mut fields, "position")?.numbers("position")?;
        let rotation = take(&mut fields, "rotation").map_or(Ok(usual), |value| value.numbers("rotation"))?;
        Self::finish(&fields, "a pose")?;
        Ok(Pose::new(position, rotation))
    }

    /// Refuses the fields that are left when all known ones have been taken.
    pub fn finish(fields: &Entries<Self>, what: &str) -> Result<()> {
        fields.first().map_or(Ok(()), |(name, _)| Err(unknown(name, what).into()))
    }
}

impl Argument for Given {
    type Error = Thrown;

    fn is_nothing(&self) -> bool {
        self.0.is_undefined() || self.0.is_null()
    }

    fn flag(&self, name: &str) -> Result<bool> {
        self.0.as_bool().ok_or_else(|| self.wrong(name, "true or false"))
    }

    fn text(&self, name: &str) -> Result<String> {
        self.0.as_string().ok_or_else(|| self.wrong(name, "a string"))
    }

    fn word<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let word = snake_case(&self.text(name)?);
        choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|choice| crate::names::camel_case(choice.0)).collect();
            self.wrong(name, &format!("one of {}", words.join(", ")))
        })
    }

    fn numbers<T: Numbers>(&self, name: &str) -> Result<T> {
        let value = match T::WIDTH {
            1 => self.0.as_f64().map(|number| T::from_numbers(&[number])),
            _ => numbers_of(&self.0).filter(|row| row.len() == T::WIDTH).map(|row| T::from_numbers(&row)),
        };
        value.ok_or_else(|| self.wrong(name, &describe::<T>()))
    }

    fn array(&self, name: &str) -> Result<(Vec<usize>, Vec<f64>)> {
        if let Some(number) = self.0.as_f64() {
            return Ok((Vec::new(), vec![number]));
        }
        if let Some(row) = numbers_of(&self.0) {
            return Ok((vec![row.len()], row));
        }
        let rows = self.items(name)?;
        let width = rows.first().and_then(|row| numbers_of(&row.0)).map_or(0, |row| row.len());
        let numbers =
            numbers_of_rows(&self.0, width).ok_or_else(|| self.wrong(name, "rows of equal length"))?;
        Ok((vec![rows.len(), width], numbers))
    }

    /// A negative number has all the higher bits set, so that `~4` is every layer but one.
    fn bits(&self, name: &str) -> Result<u64> {
        let whole = self
            .0
            .as_f64()
            .filter(|number| number.fract() == 0.0 && number.abs() <= Number::MAX_SAFE_INTEGER);
        let big =
            || u64::try_from(self.0.clone()).or_else(|big| i64::try_from(big).map(i64::cast_unsigned)).ok();
        let bits = whole.map(|number| (number as i64).cast_unsigned()).or_else(big);
        bits.ok_or_else(|| self.wrong(name, "a whole number, or a bigint of 64 bits"))
    }

    fn handle(&self, name: &str) -> Result<u64> {
        self.0.as_f64().and_then(handle_bits).ok_or_else(|| self.wrong(name, "a handle"))
    }

    fn bodies(&self, name: &str) -> Result<Vec<BodyId>> {
        let numbers = self.0.as_f64().map(|number| vec![number]).or_else(|| numbers_of(&self.0));
        let bodies =
            |numbers: Vec<f64>| numbers.into_iter().map(|n| handle_bits(n).map(BodyId::from_bits)).collect();
        numbers.and_then(bodies).ok_or_else(|| self.wrong(name, "a handle or a list of them"))
    }

    fn items(&self, name: &str) -> Result<Vec<Self>> {
        let array = self.0.dyn_ref::<Array>().ok_or_else(|| self.wrong(name, "an array"))?;
        Ok(array.iter().map(Self).collect())
    }

    /// A field that is `undefined` counts as left out.
    fn entries(&self, name: &str) -> Result<Entries<Self>> {
        if !self.0.is_object() || Array::is_array(&self.0) {
            return Err(self.wrong(name, "an object"));
        }
        let mut entries = Vec::new();
        for key in Object::keys(self.0.unchecked_ref::<Object>()).iter() {
            let value = js_sys::Reflect::get(&self.0, &key)?;
            if !value.is_undefined() {
                entries.push((snake_case(&key.as_string().unwrap_or_default()), Self(value)));
            }
        }
        Ok(entries)
    }
}
