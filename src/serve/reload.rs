//! Tells open tabs that the site has changed. It uses WebSockets, as a browser allows a host only
//! about six plain connections, which that many tabs with event streams would use up.

use std::sync::Mutex;

use tiny_http::{Header, ReadWrite, Request, Response};
use tungstenite::WebSocket;
use tungstenite::protocol::{Role, WebSocketConfig};

pub const SOCKET: &str = "/.relsite/reload";
pub const STYLES: &str = "/.relsite/error.css";
const SCRIPT: &str = "/.relsite/reload.js";
pub const FILES: [(&str, &str); 2] = [(SCRIPT, include_str!("reload.js")), (STYLES, include_str!("error.css"))];

/// The oldest are dropped beyond this, as a closed tab is otherwise noticed only at the next rebuild.
const MOST_TABS: usize = 128;

pub fn script_tag(generation: u128) -> String {
    format!("<script type=\"module\" src=\"{SCRIPT}?{generation}\"></script>")
}

#[derive(Default)]
pub struct Tabs(Mutex<Vec<WebSocket<Box<dyn ReadWrite + Send>>>>);

impl Tabs {
    /// A tab hears the current generation at once, in case it missed a rebuild while it loaded.
    pub fn add(&self, request: Request, generation: impl FnOnce() -> u128) {
        let accept = super::http::header(&request, "Sec-WebSocket-Key")
            .map(|key| tungstenite::handshake::derive_accept_key(key.as_bytes()));
        let Some(accept) = accept.and_then(|accept| Header::from_bytes("Sec-WebSocket-Accept", accept).ok()) else {
            request.respond(Response::empty(400)).ok();
            return;
        };
        let stream = request.upgrade("websocket", Response::empty(101).with_header(accept));
        let mut tab =
            WebSocket::from_raw_socket(stream, Role::Server, Some(WebSocketConfig::default().read_buffer_size(256)));
        let mut tabs = self.0.lock().expect("nothing panics under the lock");
        if tab.send(generation().to_string().into()).is_ok() {
            tabs.push(tab);
        }
        if tabs.len() > MOST_TABS {
            tabs.remove(0);
        }
    }

    pub fn announce(&self, generation: u128) {
        self.0
            .lock()
            .expect("nothing panics under the lock")
            .retain_mut(|tab| tab.send(generation.to_string().into()).is_ok());
    }
}
