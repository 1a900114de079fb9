//! Puts the tables and the chart into the documentation.

use std::fs;
use std::path::{Path, PathBuf};

const BEGIN: &str = "<!-- begin results -->";
const END: &str = "<!-- end results -->";

/// A Markdown file with a marked place for the results.
pub struct Page(PathBuf);

impl Page {
    pub fn open(path: &Path) -> Result<Self, String> {
        let page = Self(path.into());
        page.surroundings().map(|_| page)
    }

    /// The chart gets the page's name, with `.svg`.
    pub fn update(&self, tables: &str, chart: &str) -> Result<(), String> {
        let write = |path: &Path, text: &str| {
            fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
        };
        let [before, after] = self.surroundings()?;
        let picture = self.0.with_extension("svg");
        let name = picture.file_name().unwrap_or_default().display();
        let link = format!("![Time of the fastest peer, as a multiple of prall's]({name})");
        write(&picture, chart)?;
        write(&self.0, &format!("{before}{BEGIN}\n\n{link}\n\n{tables}\n{END}{after}"))
    }

    fn surroundings(&self) -> Result<[String; 2], String> {
        let name = self.0.display();
        let text = fs::read_to_string(&self.0).map_err(|error| format!("cannot read {name}: {error}"))?;
        let split = text.split_once(BEGIN).and_then(|(before, rest)| Some([before, rest.split_once(END)?.1]));
        split
            .map(|parts| parts.map(String::from))
            .ok_or_else(|| format!("{name} lacks {BEGIN} and then {END}"))
    }
}
