import fs from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";

/** Room for PostgreSQL's next two log files, so that running jobs can finish. */
const MIN_FREE_BYTES = 32 * 2 ** 20;
/** The exit status by which PostgreSQL hands PGlite an ordinary error. */
const QUERY_FAILED = 100;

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

function isCrash(thrown: unknown): boolean {
  const { name, status } = Object(thrown);
  return name === "RuntimeError" || (name === "ExitStatus" && status !== QUERY_FAILED);
}

async function open(path: string): Promise<PGlite> {
  const startParams = [...PGlite.defaultStartParams.filter((flag) => flag !== "-F"), "-c", "wal_sync_method=fsync"];
  try {
    return await PGlite.create({ fs: new SyncingFS(path), startParams });
  } catch (error) {
    // A crash's own message is advice on compiling WebAssembly.
    throw isCrash(error) ? new Error("PostgreSQL crashed as it started") : error;
  }
}

/** When PostgreSQL dies, PGlite swallows that and calls it again for ever, so no signal or request is heard. */
function watchForCrash({ Module: postgres }: PGlite, onCrash: () => never): void {
  const step = postgres._PostgresMainLoopOnce;
  postgres._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (thrown) {
      if (isCrash(thrown)) onCrash();
      throw thrown;
    }
  };
}

export function hasRoom(folder: string): boolean {
  const { bavail, bsize } = fs.statfsSync(folder);
  return bavail * bsize >= MIN_FREE_BYTES;
}

/** PostgreSQL inside this process, with each commit synced to disk. The caller holds the folder's lock. */
export async function openEmbedded(folder: string, onCrash: () => never): Promise<PGlite> {
  const path = join(folder, "postgres");
  if (!fs.existsSync(path)) {
    // Made under another name, so that a kill during the first start leaves nothing half made.
    const draft = `${path}.new`;
    fs.rmSync(draft, { recursive: true, force: true });
    await (await open(draft)).close();
    fs.renameSync(draft, path);
  }
  const pglite = await open(path);
  watchForCrash(pglite, onCrash);
  return pglite;
}

/** PGlite has no background processes, so without this its tables and its log would only grow. */
export async function tidy(pglite: PGlite): Promise<void> {
  await pglite.exec("vacuum analyze");
  await pglite.exec("checkpoint");
}
