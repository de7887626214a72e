import { defineConfig } from "rolldown";

// What is imported late becomes a chunk of its own, so a run parses only the code that it uses.
const output = { cleanDir: true, minify: true, sourcemap: true, sourcemapExcludeSources: true };

export default defineConfig([
  // The runner installs nothing, so the Action's folder holds all that it needs.
  {
    input: { index: "src/action/main.ts" },
    platform: "node",
    // @actions/core imports a whole HTTP client for a function that we never call.
    treeshake: {
      moduleSideEffects: [{ test: /[\\/](@actions[\\/].*|(undici|tunnel)[\\/]index\.js)$/, sideEffects: false }],
    },
    output: { ...output, dir: "dist/action", entryFileNames: "[name].mjs", chunkFileNames: "[name]-[hash].mjs" },
  },
  // Bundling halves the command's start-up. The server's libraries load files of their own, and stay outside.
  {
    input: { council: "src/cli/main.ts", app: "src/app/index.ts" },
    platform: "node",
    external: [/^(probot|pg|pg-boss|prom-client|@electric-sql\/pglite)(\/|$)/],
    output: { ...output, dir: "dist/cli" },
  },
]);
