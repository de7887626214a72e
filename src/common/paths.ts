/** With its slash, or "" at the top. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** Outermost first, starting with the top. */
export const foldersAbove = (path: string): string[] => [
  "",
  ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)),
];

/** `root` is a folder without its slash, a file, or "" for everything. */
export const isUnder = (root: string, path: string): boolean => !root || path === root || path.startsWith(`${root}/`);
