// Reloads the page, at the same scroll position, when the server has a newer site than the one that it came from.

const own = new URL(import.meta.url);
const key = `relsite-scroll ${location.pathname}`;
const showsError = document.querySelector("#relsite-error") !== null;

// An error page may be too short to scroll, so the position waits for the next good page.
const saved = sessionStorage.getItem(key);
if (saved !== null) {
  scrollTo({ top: Number(saved), behavior: "instant" });
  if (!showsError) sessionStorage.removeItem(key);
}

addEventListener("load", () => setTimeout(() => (history.scrollRestoration = "auto")));

function connect() {
  const socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${own.host}/.relsite/reload`);
  socket.addEventListener("message", (event) => {
    if (event.data === own.search.slice(1)) return;
    if (showsError) history.scrollRestoration = "manual";
    else sessionStorage.setItem(key, String(scrollY));
    location.reload();
  });
  socket.addEventListener("close", () => setTimeout(connect, 1000));
}

connect();
