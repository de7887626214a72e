import type { Repository } from "./ports.ts";

const MEDIA_NAME =
  /\.(a?png|jpe?g|gif|webp|avif|heic|bmp|ico|icns|tiff?|psd|mp3|wav|ogg|opus|flac|aac|m4a|mp4|mov|webm|avi|mkv|woff2?|[ot]tf|ttc|eot|pdf)$/i;
const MEDIA_TYPE = /^(image|audio|video|font)\/|^application\/(pdf|ogg|vnd\.ms-fontobject)$/;

export const hasMediaName = (path: string): boolean => MEDIA_NAME.test(path);

/** The files that really are pictures, sound, video, fonts or PDFs, going by their first bytes. */
export async function findRealMedia(repository: Repository, revision: string, paths: string[]): Promise<Set<string>> {
  const media = new Set<string>();
  if (paths.length === 0) return media;
  const [{ fileTypeFromBuffer }, starts] = await Promise.all([
    import("file-type"),
    repository.readStarts(revision, paths),
  ]);
  for (const [path, start] of starts) {
    const type = await fileTypeFromBuffer(start).catch(() => undefined);
    if (type && MEDIA_TYPE.test(type.mime)) media.add(path);
  }
  return media;
}
