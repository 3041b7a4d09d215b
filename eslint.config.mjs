// For the pages' scripts: npm install && npx eslint
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "build/", "mazekit/", "runs/", "tests/", "examples/"] },
  {
    files: ["tournaments/views/scripts/*.js"],
    languageOptions: { sourceType: "module", globals: globals.browser },
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "max-lines": ["error", 300],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
