import { execSync } from "node:child_process";

/** The ways in are tested as they ship, so they are bundled first. */
export function setup() {
  execSync("npm run --silent build", { stdio: ["ignore", "ignore", "inherit"] });
}
