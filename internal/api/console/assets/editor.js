// Puts CodeMirror in the place of the text area #text, which stays the form's field and always holds the same text.
import {
  EditorState, EditorView, HighlightStyle, defaultKeymap, highlightActiveLineGutter, highlightSpecialChars, history,
  historyKeymap, keymap, lineNumbers, lintGutter, lintKeymap, linter, syntaxHighlighting, tags, yaml,
} from "./codemirror.js";

const field = document.getElementById("text"), settings = document.getElementById("editor-script").dataset;
const element = (name, properties) => Object.assign(document.createElement(name), properties);
const address = () => location.pathname + location.search;

// CodeMirror draws its marks with data: images, which the Content-Security-Policy would refuse.
const dot = (color, borderRadius) => ({ content: "normal", width: "10px", height: "10px", marginTop: "5px", background: `var(${color})`, borderRadius });
const wavy = (color) => ({ backgroundImage: "none", textDecoration: `underline wavy var(${color})`, textDecorationSkipInk: "none" });
const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit" },
  ".cm-content": { caretColor: "var(--text)" },
  // A wrapped line must not look like a new key.
  ".cm-line": { paddingLeft: "calc(6px + 8ch)", textIndent: "-8ch" },
  ".cm-gutters": { background: "var(--panel)", color: "var(--muted)", borderColor: "var(--line)" },
  ".cm-activeLineGutter": { background: "var(--line)", color: "var(--text)" },
  ".cm-tooltip, .cm-panels": { background: "var(--panel)", color: "var(--text)", borderColor: "var(--line)" },
  ".cm-tooltip": { maxWidth: "min(480px, 85vw)" },
  ".cm-panel.cm-panel-lint ul [aria-selected]": { background: "var(--line)" },
  ".cm-panel.cm-panel-lint [name=close]": { color: "var(--text)" },
  ".cm-lintRange-error": wavy("--red"),
  ".cm-lintRange-warning": wavy("--amber"),
  ".cm-lint-marker-error": dot("--red", "50%"),
  ".cm-lint-marker-warning": dot("--amber", "2px"),
  ".cm-specialChar": { color: "var(--red)" },
});
const colors = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: tags.propertyName, color: "var(--link)" },
  { tag: tags.string, color: "var(--green)" },
]);

// rangeOf runs from a mark to the end of its item. The server counts characters, and CodeMirror UTF-16 units.
function rangeOf(doc, mark) {
  const line = doc.line(Math.min(mark.line ?? 1, doc.lines));
  const start = [...line.text].slice(0, (mark.column ?? 1) - 1).join("").length;
  const item = line.text.slice(start).match(/^(?:"(?:[^"\\]|\\.)*"|'[^']*'|.*?(?=, |: | #|[\]}]*[,:]?\s*$))/)[0];
  return { from: line.from + start, to: Math.min(line.from + start + Math.max(item.length, 1), line.to) };
}

async function check(view) {
  const doc = view.state.doc;
  let marks;
  try {
    const body = new URLSearchParams({ kind: settings.kind, name: settings.name, text: doc.toString() });
    const response = await fetch("/console/marks", { method: "POST", body, signal: AbortSignal.timeout(15000) });
    if (!response.ok) throw new Error();
    marks = await response.json();
  } catch {
    status.replaceChildren(element("p", { className: "muted", textContent: "The text cannot be checked just now." }));
    return [];
  }
  const diagnostics = marks.map((mark) => ({ ...rangeOf(doc, mark), severity: mark.severity, message: mark.message }))
    .sort((a, b) => a.from - b.from);
  if (doc === view.state.doc) list(diagnostics, doc);
  return diagnostics;
}

// list repeats the marks as buttons, for those who have no pointer to hover with.
function list(diagnostics, doc) {
  const shown = diagnostics.slice(0, 20), said = JSON.stringify([diagnostics.length, shown]);
  // A screen reader speaks a status whenever it is written.
  if (status.dataset.said === said && !status.querySelector("p")) return;
  status.dataset.said = said;
  status.replaceChildren(...shown.map(({ from, severity, message }) => element("button", {
    type: "button", className: severity === "error" ? "deny" : "ask", textContent: `Line ${doc.lineAt(from).number} · ${message}`,
    onclick() {
      view.dispatch({ selection: { anchor: Math.min(from, view.state.doc.length) }, scrollIntoView: true });
      view.focus();
    },
  })));
  const note = (textContent) => status.append(element("span", { textContent }));
  if (diagnostics.length === 0) note("No mistakes or findings.");
  if (diagnostics.length > shown.length) note(`${diagnostics.length - shown.length} more are marked in the text.`);
}

function copyToField(update) {
  if (update.docChanged) field.form.classList.toggle("edited", update.state.doc.toString() !== field.defaultValue);
  if (!update.docChanged || field.value === update.state.doc.toString()) return;
  field.dispatchEvent(new Event("beforeinput"));
  field.value = update.state.doc.toString();
}

function copyFromField() {
  if (field.value !== view.state.doc.toString()) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: field.value } });
}

let submitted = false;
addEventListener("submit", (event) => (submitted = event.target === field.form && !event.defaultPrevented));
addEventListener("beforeunload", (event) => {
  if (!submitted && (field.value !== field.defaultValue || "unsaved" in settings)) event.preventDefault();
  submitted = false;
});

// Back restores only what was typed into the field itself. So the tab keeps the text under the page's address, which names its version.
addEventListener("pagehide", () => {
  if (field.value === field.defaultValue) sessionStorage.removeItem(address());
  else sessionStorage.setItem(address(), field.value);
});
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward" && new URLSearchParams(location.search).has("version")) {
  field.value = sessionStorage.getItem(address()) ?? field.value;
}

const host = element("div", { className: "editor" }), status = element("div", { className: "marks", role: "status" });
field.after(host, status);
// In a shadow root CodeMirror needs no style element, which the Content-Security-Policy would refuse.
const root = host.attachShadow({ mode: "open" });
const view = new EditorView({
  root, parent: root, doc: field.value,
  extensions: [
    lineNumbers(), highlightActiveLineGutter(), lintGutter(), linter(check), history(), highlightSpecialChars(),
    yaml(), syntaxHighlighting(colors), theme, EditorView.lineWrapping,
    // Tab is not bound, so it moves on to the next control.
    keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
    EditorState.readOnly.of(field.readOnly),
    EditorView.contentAttributes.of({ "aria-label": field.labels[0].textContent }),
    EditorView.updateListener.of(copyToField),
  ],
});
field.hidden = true;
field.labels[0].addEventListener("click", () => view.focus());
field.addEventListener("input", copyFromField);
addEventListener("pageshow", copyFromField);
