import { isUtf8 } from "node:buffer";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { unpackTar } from "modern-tar";

const run = promisify(execFile);
const cache = join(tmpdir(), "council-packages");

/** The text files of a published npm package, by path. */
export async function packageFiles(name: string, version: string): Promise<Record<string, string>> {
  const spec = `${name}@${version}`;
  const tarball = join(cache, `${encodeURIComponent(spec)}.tgz`);
  if (!existsSync(tarball)) await download(spec, tarball);

  const files: Record<string, string> = {};
  for (const { header, data } of await unpackTar(gunzipSync(await readFile(tarball)))) {
    if (header.type !== "file" || !data || !isUtf8(data) || data.includes(0)) continue;
    files[header.name.replace(/^[^/]+\//, "")] = Buffer.from(data).toString();
  }
  return files;
}

/** Packs into a private folder and then renames, so a concurrent caller never reads half a tarball. */
async function download(spec: string, tarball: string): Promise<void> {
  await mkdir(cache, { recursive: true });
  const cwd = await mkdtemp(join(cache, "download-"));
  try {
    const { stdout } = await run("npm", ["pack", "--silent", "--ignore-scripts", spec], { cwd });
    await rename(join(cwd, stdout.trim()), tarball);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
