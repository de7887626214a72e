import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { until } from "../../tests/support/app.ts";

const DEBIAN = "/usr/lib/postgresql";
const output = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: "utf8" }).trim();

function binaries() {
  const onPath = (process.env.PATH ?? "").split(delimiter);
  const folders = [
    ...onPath,
    ...(onPath.some((folder) => existsSync(join(folder, "pg_config"))) ? [output("pg_config", "--bindir")] : []),
    ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []),
  ];
  const found = folders.find((folder) => existsSync(join(folder, "initdb")));
  if (!found)
    throw new Error("PostgreSQL's initdb was not found. Install PostgreSQL, or run `npm run soak -- pglite`.");
  return found;
}

/** A throwaway server that listens only on a socket in its own folder. */
export async function startPostgres() {
  const bin = binaries();
  const folder = mkdtempSync(join(tmpdir(), "council-postgres-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid() === 0 && { uid: +output("id", "-u", "nobody"), gid: +output("id", "-g", "nobody") };
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  execFileSync(
    join(bin, "initdb"),
    ["-D", "data", "-U", "council", "-A", "trust", "-E", "UTF8", "--no-locale"],
    options,
  );

  const server = spawn(join(bin, "postgres"), ["-D", "data", "-k", folder, "-h", ""], options);
  const exited = once(server, "exit");
  const quit = () => server.kill("SIGQUIT");
  process.once("exit", quit);
  let said = "";
  server.stderr.on("data", (chunk) => (said += chunk));
  await until(() => said.includes("ready to accept connections") || server.exitCode !== null);
  if (server.exitCode !== null) throw new Error(`PostgreSQL did not start: ${said}`);
  return {
    url: `postgres://council@${encodeURIComponent(folder)}/postgres`,
    async stop() {
      process.off("exit", quit);
      server.kill("SIGINT");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
