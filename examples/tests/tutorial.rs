//! The tutorial quotes the pinball's files whole, so what it shows is what compiles.

use std::{fs, io};

#[test]
fn the_tutorial_quotes_every_file_of_the_pinball() -> io::Result<()> {
    let page = fs::read_to_string("../docs/tutorial.md")?;
    let mut files = 0;
    for entry in fs::read_dir("pinball")? {
        let path = entry?.path();
        let block = format!("```rust,pinball\n{}```\n", fs::read_to_string(&path)?);
        assert!(page.contains(&block), "docs/tutorial.md does not quote {} as it is", path.display());
        files += 1;
    }
    assert_eq!(page.matches("```rust,pinball").count(), files);
    Ok(())
}
