import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    ignores: ["tests/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...MARKUP.map((property) => ({ property, message: "Names must stay text." })),
      ],
    },
  },
  { files: ["tests/**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
];
