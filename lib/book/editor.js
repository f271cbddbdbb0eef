// The code editor. The build bundles this file with CodeMirror, and course.css gives the colours.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

// Tab indents only once the reader is at work in the editor, and until Escape. So a keyboard that
// is on its way through the page is never caught, and changes nothing.
function tabIndentsAtWork() {
  let atWork = false;
  return [
    EditorView.domEventObservers({
      keydown: ({ key }) => ["Tab", "Shift"].includes(key) || (atWork = key !== "Escape"),
      mousedown: () => (atWork = true),
      blur: () => (atWork = false),
    }),
    keymap.of([
      {
        key: "Tab",
        run: (view) => atWork && indentMore(view),
        shift: (view) => atWork && indentLess(view),
      },
    ]),
  ];
}

// Replace a textarea by an editor with its text, selection, focus and labels. What is returned
// has the textarea's `value` and `focus()`. `onChange` hears of the reader's edits.
export function takeOver(textarea, onChange) {
  const labels = ["aria-label", "aria-labelledby", "aria-describedby"]
    .filter((name) => textarea.hasAttribute(name))
    .map((name) => [name, textarea.getAttribute(name)]);
  const ends = [textarea.selectionStart, textarea.selectionEnd];
  const [anchor, head] = textarea.selectionDirection === "backward" ? ends.reverse() : ends;
  const byReader = (change) => !change.isUserEvent("set");
  const view = new EditorView({
    doc: textarea.value,
    selection: { anchor, head },
    extensions: [
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of("    "),
      tabIndentsAtWork(),
      // Ctrl+Enter is left for the page.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
      EditorView.contentAttributes.of({ ...Object.fromEntries(labels), tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && transactions.some(byReader)) onChange();
      }),
    ],
  });
  const hadFocus = document.activeElement === textarea;
  textarea.replaceWith(view.dom);
  if (hadFocus) view.focus();
  return {
    get value() {
      return view.state.doc.toString();
    },
    set value(insert) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, userEvent: "set" });
    },
    focus: () => view.focus(),
  };
}
