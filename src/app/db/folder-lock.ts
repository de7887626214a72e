import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { resolve } from "node:path";
import { Failure } from "../../common/failure.ts";

async function isHeld(socket: string): Promise<boolean> {
  const probe = connect(socket);
  try {
    await once(probe, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "");
  } finally {
    probe.destroy();
  }
}

/**
 * Takes a folder for this process, and gives the function that frees it. The lock is a listening socket, which dies
 * with its process; a process id would come round again in a container. Each process listens before it looks for
 * others, so two that start together cannot both win.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  const own = `council-${randomUUID()}.sock`;
  const path = resolve(folder, own);
  const server = createServer((socket) => socket.destroy()).unref();
  const unlock = (): void => {
    server.close();
    rmSync(path, { force: true });
  };

  const home = process.cwd();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  process.chdir(folder); // A socket's path may have only about 100 bytes.
  try {
    await once(server.listen(own), "listening");
    const others = readdirSync(".").filter((name) => /^council-.*\.sock$/.test(name) && name !== own);
    for (const other of others) {
      if (await isHeld(other)) {
        unlock();
        throw new Failure(
          `Another Council process is using ${folder}.`,
          "Stop it, or set DATABASE_URL to run several workers on PostgreSQL.",
        );
      }
      rmSync(other, { force: true });
    }
    return unlock;
  } finally {
    process.chdir(home);
  }
}
