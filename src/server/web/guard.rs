//! What every request passes through: where it came from, who sent it, and how much they may send.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::listen::Peer;
use super::refusal::{Answer, Refusal};
use super::state::{Visit, Web};
use crate::report;
use crate::server::limits;
use crate::server::origin::{Origin, host_name};
use crate::server::person::Person;
use crate::server::store::TokenKind;
use crate::server::token::Token;

/// A handler may set one of these itself.
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; \
         frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    // With `no-referrer`, browsers would send our own forms with `Origin: null`.
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub(super) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).and_then(|value| std::str::from_utf8(value.as_bytes()).ok())
}

/// Around every route.
pub(super) async fn outermost(
    State(web): State<Arc<Web>>,
    request: Request,
    next: Next,
) -> Response {
    let path = request.uri().path();
    let wants_page = !path.starts_with("/api/")
        && header(request.headers(), "accept").is_some_and(|types| types.contains("text/html"));
    // A load balancer's probe names whatever host it likes.
    let public_url = web.app.access.public_url.as_ref();
    let checked =
        if path == "/healthz" { Ok(()) } else { check_source(request.headers(), public_url) };
    let mut response = match checked {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    let status = response.status();
    if status.is_client_error() || status.is_server_error() {
        let refusal = response.extensions_mut().remove().unwrap_or_else(|| match status {
            StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED => {
                Refusal::new(status, "there is no such page")
            }
            _ => Refusal::malformed("the request is not in the form that this route takes"),
        });
        response = refused(&web, refusal, wants_page);
    }
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn refused(web: &Web, refusal: Refusal, wants_page: bool) -> Response {
    let Refusal { status, error, retry_after, logged } = refusal;
    logged.into_iter().for_each(|line| web.app.events.warn(line));
    let document = report::error_document(&error);
    let page = || web.pages.render("refusal.html", json!({"error": document["error"]})).ok();
    let mut response = match wants_page.then(page).flatten() {
        Some(page) => (status, page).into_response(),
        None => (status, super::pages::json(&document)).into_response(),
    };
    if let Some(wait) = retry_after {
        response.headers_mut().insert(header::RETRY_AFTER, wait.as_secs().into());
    }
    if status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

/// Refuses what another site's page made a browser send.
pub(super) fn check_source(headers: &HeaderMap, public_url: Option<&Origin>) -> Answer<()> {
    let host = header(headers, "host").unwrap_or_default().to_lowercase();
    // Another site can point a name of its own at this machine. It cannot so use an address.
    let is_ours = |name: &str| {
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || public_url.is_some_and(|origin| origin.host == name)
            || name == "localhost"
            || name == host_name()
    };
    if !host.parse::<Authority>().is_ok_and(|host| is_ours(host.host())) {
        return Err(Refusal::forbidden("this server is not known by that host name")
            .fix("whoever runs it should give its address with --public-url"));
    }
    let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
    let origin = origin.to_str().ok().and_then(|text| text.parse::<Origin>().ok());
    let direct = format!("http://{host}").parse().ok();
    // Behind TLS, the same name without it is another site.
    let is_direct = |origin: &Origin| {
        direct.as_ref() == Some(origin)
            && public_url.is_none_or(|public| public.host != origin.host || !public.is_secure)
    };
    if origin.is_some_and(|origin| Some(&origin) == public_url || is_direct(&origin)) {
        return Ok(());
    }
    Err(Refusal::forbidden("the request came from another site")
        .fix("if this server is behind a proxy, give its address with --public-url"))
}

/// Around every route that needs a person.
pub(super) async fn signed_in(State(web): State<Arc<Web>>, request: Request, next: Next) -> Answer {
    let (mut parts, body) = request.into_parts();
    let person = match bearer(&parts.headers) {
        Some(token) => web.app.store.holder(&token, TokenKind::Link)?,
        None => {
            let person = browser_user(&web, &parts.headers, parts.extensions.get().copied())?;
            // A browser adds its cookie to any site's request, and says whose a form is in `Origin`.
            if person.is_some()
                && !parts.method.is_safe()
                && !parts.headers.contains_key(header::ORIGIN)
            {
                return Err(Refusal::forbidden("the request does not say which site it came from"));
            }
            person
        }
    };
    let person = person.ok_or_else(unknown)?;
    let throttled = web.requests.take(&person, Instant::now());
    throttled.map_err(|wait| Refusal::too_many("you are sending too many requests", wait))?;
    let open = web.open_requests.add(&person, limits::OPEN_REQUESTS).ok_or_else(|| {
        Refusal::too_many("you have too many requests and pages open", Duration::from_secs(4))
    })?;
    admit(&web, &person).await?;
    // Only now is the body read, so that a stranger cannot make us hold one.
    let body = read_body(&parts.headers, body, limits::BODY).await?;
    let (app, site) = (Arc::clone(&web.app), web.app.site());
    parts.extensions.insert(Visit { web, app, site, person, _open: Arc::new(open) });
    Ok(next.run(Request::from_parts(parts, body.into())).await)
}

/// Inside `signed_in`, around the teacher's routes.
pub(super) async fn teacher(
    Extension(visit): Extension<Visit>,
    request: Request,
    next: Next,
) -> Answer {
    if !visit.person.is_teacher() {
        return Err(Refusal::forbidden("this is for teachers"));
    }
    Ok(next.run(request).await)
}

pub(super) fn unknown() -> Refusal {
    Refusal::new(StatusCode::UNAUTHORIZED, "you are not signed in")
        .fix("open the latest link that your teacher sent you, or ask for a new one")
}

/// A token counts only while its holder is on the roster.
pub(super) async fn admit(web: &Web, person: &Person) -> Answer<()> {
    let is_admitted = || web.app.site().name_of(person).is_some();
    if !is_admitted() {
        // They may have been added a moment ago.
        web.app.refresh().await?;
    }
    if is_admitted() { Ok(()) } else { Err(unknown()) }
}

pub(super) async fn read_body(
    headers: &HeaderMap,
    body: Body,
    limit: crate::base::ByteSize,
) -> Answer<Bytes> {
    let too_large = || Refusal::too_large("the request", limit);
    let declared = header(headers, "content-length").and_then(|length| length.parse::<u64>().ok());
    if declared.is_some_and(|length| length > limit.0) {
        return Err(too_large());
    }
    match tokio::time::timeout(limits::BODY_TIME, to_bytes(body, limit.0 as usize)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) if declared.is_none() => Err(too_large()),
        _ => Err(Refusal::malformed("the request did not arrive whole").fix("send it again")),
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<Token> {
    let (scheme, token) = header(headers, "authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| Token::from_text(token))
}

pub(super) fn cookie(headers: &HeaderMap, name: &str) -> Option<Token> {
    let lines = headers.get_all(header::COOKIE).into_iter();
    let mut pairs = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    pairs.find_map(|pair| {
        let value = std::str::from_utf8(pair).ok()?.trim().strip_prefix(name)?.strip_prefix('=')?;
        Some(Token::from_text(value))
    })
}

/// The person whom the trusted proxy names, or else the one whose session the cookie holds.
fn browser_user(web: &Web, headers: &HeaderMap, peer: Option<Peer>) -> Answer<Option<Person>> {
    if let Some(proxy) = &web.app.access.proxy
        && peer.is_some_and(|Peer(address)| proxy.addresses.contains(&address))
        && let Some(name) = header(headers, proxy.header.as_str()).filter(|name| !name.is_empty())
    {
        // A second header would be the user's own, which the proxy failed to remove.
        if headers.get_all(&proxy.header).iter().count() > 1 {
            return Err(Refusal::forbidden("the request names more than one user"));
        }
        if proxy.teachers.iter().any(|teacher| teacher == name) {
            return Ok(Some(Person { id: name.to_owned(), ..Person::teacher() }));
        }
        let site = web.app.site();
        let person = match &site.roll {
            Some(roll) => roll.known_as(name).map(|member| Person::student(&member.id)),
            None => Some(Person { id: format!("proxy:{name}"), ..Person::practice() }),
        };
        let stranger =
            || Refusal::forbidden("you are not on this course's roster").fix("ask your teacher");
        return person.map(Some).ok_or_else(stranger);
    }
    let session = cookie(headers, &web.cookie);
    Ok(session.map(|token| web.app.store.holder(&token, TokenKind::Session)).transpose()?.flatten())
}
