//! `labgrade review`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{print_raw, tell};
use crate::error::{Result, bail};
use crate::privacy;
use crate::review::Server;
use crate::text::is_unprintable;

const EXAMPLES: &str = "\
Examples:
  labgrade review graded/lab3
  labgrade review graded/lab3 --as mei --hide-names
  labgrade review graded/lab3 --port 8123    on a server, for ssh -L 8123:127.0.0.1:8123";

/// Mark by hand, comment and make overrides, in a page on this machine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The output folder of `grade`
    dir: PathBuf,
    /// The port to listen on, at 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    marker: Marker,
    /// Start with the students' names hidden
    #[arg(long)]
    hide_names: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let marker = &args.marker.name()?;
    privacy::make_as_for(&args.dir);
    let server = Server::open(&args.dir, marker, args.port.unwrap_or(0))?;
    let query = if args.hide_names { "?hide-names" } else { "" };
    print_raw(format!("{}{query}\n", server.url()).as_bytes())?;
    tell(format_args!(
        "Open that address to mark as {marker}. Keep it to yourself: it lets anyone on this \
         machine in.\nEach change is saved at once. Ctrl-C stops."
    ));
    server.serve();
    Ok(ExitCode::SUCCESS)
}

#[derive(clap::Args)]
pub struct Marker {
    /// The name that your changes are saved under [default: your login name]
    #[arg(long = "as", value_name = "NAME")]
    marker: Option<String>,
}

impl Marker {
    pub fn name(&self) -> Result<String> {
        let login = ["USER", "LOGNAME"].map(|name| std::env::var(name).ok());
        let marker = self.marker.clone().or(login.into_iter().flatten().next());
        let marker = marker.as_deref().map_or("ta", str::trim);
        if marker.is_empty() || marker.contains(|c| c == ',' || is_unprintable(c)) {
            bail!("give --as a plain name, with no comma");
        }
        Ok(marker.to_owned())
    }
}
