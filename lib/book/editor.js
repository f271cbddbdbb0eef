// The code editor. The build bundles this file with CodeMirror.
export { EditorView } from "@codemirror/view";
