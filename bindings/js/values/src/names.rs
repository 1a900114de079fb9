//! Names in snake case and in camel case.

use std::cell::RefCell;
use std::collections::BTreeMap;

use wasm_bindgen::JsValue;

pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        camel.push(letters.next().map_or('_', |first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::with_capacity(name.len() + 2);
    for letter in name.chars() {
        if letter.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// A name as JavaScript spells it. It is kept, since making a string there costs more than the rest of a field.
pub fn key(name: &'static str) -> JsValue {
    thread_local!(static KEYS: RefCell<BTreeMap<&'static str, JsValue>> = const { RefCell::new(BTreeMap::new()) });
    KEYS.with_borrow_mut(|keys| keys.entry(name).or_insert_with(|| camel_case(name).into()).clone())
}
