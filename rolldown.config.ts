import { defineConfig } from "rolldown";

export default defineConfig([
  // The runner installs nothing, so the Action is one file.
  {
    input: "src/action/main.ts",
    platform: "node",
    output: { file: "dist/action/index.mjs", codeSplitting: false, minify: true },
  },
  // Bundling halves the command's start-up. The server's libraries load files of their own, and stay outside.
  {
    input: { council: "src/cli/main.ts" },
    platform: "node",
    external: [/^(probot|pg|pg-boss|prom-client|@electric-sql\/pglite)(\/|$)/],
    output: { dir: "dist/cli", cleanDir: true, minify: true },
  },
]);
