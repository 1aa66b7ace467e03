//! Handing in a program, trying one out, and following what becomes of it.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::Bytes;
use axum::extract::{Path, Query};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::pages::json;
use super::refusal::{Answer, Refusal};
use super::state::Visit;
use super::upload::{Program, Upload};
use super::view::Opened;
use crate::base::{Error, text};
use crate::judge::Tried;
use crate::server::app::Stage;
use crate::server::jobs::fair::Priority;
use crate::server::jobs::message::Outcome;
use crate::server::judging;
use crate::server::limits::{self, Counted};
use crate::server::offered::Offered;
use crate::server::store::{Arrival, Submission};
use crate::server::sync::blocking;
use crate::tasks::course::Assignment;

const LONGEST_WAIT: Duration = Duration::from_secs(55);
const LONGEST_KEY: usize = 200;

pub(super) async fn submit(
    Extension(visit): Extension<Visit>,
    headers: HeaderMap,
    body: Bytes,
) -> Answer {
    // The whole body is here by now. A request that is begun early and ended late is late.
    let arrived = Timestamp::now();
    let idempotency_key = idempotency_key(&headers)?;
    let upload = Upload::parse(&body)?;
    let (assignment, offered) = target(&visit, &upload)?;
    let problem = upload.problem.clone();
    let (Program { source, language, repairs }, _) = read_program(&visit, upload, offered).await?;
    let (person, name) = (visit.person.clone(), assignment.name.clone());
    let arrival = Arc::new(Arrival {
        person,
        assignment: name,
        problem,
        arrived,
        language,
        program: source,
        idempotency_key,
    });

    // A retry gets the same answer, even if the assignment has closed since.
    let key = arrival.idempotency_key.as_deref();
    let earlier = key.map(|key| visit.app.store.with_key(&visit.person, key)).transpose()?;
    let submission = match earlier.flatten() {
        Some(earlier) => earlier.submission,
        None => {
            require_open(&visit, assignment, arrived)?;
            record(&visit, Arc::clone(&arrival)).await?
        }
    };
    let is_same =
        (&submission.assignment, &submission.problem) == (&arrival.assignment, &arrival.problem);
    if key.is_some()
        && !(is_same && visit.app.store.program(&submission)?.digest() == arrival.program.digest())
    {
        return Err(Refusal::malformed("this Idempotency-Key was used for another submission")
            .fix("use a new key for each new submission"));
    }
    let location = [(header::LOCATION, format!("/api/submissions/{}", submission.id))];
    let body = json(&json!({"id": submission.id, "repairs": repairs}))?;
    Ok((StatusCode::CREATED, location, body).into_response())
}

fn idempotency_key(headers: &HeaderMap) -> Answer<Option<String>> {
    let Some(key) = headers.get("idempotency-key") else { return Ok(None) };
    let key = key.to_str().ok().filter(|key| (1..=LONGEST_KEY).contains(&key.len()));
    let malformed =
        || Refusal::malformed(format!("an Idempotency-Key is 1 to {LONGEST_KEY} ASCII characters"));
    key.map(|key| Some(key.to_owned())).ok_or_else(malformed)
}

fn target<'a>(visit: &'a Visit, upload: &Upload) -> Answer<(&'a Assignment, &'a Arc<Offered>)> {
    let site = &visit.site;
    let assignment = match (&upload.assignment, &site.assignments[..]) {
        (_, [practice]) if !site.has_course => &practice.name,
        (Some(name), _) => name,
        (None, _) => return Err(Refusal::malformed("the request names no `assignment`")),
    };
    let found = site.problem_for(&visit.person, assignment, &upload.problem);
    found.ok_or_else(|| {
        let names = |one: &'a Assignment| {
            let prefix = if site.has_course { format!("{}/", one.name) } else { String::new() };
            one.problems.iter().map(move |(problem, _)| format!("{prefix}{problem}"))
        };
        let known = text::listed(site.assignments_for(&visit.person).flat_map(names));
        let refusal = Refusal::missing("assignment or problem");
        if known.is_empty() { refusal } else { refusal.fix(format!("name one of {known}")) }
    })
}

/// Gives the program, and the input that came with it.
async fn read_program(
    visit: &Visit,
    upload: Upload,
    offered: &Arc<Offered>,
) -> Answer<(Program, String)> {
    // Unzipping is work too, so a program that is refused counts as well.
    let throttled = visit.web.programs.take(&visit.person, Instant::now());
    throttled.map_err(|wait| Refusal::too_many("you are sending programs too quickly", wait))?;
    let (app, offered) = (Arc::clone(&visit.app), Arc::clone(offered));
    let read = move || {
        let engine = &app.engine;
        let program = upload
            .program(&offered.form, &|source| engine.language_of(source).map(str::to_owned))?;
        // With a queue, a worker that has the language may yet join.
        let language = engine.languages().iter().find(|language| language.id == program.language);
        if let Some(language) =
            language.filter(|one| app.is_local && engine.installed(one).is_err())
        {
            return Err(Refusal::malformed(format!("this server has no {}", language.name))
                .fix("use another language, or ask your teacher to install it"));
        }
        Ok((program, upload.input))
    };
    blocking(move || Ok(read())).await?
}

