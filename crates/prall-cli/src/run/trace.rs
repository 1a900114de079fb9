//! `--trace`: CSV with one row per moving body per step.

use std::io::{self, Write};
use std::path::Path;

use prall::{Motion, Vector};
use prall_scene::{SceneDimension, Simulation};

use crate::json::Angular;
use crate::output::Output;
use crate::text::{Plain, is_active};

const HEADERS: [&str; 2] =
    ["time,body,x,y,vx,vy,rotation,spin", "time,body,x,y,z,vx,vy,vz,qx,qy,qz,qw,spin_x,spin_y,spin_z"];

pub fn create<D: SceneDimension>(path: &Path) -> io::Result<Output> {
    let mut output = Output::create(path)?;
    writeln!(output, "{}", HEADERS[D::AXES - 2])?;
    Ok(output)
}

pub fn write<D: SceneDimension>(
    output: &mut Output,
    simulation: &Simulation<D>,
    time: f64,
) -> io::Result<()> {
    for (id, body) in simulation.world.bodies().filter(|(_, body)| body.motion() != Motion::Fixed) {
        write_number(output, time)?;
        output.write_all(b",")?;
        write_name(output, simulation.name(id))?;
        let (position, velocity) = (
            super::reported_position(&simulation.world, body).to_3d().to_array(),
            body.velocity().to_3d().to_array(),
        );
        let (rotation, spin) = (Angular::rotation::<D>(body.rotation()), Angular::spin::<D>(body.spin()));
        let groups = [&position[..D::AXES], &velocity[..D::AXES], rotation.0.as_slice(), spin.0.as_slice()];
        for &number in groups.into_iter().flatten() {
            output.write_all(b",")?;
            write_number(output, number)?;
        }
        output.write_all(b"\n")?;
    }
    Ok(())
}

fn write_number(output: &mut Output, number: f64) -> io::Result<()> {
    Ok(serde_json::to_writer(output, &number)?)
}

/// An apostrophe keeps a spreadsheet from taking the name for a formula.
fn write_name(output: &mut Output, name: &str) -> io::Result<()> {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if guard.is_empty()
        && !name.contains(|character| matches!(character, ',' | ';' | '"') || is_active(character))
    {
        return output.write_all(name.as_bytes());
    }
    write!(output, "\"{guard}{}\"", Plain(&name.replace('"', "\"\"")))
}
