// Shows the page that the kernel renders, and sends back what the user does. It holds no state of its own.

const ERRORS_ONLY = 1; // Vega warns of every chart that has no rows yet

function render({ model, el }) {
  const root = document.createElement("div");
  root.className = "nerlab nerlab-live tex2jax_ignore mathjax_ignore";
  root.tabIndex = -1; // a click anywhere keeps the keys from JupyterLab
  el.append(root);
  // Once it is on the page, the style sheet hides the static summary that follows it.
  new ResizeObserver(() => el.closest(".jp-OutputArea-child")?.classList.add("nerlab-output")).observe(root);

  // One message is out at a time; what happens meanwhile goes together in the next, so typing never queues up work.
  let queued = { patches: [], exports: [] };
  let waiting = false;
  let slowly;
  const hasQueued = () => queued.patches.length + queued.exports.length > 0;
  const flush = () => {
    if (waiting || !hasQueued()) return;
    waiting = true;
    root.ariaBusy = "true";
    slowly = setTimeout(() => root.classList.add("slow"), 300);
    model.send(queued);
    queued = { patches: [], exports: [] };
  };
  const send = (kind, item) => {
    queued[kind].push(item);
    flush();
  };
  const charts = new Charts(model, (patch) => send("patches", patch));

  async function show() {
    const screen = model.get("_screen");
    const typing = hasQueued();
    waiting = false;
    clearTimeout(slowly);
    root.classList.remove("slow");
    flush();
    const page = document.createElement("template");
    page.innerHTML = screen.html;
    const hadFocus = root.contains(document.activeElement);
    morph(root, page.content, typing);
    if (hadFocus && !root.contains(document.activeElement)) root.querySelector("[role=tab][aria-selected=true]").focus();
    await charts.draw(root, JSON.parse(screen.charts));
    if (!waiting) root.ariaBusy = "false";
    root.dataset.serial = screen.serial;
  }

  function receive(message, buffers) {
    // A workbench may be displayed twice; the copy that asked is the one that is waiting.
    if (message.download && waiting) download(message.download, buffers[0]);
  }

  listen(root, send);
  model.on("change:_screen", show);
  model.on("msg:custom", receive);
  show();
  return () => {
    model.off("change:_screen", show);
    model.off("msg:custom", receive);
    charts.close();
  };
}

function listen(root, send) {
  const closeMenus = (but) => root.querySelectorAll("details[open]").forEach((menu) => menu !== but && (menu.open = false));
  root.addEventListener("click", ({ target, detail }) => {
    // A double click must not judge the next suspect too.
    if (detail > 1 && target.closest("[data-once]")) return;
    closeMenus(target.closest("summary")?.parentNode);
    const data = target.closest("[data-set], [data-export], [data-copy]")?.dataset;
    if (data?.set) send("patches", JSON.parse(data.set));
    if (data?.export) send("exports", JSON.parse(data.export));
    if (data?.copy) copy(data.copy, root.querySelector(".status"));
  });
  for (const type of ["input", "change"]) {
    root.addEventListener(type, ({ target }) => {
      if (!target.dataset.state || (target.dataset.when ?? "input") !== type) return;
      const [name, key] = target.dataset.state.split(".");
      const value = target.type === "checkbox" ? target.checked : target.value;
      send("patches", { [name]: key ? { [key]: value } : value });
    });
  }
  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // JupyterLab would take these keys as commands: "x" cuts the cell.
    event.stopPropagation();
    if (key === "Escape") closeMenus();
    const shortcut = [...root.querySelectorAll("[aria-keyshortcuts]")].find((button) => button.ariaKeyShortcuts === key.toLowerCase());
    // Nor may a key that is held down.
    if (event.repeat && (shortcut ?? target).matches("[data-once]")) return event.preventDefault();
    if (shortcut && !target.matches("header :is(input, select)")) {
      shortcut.click();
      return event.preventDefault();
    }
    if (target.matches("input, select")) return;
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[key];
    const group = target.closest("nav, tbody, .menu, .chart, .changes, .segmented, .lines");
    if (key === "/") root.querySelector("[data-state=word]").focus();
    else if (step && group) {
      const members = [...group.querySelectorAll("button, summary, [tabindex='0']")];
      members[members.indexOf(target) + step]?.focus();
    } else if ([" ", "Enter"].includes(key) && target.closest(".chart")) {
      target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    } else return;
    event.preventDefault();
  });
}

