import pLimit from "p-limit";

const AT_ONCE = 10;

/** Reads several files, a few at a time, and leaves out those that cannot be read. */
export async function readEach<T>(
  paths: string[],
  read: (path: string) => Promise<T | undefined>,
): Promise<Map<string, T>> {
  const found = await pLimit(AT_ONCE).map(paths, async (path): Promise<[string, T][]> => {
    const content = await read(path).catch(() => undefined);
    return content === undefined ? [] : [[path, content]];
  });
  return new Map(found.flat());
}