fn require_open(visit: &Visit, assignment: &Assignment, at: Timestamp) -> Answer<()> {
    if visit.person.is_teacher() || visit.app.schedule(assignment)?.accepts(&visit.person.id, at) {
        return Ok(());
    }
    Err(Refusal::forbidden(format!("{} has closed", assignment.title))
        .fix("ask your teacher for an extension"))
}

/// Takes one of the places that a person has in the queue.
fn take_place(visit: &Visit) -> Answer<Counted> {
    let (unfinished, wait) = (&visit.app.unfinished, Duration::from_secs(9));
    if unfinished.total() >= limits::ALL_UNFINISHED {
        return Err(Refusal::too_many("the queue is full", wait));
    }
    unfinished.add(&visit.person, limits::UNFINISHED).ok_or_else(|| {
        Refusal::too_many(
            format!("{} of your programs are waiting already", limits::UNFINISHED),
            wait,
        )
    })
}

async fn record(visit: &Visit, arrival: Arc<Arrival>) -> Answer<Submission> {
    if visit.app.is_short_of_space() {
        return Err(Refusal::unavailable("the server's disk is full, so this was not recorded"));
    }
    let (place, app) = (take_place(visit)?, Arc::clone(&visit.app));
    // A task of its own, so that a client that hangs up cannot leave it recorded and not queued.
    let recording = tokio::spawn(async move {
        let (submission, is_new) = app.write(move |store| store.add(&arrival)).await?;
        if is_new {
            judging::enqueue(&app, submission.clone(), Priority::Verdict, Some(place));
        }
        Ok(submission)
    });
    recording.await.map_err(Error::harness)?
}

pub(super) async fn run(Extension(visit): Extension<Visit>, body: Bytes) -> Answer {
    let upload = Upload::parse(&body)?;
    let (_, offered) = target(&visit, &upload)?;
    let (Program { source, language, .. }, input) = read_program(&visit, upload, offered).await?;
    let _place = take_place(&visit)?;
    let outcome = judging::try_out(
        &visit.app,
        &visit.person,
        Arc::clone(offered),
        (source, language.clone()),
        input,
    );
    // A worker that has just started may not have spoken yet.
    let patience =
        if visit.app.dispatcher.can_run(&language) { LONGEST_WAIT } else { LONGEST_WAIT / 5 };
    match timeout(patience, outcome).await {
        Ok(Ok(Outcome::Tried(tried))) => {
            let Tried { failure, compile_log, stdout, stderr } = *tried;
            let failure =
                failure.map(|(verdict, message)| json!({"verdict": verdict, "message": message}));
            json(
                &json!({"failure": failure, "compile_log": compile_log, "stdout": stdout, "stderr": stderr}),
            )
        }
        Ok(Ok(Outcome::Failed { reason })) => Err(Error::harness(reason).into()),
        _ => Err(Refusal::unavailable("no worker was free to run it")),
    }
}

#[derive(Deserialize)]
pub(super) struct Waiting {
    /// For how many seconds the answer may be held back, until there is a result.
    #[serde(default)]
    wait: u32,
}

pub(super) async fn submission(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
    Query(Waiting { wait }): Query<Waiting>,
) -> Answer {
    let mut opened = Opened::new(&visit, &id)?;
    if wait > 0 && !opened.is_judged() {
        if let Some(mut progress) = visit.app.follow(opened.submission.number) {
            let judged = progress.wait_for(|progress| progress.stage == Stage::Explaining);
            let _ = timeout(LONGEST_WAIT.min(Duration::from_secs(wait.into())), judged).await;
        }
        opened = Opened::new(&visit, &id)?;
    }
    json(&opened.document(&visit)?)
}

/// Server-sent events: `progress` at each change, and `finished` when there will be no more.
pub(super) async fn events(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Answer {
    let mut following = visit.app.follow(Opened::new(&visit, &id)?.submission.number);
    following.iter_mut().for_each(tokio::sync::watch::Receiver::mark_changed);
    // The visit goes along, so that the stream counts among its person's open requests.
    let changes = stream::unfold((following, visit), async |(mut following, visit)| {
        let progress = following.as_mut()?;
        progress.changed().await.ok()?;
        let event = Event::default().event("progress").json_data(&*progress.borrow_and_update());
        Some((event.ok()?, (following, visit)))
    });
    let finished = stream::iter([Event::default().event("finished").data("{}")]);
    Ok(event_stream(changes.chain(finished)))
}

pub(super) fn event_stream(
    events: impl futures_util::Stream<Item = Event> + Send + 'static,
) -> axum::response::Response {
    let events = Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default());
    // Without this, nginx holds events back until its buffer is full.
    ([("x-accel-buffering", "no")], events).into_response()
}
