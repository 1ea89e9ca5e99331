//! Answers one request as GitHub Pages would. Paths are only ever looked up among the site's routes.

use std::io::Cursor;
use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Method, Request, Response};

use super::{Event, Preview, Snapshot, reload};
use crate::diagnostic::{Diagnostic, Result};
use crate::site::Site;
use crate::text::push_escaped;

struct Answer {
    status: u16,
    /// A file name, for its content type.
    name: String,
    body: Vec<u8>,
    location: Option<String>,
}

impl Answer {
    fn new(status: u16, name: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, name: name.to_owned(), body: body.into(), location: None }
    }

    fn redirect(status: u16, location: String) -> Self {
        Self { location: Some(location), ..Self::new(status, "moved.txt", "") }
    }
}

pub fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
}

pub fn answer(request: Request, preview: &Preview) {
    let (path, query) = request.url().split_at(request.url().find('?').unwrap_or(request.url().len()));
    let answer = if !is_addressed_to_us(&request, preview) {
        Answer::new(403, "refused.txt", "This preview answers only to localhost. Use --host to change that.\n")
    } else if !matches!(request.method(), Method::Get | Method::Head) {
        Answer::new(405, "refused.txt", "Only GET and HEAD are served.\n")
    } else if preview.options.watch && path == reload::SOCKET {
        return preview.tabs.add(request, || preview.snapshot().generation);
    } else if let Some((name, text)) = reload::FILES.iter().find(|(name, _)| *name == path) {
        Answer::new(200, name, *text)
    } else {
        from_site(path, query, &preview.snapshot(), preview)
    };
    // The tab may be gone by now.
    request.respond(response(answer)).ok();
}

/// Any web page can point a name of its own at 127.0.0.1, and would then be allowed to read the preview.
fn is_addressed_to_us(request: &Request, preview: &Preview) -> bool {
    let Some(host) = header(request, "Host").filter(|_| preview.bound.ip().is_loopback()) else { return true };
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| !port.ends_with(']'))
        .map_or(host, |(name, _)| name)
        .to_ascii_lowercase();
    name == "localhost"
        || name.ends_with(".localhost")
        || name == preview.options.host
        || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

fn from_site(path: &str, query: &str, snapshot: &Snapshot, preview: &Preview) -> Answer {
    let found = snapshot.site.as_ref().map(|site| look_up(site, path, query, snapshot.mount()));
    if let Some(Err(fault)) = &found {
        (preview.report)(Event::Failed(fault));
    }
    let fault = found.as_ref().and_then(|found| found.as_ref().err()).or(snapshot.fault.as_ref()).cloned();
    let blank =
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>relsite: error</title><body></body></html>";
    let mut answer = found.and_then(Result::ok).unwrap_or_else(|| Answer::new(500, "error.html", blank));
    if answer.name.ends_with(".html") {
        let mut extra = fault.as_ref().map(overlay).unwrap_or_default();
        if preview.options.watch {
            extra.push_str(&reload::script_tag(snapshot.generation));
        }
        let at = memchr::memmem::rfind(&answer.body, b"</body>").unwrap_or(answer.body.len());
        answer.body.splice(at..at, extra.into_bytes());
    }
    answer
}

fn overlay(fault: &Diagnostic) -> String {
    let mut html =
        format!("<link rel=\"stylesheet\" href=\"{}\"><pre id=\"relsite-error\" role=\"alert\">", reload::STYLES);
    push_escaped(&mut html, &fault.to_string());
    html + "</pre>"
}

fn look_up(site: &Site, path: &str, query: &str, mount: &str) -> Result<Answer> {
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let own_mount = percent_decode_str(mount).decode_utf8_lossy();
    let not_found = || Ok(Answer::new(404, "404.html", site.file("404.html")?.unwrap_or_default()));
    let Some(inner) = decoded.strip_prefix(&*own_mount) else {
        return match &*decoded {
            "/" => Ok(Answer::redirect(302, format!("{mount}{query}"))),
            bare if bare == own_mount.trim_end_matches('/') => Ok(Answer::redirect(301, format!("{mount}{query}"))),
            _ => not_found(),
        };
    };
    let is_folder = inner.is_empty() || inner.ends_with('/');
    let names =
        if is_folder { vec![format!("{inner}index.html")] } else { vec![inner.to_owned(), format!("{inner}.html")] };
    for name in names {
        if let Some(body) = site.file(&name)? {
            return Ok(Answer::new(200, &name, body));
        }
    }
    if site.has_file(&format!("{inner}/index.html")) {
        Ok(Answer::redirect(301, format!("{path}/{query}")))
    } else {
        not_found()
    }
}

fn response(answer: Answer) -> Response<Cursor<Vec<u8>>> {
    let guess = mime_guess::from_path(&answer.name).first_raw().unwrap_or("application/octet-stream");
    let content_type = match guess {
        "text/xml" => "application/xml".to_owned(),
        text if text.starts_with("text/") || text == "application/json" => format!("{text}; charset=utf-8"),
        other => other.to_owned(),
    };
    let location = answer
        .location
        .map(|location| percent_encoding::utf8_percent_encode(&location, percent_encoding::CONTROLS).to_string());
    let headers =
        [("Content-Type", content_type.as_str()), ("Cache-Control", "no-cache"), ("X-Content-Type-Options", "nosniff")];
    let headers = headers.into_iter().chain(location.as_deref().map(|location| ("Location", location)));
    let plain = Response::from_data(answer.body).with_status_code(answer.status).with_chunked_threshold(usize::MAX);
    headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok()).fold(plain, Response::with_header)
}
