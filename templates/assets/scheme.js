// The one blocking script: it sets the colour scheme before the first paint, so that nothing flashes.
document.documentElement.classList.add("js");
try {
  const scheme = localStorage.getItem("relsite-scheme");
  if (scheme) document.documentElement.dataset.scheme = scheme;
} catch {
  // Without storage, the system's scheme holds.
}