// Changes `parent`'s children into `wanted`'s, keeping the nodes that stay, and with them focus and scrolling.
function morph(parent, wanted, typing) {
  let node = parent.firstChild;
  for (const next of [...wanted.childNodes]) {
    const key = next.dataset?.key;
    let match = node;
    while (key && match && match.dataset?.key !== key) match = match.nextSibling;
    if (!match || match.nodeName !== next.nodeName || match.dataset?.key !== key) {
      parent.insertBefore(next, node);
      continue;
    }
    while (node !== match) node = drop(node);
    update(node, next, typing);
    node = node.nextSibling;
  }
  while (node) node = drop(node);
}

function drop(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

function update(node, next, typing) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== next.data) node.data = next.data;
    return;
  }
  if (node.dataset.chart || (!node.dataset.state && !node.querySelector("[data-state]") && node.isEqualNode(next))) return;
  const { value, checked } = next;
  if (node.dataset.top !== next.dataset.top) node.scrollTop = 0;
  for (const name of node.getAttributeNames()) if (!next.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of next.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  morph(node, next, typing);
  // What the user has entered since this page was asked for is newer than the page.
  if (!node.dataset.state || (typing && node === document.activeElement)) return;
  if (node.type === "checkbox") node.checked = checked;
  else if (node.value !== value) node.value = value;
}

// Each kind of chart is compiled once, and from then on only gets new rows.
class Charts {
  constructor(model, send) {
    Object.assign(this, { model, send, made: new Map(), drawing: Promise.resolve() });
    this.resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => this.fit(target.dataset.kind)));
  }

  draw(root, rows) {
    const drawAll = async () => {
      for (const slot of root.querySelectorAll("[data-chart]")) await this.fill(slot, rows[slot.dataset.chart]);
      setTimeout(() => Object.keys(this.model.get("_specs")).forEach((kind) => this.chart(kind)), 300);
    };
    return (this.drawing = this.drawing.then(drawAll).catch(console.error));
  }

  async fill(slot, rows) {
    if (!rows) return;
    const chart = await this.chart(slot.dataset.chart);
    const isNew = chart.node.parentNode !== slot;
    if (isNew) slot.replaceChildren(chart.node);
    const resized = isNew && resize(chart);
    if (chart.rows !== (chart.rows = JSON.stringify(rows))) chart.view.data("rows", rows);
    else if (!resized) return;
    await this.redraw(chart);
  }

  async fit(kind) {
    const chart = await this.chart(kind);
    if (chart.rows && resize(chart)) await this.redraw(chart);
  }

  async redraw(chart) {
    const { node, view } = chart;
    await view.runAsync();
    for (const mark of node.querySelectorAll("path[aria-label]")) {
      if (!mark.__data__?.datum?.patch) mark.removeAttribute("tabindex");
      else if (!mark.hasAttribute("tabindex")) mark.setAttribute("tabindex", "0");
    }
  }

  chart(kind) {
    if (!this.made.has(kind)) this.made.set(kind, this.make(kind));
    return this.made.get(kind);
  }

  async make(kind) {
    await loadVega(this.model);
    const node = document.createElement("div");
    const holder = node.appendChild(document.createElement("div"));
    node.dataset.kind = kind;
    node.addEventListener("click", ({ target }) => target.__data__?.datum?.patch && this.send(target.__data__.datum.patch));
    const options = { actions: false, renderer: "svg", defaultStyle: false, logLevel: ERRORS_ONLY };
    const { view } = await window.vegaEmbed(holder, structuredClone(this.model.get("_specs")[kind]), options);
    this.resizes.observe(node);
    return { node, view };
  }

  close() {
    this.resizes.disconnect();
    this.made.forEach(async (chart) => (await chart).view.finalize());
  }
}

// Reading the size forces a layout, so it is not done for every new set of rows.
function resize(chart) {
  const { clientWidth, clientHeight } = chart.node;
  const changed = clientWidth > 0 && chart.size !== (chart.size = `${clientWidth} ${clientHeight}`);
  if (changed) chart.view.width(clientWidth).height(clientHeight);
  return changed;
}

// The script comes from the kernel, once for all the workbenches of a page.
function loadVega(model) {
  return (window.nerlabVega ??= new Promise((resolve, reject) => {
    model.on("msg:custom", (message, buffers) => {
      if (message.vega) import(URL.createObjectURL(new Blob(buffers, { type: "text/javascript" }))).then(resolve, reject);
    });
    model.send({ vega: true });
  }));
}

function download(name, contents) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([contents])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function copy(text, status) {
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = "Copied";
  } catch {
    status.textContent = "The browser allows no copying here; select the code instead";
  }
}

export default { render };
