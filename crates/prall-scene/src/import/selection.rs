//! Matching names against `only`, `except` and a level's rules.

use std::collections::HashMap;

use super::error::{Error, Result, quoted};
use super::options::{Options, Rule};

/// Whether a thing is named in `only` or `except`, by its own name or by that of something around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Choice {
    pub(super) named: bool,
    pub(super) excepted: bool,
    /// One bit for each rule that names it.
    rules: u128,
}

impl Choice {
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            named: self.named | other.named,
            excepted: self.excepted | other.excepted,
            rules: self.rules | other.rules,
        }
    }
}

/// Matches a file's names against the options, and remembers them for messages.
pub(super) struct Selection<'a> {
    options: &'a Options,
    choices: HashMap<String, Choice>,
    names: Vec<String>,
}

impl<'a> Selection<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        Self { options, choices: HashMap::new(), names: Vec::new() }
    }

    /// The choice for a thing called `name` inside `outer`. An empty name is none.
    pub(super) fn enter(&mut self, outer: Choice, name: &str) -> Choice {
        if name.is_empty() {
            return outer;
        }
        if let Some(&choice) = self.choices.get(name) {
            return outer.and(choice);
        }
        let choice = self.peek(name);
        self.choices.insert(name.to_owned(), choice);
        self.names.push(name.to_owned());
        outer.and(choice)
    }

    /// The choice for a name that the file may not use.
    pub(super) fn peek(&self, name: &str) -> Choice {
        let listed = |patterns: &[String]| patterns.iter().any(|pattern| matches(pattern, name));
        let Options { only, except, rules, .. } = self.options;
        let rules = rules.iter().rev().fold(0, |bits, rule| bits << 1 | u128::from(listed(&rule.names)));
        Choice { named: listed(only), excepted: listed(except), rules }
    }

    /// The rules that apply to a thing, in order, with their places in the list.
    pub(super) fn rules(&self, choice: Choice) -> impl Iterator<Item = (usize, &'a Rule)> + use<'a> {
        let applies =
            move |(index, rule): &(usize, &Rule)| rule.names.is_empty() || choice.rules >> index & 1 == 1;
        self.options.rules.iter().enumerate().filter(applies)
    }

    pub(super) fn keeps(&self, choice: Choice) -> bool {
        !choice.excepted && (choice.named || self.options.only.is_empty())
    }

    /// Refuses a pattern in `only` that matched nothing, warns of any other, and gives all names.
    pub(super) fn finish(self, warnings: &mut Vec<String>) -> Result<Vec<String>> {
        let unmatched = |pattern: &&String| !self.names.iter().any(|name| matches(pattern, name));
        if let Some(pattern) = self.options.only.iter().find(unmatched) {
            let cause = format!("{} in `only` matches nothing", quoted(pattern));
            return Err(Error::new(cause).fix(list(&self.names)));
        }
        let rules = self.options.rules.iter().map(|rule| ("a rule", &rule.names));
        for (place, patterns) in [("`except`", &self.options.except)].into_iter().chain(rules) {
            for pattern in patterns.iter().filter(unmatched) {
                warnings.push(format!(
                    "{} in {place} matches nothing; {}",
                    quoted(pattern),
                    list(&self.names)
                ));
            }
        }
        Ok(self.names)
    }
}

pub(super) fn list(names: &[String]) -> String {
    const SHOWN: usize = 60;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| quoted(name)).collect();
    match names.len() {
        0 => "nothing in the file has a name".to_owned(),
        1..=SHOWN => format!("the names in the file are {}", shown.join(", ")),
        count => format!("the names in the file are {} and {} more", shown.join(", "), count - SHOWN),
    }
}

/// `*` stands for any run of characters.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((prefix, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(prefix).and_then(|name| name.strip_suffix(suffix));
    inner.is_some_and(|inner| {
        middle.split('*').try_fold(inner, |left, piece| Some(left.split_once(piece)?.1)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_run() {
        for (pattern, name) in [("*", "a"), ("wall*", "wall"), ("*-col", "é-col"), ("a*b*c", "acbbc")] {
            assert!(matches(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [("wall", "Wall"), ("a*a", "a"), ("a*b*c", "acc"), ("*b*a*", "ab")] {
            assert!(!matches(pattern, name), "{pattern} {name}");
        }
    }
}
