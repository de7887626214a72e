import fs from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";

type Emscripten = { NODEFS: { stream_ops: { fsync?(stream: { nfd?: number }): number } } };

/** PGlite's own file system drops every sync. This reaches into its internals, so its version is pinned. */
class SyncingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...args);
    const passSyncsOn = (module: unknown): void => {
      (module as Emscripten).NODEFS.stream_ops.fsync = ({ nfd }) => {
        if (nfd !== undefined) fs.fsyncSync(nfd);
        return 0;
      };
    };
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), passSyncsOn] } };
  }
}

const open = (path: string): Promise<PGlite> =>
  PGlite.create({
    fs: new SyncingFS(path),
    startParams: [...PGlite.defaultStartParams.filter((flag) => flag !== "-F"), "-c", "wal_sync_method=fsync"],
  });

/** PostgreSQL inside this process, with each commit synced to disk. The caller holds the folder's lock. */
export async function openEmbedded(folder: string): Promise<PGlite> {
  const path = join(folder, "postgres");
  if (!fs.existsSync(path)) {
    // Made under another name, so that a kill during the first start leaves nothing half made.
    const draft = `${path}.new`;
    fs.rmSync(draft, { recursive: true, force: true });
    await (await open(draft)).close();
    fs.renameSync(draft, path);
  }
  return open(path);
}

/** PGlite has no background processes, so without this its tables and its log would only grow. */
export async function tidy(pglite: PGlite): Promise<void> {
  await pglite.exec("vacuum analyze");
  await pglite.exec("checkpoint");
}
