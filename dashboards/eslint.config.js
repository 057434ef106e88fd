// scripts/lint-web runs ESLint from the top of the checkout, so the patterns here start there.

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  js.configs.recommended,
  {
    files: ["dashboards/src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ["exporter/**/*.js"],
    languageOptions: { globals: globals.browser },
  },
);
