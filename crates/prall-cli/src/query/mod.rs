//! `prall query`: one answer per line of standard input.

mod answer;
mod oracle;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use prall::{D2, D3};
use prall_scene::internal::{Question, decode};
use prall_scene::limits;

use crate::arguments::Choices;
use crate::failure::{Failure, Result};
use crate::json;
use crate::output::Output;
use crate::source::{self, Source};
use crate::text::{self, Plain};
use oracle::Oracle;

pub fn serve(scene: Option<&Path>, choices: &Choices) -> Result {
    if scene.is_none() {
        source::refuse(choices)?;
    }
    let source = scene.map(|path| Source::open(path, choices)).transpose()?;
    let (mut flat, mut spatial) = (Oracle::<D2>::default(), Oracle::<D3>::default());
    match &source {
        Some(source) if source.scene.dimensions == 2 => flat = Oracle::about(source.build()?),
        Some(source) => spatial = Oracle::about(source.build()?),
        None => {}
    }
    for_each_line(|line, output| {
        let question = Question::parse(line)?;
        match source.as_ref().map_or_else(|| question.dimensions(), |source| source.scene.dimensions as usize)
        {
            2 => Ok(json::write_line(output, &flat.answer(&question)?)?),
            _ => Ok(json::write_line(output, &spatial.answer(&question)?)?),
        }
    })
}

/// A bad question gets its error as the answer, so that the lines stay in step and a conversation goes on.
fn for_each_line(mut answer: impl FnMut(&str, &mut Vec<u8>) -> Result) -> Result {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
    let mut output = Output::standard();
    let (mut line, mut reply, mut refused) = (Vec::new(), Vec::new(), 0_u64);
    for number in 1_u64.. {
        // Only before a wait for more input: at once in a conversation, and seldom in a batch.
        if !input.buffer().contains(&b'\n') {
            output.flush()?;
        }
        let place = format_args!("standard input, line {number}");
        line.clear();
        reply.clear();
        let read = input.by_ref().take(limits::SCENE_BYTES as u64 + 1).read_until(b'\n', &mut line);
        match read.map_err(|error| Failure::from(error).within(place))? {
            0 => break,
            1..=limits::SCENE_BYTES => {}
            _ => {
                return Err(Failure::new(format!("longer than the limit of {} bytes", limits::SCENE_BYTES))
                    .within(place));
            }
        }
        let outcome = match decode(&line).trim() {
            "" => continue,
            question => answer(question, &mut reply),
        };
        if let Err(failure) = outcome {
            refused += 1;
            text::tell(&format!("error: {place}: {}\n", Plain(failure.message())));
            json::write_line(&mut reply, &serde_json::json!({ "error": failure.message() }))?;
        }
        output.write_all(&reply)?;
    }
    output.flush()?;
    if refused > 0 {
        Err(Failure::new(format!("{} had no answer", text::count(refused, "question"))))
    } else {
        Ok(())
    }
}
