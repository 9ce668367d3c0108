// The chat on any site, from one tag: <script src="https://DESK/widget.js" defer></script>
// The chat runs in a frame of the desk's origin, so neither side can read the other's page.
(() => {
  const { src, dataset } = document.currentScript;
  const desk = new URL(src).origin;
  const label = dataset.label ?? "Support chat";
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  const host = element("attune-chat", { hidden: true });
  const styles = element("link", { rel: "stylesheet", href: `${desk}/static/css/widget.css` });
  const frame = element("iframe", { title: label, hidden: true, allow: "microphone" });
  const badge = element("span", { className: "unread" });
  const launcher = element("button", { type: "button" });
  let unread = Number(remembered("unread"));

  // Carries a value from one page of the site to the next, where storage is allowed.
  function remembered(name, value) {
    try {
      if (value) sessionStorage.setItem(`attune:${name}`, value);
      return sessionStorage.getItem(`attune:${name}`);
    } catch {
      return null;
    }
  }

  // Not before it is wanted: most visitors never open the chat.
  function load() {
    const given = new URLSearchParams({ widget: "", kept: remembered("chat") ?? "" });
    for (const name of ["customer", "accent"]) if (dataset[name]) given.set(name, dataset[name]);
    frame.src = `${desk}/#${given}`;
    launcher.after(frame);
  }

  function draw() {
    if (!frame.hidden) unread = 0;
    remembered("unread", String(unread));
    badge.textContent = unread || "";
    launcher.ariaExpanded = String(!frame.hidden);
    launcher.ariaLabel = unread ? `${label}, ${unread} unread` : label;
  }

  function show(open) {
    frame.hidden = !open;
    if (!frame.isConnected) load();
    else if (!open) frame.contentWindow.postMessage({ attune: "minimised" }, desk);
    remembered("widget", open ? "open" : "minimised");
    draw();
  }

  function enter() {
    if (frame.hidden) return;
    frame.focus();
    frame.contentWindow.postMessage({ attune: "opened" }, desk);
  }

  launcher.onclick = () => {
    if (frame.isConnected) {
      show(frame.hidden);
      enter();
    } else {
      show(true);
      frame.addEventListener("load", enter, { once: true });
    }
  };

  addEventListener("message", ({ origin, source, data }) => {
    if (origin !== desk || source !== frame.contentWindow) return;
    if (data.attune === "keep") remembered("chat", data.kept);
    if (data.attune === "message") unread += 1;
    if (data.attune === "minimised") {
      show(false);
      launcher.focus();
    }
    draw();
  });

  styles.onload = () => {
    host.hidden = false;
    const state = remembered("widget");
    // On a phone the open chat would cover the page that the visitor has just asked for.
    if (state) show(state === "open" && matchMedia("(width > 480px)").matches);
  };

  if (dataset.accent) host.style.setProperty("--accent", dataset.accent);
  host.dataset.side = dataset.side ?? "right";
  launcher.append(badge);
  host.attachShadow({ mode: "open" }).append(styles, launcher);
  draw();
  if (document.body) document.body.append(host);
  else addEventListener("DOMContentLoaded", () => document.body.append(host));
})();
