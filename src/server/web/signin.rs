//! Turning a link into a session, and ending one.
//!
//! The link's token is in its fragment, which the page's script takes out of the address bar and
//! posts here. A mail scanner that fetches the link learns nothing and uses nothing up.

use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect};
use serde_json::json;

use super::guard;
use super::refusal::{Answer, Refusal};
use super::state::{Visit, Web};
use crate::server::person::{Person, Role};
use crate::server::store::{SESSION_LIFE, TokenKind};
use crate::server::token::random_hex;

pub(super) async fn page(State(web): State<Arc<Web>>) -> Answer {
    Ok(web.pages.render("signin.html", json!({}))?.into_response())
}

pub(super) async fn sign_in(State(web): State<Arc<Web>>, headers: HeaderMap) -> Answer {
    let store = &web.app.store;
    let link = guard::bearer(&headers).ok_or_else(guard::unknown)?;
    let mut person = store.holder(&link, TokenKind::Link)?.ok_or_else(|| {
        let cause = "this link does not work; it may be cut short, or a newer one has replaced it";
        Refusal { error: crate::base::Error::usage(cause), ..guard::unknown() }
            .fix("ask your teacher for a new one")
    })?;
    let throttled = web.sign_ins.take(&person, Instant::now());
    throttled.map_err(|wait| Refusal::too_many("this link is being used too often", wait))?;
    guard::admit(&web, &person).await?;
    if person.role == Role::Guest {
        // A guest who opens the link again keeps their earlier attempts.
        let session = guard::cookie(&headers, &web.cookie);
        let known = session.map(|token| store.holder(&token, TokenKind::Session)).transpose()?;
        let new = Person { id: random_hex(16)?, ..person };
        person = known.flatten().filter(|known| known.role == Role::Guest).unwrap_or(new);
    }
    let session = web.app.write(move |store| store.issue(&person, TokenKind::Session)).await?;
    let cookie = cookie(&web, session.reveal(), SESSION_LIFE.as_secs());
    Ok((StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie)]).into_response())
}

pub(super) async fn sign_out(Extension(visit): Extension<Visit>, headers: HeaderMap) -> Answer {
    if let Some(session) = guard::cookie(&headers, &visit.web.cookie) {
        visit.app.write(move |store| store.revoke(&session)).await?;
    }
    Ok(([(header::SET_COOKIE, cookie(&visit.web, "", 0))], Redirect::to("/signin")).into_response())
}

fn cookie(web: &Web, value: &str, seconds: i64) -> String {
    let is_secure = web.app.access.public_url.as_ref().is_some_and(|origin| origin.is_secure);
    let secure = if is_secure { "; Secure" } else { "" };
    format!("{}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}", web.cookie)
}
