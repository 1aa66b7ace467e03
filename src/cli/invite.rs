//! `kibitzer invite`

use std::fmt::Write;

use super::serve::DataOption;
use super::{Context, Status};
use crate::base::{Error, Result, table, text};
use crate::server::{self, Invitation, Origin};
use crate::tasks::course::Course;

/// Make a sign-in link for the teacher and for each person on the roster
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kibitzer invite --csv > links.csv
  kibitzer invite ann teacher

Inviting someone again ends their old link, and signs them out everywhere.")]
pub(super) struct Args {
    /// Ids from the roster, or `teacher` [default: everyone]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    data: DataOption,
    /// Print CSV, for a mail merge
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// The address in the links [default: the one that `serve` last had]
    #[arg(long, value_name = "URL")]
    public_url: Option<Origin>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    let course =
        context.workspace()?.map(|found| Course::find(found.root())).transpose()?.flatten();
    let people =
        server::invite(&args.data.folder(context)?, course.as_ref(), &args.ids, args.public_url)?;
    let text = if args.csv { csv(&people)? } else { listed(&people) };
    context.announce(&serde_json::json!({"people": people}), &text)?;
    Ok(Status::Success)
}

fn listed(people: &[Invitation]) -> String {
    people.iter().fold(String::new(), |mut lines, Invitation { id, name, link, .. }| {
        let who =
            if id.eq_ignore_ascii_case(name) { name.clone() } else { format!("{name} ({id})") };
        let _ = writeln!(lines, "{}\n  {link}", text::visible(who));
        lines
    })
}

fn csv(people: &[Invitation]) -> Result<String> {
    // Without the mark, Excel and Word misread names that are not ASCII.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    writer.write_record(["id", "name", "email", "role", "link"]).map_err(Error::harness)?;
    for person in people {
        let email = person.email.as_deref().unwrap_or_default();
        let cells = [&person.id, &person.name, email, person.role_name(), &person.link];
        writer
            .write_record(cells.map(|cell| table::inert(cell).to_string()))
            .map_err(Error::harness)?;
    }
    String::from_utf8(writer.into_inner().map_err(Error::harness)?).map_err(Error::harness)
}
