import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["_build/", ".venv*/", "dist/"] },
  js.configs.recommended,
  {
    files: ["lib/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  // These are classic scripts, since a page that is opened from a disk may not load modules.
  { files: ["lib/{book,course,frontend}/**/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["lib/book/editor.js", "lib/book/static/worker.js"], languageOptions: { sourceType: "module" } },
];
