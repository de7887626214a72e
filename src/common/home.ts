/**
 * The repository that this copy of Council is published from. Workflows hand their keys to it, so the
 * placeholder is no valid name on GitHub. A release puts in the repository that it runs in, here and in the docs.
 */
export const HOME = "<owner>/council";

export const IS_PUBLISHED = !HOME.startsWith("<");

/** At the release's tag, where the name is filled in. */
export const DOCS_URL = `https://github.com/${HOME}/blob/v0/docs`;
